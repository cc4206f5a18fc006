import json
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed

from tests.harness import before_marker, eventually
from tests.realtime.stage import connections_of, new_room, publish, seqs

BAD_FRAMES = [
    "{",
    "[]",
    "null",
    b"\x00\x01",
    '{"data": {}}',
    '{"event": 5}',
    '{"event": "nothing:known"}',
    '{"event": "ping", "data": []}',
    '{"event": "ping", "id": {}}',
    '{"event": "ping", "id": "\\ud800"}',
    '{"event": "subscribe:room", "data": {"room": "post:\\u0000"}}',
    '{"event": "subscribe:room", "data": {"room": "post:1", "after": -1}}',
    '{"event": "ack", "data": {"room": "user:1", "seq": "2"}}',
    '{"event": "ping", "data": {"x": NaN}}',
    "[" * 20_000,
]


def test_bad_frames_get_an_error_and_the_socket_lives(any_site):
    socket = any_site.connect(any_site.new_user())

    for frame in BAD_FRAMES:
        socket.send_raw(frame)
        assert socket.expect("error")["data"]["status"] == 400, frame

    assert before_marker(any_site, socket) == []


def test_frame_over_64_kb_is_refused_by_its_bytes(any_site):
    socket = any_site.connect(any_site.new_user())

    assert socket.call("ping", {"padding": "x" * 65_000})["event"] == "ok"
    socket.send_raw(
        json.dumps({"event": "ping", "id": 1, "data": {"padding": "é" * 33_000}}, ensure_ascii=False)
    )

    assert socket.expect("error", id=1)["data"]["status"] == 413
    with suppress(ConnectionClosed):
        socket.send_raw("x" * 300_000)
    assert socket.expect_close() in {
        1006,
        1009,
    }  # the rest of the frame, unread, may turn the close into a reset


def test_frame_over_256_kb_closes_the_link_with_1009(any_site):
    socket = any_site.connect(any_site.new_user())

    socket.send("ping", {"padding": "x" * 256 * 1024})

    assert socket.expect_close() == 1009


def test_bucket_is_for_each_user_and_command_and_outlives_the_socket(strict_site):
    ada, room = strict_site.new_user(), new_room(strict_site)
    socket = strict_site.connect(ada)

    answers = [socket.call("subscribe:room", {"room": room}) for _ in range(251)]

    assert [answer["event"] for answer in answers] == ["ok"] * 250 + ["error"]
    assert answers[-1]["data"]["status"] == 429
    assert answers[-1]["data"]["retry_after"] > 0
    assert socket.call("ping")["event"] == "ok"
    socket.close()
    assert strict_site.connect(ada).call("subscribe:room", {"room": room})["data"]["status"] == 429
    assert strict_site.connect(strict_site.new_user()).call("subscribe:room", {"room": room})["event"] == "ok"


def test_acks_and_pongs_cost_no_tokens(strict_site):
    ada = strict_site.new_user()
    socket = strict_site.connect(ada)

    for _ in range(150):
        socket.send("ack", {"room": ada.room, "seq": 0})
        socket.send("pong")

    assert before_marker(strict_site, socket) == []


@pytest.mark.parametrize("separators", [(",", ":"), (", ", ": ")])
def test_an_ack_without_an_id_is_stored_however_it_is_spelt(any_site, separators):
    ada = any_site.new_user()
    socket = any_site.connect(ada)
    any_site.api.post("/notifications", json={"type": "system", "message": "Hi", "recipients": [ada.id]})
    seq = socket.expect("notification")["seq"]

    for room in ("post:unjoined", ada.room):
        socket.send_raw(
            json.dumps({"event": "ack", "data": {"room": room, "seq": seq}}, separators=separators)
        )

    query = {"user": ada.id, "state": "acknowledged"}
    eventually(lambda: any_site.api.get("/deliveries", params=query).json()["results"])
    assert before_marker(any_site, socket) == []


def test_going_on_after_refusals_is_abuse(strict_site):
    socket = strict_site.connect(strict_site.new_user())

    with suppress(ConnectionClosed):
        for _ in range(200):
            socket.send("ping")

    assert socket.expect_close() == 4503
    assert sum(frame["event"] == "pong" for frame in socket.frames) == 100


def test_flood_of_free_frames_is_abuse_too(strict_site):
    socket = strict_site.connect(strict_site.new_user())

    with suppress(ConnectionClosed):
        for _ in range(1000):
            socket.send("pong")

    assert socket.expect_close() == 4503


def test_unanswered_ping_closes_the_socket_and_a_listener_stays(strict_site):
    ada = strict_site.new_user()
    listener, silent = strict_site.connect(ada), strict_site.connect(ada, pong=False)

    assert silent.expect_close() == 4002

    listener.take(3, "ping")
    assert [each["id"] for each in connections_of(strict_site, ada)] == [listener.connected["connection_id"]]


def test_plain_asgi_send_serves_the_same_protocol(start_site):
    env = {"BELFRY_DIRECT_WRITE": "false", "BELFRY_HANDSHAKE_BURST": 2, "BELFRY_HANDSHAKE_RATE": 0.001}
    site = start_site(workers=0, env=env)
    ada, room = site.new_user(), new_room(site)
    publish(site, room)
    socket = site.connect(ada, {room: 0})
    publish(site, room)
    assert seqs(socket.take(2)) == [1, 2]

    site.api.delete(f"/users/{ada.id}/tokens")

    assert socket.expect_close() == 4502
    eventually(lambda: connections_of(site, ada) == [])
    site.socket()
    one_too_many = site.socket()
    assert (one_too_many.expect("error")["data"]["status"], one_too_many.expect_close()) == (429, 4004)
