"""uvicorn, with frames written straight to the transport, and sockets drained before it stops."""

import asyncio
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import uvicorn
from django.conf import settings
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Close as CloseFrame
from websockets.frames import Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import State
from websockets.utils import accept_key

from core.http import bodies
from realtime import metrics
from realtime.events.frames import on_the_wire
from realtime.gateway.consumer import FIRST_FRAME_FACTOR, PATHS
from realtime.gateway.process import gateway
from realtime.gateway.wire import EXTENSION, Wire

# This is longer than the idle time of common proxies and clients, so that it is they who close an idle
# connection.
_KEEP_ALIVE = 75
# uvloop accepts one connection from a listener in each turn of the loop. In a rush the rest would wait in
# the kernel, where nobody can tell them to come back later, and time out there.
_LISTENERS = 32
_SWITCHING = (
    b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Accept: %b\r\n\r\n"
)
_HEADERS_TOO_LARGE = (
    b"HTTP/1.1 431 Request Header Fields Too Large\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
)


class DirectWire(Wire):
    __slots__ = ("_protocol", "control_frames")

    def __init__(self, protocol: WebSocketsSansIOProtocol) -> None:
        super().__init__()
        self._protocol = protocol
        self.ready_transport = protocol.transport
        self.control_frames = 0

    def activity(self) -> int:
        return self.control_frames

    def pause(self) -> None:
        self.ready_transport = None
        super().pause()

    def resume(self) -> None:
        self.ready_transport = None if self._protocol.close_sent else self._protocol.transport
        super().resume()

    def write(self, frames: Sequence[bytes], encoded: bytes) -> None:
        protocol = self._protocol
        if not (protocol.close_sent or protocol.transport.is_closing()):
            protocol.transport.write(encoded)

    def close(self, code: int, reason: str) -> None:
        """Does what uvicorn's `send` does for a close, without waiting for a stalled reader."""
        protocol = self._protocol
        if protocol.close_sent or protocol.transport.is_closing() or protocol.conn.state is not State.OPEN:
            return
        protocol.conn.send_close(code, reason)
        protocol.transport.write(b"".join(protocol.conn.data_to_send()))
        protocol.close_sent, self.ready_transport = True, None
        protocol.queue.put_nowait({"type": "websocket.disconnect", "code": code, "reason": reason})
        protocol.close_timer = protocol.loop.call_later(
            settings.BELFRY_CLOSE_TIMEOUT, protocol.transport.abort
        )


class DirectProtocol(WebSocketsSansIOProtocol):
    wire: DirectWire | None = None

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if not self.close_sent:
            self.wire = DirectWire(self)
            self.scope["extensions"][EXTENSION] = self.wire  # type: ignore[assignment]

    def pause_writing(self) -> None:
        super().pause_writing()
        if self.wire is not None:
            self.wire.pause()

    def resume_writing(self) -> None:
        super().resume_writing()
        if self.wire is not None:
            self.wire.resume()

    def handle_text(self, event: Frame) -> None:
        take = self.wire and self.wire.take_at_once
        if not (take and event.fin and self.queue.empty() and take(bytes(event.data))):
            super().handle_text(event)

    def handle_pong(self, event: Frame) -> None:
        if self.wire is not None:
            self.wire.control_frames += 1
        super().handle_pong(event)

    def handle_ping(self) -> None:
        if self.wire is not None:
            self.wire.control_frames += 1
        # A client that sends protocol pings and reads nothing would fill the buffer with our pongs.
        if self.writable.is_set():
            super().handle_ping()
        else:
            self.conn.data_to_send()

    async def run_asgi(self) -> None:
        await super().run_asgi()
        if not self.disconnected and self.close_timer is None and self.transport.get_write_buffer_size():
            # `transport.close` waits for the buffer to empty, which it may never do.
            self.close_timer = self.loop.call_later(settings.BELFRY_CLOSE_TIMEOUT, self.transport.abort)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        # Both refer back to the protocol. Without them it is freed at once, not by a full garbage collection.
        self.wire = None
        self.conn.parser.close()


class BoundedProtocol(HttpToolsProtocol):
    """uvicorn itself waits for a request's headers without end, and keeps any number of them."""

    _timer: asyncio.TimerHandle | None = None
    _header_bytes: int | None = None  # This is set while they arrive.

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_timer()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_timer()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        # This is not the first piece, which may hold an earlier request's body.
        if self._header_bytes is not None:
            self._header_bytes += len(data)
        super().data_received(data)
        if self.transport.get_protocol() is not self:  # It has become a WebSocket.
            self._stop_timer()
        elif (self._header_bytes or 0) > bodies.MAX_HEADER_BYTES:
            self.transport.write(_HEADERS_TOO_LARGE)
            self.transport.close()
        elif self.cycle is None or self.cycle.response_complete:
            self._start_timer()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._header_bytes = 0

    def on_headers_complete(self) -> None:
        self._header_bytes = None
        self._stop_timer()
        super().on_headers_complete()

    def _start_timer(self) -> None:
        if self._timer is None and not self.transport.is_closing():
            self._timer = self.loop.call_later(settings.BELFRY_REQUEST_TIMEOUT, self.transport.close)

    def _stop_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None


class AdmissionProtocol(BoundedProtocol):
    def handle_websocket_upgrade(self) -> None:
        """Turning a socket away here costs far less than after a whole handshake and an `auth`."""
        key = dict(self.scope["headers"]).get(b"sec-websocket-key")
        # The refusal is in Belfry's own protocol. To a Pusher client, its code would mean "never come back".
        path = self.url.partition(b"?")[0].decode("latin-1")
        is_own = path in PATHS or path.removeprefix(settings.BELFRY_URL_PREFIX) in PATHS
        if not (key and is_own) or (refusal := gateway().admission.refusal()) is None:
            super().handle_websocket_upgrade()
            return
        metrics.closes.labels(refusal.cause).inc()
        reason = CloseFrame(refusal.code, refusal.cause).serialize()
        closing = Frame(Opcode.CLOSE, reason).serialize(mask=False)
        accepted = _SWITCHING % accept_key(key.decode("latin-1")).encode()
        self.transport.write(accepted + on_the_wire(refusal.error_frame()) + closing)
        self.transport.close()


class _Server(uvicorn.Server):
    on_ready: Callable[[], None]

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(gateway().listener.listening.wait(), settings.BELFRY_REDIS_TIMEOUT)
        await super().startup(sockets)
        self.on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await gateway().drain()
        await super().shutdown(sockets)

    def handle_exit(self, sig: int, frame: Any) -> None:
        """Unlike the base class, it does not raise the signal again, so an orderly stop exits with 0."""
        self.should_exit = True


def run(application: Any, listening: socket.socket, on_ready: Callable[[], None]) -> None:
    config = uvicorn.Config(
        application,
        interface="asgi3",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        backlog=socket.SOMAXCONN,
        timeout_keep_alive=_KEEP_ALIVE,
        timeout_graceful_shutdown=max(1, round(settings.BELFRY_SHUTDOWN_TIMEOUT)),
        http=AdmissionProtocol,
        ws=DirectProtocol if settings.BELFRY_DIRECT_WRITE else WebSocketsSansIOProtocol,
        ws_max_size=FIRST_FRAME_FACTOR * settings.BELFRY_MAX_FRAME_BYTES,
        ws_per_message_deflate=False,
        ws_ping_interval=None,
    )
    server = _Server(config)
    server.on_ready = on_ready
    listening.setblocking(False)  # Otherwise `dup` would make it block, in the processes that share it too.
    server.run([listening, *(listening.dup() for _ in range(_LISTENERS - 1))])
