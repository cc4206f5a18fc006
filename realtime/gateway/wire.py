"""The last step to a client.

Our uvicorn and Daphne each offer a Wire, in the scope's extensions, that writes ready-made frames to the
transport. On any other server, frames go through ASGI's `send`.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from django.conf import settings

from core.text.jsontext import Json
from realtime.gateway.threads import spawn

EXTENSION = "belfry.wire"


class Wire(ABC):
    __slots__ = ("on_writable", "ready_transport", "take_at_once", "writable")

    def __init__(self) -> None:
        self.writable = True  # This is false while the transport's buffer is full.
        # While it is writable, a server may offer this for encoded frames. The outbox is empty then.
        self.ready_transport: asyncio.WriteTransport | None = None
        self.on_writable: Callable[[], None] | None = None
        # A server may offer it a text frame that no other waits before. False: deliver it as usual.
        self.take_at_once: Callable[[bytes], bool] | None = None

    @abstractmethod
    def write(self, frames: Sequence[bytes], encoded: bytes) -> None:
        """Writes frames to the client.

        `encoded` is the same frames in WebSocket framing. It never blocks, and never raises.
        """

    @abstractmethod
    def close(self, code: int, reason: str) -> None:
        """Closes the socket after what has been written. A client that does not read it is cut off."""

    def opened(self) -> None:  # noqa: B027
        """Notes that the handshake is complete."""

    def activity(self) -> int:
        """Returns a number that rises when the client sends a WebSocket ping or pong, which ASGI hides."""
        return 0

    async def finished(self) -> None:  # noqa: B027
        """Waits until the application may return."""

    def pause(self) -> None:
        self.writable = False

    def resume(self) -> None:
        self.writable = True
        if self.on_writable is not None:
            self.on_writable()


class AsgiWire(Wire):
    __slots__ = ("_send", "_task", "_waiting")

    def __init__(self, send: Callable[[Json], Awaitable[None]]) -> None:
        super().__init__()
        self._send = send
        self._waiting: list[Json] = []
        self._task: asyncio.Task[None] | None = None

    def write(self, frames: Sequence[bytes], encoded: bytes) -> None:
        self._start([{"type": "websocket.send", "text": frame.decode()} for frame in frames])

    def close(self, code: int, reason: str) -> None:
        self._start([{"type": "websocket.close", "code": code, "reason": reason}])

    async def finished(self) -> None:
        if self._task is not None:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._task, settings.BELFRY_CLOSE_TIMEOUT)

    def _start(self, messages: list[Json]) -> None:
        self._waiting += messages
        self.pause()
        if self._task is None:
            self._task = spawn(self._send_waiting())

    async def _send_waiting(self) -> None:
        # Servers raise these once the client has gone, which the consumer hears of from `receive`.
        with suppress(OSError, RuntimeError):
            while self._waiting:
                messages, self._waiting = self._waiting, []
                for message in messages:
                    await self._send(message)
            self._task = None
            self.resume()
