"""Pusher's HTTP API."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from pusher.errors import PusherBadRequest
from pusher.pusher_client import PusherClient

from pusher_protocol.http import triggering
from pusher_protocol.http.signed import Call
from pusher_protocol.services import apps
from tests.faults.cluster import Proxy
from tests.harness.pusher_apps import PusherApp

EVENT = {"channel": "news", "name": "said", "data": "{}"}


def test_triggers_answer_200_with_an_object_and_the_counts_that_were_asked_for(any_site):
    app = PusherApp(any_site)
    socket = app.connect(web=1)
    socket.subscribe("news")
    socket.subscribe("presence-a", "ada")

    plain = app.call("/events", EVENT)
    counted = app.call(
        "/events",
        {
            "channels": ["presence-a", "empty", "presence-a"],
            "name": "counted",
            "data": "{}",
            "info": "user_count,subscription_count",
        },
    )
    batch = [{**EVENT, "name": "first", "info": "subscription_count"}, {**EVENT, "name": "second"}]

    assert (plain.status_code, plain.text, plain.headers["Content-Type"]) == (200, "{}", "application/json")
    assert counted.json() == {
        "channels": {
            "presence-a": {"user_count": 1, "subscription_count": 1},
            "empty": {"subscription_count": 0},
        }
    }
    assert app.backend.trigger_batch(batch) == {"batch": [{"subscription_count": 1}, {}]}
    names = [socket.next()["event"] for _ in range(4)]
    assert [name for name in names if name != "counted"] == ["said", "first", "second"]


def test_channels_are_listed_over_all_servers(app):
    here, there = app.connect(), app.connect(web=1)
    here.subscribe("news")
    here.subscribe("presence-a;b=c", "ada")
    there.subscribe("presence-a;b=c", "ben")
    there.sign_in("ben")
    there.subscribe("#server-to-user-ben")

    assert app.backend.channels_info() == {"channels": {"news": {}, "presence-a;b=c": {}}}
    assert app.backend.channels_info("presence-a;b=", ["user_count"]) == {
        "channels": {"presence-a;b=c": {"user_count": 2}}
    }
    assert app.backend.channel_info("empty", ["subscription_count"]) == {
        "occupied": False,
        "subscription_count": 0,
    }
    assert app.backend.users_info("presence-empty") == {"users": []}
    for bad in (
        lambda: app.backend.channels_info(attributes=["user_count"]),
        lambda: app.backend.channels_info("*"),
        lambda: app.backend.channel_info("news", ["user_count"]),
        lambda: app.backend.channel_info("news", ["colour"]),
        lambda: app.backend.users_info("news"),
    ):
        with pytest.raises(PusherBadRequest):
            bad()


@pytest.mark.parametrize("padding", [0, 70_000], ids=["in a batch", "through Django"])
def test_a_call_that_is_badly_signed_or_formed_changes_nothing(app, site, padding):
    socket, other = app.connect(), PusherApp(site)
    socket.subscribe("news")
    path, body = f"/apps/{app.id}/events", json.dumps(EVENT).encode() + b" " * padding

    def post(params, content=body):
        return site.client().post(f"{site.url}{path}", params=params, content=content).status_code

    def said(event, name="/events"):
        return app.call(name, json.dumps(event).encode() + b" " * padding).status_code

    good = app.query("POST", path, body)
    assert {
        post({}),
        post(good | {"auth_signature": "0" * 64}),
        post(good | {"extra": "1"}),
        post(good, body.replace(b"said", b"lied")),
        post(app.query("POST", path)),
        post(app.query("GET", path, body)),
        post(app.query("POST", f"/apps/{app.id}/batch_events", body)),
        post(other.query("POST", path, body)),
        *(
            post(app.query("POST", path, body, auth_timestamp=stamp))
            for stamp in (int(time.time()) - 700, int(time.time()) + 700, "nan")
        ),
    } == {401}
    assert {
        said([]),
        *(
            said(EVENT | {"name": name})
            for name in ("", "x" * 201, "pusher:error", "pusher_internal:member_added", "belfry:reset")
        ),
        said(EVENT | {"data": {}}),
        said(EVENT | {"channel": "#console"}),
        said(EVENT | {"channels": ["news"]}),
        said(EVENT | {"socket_id": "me"}),
        said(EVENT | {"channel": None, "channels": ["news", "private-encrypted-a"]}),
        said(EVENT | {"channel": None, "channels": ["news"] * 101}),
        said({"batch": [EVENT, {}]}, "/batch_events"),
        said({"batch": [EVENT] * 101}, "/batch_events"),
    } == {400}
    assert said(EVENT | {"data": "ü" * (5 * 1024 + 1)}) == 413
    socket.expect_nothing_before_marker("news")
    assert post(good) == 200
    socket.expect("said", "news")


def test_an_app_may_allow_events_of_100_kb(site):
    app = PusherApp(site, max_event_bytes=100 * 1024, client_events=True)
    sender, socket, data = app.connect(), app.connect(web=1), "x" * 100 * 1024
    sender.subscribe("private-a")
    socket.subscribe("private-a")

    assert app.call("/events", {"channel": "private-a", "name": "large", "data": data}).status_code == 200
    assert socket.next()["data"] == data
    sender.send("client-large", data, channel="private-a")
    assert socket.next()["data"] == data


def test_concurrent_triggers_on_two_servers_reach_all_subscribers_in_one_order(app):
    sockets = [app.connect(web=web) for web in (0, 1)]
    for socket in sockets:
        socket.subscribe("a")

    def trigger(number):
        event = {"channels": ["a", "b"][:: 1 if number % 3 else -1], "name": "n", "data": str(number)}
        return app.call("/events", event, web=number % 2).status_code

    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(trigger, range(40))) == {200}

    first, second = ([socket.expect("n", "a") for _ in range(40)] for socket in sockets)
    assert (first, sorted(first)) == (second, list(range(40)))


@pytest.mark.django_db
def test_many_calls_take_the_queries_of_one():
    app = apps.create_app(name="Shop")
    backend = PusherClient(app.id, app.key, app.secret, host="127.0.0.1")

    def queries(count):
        requests = [backend.trigger.make_request(f"channel-{number}", "said", {}) for number in range(count)]
        calls = [
            Call("POST", request.path, request.query_string, request.body, "", app.id) for request in requests
        ]
        with CaptureQueriesContext(connection) as made:
            assert triggering.run(calls, patience=1) == [{}] * count
        return len(made)

    assert queries(2) == queries(50) > 0


@pytest.mark.once
def test_it_works_under_a_prefix_behind_the_sample_proxy(start_site):
    site = start_site(workers=0, env={"BELFRY_URL_PREFIX": "/notify"})
    app = PusherApp(site)
    with Proxy(site, location="/notify/") as proxy:
        site.webs[0].url, direct = proxy.url, site.webs[0].url
        socket = app.connect(prefix="/notify")
        socket.subscribe("news")

        assert app.call("/events", EVENT, prefix="/notify").status_code == 200
        assert app.call("/channels", prefix="/notify").json() == {"channels": {"news": {}}}
        socket.expect("said", "news")
        # The Python and Node libraries cannot be given a path, so the sample has a place for theirs.
        app.backend_on(0).trigger("news", "at the root", {})
        socket.expect("at the root", "news")
        assert app.backend_on(0).terminate_user_connections("ada") == {}
        site.webs[0].url = direct
