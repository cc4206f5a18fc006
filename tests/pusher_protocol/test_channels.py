"""The socket and its channels, frame by frame."""

import json

import pytest

from pusher_protocol.models import App
from tests.harness import before_marker, eventually
from tests.harness.pusher_apps import SUCCEEDED, PusherApp

ADDED, REMOVED = "pusher_internal:member_added", "pusher_internal:member_removed"


def test_an_event_reaches_every_server_unchanged_except_for_the_socket_left_out(any_site):
    app = PusherApp(any_site)
    here, there, author = app.connect(), app.connect(web=1), app.connect(web=1)
    for socket in (here, there, author):
        socket.subscribe("private-orders")
    assert here.frames[-1] == {"event": SUCCEEDED, "channel": "private-orders", "data": "{}"}

    data = ' {"not": json \u0000 ü 🔔'
    app.backend.trigger("private-orders", "App\\Events\\Shipped", data, author.id)

    for socket in (here, there):
        assert socket.next() == {"event": "App\\Events\\Shipped", "channel": "private-orders", "data": data}
    author.expect_nothing_before_marker("private-orders")


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"key": "unknown"}, 4001),
        ({"key": "%00"}, 4001),
        ({"query": "protocol=4"}, 4007),
        ({"query": "a=7"}, 4008),
    ],
)
def test_a_refused_socket_is_accepted_and_told_why(app, options, code):
    socket = app.socket(**options)

    assert (socket.expect_close(), len(socket.frames)) == (code, 1)


def test_only_the_apps_origins_may_connect_and_stay(site):
    app = PusherApp(site, origins=["HTTPS://Shop.example:443/", "https://old.example"])
    assert app.socket(origin="https://evil.example").expect_close() == 4009
    staying, old, native = (
        app.connect(origin="https://shop.example"),
        app.connect(origin="https://old.example"),
        app.connect(),
    )

    app.change(origins=["https://shop.example"])

    assert old.expect_close() == 4009
    staying.expect_nothing_before_marker()
    native.expect_nothing_before_marker()


def test_data_may_be_an_object_a_string_or_missing_and_bad_frames_leave_the_socket_open(app):
    socket = app.connect(query="protocol=5")
    socket.connection.send('{"event":"pusher:ping"}')
    socket.expect("pusher:pong")
    socket.send("pusher:subscribe", json.dumps({"channel": "news"}))
    socket.expect(SUCCEEDED, "news")

    for bad in (
        "",
        "[]",
        "{",
        b"\x00",
        '{"event":"pusher:nothing"}',
        '{"event":"pusher:subscribe"}',
        "[" * 9000,
    ):
        socket.connection.send(bad)
        assert socket.expect("pusher:error")["message"]
    for name in ("a b", "x" * 201, "#console", "#signed-in-7"):
        socket.ask(name)
        assert socket.expect_refusal(name)["status"] == 400
    socket.expect_nothing_before_marker("news")


def test_subscribing_twice_doubles_nothing_and_unsubscribing_ends_it(app):
    socket, channel = app.connect(), "x" * 200
    socket.subscribe(channel)
    socket.subscribe(channel)
    assert app.backend.channel_info(channel, ["subscription_count"]) == {
        "occupied": True,
        "subscription_count": 1,
    }

    app.backend.trigger([channel, "x" * 199 + "y"], "once", {})
    socket.expect("once", channel)
    socket.expect_nothing_before_marker(channel)

    socket.send("pusher:unsubscribe", {"channel": channel})
    eventually(lambda: not app.backend.channel_info(channel)["occupied"])
    app.backend.trigger(channel, "unheard", {})
    socket.expect_nothing_before_marker()


def test_a_signature_is_good_for_one_socket_channel_member_and_app(app, site):
    socket, other, foreign = app.connect(), app.connect(), PusherApp(site).connect()
    foreign.id, member = socket.id, '{"user_id":"7"}'
    attempts = [
        {"channel": "private-a"},
        {"channel": "private-a", "auth": other.auth("private-a")},
        {"channel": "private-a", "auth": socket.auth("private-b")},
        {"channel": "private-a", "auth": foreign.auth("private-a")},
        {"channel": "private-a", "auth": "é"},
        {"channel": "private-a", "auth": socket.auth("private-a").partition(":")[2]},
        {"channel": "presence-a", "auth": socket.auth("presence-a")},
        {"channel": "presence-a", "auth": socket.auth("presence-a"), "channel_data": member},
        {
            "channel": "presence-a",
            "auth": socket.auth("presence-a", member),
            "channel_data": '{"user_id":"8"}',
        },
        {"channel": "#server-to-user-7"},
    ]
    for attempt in attempts:
        socket.send("pusher:subscribe", attempt)
        refusal = socket.expect_refusal(attempt["channel"])
        assert (refusal["type"], refusal["status"]) == ("AuthError", 401)

    app.backend.trigger(["private-a", "presence-a", "#server-to-user-7"], "secret", {})
    socket.expect_nothing_before_marker()


def test_an_app_shares_nothing_with_another_or_with_belfrys_rooms(app, site):
    ada, other = site.new_user(), PusherApp(site)
    own, socket = site.connect(ada), app.connect()
    socket.subscribe("news")
    socket.sign_in(ada.id)
    socket.subscribe(f"#server-to-user-{ada.id}")

    other.backend.trigger(["news", f"#server-to-user-{ada.id}"], "foreign", {})
    assert before_marker(site, own) == []
    socket.expect_nothing_before_marker("news")

    assert other.backend.channels_info() == {"channels": {}}
    with site.orm():
        room = f"~{App.objects.get(id=app.id).namespace}:news"
    assert own.call("subscribe:room", {"room": room})["event"] == "error"
    assert site.api.get(f"/rooms/{room}/events").status_code in {400, 404}
    assert site.api.post(f"/rooms/{room}/events", json={"event": "in"}).status_code in {400, 404}
    assert site.api.put(f"/rooms/{room}", json={"visibility": "open"}).status_code in {400, 404}


def test_presence_lists_users_of_all_servers_and_not_their_sockets(app):
    channel = "presence-room"
    ada, ben, bens_phone = app.connect(), app.connect(web=1), app.connect()
    alone = {"ids": ["ada"], "hash": {"ada": {"name": "Ada"}}, "count": 1}
    assert ada.subscribe(channel, "ada", name="Ada") == {"presence": alone}

    both = ben.subscribe(channel, 7, name="Ben")["presence"]
    assert (sorted(both["ids"]), both["count"], both["hash"]["7"]) == (["7", "ada"], 2, {"name": "Ben"})
    assert ada.expect(ADDED, channel) == {"user_id": "7", "user_info": {"name": "Ben"}}
    assert bens_phone.subscribe(channel, "7", name="Ben")["presence"]["count"] == 2
    counts = {"occupied": True, "user_count": 2, "subscription_count": 3}
    assert app.backend.channel_info(channel, ["user_count", "subscription_count"]) == counts

    ben.close()
    eventually(lambda: app.backend.channel_info(channel, ["subscription_count"])["subscription_count"] == 2)
    app.connect(web=1).subscribe(channel, "marker")
    assert ada.expect(ADDED, channel)["user_id"] == "marker"
    bens_phone.abort()
    assert ada.expect(REMOVED, channel) == {"user_id": "7"}
    assert sorted(user["id"] for user in app.backend.users_info(channel)["users"]) == ["ada", "marker"]


@pytest.mark.parametrize("prefix", ["", "private-", "private-encrypted-", "presence-"])
def test_a_cache_channel_starts_with_its_last_event(app, prefix):
    channel, user_id = f"{prefix}cache-price", "ada" if prefix == "presence-" else None
    early, late = app.connect(), app.connect(web=1)
    early.subscribe(channel, user_id)
    early.expect("pusher:cache_miss", channel)
    assert app.call(f"/channels/{channel}", info="cache").json()["cache"] is None

    for price in ("1", "2"):
        app.call("/events", {"channel": channel, "name": "price", "data": price})
    late.subscribe(channel, user_id)

    assert [
        early.expect("price", channel),
        early.expect("price", channel),
        late.expect("price", channel),
    ] == [1, 2, 2]
    late.subscribe(channel, user_id)
    late.expect_nothing_before_marker()
    cache = app.call(f"/channels/{channel}", info="cache").json()["cache"]
    assert (cache["data"], 1700 < cache["ttl"] <= 1800) == ("2", True)


def test_a_client_event_goes_to_the_other_sockets_with_its_user(app):
    ada, adas_phone, ben = app.connect(), app.connect(), app.connect(web=1)
    for socket in (ada, adas_phone, ben):
        socket.subscribe("private-a")
        socket.subscribe("presence-a", "ada")

    ada.send("client-typing", {"on": True}, channel="presence-a")
    ada.send("client-said", "plain text", channel="private-a")

    for socket in (adas_phone, ben):
        assert sorted([socket.next(), socket.next()], key=lambda frame: frame["event"]) == [
            {"event": "client-said", "channel": "private-a", "data": "plain text"},
            {"event": "client-typing", "channel": "presence-a", "data": '{"on":true}', "user_id": "ada"},
        ]
    ada.expect_nothing_before_marker("presence-a")


def test_a_client_event_needs_leave_a_subscription_and_a_signed_channel(app, site):
    sender, stranger, listener = app.connect(), app.connect(), app.connect()
    for channel in ("news", "private-a", "private-encrypted-a"):
        sender.subscribe(channel)
        listener.subscribe(channel)
    attempts = [
        (stranger, "client-x", "private-a", {}),
        (sender, "client-x", "news", {}),
        (sender, "client-x", "private-encrypted-a", {}),
        (sender, "order-paid", "private-a", {}),
        (sender, "client-x", "private-a", "x" * (10 * 1024 + 1)),
    ]
    for socket, event, channel, data in attempts:
        socket.send(event, data, channel=channel)
        socket.expect("pusher:error")
    sender.send("client-marker", {}, channel="private-a")
    listener.expect("client-marker", "private-a")

    without_leave = PusherApp(site).connect()
    without_leave.subscribe("private-a")
    without_leave.send("client-x", {}, channel="private-a")
    assert "client_events" in without_leave.expect("pusher:error")["message"]


def test_client_events_beyond_ten_a_second_get_an_error_and_the_socket_stays(app):
    socket = app.connect()
    socket.subscribe("private-a")

    for _ in range(100):
        socket.send("client-moved", {}, channel="private-a")

    assert socket.expect("pusher:error")["code"] == 4301
    socket.send("pusher:ping")
    while socket.next()["event"] != "pusher:pong":
        pass


def test_a_signed_in_user_has_a_channel_joins_presence_and_can_be_terminated(app):
    ada, ben, as_member = app.connect(web=1), app.connect(), app.connect()
    ada.sign_in("ada", user_info={"name": "Ada"})
    ben.sign_in("ben")
    ada.subscribe("#server-to-user-ada")
    ben.ask("#server-to-user-ada")
    ben.expect_refusal("#server-to-user-ada")
    assert ada.subscribe("presence-a")["presence"]["hash"] == {"ada": {"name": "Ada"}}
    as_member.subscribe("presence-b", "ada")

    app.backend.send_to_user("ada", "hello", {"n": 1})
    assert ada.expect("hello", "#server-to-user-ada") == {"n": 1}
    assert app.backend.terminate_user_connections("ada") == {}

    assert (ada.expect_close(), as_member.expect_close()) == (4009, 4009)
    ben.expect_nothing_before_marker()


def test_a_sign_in_needs_its_own_signature(app):
    socket, user_data = app.connect(), '{"id":"ada"}'
    for text in (f"1.1::user::{user_data}", f'{socket.id}::user::{{"id":"ben"}}', f"{socket.id}:{user_data}"):
        socket.send("pusher:signin", {"auth": f"{app.key}:{app.sign(text)}", "user_data": user_data})
        assert socket.expect("pusher:error")["code"] == 4009

    socket.ask("#server-to-user-ada")
    socket.expect_refusal("#server-to-user-ada")


def test_a_watchlist_gets_the_present_state_and_then_changes(app):
    def news():
        return {
            event["name"]: event["user_ids"]
            for event in ada.expect("pusher_internal:watchlist_events")["events"]
        }

    ada, ben, cy, cys_phone = app.connect(), app.connect(web=1), app.connect(web=1), app.connect()
    ben.sign_in("ben")
    others = [f"user-{number}" for number in range(98)]
    ada.sign_in("ada", watchlist=["ben", "cy", *others, "cut"])
    assert ada.expect("pusher:error")["code"] == 4302
    assert news() == {"online": ["ben"], "offline": ["cy", *others]}

    app.connect().sign_in("cut")
    cy.sign_in("cy")
    assert news() == {"online": ["cy"]}
    cys_phone.sign_in("cy")
    cy.close()
    ben.close()
    assert news() == {"offline": ["ben"]}


def test_a_new_secret_or_a_deletion_cuts_off_the_sockets_at_once(app, site):
    socket = app.connect(web=1)
    socket.subscribe("private-a")

    app.change(secret="another-secret")
    assert app.call("/channels").status_code == 401
    app.secret = "another-secret"
    assert app.call("/events", {"channel": "private-a", "name": "secret", "data": "{}"}).status_code == 200
    assert socket.expect_close() == 4200
    socket.expect("pusher:error")

    socket = app.connect(web=1)
    assert site.api.delete(f"/pusher-apps/{app.id}").status_code == 204
    assert (socket.expect_close(), app.socket().expect_close()) == (4200, 4001)
    assert app.call("/events", {"channel": "a", "name": "late", "data": "{}"}).status_code == 401
