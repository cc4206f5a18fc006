import json

import pytest

from tests.realtime.in_process import SlowReader, followed_by
from tests.realtime.stage import connections_of, new_room, publish, seqs, store

PADDING = "x" * 16_000


@pytest.mark.parametrize("cursor", [None, 0], ids=["live", "in a replay"])
def test_stalled_reader_is_closed_holds_up_nobody_and_resumes_from_its_cursor(any_site, cursor):
    ada, room = any_site.new_user(), new_room(any_site)
    last = head = store(any_site, room, 500, padding=PADDING)[-1]  # This is more than the kernel buffers.
    healthy = any_site.connect(any_site.new_user(), {room: None})
    stalled = any_site.connect_stalled(ada, {room: cursor})

    while connections_of(any_site, ada):
        assert last < head + 1000, "The queue has no bound."
        stalled.send("pong")  # However long this takes, it is not the heartbeat that closes the socket.
        for _ in range(20):
            last = publish(any_site, room, padding=PADDING)

    assert stalled.resume() == 4003
    notices = [frame["event"] for frame in stalled.frames if "seq" not in frame and frame["event"] != "ping"]
    assert notices == ["connected", "backpressure:warning", "backpressure:critical", "error"]
    assert seqs(healthy.take(last - head)) == list(range(head + 1, last + 1))
    reached = seqs(stalled.frames)[-1]
    assert seqs(any_site.connect(ada, {room: reached}).take(last - reached))[-1] == last


def forward(feed, count, *, paced=False):
    for _ in range(count):
        feed.hear(feed.seq + 1, 1, b"stored")
        feed.forward(paced=paced)


def test_a_repair_does_not_exempt_a_stalled_reader_from_the_limit():
    feed = followed_by(reader := SlowReader())
    reader.pause()
    forward(feed, 600)

    forward(feed, 2000, paced=True)
    forward(feed, 400)
    assert not reader.overflowed
    forward(feed, 1)

    assert reader.overflowed
    assert [json.loads(frame)["event"] for frame in reader.got] == [
        "backpressure:warning",
        "backpressure:critical",
    ]


def test_a_reader_that_keeps_reading_may_fall_any_way_behind_in_a_replay():
    feed = followed_by(reader := SlowReader())
    feed.subscriptions[reader].live = False

    for _ in range(5):
        reader.pause()
        forward(feed, 700)
        reader.resume()
    forward(feed, 2000)

    assert (reader.overflowed, reader.got) == (False, [])
