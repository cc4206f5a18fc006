"""The embedded mode's channel layer. Unlike the stock one, it may be used from any thread."""

import asyncio
import threading
import uuid
from collections import defaultdict
from contextlib import suppress
from typing import Any

from channels.layers import BaseChannelLayer

from core.text.jsontext import Json


class LocalChannelLayer(BaseChannelLayer):
    """Like the pub/sub layer, it keeps nothing for a channel that nobody has opened."""

    extensions = ["groups", "flush"]

    def __init__(self, capacity: int = 50_000, **options: Any) -> None:
        super().__init__(capacity=capacity, **options)
        self._lock = threading.Lock()
        self._channels: dict[str, tuple[asyncio.AbstractEventLoop, asyncio.Queue[Json]]] = {}
        self._groups: defaultdict[str, set[str]] = defaultdict(set)

    async def new_channel(self, prefix: str = "specific.") -> str:
        channel = f"{prefix}{uuid.uuid4().hex}"
        self._channels[channel] = (asyncio.get_running_loop(), asyncio.Queue(self.capacity))
        return channel

    async def send(self, channel: str, message: Json) -> None:
        if opened := self._channels.get(channel):
            loop, queue = opened
            with suppress(RuntimeError):  # Its loop has been closed.
                loop.call_soon_threadsafe(_put, queue, message)

    async def receive(self, channel: str) -> Json:
        return await self._channels[channel][1].get()

    async def group_add(self, group: str, channel: str) -> None:
        with self._lock:
            self._groups[group].add(channel)

    async def group_discard(self, group: str, channel: str) -> None:
        with self._lock:
            self._groups[group].discard(channel)
            if not self._groups[group]:
                del self._groups[group]

    async def group_send(self, group: str, message: Json) -> None:
        with self._lock:
            channels = list(self._groups.get(group, ()))
        for channel in channels:
            await self.send(channel, message)

    async def flush(self) -> None:
        """Closes the calling loop's channels, as the pub/sub layer does."""
        loop = asyncio.get_running_loop()
        with self._lock:
            closed = {name for name, (owner, _) in self._channels.items() if owner is loop}
            self._channels = {name: opened for name, opened in self._channels.items() if name not in closed}
            self._groups = defaultdict(
                set, {name: left for name, all_ in self._groups.items() if (left := all_ - closed)}
            )


def _put(queue: asyncio.Queue[Json], message: Json) -> None:
    with suppress(asyncio.QueueFull):
        queue.put_nowait(message)
