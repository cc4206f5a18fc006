"""Sends on the channel layer without making the caller wait.

The layer is only the fast way to hear of an event. What is lost here, each hub finds in the database.
"""

import asyncio
import atexit
import functools
import hashlib
import logging
import os
import threading
from collections import deque
from contextlib import suppress

from channels.layers import get_channel_layer
from django.conf import settings

from core.backends import redis
from core.text.jsontext import Json

logger = logging.getLogger(__name__)

ALL_SERVERS = "servers"

_MAX_WAITING = 20_000


@functools.lru_cache(maxsize=4096)
def room_group(room: str) -> str:
    """Returns the room's group on the channel layer.

    A group's name may hold few characters, and not many of them.
    """
    return f"room.{hashlib.blake2b(room.encode(), digest_size=12).hexdigest()}"


def is_room_group(group: str) -> bool:
    return group.startswith("room.")


def server_group(server_id: str) -> str:
    return f"server.{server_id}"


class _Sender:
    """This keeps one thread and one event loop for the process, since the layer opens a connection for each
    loop.
    """

    def __init__(self) -> None:
        self._waiting: deque[tuple[str, Json]] = deque(maxlen=_MAX_WAITING)
        self._loop = asyncio.new_event_loop()
        self._task: asyncio.Task[None] | None = None
        threading.Thread(target=self._loop.run_forever, name="layer", daemon=True).start()

    def send(self, group: str, message: Json) -> None:
        self._waiting.append((group, message))
        self._loop.call_soon_threadsafe(self._start)

    def flush(self, timeout: float) -> None:
        with suppress(TimeoutError):
            asyncio.run_coroutine_threadsafe(self._finished(), self._loop).result(timeout)

    def _start(self) -> None:
        if self._waiting and (self._task is None or self._task.done()):
            self._task = self._loop.create_task(self._send_all())

    async def _finished(self) -> None:
        if self._task is not None:
            await asyncio.wait([self._task])

    async def _send_all(self) -> None:
        layer = get_channel_layer()
        while self._waiting:
            try:
                async with asyncio.timeout(2 * settings.BELFRY_REDIS_TIMEOUT):
                    await layer.group_send(*self._waiting.popleft())
            except Exception as error:
                redis.errors.labels("publish").inc()
                logger.debug("Publishing failed: %r", error)
                self._waiting.clear()
                with suppress(Exception):
                    await layer.flush()  # The next message gets a new connection, perhaps to a new master.


_senders: dict[int, _Sender] = {}  # They are kept by process, because a thread does not survive a fork.
_starting = threading.Lock()


def send(group: str, message: Json) -> None:
    pid = os.getpid()
    if pid not in _senders:
        with _starting:
            if pid not in _senders:
                _senders[pid] = _Sender()
    _senders[pid].send(group, message)


@atexit.register
def flush(timeout: float = 2) -> None:
    if sender := _senders.get(os.getpid()):
        sender.flush(timeout)
