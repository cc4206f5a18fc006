import json
import re
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import httpx
import pytest
import yaml
from standardwebhooks import Webhook

from belfry_client import AsyncBelfry, Belfry, BelfryError, operations, verify_webhook
from belfry_client.base import Operation
from belfry_client.testing.state import BUILT_IN_TYPES
from notifications import catalog
from scripts.environment import ROOT

pytestmark = pytest.mark.once

ACCEPTED = httpx.Response(202, json={"id": "1"})


def busy(status, pause):
    return httpx.Response(
        status, headers={"Retry-After": pause}, json={"error": {"code": "busy", "message": "."}}
    )


@pytest.fixture
def pauses(monkeypatch):
    monkeypatch.setattr("belfry_client.clients.time", SimpleNamespace(sleep=(slept := []).append))
    return slept


def answered_by(*outcomes):
    """A client whose network gives these in turn, and the requests that it makes."""
    requests, left = [], list(outcomes)

    def answer(request):
        requests.append(request)
        if isinstance(outcome := left.pop(0), Exception):
            raise outcome
        return outcome

    return Belfry(
        "http://127.0.0.1/notify/", "key", http=httpx.Client(transport=httpx.MockTransport(answer))
    ), requests


def test_both_clients_have_every_operation_of_the_api():
    paths = yaml.load((ROOT / "docs" / "openapi.yaml").read_text(), yaml.CSafeLoader)["paths"]
    offered = {(method.upper(), re.sub(r"\{\w+\}", "{}", path)) for path in paths for method in paths[path]}
    known = [each for each in vars(operations).values() if isinstance(each, Operation)]

    assert {(each.method, f"/api/v1{each.path}") for each in known} == offered
    for client in (Belfry("http://127.0.0.1", "key"), AsyncBelfry("http://127.0.0.1", "key")):
        names = [each.name.split(".") for each in known]
        assert all(callable(getattr(getattr(client, resource), method)) for resource, method in names)


def test_the_fake_knows_the_built_in_types():
    assert {*catalog.BUILT_IN} - {catalog.MESSAGE} == BUILT_IN_TYPES


def test_retries_keep_their_key_and_wait_longer_each_time(pauses):
    belfry, requests = answered_by(
        httpx.ReadTimeout(""), httpx.Response(502), busy(429, "7"), *[ACCEPTED] * 2
    )

    assert [belfry.notify(type="like", recipients=["7"]) for _ in range(2)] == ["1", "1"]

    keys = [each.headers["Idempotency-Key"] for each in requests]
    assert (keys.count(keys[0]), str(requests[0].url)) == (4, "http://127.0.0.1/notify/api/v1/notifications")
    assert 0.25 <= pauses[0] <= 0.5 <= pauses[1] <= 1 < 7 < pauses[2] <= 9


@pytest.mark.parametrize(
    ("outcomes", "status", "code"),
    [
        ([httpx.ConnectError("")] * 4, None, "unreachable"),
        ([httpx.ReadTimeout("")] * 4, None, "timeout"),
        ([busy(503, "1")] * 4, 503, "busy"),
        ([busy(429, "3600")], 429, "busy"),
        ([busy(400, "1")], 400, "busy"),
        ([httpx.Response(302, headers={"Location": "/login/"})], 302, "unexpected_answer"),
        ([httpx.Response(200, text="<html>")], 200, "unexpected_answer"),
    ],
)
def test_it_gives_up_when_trying_again_cannot_help(pauses, outcomes, status, code):
    belfry, requests = answered_by(*outcomes)

    with pytest.raises(BelfryError) as raised:
        belfry.notify(type="like", recipients=["7"])

    assert (raised.value.status, raised.value.code, len(requests)) == (status, code, len(outcomes))


def test_any_text_serves_as_an_idempotency_key():
    keys = ["order 7", "café", "caf%C3%A9", "订单", " padded ", "two\nlines", "k" * 256]
    belfry, requests = answered_by(*[ACCEPTED] * 2 * len(keys))

    for key in keys * 2:
        belfry.notify(type="like", recipients=["7"], idempotency_key=key)

    sent = [request.headers["Idempotency-Key"] for request in requests]
    assert (sent[0], sent[: len(keys)], len(set(sent))) == ("order 7", sent[len(keys) :], len(keys))
    assert all(re.fullmatch(r"\S[ -~]{1,253}\S", key) for key in sent)


def test_the_key_never_follows_next_to_another_host():
    pages = [{"results": [], "next": each} for each in ("http://other.invalid/api/v1/sends?cursor=c", None)]
    belfry, requests = answered_by(*(httpx.Response(200, json=each) for each in pages))

    assert list(belfry.sends.list()) == []
    assert str(requests[1].url) == "http://127.0.0.1/notify/api/v1/sends?cursor=c"


def test_a_webhook_must_be_signed_unchanged_and_recent():
    secret, now = "whsec_" + "a" * 32, datetime.now(UTC)
    body = json.dumps({"type": "webhook.test", "timestamp": now.isoformat(), "data": {"webhook_id": "1"}})

    def headers(at=now):
        signature = Webhook(secret).sign("call-1", at, body)
        return {
            "Webhook-Id": "call-1",
            "Webhook-Timestamp": f"{int(at.timestamp())}",
            "Webhook-Signature": signature,
        }

    event = verify_webhook(body.encode(), headers(), secret)

    assert (event.id, event.type, event.timestamp, event.data) == (
        "call-1",
        "webhook.test",
        now,
        {"webhook_id": "1"},
    )
    for given, signed in (
        (f"{body} ", headers()),
        (body, headers(now - timedelta(minutes=6))),
        (body, headers() | {"Webhook-Signature": "nonsense"}),
        (b"\xff", headers()),
        (body, {}),
    ):
        with pytest.raises(BelfryError, match="bad_signature"):
            verify_webhook(given, signed, secret)
