"""A socket's outgoing queue. It is empty, and costs nothing, while the client keeps up."""

import asyncio
from collections.abc import Callable, Iterator, Sequence

from django.conf import settings

from realtime import metrics
from realtime.events.frames import frame, on_the_wire
from realtime.gateway.wire import Wire

# One write passes the transport's high-water mark by no more than this and one frame.
_WRITE_BYTES = 32 * 1024


def encode(frames: Sequence[bytes]) -> bytes:
    return b"".join(map(on_the_wire, frames))


def writes(frames: Sequence[bytes]) -> Iterator[Sequence[bytes]]:
    """Splits frames into runs that are each fit for one write."""
    start = size = 0
    for end, payload in enumerate(frames, 1):
        size += len(payload)
        if size >= _WRITE_BYTES or end == len(frames):
            yield frames[start:end]
            start, size = end, 0


class Outbox:
    __slots__ = (
        "_bytes", "_closed", "_drained", "_on_overflow", "_owed_bytes", "_owed_frames", "_queue", "_warned",
        "wire",
    )  # fmt: skip

    def __init__(self, wire: Wire, on_overflow: Callable[[], None]) -> None:
        self.wire = wire
        self._on_overflow = on_overflow
        self._queue: list[bytes] = []
        self._bytes = self._owed_frames = self._owed_bytes = 0
        self._warned = self._closed = False
        self._drained: asyncio.Future[None] | None = None
        wire.on_writable = self._flush

    @property
    def congested(self) -> bool:
        return bool(self._queue) or not self.wire.writable

    def send(self, *frames: bytes) -> None:
        for run in writes(frames):
            self.push(run, encode(run))

    def push(self, frames: Sequence[bytes], encoded: bytes) -> None:
        if self._closed:
            return
        if self.wire.writable and not self._queue:
            self.wire.write(frames, encoded)
            return
        self._queue += frames
        self._bytes += sum(map(len, frames))
        self._enforce_limits()

    def owe(self, frames: Sequence[bytes]) -> None:
        """Counts new events that a replay will bring later as waiting, until the client next reads.

        So a client that has stopped reading meets the same limits in a replay as when it is live.
        """
        if self.congested and not self._closed:
            self._owed_frames += len(frames)
            self._owed_bytes += sum(map(len, frames))
            self._enforce_limits()

    def push_ephemeral(self, frames: Sequence[bytes], encoded: bytes, *, below: float = 1) -> None:
        if self._queue and self._utilization() >= min(below, settings.BELFRY_QUEUE_WARNING):
            metrics.dropped_frames.labels("ephemeral").inc(len(frames))
        else:
            self.push(frames, encoded)

    def jump_queue(self, urgent: bytes) -> None:
        """Writes a frame ahead of the queue.

        It is for the few frames that are about the connection itself.
        """
        if not self._closed:
            self.wire.write((urgent,), on_the_wire(urgent))

    async def drained(self) -> None:
        """Waits until the client has caught up, or gone. One task at a time may wait."""
        while self.congested and not self._closed:
            self._drained = asyncio.get_running_loop().create_future()
            await self._drained

    def close(self, last: bytes, code: int, reason: str) -> None:
        frames = [*self._queue, last]
        self.wire.write(frames, encode(frames))
        self.wire.close(code, reason)
        self.abandon()

    def abandon(self) -> None:
        self._closed = True
        self._queue = []
        self.wire.on_writable = None
        # The callback refers to the connection, which should not need the garbage collector.
        self._on_overflow = _nothing
        self._wake()

    def _enforce_limits(self) -> None:
        utilization = self._utilization()
        if utilization >= settings.BELFRY_QUEUE_WARNING and not self._warned:
            self._warned = True
            self._warn("backpressure:warning", round(min(utilization, 1), 2))
        if utilization > 1:
            metrics.dropped_frames.labels("queued").inc(len(self._queue))
            self._queue.clear()
            self._warn("backpressure:critical", 1.0)
            self._on_overflow()

    def _warn(self, event: str, utilization: float) -> None:
        self.jump_queue(frame(event, {"utilization": utilization}))

    def _utilization(self) -> float:
        return max(
            (len(self._queue) + self._owed_frames) / settings.BELFRY_QUEUE_FRAMES,
            (self._bytes + self._owed_bytes) / settings.BELFRY_QUEUE_BYTES,
        )

    def _flush(self) -> None:
        self._owed_frames = self._owed_bytes = 0
        while self._queue and self.wire.writable:
            run = next(writes(self._queue))
            del self._queue[: len(run)]
            self._bytes -= sum(map(len, run))
            self.wire.write(run, encode(run))
        if not self._queue:
            self._warned = False
            self._wake()

    def _wake(self) -> None:
        if self._drained is not None and not self._drained.done():
            self._drained.set_result(None)


def _nothing() -> None:
    pass
