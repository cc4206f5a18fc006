"""Makes one call for all the sockets that are waiting for the same kind of work."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

from realtime.gateway.threads import spawn

T = TypeVar("T")
R = TypeVar("R")


class Batcher(Generic[T, R]):
    """`run` gives a result or an error for each item. With `parallel=1`, items are done in order.

    A batch starts at once on an idle server. Under load they start `apart` seconds from one another,
    because a query for ten sockets costs little more than a query for one. An item counts as one towards
    a batch's `size`, or as what `weigh` says.
    """

    def __init__(
        self,
        run: Callable[[list[T]], Awaitable[Sequence[R | Exception]]],
        *,
        size: int,
        apart: float = 0,
        parallel: int = 1,
        weigh: Callable[[T], int] | None = None,
    ) -> None:
        self._run, self._size, self._apart, self._weigh = run, size, apart, weigh
        self._idle_workers = parallel
        self._waiting: deque[tuple[T, asyncio.Future[R]]] = deque()
        self._next_start = 0.0

    def submit(self, item: T) -> asyncio.Future[R]:
        result = asyncio.get_running_loop().create_future()
        self._waiting.append((item, result))
        if self._idle_workers:
            self._idle_workers -= 1
            spawn(self._work())
        return result

    async def caught_up(self) -> None:
        """Waits until every item submitted so far has at least been passed to `run`."""
        if self._waiting:
            await asyncio.wait([self._waiting[-1][1]])

    async def _work(self) -> None:
        try:
            while self._waiting:
                if len(self._waiting) < self._size and (wait := self._next_start - time.monotonic()) > 0:
                    await asyncio.sleep(max(wait, 0.001))  # uvloop's timers count whole milliseconds.
                else:
                    self._next_start = time.monotonic() + self._apart
                    await self._run_batch()
        finally:
            self._idle_workers += 1

    async def _run_batch(self) -> None:
        batch, weight = [], 0
        while self._waiting and weight < self._size:
            batch.append(self._waiting.popleft())
            weight += self._weigh(batch[-1][0]) if self._weigh else 1
        try:
            outcomes = await self._run([item for item, _ in batch])
        except Exception as error:
            outcomes = [error] * len(batch)
        for (_, result), outcome in zip(batch, outcomes, strict=True):
            if result.cancelled():
                continue
            if isinstance(outcome, Exception):
                result.set_exception(outcome)
            else:
                result.set_result(outcome)
