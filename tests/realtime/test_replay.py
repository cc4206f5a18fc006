from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.utils import timezone

from realtime.events import replay
from realtime.models import Event
from tests.harness import before_marker
from tests.realtime.stage import new_room, publish, seqs, store


def test_client_that_drops_before_its_first_event_misses_nothing(any_site):
    ada, room = any_site.new_user(), new_room(any_site)
    publish(any_site, room, "earlier")
    first = any_site.connect(ada, {room: None})
    first.abort()
    publish(any_site, room, n=1)
    publish(any_site, ada.room, n=2)

    second = any_site.connect(ada, first.connected["rooms"], web=1, epoch=first.connected["epoch"])

    assert {(frame["room"], frame["seq"]) for frame in second.take(2)} == {(room, 2), (ada.room, 1)}


def test_5000_missed_events_are_replayed_in_order_with_those_written_meanwhile(any_site):
    ada, room = any_site.new_user(), new_room(any_site)
    store(any_site, room, 5000, padding="x" * 200)

    with ThreadPoolExecutor(2) as writers:
        written = [writers.submit(publish, any_site, room) for _ in range(40)]
        socket = any_site.connect(ada, {room: 0})
        frames = socket.take(5040)

    assert max(each.result() for each in written) == 5040
    assert seqs(frames) == list(range(1, 5041))
    assert before_marker(any_site, socket, room) == []


def test_subscribing_confirms_then_replays_then_goes_live(any_site):
    socket, room = any_site.connect(any_site.new_user()), new_room(any_site)
    store(any_site, room, 3)

    socket.send("subscribe:room", {"room": room, "after": 1}, id="s")
    frames = socket.take(4)
    publish(any_site, room)

    assert [frame["event"] for frame in frames] == ["room:subscribed", "ok", "changed", "changed"]
    assert frames[0]["data"] == {"room": room, "seq": 3}
    assert seqs([*frames, socket.next()]) == [2, 3, 4]


def test_replayed_frame_equals_the_live_one(site):
    ada, room = site.new_user(), new_room(site)
    live = site.connect(ada, {room: None})

    publish(site, room, z=1.0, a={"text": 'é"\\\u2028🔔', "big": 2**63})

    assert live.next() == site.connect(ada, {room: 0}).next()


def test_lost_event_is_filled_in_when_the_next_one_shows_the_gap(any_site):
    room = new_room(any_site)
    socket = any_site.connect(any_site.new_user(), {room: None})

    store(any_site, room, 2)
    publish(any_site, room)

    assert seqs(socket.take(3)) == [1, 2, 3]


def test_lost_last_event_is_found_by_the_periodic_check(any_site):
    ada = any_site.new_user()
    socket = any_site.connect(ada)
    before_marker(any_site, socket)

    [seq] = store(any_site, ada.room, 1)

    assert socket.next()["seq"] == seq


def test_large_gap_does_not_close_a_healthy_socket_as_too_slow(any_site):
    room = new_room(any_site)
    socket = any_site.connect(any_site.new_user(), {room: None})

    store(any_site, room, 3000, padding="x" * 2000)

    assert seqs(socket.take(3000)) == list(range(1, 3001))


def test_cursor_ahead_of_the_room_is_reset(site):
    ada, room = site.new_user(), new_room(site)
    publish(site, room)

    socket = site.connect(ada, {room: 9})

    assert socket.next()["data"] == {"room": room, "seq": 1}
    publish(site, room)
    assert socket.next()["seq"] == 2
    socket.send("subscribe:room", {"room": room, "after": 9})
    assert socket.expect("room:reset")["data"] == {"room": room, "seq": 2}


def test_cursor_older_than_the_retention_is_reset(site):
    ada, room = site.new_user(), new_room(site)
    store(site, room, 3)
    with site.orm():
        Event.objects.filter(room=room, seq=1).update(
            created_at=timezone.now() - timedelta(days=7, minutes=1)
        )

    assert site.connect(ada, {room: 0}).next() == {
        "event": "room:reset",
        "room": room,
        "data": {"room": room, "seq": 3},
    }
    assert seqs(site.connect(ada, {room: 1}).take(2)) == [2, 3]


def test_another_epoch_resets_every_room(site):
    ada, room = site.new_user(), new_room(site)
    store(site, room, 2)

    socket = site.connect(ada, {room: 1, ada.room: 0}, epoch="of-another-history")

    assert {(frame["event"], frame["room"]) for frame in before_marker(site, socket, room)} == {
        ("room:reset", room),
        ("room:reset", ada.room),
    }


def test_pruning_removes_only_expired_events(key_client):
    key_client.put("/api/v1/rooms/post:1", {"visibility": "public"})
    for _ in range(3):
        key_client.post("/api/v1/rooms/post:1/events", {"event": "changed"})
    Event.objects.filter(seq__lte=2).update(created_at=timezone.now() - timedelta(days=8))

    assert replay.prune() == 2
    assert list(Event.objects.values_list("seq", flat=True)) == [3]
