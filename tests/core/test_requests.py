"""What every call shares: bad input, and Idempotency-Key."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.auth.keys import create_key
from core.api import idempotency
from core.models import IdempotencyRecord
from realtime.models import Event
from realtime.services import rooms
from tests.realtime.stage import new_room

EVENTS = "/api/v1/rooms/post:1/events"


@pytest.fixture
def post(key_client):
    rooms.define_room(room="post:1", visibility="public")

    def send(body, key=None, path=EVENTS):
        headers = {} if key is None else {"Idempotency-Key": key}
        return key_client.post(path, body, content_type="application/json", headers=headers)

    return send


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ('{"event": ', None),
        (b'{"event": "\xff"}', None),
        ("[" * 100_000, None),
        ("[]", "body"),
        ('{"event": 1}', "event"),
        ('{"event": "a", "ephemeral": "no"}', "ephemeral"),
        ('{"event": "a", "ephemral": true}', "ephemral"),
        ('{"event": "a", "data": []}', "data"),
        ('{"event": "a\\u0000"}', "event"),
        ('{"event": "a", "data": {"x": ["\\ud800"]}}', "data.x.0"),
        ('{"event": "a", "data": {"\\udc00": 1}}', "data"),
        ('{"event": "a", "data": {"x": NaN}}', "data.x"),
        ('{"event": "a", "data": {"x": 18446744073709551616}}', "data.x"),
        ('{"event": "a", "data": ' + '{"x":' * 40 + "1" + "}" * 41, "data"),
        (json.dumps({"event": "a", "data": {"x": "é" * 8200}}), "data"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_body_is_400_names_the_field_and_stores_nothing(post, body, field):
    answer = post(body, key="k")

    error = answer.json()["error"]
    assert answer.status_code == 400
    assert (list(error["fields"]) == [field]) if field else (error["code"] == "invalid_json")
    assert not Event.objects.exists()
    assert not IdempotencyRecord.objects.exists()


def test_every_refusal_has_the_one_error_shape(key_client):
    answers = [
        key_client.get("/api/v1/nothing"),
        key_client.get("/api/v1/users/a%00b"),
        key_client.get("/api/v1/sync"),
        key_client.put("/api/v1/users/1", "a=b", content_type="text/plain"),
    ]

    assert [answer.status_code for answer in answers] == [404, 400, 405, 415]
    assert all({"code", "message"} <= set(answer.json()["error"]) for answer in answers)


def test_body_over_4_mb_is_413_with_or_without_a_length(any_site):
    body, headers = (
        json.dumps({"display_name": "x" * 4 * 2**20}).encode(),
        {"Content-Type": "application/json"},
    )

    for content in (body, iter([body])):
        answer = any_site.api.put("/users/big", content=content, headers=headers)
        assert (answer.status_code, list(answer.json()["error"]["fields"])) == (413, ["body"])
    chunked = any_site.api.put("/users/chunked", content=iter([b'{"locale"', b': "de"}']), headers=headers)
    assert chunked.json()["locale"] == "de"


def test_repeat_gives_the_first_answer_and_another_body_conflicts(post):
    first = post('{"event": "a", "data": {"x": 1, "y": 2}}', key="k")
    repeat = post('{"data":{"y":2,"x":1},"event":"a"}', key="k", path=f"{EVENTS}/")

    assert (repeat.json(), repeat["Idempotent-Replayed"]) == (first.json(), "true")
    assert post('{"event": "b"}', key="k").status_code == 409
    assert Event.objects.count() == 1


def test_key_is_scoped_to_caller_and_path(post, key_client):
    rooms.define_room(room="post:2", visibility="public")
    post('{"event": "a"}', key="k")

    post('{"event": "a"}', key="k", path=EVENTS.replace("post:1", "post:2"))
    key_client.credentials(HTTP_AUTHORIZATION=f"Bearer {create_key(name='other')[1]}")
    post('{"event": "a"}', key="k")

    assert Event.objects.count() == 3


def test_key_is_forgotten_after_a_day(post):
    for key in ("reused", "unused"):
        post('{"event": "a"}', key=key)
    IdempotencyRecord.objects.update(created_at=timezone.now() - timedelta(hours=24, seconds=1))

    assert post('{"event": "b"}', key="reused").json() == {"seq": 3}
    assert idempotency.forget_expired() == 1


def test_tokens_are_never_remembered(key_client, member):
    path, headers = f"/api/v1/users/{member.id}/tokens", {"Idempotency-Key": "k"}

    assert key_client.post(path, headers=headers).json() != key_client.post(path, headers=headers).json()
    assert not IdempotencyRecord.objects.exists()


def test_concurrent_repeats_on_two_servers_wait_for_the_first(site):
    path, clients = f"/rooms/{new_room(site)}/events", [site.client(site.key, web=n % 2) for n in range(8)]

    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(
            lambda each: each.post(path, json={"event": "a"}, headers={"Idempotency-Key": "k"}), clients
        )

    assert [answer.json() for answer in answers] == [{"seq": 1}] * 8
