from realtime.gateway.feed import ClientEvent
from realtime.services import rooms
from tests.harness import before_marker
from tests.realtime.in_process import SlowReader, followed_by
from tests.realtime.stage import new_room, unannounced


def say(socket, room, event="cursor", **data):
    return socket.call("room:publish", {"room": room, "event": event, "data": data})


def heard(site, socket, room):
    """All the client events that the socket has been sent."""
    before_marker(site, socket, room)
    return [frame["data"]["event"] for frame in socket.frames if frame["event"] == "room:client"]


def test_a_client_event_reaches_the_other_subscribers_and_nobody_else(site):
    room = new_room(site, visibility="open", client_events=True)
    ada, bob, blocker, blocked = (site.new_user() for _ in range(4))
    blocker.api.put(f"/blocks/{ada.id}").raise_for_status()
    ada.api.put(f"/blocks/{blocked.id}").raise_for_status()
    sender, tab = (site.connect(ada, {room: 0}) for _ in range(2))
    others = [tab, site.connect(bob, {room: 0}), site.connect(bob, {room: 0}, web=1)]
    left_out = [
        sender,
        site.connect_guest({room: 0}),
        site.connect(blocker, {room: 0}, web=1),
        site.connect(blocked, {room: 0}),
    ]

    assert say(sender, room, "notification", x=1)["event"] == "ok"

    data = {"room": room, "event": "notification", "from": ada.id, "data": {"x": 1}}
    for socket in others:
        assert socket.next() == {"event": "room:client", "room": room, "data": data}
    assert [heard(site, socket, room) for socket in left_out] == [[]] * 4
    assert heard(site, tab, room) == ["notification"]
    assert {each["event"] for each in ada.api.get(f"/rooms/{room}/events").json()["results"]} == {"marker"}


def test_a_removed_member_neither_sends_nor_hears_even_if_the_news_is_lost(site):
    people = [site.new_user() for _ in range(3)]
    room = new_room(site, *people, client_events=True)
    stays, mute, deaf = (
        site.connect(each, {room: 0}, web=web) for each, web in zip(people, (0, 0, 1), strict=True)
    )
    with unannounced(site):
        rooms.change_members(room=room, remove=[each.id for each in people[1:]])

    assert say(mute, room)["data"]["status"] == 404
    say(stays, room)

    deaf.expect("room:unsubscribed", room=room, reason="access_lost")
    assert (heard(site, stays, room), before_marker(site, deaf)) == ([], [])


def test_client_events_are_off_by_default_and_limited_in_size_and_rate(site):
    plain, room, unjoined = (
        new_room(site),
        new_room(site, client_events=True),
        new_room(site, client_events=True),
    )
    socket = site.connect(site.new_user(), {plain: 0, room: 0})

    def refusal(**given):
        error = socket.call("room:publish", {"room": room, "event": "x", **given})["data"]
        return error["status"], *error.get("fields", [error["code"]])

    assert refusal(room=plain) == (403, "client_events_off")
    assert refusal(room=unjoined) == (404, "room_not_found")
    assert refusal(data={"x": "é" * 2048}) == (413, "data")
    assert refusal(data=[]) == (400, "data")
    assert refusal(event="") == refusal(event=5) == refusal(event="x" * 101) == (400, "event")
    for _ in range(250):
        socket.send("room:publish", {"room": room, "event": "x"})
    assert socket.expect("error", status=429)["data"]["retry_after"] < 1


def test_client_events_are_the_first_thing_dropped_for_a_slow_reader():
    feed = followed_by(reader := SlowReader())
    reader.pause()

    for seq in range(1, 201):
        feed.hear(seq, 1, b"stored")
        feed.hear(0, 1, b"ephemeral")
        feed.hear_client(ClientEvent("post:1", 1, b"client", "sender", []))
        feed.forward(paced=False)
    reader.resume()

    assert reader.got.count(b"stored") == reader.got.count(b"ephemeral") == 200
    assert 0 < reader.got.count(b"client") < 20


def test_a_rooms_client_events_have_a_cap(settings):
    settings.BELFRY_CLIENT_EVENT_FRAMES = 3
    feed = followed_by(reader := SlowReader())

    for _ in range(100):
        feed.hear_client(ClientEvent("post:1", 1, b"client", "sender", []))
    feed.forward(paced=False)

    assert 3 <= len(reader.got) < 10
