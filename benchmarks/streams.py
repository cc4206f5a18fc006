"""Bots that write their answers piece by piece, each to one reader."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from statistics import median

from benchmarks.contenders import Belfry
from benchmarks.figures import Figure, percentile, ratio, rounded
from benchmarks.generator import Generator, Json, payload
from benchmarks.sizes import Size

APPENDS_A_SECOND = 20
_PIECE = 16  # characters
_LONG = 90_000


class _Stream:
    def __init__(self, belfry: Belfry, chat_id: str, reader: int, length: int) -> None:
        self._belfry, self._reader, self._offset, self._last_mark = belfry, reader, length, -1
        start = {"sender": "bot", "streaming": True}
        message = belfry.site.api.post(f"/chats/{chat_id}/messages", json=start).raise_for_status().json()
        self._path = f"/messages/{message['id']}/append"
        belfry.site.api.post(
            self._path, json={"offset": 0, "text": "word " * (length // 5)}
        ).raise_for_status()

    def append(self) -> Json:
        mark, text = payload()
        step = {
            "mark": mark,
            "after": self._last_mark,
            "from": self._reader,
            "to": self._reader + 1,
            "port": self._belfry.port,
            "path": f"/api/v1{self._path}",
            "headers": {"Authorization": f"Bearer {self._belfry.site.key}"},
            "body": json.dumps({"offset": self._offset, "text": text[:_PIECE]}),
        }
        self._offset, self._last_mark = self._offset + _PIECE, mark
        return step


def two_hundred_streams(size: Size) -> Iterator[Figure]:
    """Half of the streams are short and half are long, and the two halves are also run by turns."""
    count, seconds = size.of(200, tiny=4), size.of(5, tiny=0.1)
    with ExitStack() as stack:
        belfry, generator = Belfry(stack, size, people=count), stack.enter_context(Generator())
        belfry.site.api.put("/users/bot", json={}).raise_for_status()
        streams = []
        for reader in range(count):
            chat = belfry.site.api.post("/chats", json={"members": ["bot", f"u{reader}"]}).raise_for_status()
            streams.append(_Stream(belfry, chat.json()["id"], reader, _LONG * (reader % 2)))

        def write(writing: list[_Stream], duration: float) -> tuple[list[float], float]:
            """Returns each delta's milliseconds, and the microseconds of CPU for each append."""
            steps = [stream.append() for _ in range(round(duration * APPENDS_A_SECOND)) for stream in writing]
            before = belfry.cpu_seconds()
            times = generator.send(steps, rate=len(writing) * APPENDS_A_SECOND)["delivered"]
            return times, (belfry.cpu_seconds() - before) * 1e6 / len(steps)

        generator.connect([belfry.socket(0)], rate=1)
        events = [belfry.room_event(1) for _ in range(size.of(100, tiny=4))]
        idle = percentile(generator.send(events, rate=7.3)["delivered"][len(events) // 10 :], 0.95)
        generator.connect([belfry.socket(reader) for reader in range(1, count)], rate=200)
        write(streams, seconds / 2)
        busy = percentile(write(streams, seconds)[0], 0.95)
        yield ratio(
            "200 streams at 20 appends a second: a delta's p95, over an idle room event's",
            busy / idle,
            f"{rounded(busy)} ms against {rounded(idle)} ms",
            at_most=5,
        )
        costs = [
            [write(streams[half::2], seconds / 2)[1] for half in (0, 1)] for _ in range(size.of(3, tiny=1))
        ]
        short, long = map(median, zip(*costs, strict=True))
        yield ratio(
            "CPU for an append after 90,000 characters, over one near the start",
            long / short,
            f"{rounded(long)} µs against {rounded(short)} µs",
            at_most=1.2,
        )
