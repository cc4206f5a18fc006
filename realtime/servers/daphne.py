"""Daphne, with a bound on what it buffers for a socket, and sockets drained before it stops.

Importing this installs Twisted's reactor, so import it only in the process that will serve.
"""

import asyncio
import math
import signal
import socket
import tempfile
from collections.abc import Callable, Sequence
from typing import Any

from daphne import server as daphne
from daphne.http_protocol import WebRequest
from django.conf import settings

from core.errors import Problem, TimedOut
from core.http import bodies
from core.http.responses import early_refusal
from realtime.gateway.consumer import FIRST_FRAME_FACTOR
from realtime.gateway.process import gateway
from realtime.gateway.threads import spawn
from realtime.gateway.wire import EXTENSION, Wire


class DirectWire(Wire):
    """This wire is also the transport's producer, which is how Twisted says that its buffer is full."""

    __slots__ = ("_protocol",)

    def __init__(self, protocol: Any) -> None:
        super().__init__()
        self._protocol = protocol

    def opened(self) -> None:
        self._protocol.closeHandshakeTimeout = settings.BELFRY_CLOSE_TIMEOUT
        self._protocol.failByDrop = False  # This lets a frame that is far too large get its close code.
        transport = self._protocol.transport
        if transport is not None:
            transport.unregisterProducer()  # The producer is still the HTTP channel that made the upgrade.
            transport.registerProducer(self, streaming=True)

    def write(self, frames: Sequence[bytes], encoded: bytes) -> None:
        if self._protocol.state == self._protocol.STATE_OPEN:
            self._protocol.transport.write(encoded)

    def close(self, code: int, reason: str) -> None:
        if self._protocol.state == self._protocol.STATE_OPEN:
            self._protocol.transport.unregisterProducer()
            self._protocol.sendClose(code=code, reason=reason)

    def activity(self) -> int:
        return int(self._protocol.trafficStats.incomingOctetsWireLevel)

    def pauseProducing(self) -> None:
        self.pause()

    def resumeProducing(self) -> None:
        self.resume()

    def stopProducing(self) -> None:
        pass


class MeteredRequest(WebRequest):
    """Daphne takes in a whole body before it calls the application, so the limits are kept here as well."""

    _meter: bodies.Meter | None = None
    _refusal: Problem | None = None

    def gotLength(self, length: int | None) -> None:
        self.content = tempfile.SpooledTemporaryFile(max_size=bodies.SMALL_BYTES)  # noqa: SIM115
        self._length = length
        if length != 0:
            content_type = self.getHeader(b"content-type") or b""
            # The path is not known yet. The application holds the other routes to the usual limit.
            self._meter = bodies.Meter(
                address=self.getClientAddress().host,
                content_type=content_type,
                may_attach=self.getHeader(b"authorization") is not None,
            )
            self._timer = daphne.twisted_loop.call_later(self._meter.seconds_left, self._check_time)

    def handleContentChunk(self, data: bytes) -> None:
        assert self._meter is not None
        if self._refusal:
            return
        try:
            self._meter.add(len(data), is_last=self._meter.size + len(data) == self._length)
            self.content.write(data)
        except Problem as problem:
            self._refusal = problem
            self._release()
            self.content.truncate(0)
            self._timer = daphne.twisted_loop.call_later(bodies.DISCARD_FOR, self._refuse, problem)

    def requestReceived(self, command: bytes, path: bytes, version: bytes) -> None:
        self._release()
        if self._refusal:
            self._refuse(self._refusal)
        else:
            super().requestReceived(command, path, version)

    def connectionLost(self, reason: object) -> None:
        self._release()
        super().connectionLost(reason)

    def _check_time(self) -> None:
        assert self._meter is not None
        if left := self._meter.seconds_left:
            self._timer = daphne.twisted_loop.call_later(left, self._check_time)
        else:
            self._refusal = TimedOut()
            self._refuse(self._refusal)

    def _release(self) -> None:
        if self._meter is not None:
            self._meter.release()
            self._timer.cancel()

    def _refuse(self, problem: Problem) -> None:
        origin = (self.getHeader(b"origin") or b"").decode("latin-1")
        response = early_refusal(problem, origin=origin)
        response["Content-Length"], response["Connection"] = len(response.content), "close"
        status = f"HTTP/1.1 {response.status_code} {response.reason_phrase}\r\n"
        self.channel.transport.write(status.encode() + response.serialize())
        self.channel.transport.loseConnection()


class Server(daphne.Server):
    def __init__(self, application: Any, **options: Any) -> None:
        largest = FIRST_FRAME_FACTOR * settings.BELFRY_MAX_FRAME_BYTES
        ours = {
            "websocket_max_message_size": largest,
            "websocket_max_frame_size": largest,
            "websocket_timeout": -1,
            "ping_interval": math.inf,  # The gateway has its own heartbeat.
        }
        super().__init__(application, **options | ours)

    @property
    def http_factory(self) -> Any:
        return self._http_factory

    @http_factory.setter
    def http_factory(self, factory: Any) -> None:
        """Sets the request class on the factory.

        Daphne's `run` makes the factory, and offers no way to choose that class.
        """
        build = factory.buildProtocol

        def build_metered(address: object) -> Any:
            protocol = build(address)
            protocol.requestFactory = MeteredRequest
            return protocol

        factory.buildProtocol, self._http_factory = build_metered, factory

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        if scope["type"] == "websocket":
            scope["extensions"] = {EXTENSION: DirectWire(protocol)}
        return super().create_application(protocol, scope)


def run(application: Any, listening: socket.socket, on_ready: Callable[[], None]) -> None:
    loop = daphne.twisted_loop

    async def shut_down() -> None:
        await gateway().drain()
        deadline = loop.time() + settings.BELFRY_SHUTDOWN_TIMEOUT
        while any("disconnected" not in connection for connection in server.connections.values()):
            if loop.time() > deadline:
                break
            await asyncio.sleep(0.05)
        server.stop()

    def start() -> None:
        listening.setblocking(False)
        daphne.reactor.adoptStreamPort(listening.fileno(), listening.family, server.http_factory)
        for number in (signal.SIGTERM, signal.SIGINT):
            loop.add_signal_handler(number, lambda: spawn(shut_down()))
        loop.call_soon(gateway)
        loop.call_soon(on_ready)

    server = Server(application, endpoints=["adopted"], signal_handlers=False, ready_callable=start)
    server.endpoints = []  # Daphne insists on one, and the socket is already bound.
    server.run()
