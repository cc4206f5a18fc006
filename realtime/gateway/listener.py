"""This process's one channel on the layer, and the groups that it is in.

The pub/sub layer does not say when its link has died. So the listener sends itself an echo, and starts
afresh when that stops coming back.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

from channels.layers import get_channel_layer
from django.conf import settings

from core.backends import redis
from core.text.jsontext import Json
from realtime.events import layer
from realtime.gateway.threads import log_failure

logger = logging.getLogger(__name__)

_ECHO_INTERVAL = 2
_ECHOES_MISSED = 3
_RETRY_PAUSE = 1
# This is how long a new subscription waits for the layer, so that it gets ephemeral events from its first
# moment.
_SETTLE_TIMEOUT = 0.25


class Listener:
    def __init__(
        self,
        server_id: str,
        on_message: Callable[[Json], None],
        on_following: Callable[[Collection[str]], None],
    ) -> None:
        self._server_id = server_id
        self._on_message = on_message
        self._on_following = on_following
        self._wanted: set[str] = set()
        self._changed: set[str] = set()
        self._has_changes = asyncio.Event()
        self._settled = asyncio.Event()
        self._heard_at = 0.0
        self.listening = asyncio.Event()

    def follow(self, room: str) -> None:
        self._wanted.add(room)
        self._settled.clear()
        self._note_change(room)

    def unfollow(self, room: str) -> None:
        self._wanted.discard(room)
        self._note_change(room)

    async def settled(self) -> None:
        if self.listening.is_set() and not self._settled.is_set():
            with suppress(TimeoutError):
                async with asyncio.timeout(_SETTLE_TIMEOUT):
                    await self._settled.wait()

    async def run(self) -> None:
        channel_layer = get_channel_layer()
        while True:
            try:
                await self._listen(channel_layer)
            except* Exception as failures:
                redis.errors.labels("subscribe").inc()
                if self.listening.is_set():
                    logger.warning(
                        "Lost the channel layer, so delivery is slower: %r", failures.exceptions[0]
                    )
            self.listening.clear()
            with suppress(Exception):
                async with _in_time():
                    await channel_layer.flush()
            await asyncio.sleep(_RETRY_PAUSE)

    def _note_change(self, room: str) -> None:
        if self.listening.is_set():
            self._changed.add(room)
            self._has_changes.set()

    async def _listen(self, channel_layer: Any) -> None:
        async with _in_time():
            channel = await channel_layer.new_channel()
            await channel_layer.group_add(layer.server_group(self._server_id), channel)
            await channel_layer.group_add(layer.ALL_SERVERS, channel)
        self._changed = set(self._wanted)
        self._has_changes.set()
        self._heard_at = time.monotonic()
        self.listening.set()
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._receive(channel_layer, channel))
            tasks.create_task(self._apply_changes(channel_layer, channel))
            tasks.create_task(self._watch())

    async def _receive(self, channel_layer: Any, channel: str) -> None:
        while True:
            message = await channel_layer.receive(channel)
            self._heard_at = time.monotonic()
            try:
                self._on_message(message)
            except Exception as error:
                log_failure("reading the channel layer", error)

    async def _apply_changes(self, channel_layer: Any, channel: str) -> None:
        while True:
            await self._has_changes.wait()
            self._has_changes.clear()
            rooms, self._changed = self._changed, set()
            for count, room in enumerate(rooms, 1):
                change = channel_layer.group_add if room in self._wanted else channel_layer.group_discard
                async with _in_time():
                    await change(layer.room_group(room), channel)
                if count % 100 == 0:
                    await asyncio.sleep(0)  # These calls seldom yield by themselves.
            self._on_following(rooms & self._wanted)
            if not self._changed:
                self._settled.set()

    async def _watch(self) -> None:
        missed = 0
        while missed < _ECHOES_MISSED:
            asked_at = time.monotonic()
            layer.send(layer.server_group(self._server_id), {"type": "echo"})
            await asyncio.sleep(_ECHO_INTERVAL)
            missed = missed + 1 if self._heard_at < asked_at else 0
        raise TimeoutError("no echo")


def _in_time() -> asyncio.Timeout:
    return asyncio.timeout(4 * settings.BELFRY_REDIS_TIMEOUT)
