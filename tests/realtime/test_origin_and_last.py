from datetime import timedelta

import pytest
from django.utils import timezone

from realtime.models import Event
from tests.harness import before_marker
from tests.realtime.stage import new_room, publish, seqs, store


def test_origin_is_in_the_frame_however_it_is_published_and_read(site):
    room, ada = new_room(site, client_events=True), site.new_user()
    live, other = site.connect(ada, {room: 0}, web=1), site.connect(site.new_user(), {room: 0})
    event = {"event": "moved", "origin": 'a "täb"'}

    site.api.post(f"/rooms/{room}/events", json=event).raise_for_status()
    site.api.post("/events", json={"events": [{"room": room, **event}]}).raise_for_status()
    site.api.post(f"/rooms/{room}/events", json={"event": "moved", "origin": None}).raise_for_status()

    for frames in (
        live.take(3, "moved"),
        site.connect(ada, {room: 0}).take(3, "moved"),
        ada.api.post("/sync", json={"cursors": {room: 0}}).json()["events"],
        ada.api.get(f"/rooms/{room}/events").json()["results"],
    ):
        assert [frame.get("origin", "none") for frame in frames] == [event["origin"]] * 2 + ["none"]
    site.api.post(f"/rooms/{room}/events", json={**event, "ephemeral": True}).raise_for_status()
    assert live.expect("moved")["origin"] == event["origin"]
    other.send("room:publish", {"room": room, **event})
    assert live.expect("room:client")["origin"] == event["origin"]

    for origin in ("x" * 65, 7):
        bad = {"event": "moved", "origin": origin}
        assert "origin" in site.api.post(f"/rooms/{room}/events", json=bad).json()["error"]["fields"]
        assert "origin" in other.call("room:publish", {"room": room, **bad})["data"]["fields"]


@pytest.mark.parametrize(
    ("last", "after", "expired", "start", "expected"),
    [
        (2, None, 0, 3, [4, 5]),
        (100, None, 0, 0, [1, 2, 3, 4, 5]),
        (0, None, 0, 5, []),
        (4, None, 3, 3, [4, 5]),
        (1, None, 5, 5, []),
        (1, 2, 0, 4, [3, 4, 5]),
        (2, 5, 0, 3, [4, 5]),
    ],
)
def test_last_starts_with_the_latest_events_that_are_stored(site, last, after, expired, start, expected):
    room, ada = new_room(site, visibility="open"), site.new_user()
    store(site, room, 5)
    with site.orm():
        Event.objects.filter(room=room, seq__lte=expired).update(
            created_at=timezone.now() - timedelta(days=30)
        )

    polled = ada.api.post("/sync", json={"cursors": {room: after}, "last": {room: last}}).json()
    assert ([frame["seq"] for frame in polled["events"]], polled["starts"]) == (expected, {room: start})
    sockets = site.connect(ada), site.connect_guest()
    for socket in sockets:
        socket.send("subscribe:room", {"room": room, "last": last, "after": after})
        assert socket.expect("room:subscribed")["data"] == {"room": room, "seq": 5, "start": start}
    publish(site, room)
    for socket in sockets:
        assert [frame.get("seq") for frame in socket.take(len(expected) + 1)] == [*expected, 6]
    site.api.delete(f"/rooms/{room}")


def test_last_in_a_users_own_room_finds_notifications(site):
    ada = site.new_user()
    socket = site.connect(ada)
    for message in "ab":
        site.api.post("/notifications", json={"type": "system", "message": message, "recipients": [ada.id]})
        socket.expect("notification")

    polled = ada.api.post("/sync", json={"cursors": {ada.room: 2}, "last": {ada.room: 1}}).json()

    assert seqs(polled["events"]) == [2]


def test_a_bad_last_is_refused_and_a_hidden_room_gives_nothing(site):
    ada = site.new_user()
    room, hidden = new_room(site), new_room(site, site.new_user())
    publish(site, hidden)
    socket = site.connect(ada)

    for last in (101, -1, "1", True):
        assert "last" in socket.call("subscribe:room", {"room": room, "last": last})["data"]["fields"]
        assert ada.api.post("/sync", json={"cursors": {room: None}, "last": {room: last}}).status_code == 400
    assert ada.api.post("/sync", json={"last": {room: 1}}).status_code == 400
    assert socket.call("subscribe:room", {"room": hidden, "last": 1})["data"]["status"] == 404
    polled = ada.api.post("/sync", json={"cursors": {hidden: None}, "last": {hidden: 1}}).json()
    assert (polled["events"], polled["starts"], before_marker(site, socket)) == ([], {}, [])
