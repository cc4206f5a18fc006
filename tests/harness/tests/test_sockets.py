"""The test client, against a server that sends what it is told to."""

import json
import threading

import pytest
from websockets.sync.server import serve

from tests.harness import Socket, StalledSocket, before_marker, eventually
from tests.realtime.stage import store

pytestmark = pytest.mark.once


def puppet(connection):
    for text in connection:
        match json.loads(text):
            case {"event": "auth"}:
                connection.send(json.dumps({"event": "connected", "data": {"rooms": {"post:1": 5}}}))
            case {"event": "say", "data": frames}:
                for frame in frames:
                    connection.send(json.dumps(frame))
            case {"event": "ping"}:
                connection.send(json.dumps({"event": "pong", "data": {}}))
            case {"event": "pong"}:
                connection.send(json.dumps({"event": "heard", "data": {}}))
            case {"event": "close"}:
                connection.close(4003)


@pytest.fixture(scope="module")
def url():
    with serve(puppet, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"ws://127.0.0.1:{server.socket.getsockname()[1]}"


@pytest.fixture
def socket(url):
    with Socket(url) as socket:
        yield socket


def liked(seq):
    return {"event": "liked", "room": "post:1", "seq": seq, "data": {"likes": seq * 10}}


def test_expect_leaves_other_frames_queued(socket):
    socket.send("say", [liked(1), liked(2), liked(3)])

    assert socket.expect("liked", room="post:1", likes=20) == liked(2)
    assert socket.drain() == [liked(1), liked(3)]
    with pytest.raises(AssertionError, match="Expected liked"):
        socket.expect("liked", timeout=0)


@pytest.mark.parametrize(("cursor", "numbers"), [(None, [7]), (None, [6, 6]), (2, [6]), (2, [3, 5])])
def test_gap_or_repeat_fails_the_test(socket, cursor, numbers):
    socket.authenticate({"cursors": {"post:1": cursor}})
    socket.send("say", [liked(seq) for seq in numbers])

    with pytest.raises(AssertionError, match=f"seq {numbers[-1]} followed"):
        socket.drain()


@pytest.mark.parametrize("event", ["room:reset", "room:subscribed"])
def test_reset_or_new_subscription_starts_the_count_again(socket, event):
    frames = [liked(1), {"event": event, "data": {"room": "post:1", "seq": 8}}, liked(9)]
    socket.send("say", frames)

    assert socket.take(3) == frames


def test_pings_are_answered_unless_told_not_to(socket, url):
    ping = {"event": "ping", "data": {}}
    with Socket(url, pong=False) as silent:
        socket.send("say", [ping])
        silent.send("say", [ping])

        assert socket.next()["event"] == "heard"
        assert silent.next() == ping
        silent.send("say", [liked(1)])
        assert silent.next() == liked(1)


def test_presence_is_dropped_unless_asked_for(socket):
    presence = {"event": "presence", "data": {"online": True}}
    socket.send("say", [presence, liked(1), presence, liked(2)])

    assert socket.next() == liked(1)
    assert socket.expect("presence") == presence
    assert socket.drain() == [liked(2)]


def test_marker_comes_after_what_was_on_its_way(site):
    ada = site.new_user()
    socket = site.connect(ada)
    store(site, ada.room, 1)

    assert [frame["event"] for frame in before_marker(site, socket)] == ["changed"]
    assert before_marker(site, socket) == []


def test_waiting_on_a_closed_socket_names_the_close_code(socket):
    socket.send("close")

    assert socket.expect_close() == 4003
    with pytest.raises(AssertionError, match="closed with 4003"):
        socket.next()


def test_stalled_socket_reads_only_when_resumed(url):
    stalled = StalledSocket(url, {})
    stalled.send("say", [liked(6)])
    stalled.send("close")
    assert len(stalled.frames) == 1

    assert stalled.resume() == 4003
    assert stalled.frames[1:] == [liked(6)]


def test_eventually_gives_up_with_the_last_result():
    with pytest.raises(AssertionError, match=r"got \[\]"):
        eventually(list, timeout=0)
