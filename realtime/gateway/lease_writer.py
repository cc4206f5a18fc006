"""Keeps this server's claims and releases in order, and makes those that wait together in one call."""

import asyncio
from collections import deque

from realtime.gateway.threads import Threads, spawn
from realtime.leases import leases
from realtime.leases.base import Claim, Claiming, Releasing

_AT_ONCE = 500


class LeaseWriter:
    def __init__(self, thread: Threads) -> None:
        self._thread = thread
        self._waiting: deque[tuple[Claiming | Releasing, asyncio.Future[Claim]]] = deque()
        self._writing = False

    def write(self, change: Claiming | Releasing) -> asyncio.Future[Claim]:
        result = asyncio.get_running_loop().create_future()
        self._waiting.append((change, result))
        if not self._writing:
            self._writing = True
            spawn(self._write_all())
        return result

    async def caught_up(self) -> None:
        """After this, whatever runs on the thread sees all that has been asked so far."""
        if self._waiting:
            await asyncio.wait([self._waiting[-1][1]])

    async def _write_all(self) -> None:
        while self._waiting:
            batch = [self._waiting.popleft() for _ in range(min(len(self._waiting), _AT_ONCE))]
            try:
                claims = await self._thread.run(leases().change, [change for change, _ in batch])
            except Exception as error:
                for _, result in batch:
                    if not result.cancelled():
                        result.set_exception(error)
            else:
                for (_, result), claim in zip(batch, claims, strict=True):
                    if not result.cancelled():
                        result.set_result(claim)
        self._writing = False
