"""Gathers the acks of all sockets, so that many are stored at once."""

import asyncio
from contextlib import suppress

from django.conf import settings

from core.db.transactions import OUTAGES
from core.errors import Unavailable
from realtime import registry
from realtime.gateway.threads import Threads
from realtime.registry import Ack

PAUSE_BETWEEN_BATCHES = 0.2


class Acks:
    def __init__(self, threads: Threads) -> None:
        self._threads = threads
        self._waiting: dict[tuple[str, str], int] = {}
        self._any = asyncio.Event()
        self._stored = asyncio.Event()  # There is one for each batch.

    def add(self, user_id: str, room: str, seq: int) -> None:
        self._waiting[user_id, room] = max(seq, self._waiting.get((user_id, room), 0))
        self._any.set()

    async def stored(self) -> None:
        """Waits for all that have been added. Raises Unavailable if that takes too long."""
        if self._waiting:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stored.wait(), settings.BELFRY_DATABASE_TIMEOUT)
                return
            raise Unavailable(retry_after=2)

    async def store_batch(self) -> None:
        await self._any.wait()
        self._any.clear()
        batch = [Ack(user_id, room, seq) for (user_id, room), seq in self._waiting.items()]
        stored, self._stored, self._waiting = self._stored, asyncio.Event(), {}
        try:
            await self._threads.query(registry.acknowledged, batch)
        except OUTAGES:
            for ack in batch:
                self.add(ack.user_id, ack.room, ack.seq)
            raise
        stored.set()
