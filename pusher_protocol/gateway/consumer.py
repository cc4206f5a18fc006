"""Serves one Pusher socket. It reads the frames one at a time, and the hub does the writing."""

import asyncio
import math
import random
import re
import sys
from collections.abc import Awaitable, Callable
from urllib.parse import parse_qsl

from django.conf import settings

from core.errors import Invalid, Problem, RateLimited, Unauthenticated
from core.http import addresses
from core.text.jsontext import Json
from core.throttling import limits, rates
from pusher_protocol import frames, names
from pusher_protocol.gateway import closes, commands, shapes
from pusher_protocol.gateway.connection import PusherConnection
from pusher_protocol.gateway.server import server
from pusher_protocol.services.console import Line
from realtime import lifecycle
from realtime.gateway import closes as own_closes
from realtime.gateway.closes import Close
from realtime.gateway.consumer import FIRST_FRAME_FACTOR, Receive
from realtime.gateway.threads import log_failure
from realtime.gateway.wire import EXTENSION, AsgiWire

CLIENT_EVENTS_PER_SECOND = 10

_PATH = "/app/"
_VERSIONS = frozenset({"5", "6", "7"})
_HEARTBEATS = frozenset({"pusher:ping", "pusher:pong"})
_MAX_ORIGIN_LENGTH = 300

Send = Callable[[Json], Awaitable[None]]


def is_for(scope: Json) -> bool:
    return bool(scope["path"].removeprefix(scope.get("root_path", "")).startswith(_PATH))


class PusherConsumer:
    __slots__ = ("_client_events", "_commands", "_connection", "_frames", "_refusals", "_server", "_volume")

    def __init__(self) -> None:
        self._server = server()
        self._frames, self._volume, self._refusals = limits.Bucket(), limits.Bucket(), limits.Bucket()
        self._commands, self._client_events = limits.Bucket(), limits.Bucket()

    async def __call__(self, scope: Json, receive: Receive, send: Send) -> None:
        await receive()
        wire = scope.get("extensions", {}).pop(EXTENSION, None) or AsgiWire(send)
        # A browser learns why it was refused only from a socket that has been accepted.
        await send({"type": "websocket.accept"})
        wire.opened()
        connection = self._server.gateway.roster.admit(wire, PusherConnection)
        assert isinstance(connection, PusherConnection)
        self._connection = connection
        try:
            await self._open(scope)
            while (message := await receive())["type"] == "websocket.receive":
                if not connection.closed:
                    text = message.get("text")
                    await self._serve(text, len(text or message.get("bytes") or ""))
                    await asyncio.sleep(0)  # `receive` does not yield while more frames are waiting.
        except Exception as error:
            # Clients do not repeat a subscribe that has failed, but they do after a reconnect.
            log_failure("serving a Pusher socket", error)
            connection.close(own_closes.SERVER_FAULT)
        finally:
            connection.end("client")
        await wire.finished()

    async def _open(self, scope: Json) -> None:
        connection = self._connection
        key = scope["path"].removeprefix(scope.get("root_path", "")).removeprefix(_PATH).removesuffix("/")
        if refusal := None if connection.closed else self._refusal(scope, key):
            connection.close(refusal)
        if connection.closed:
            return
        origin = next((value for name, value in scope["headers"] if name.lower() == b"origin"), b"")
        connection.origin = sys.intern(origin[:_MAX_ORIGIN_LENGTH].decode("latin-1"))
        connection.busy = True
        await self._server.admit(connection, key)
        connection.busy = False
        timeout = math.ceil(settings.BELFRY_PING_INTERVAL)
        connection.outbox.send(
            frames.notice(
                "pusher:connection_established", socket_id=connection.socket_id, activity_timeout=timeout
            )
        )

    def _refusal(self, scope: Json, key: str) -> Close | None:
        address = addresses.for_limits(addresses.in_scope(scope))
        if lifecycle.stopping.is_set():
            return closes.STOPPING
        try:
            limits.spend_locally(rates.handshake(), address)
        except RateLimited:
            return own_closes.TOO_MANY_HANDSHAKES
        version = dict(parse_qsl(scope["query_string"][:2000].decode("latin-1"))).get("protocol")
        if version not in _VERSIONS:
            return closes.BAD_PROTOCOL if version else closes.NO_PROTOCOL
        if not re.fullmatch(names.KEY_PATTERN, key):
            return closes.NO_APP
        return self._server.gateway.roster.seat_guest(self._connection, address, may_wait=True)

    async def _serve(self, text: str | None, size: int) -> None:
        connection, largest = self._connection, FIRST_FRAME_FACTOR * settings.BELFRY_MAX_FRAME_BYTES
        if self._frames.take(settings.BELFRY_FRAME_BURST, settings.BELFRY_FRAME_RATE) or self._volume.take(
            max(settings.BELFRY_FRAME_BYTES_BURST, largest), settings.BELFRY_FRAME_BYTES_RATE, size
        ):
            connection.close(own_closes.ABUSE)
            return
        connection.busy = True
        connection.heard(pong=True)
        try:
            await self._run(await self._server.gateway.parser.read(size, shapes.parse, text))
        except Problem as problem:
            codes = {Unauthenticated: 4009, RateLimited: 4301}
            connection.outbox.send(frames.error(problem.message, codes.get(type(problem))))
            self._server.journal.show(
                connection.app, Line("Error", connection.socket_id, detail=problem.message)
            )
            # A page may well send a client event for each mouse move.
            if not isinstance(problem, RateLimited):
                self._count_refusal()
        finally:
            connection.busy = False

    async def _run(self, frame: shapes.Frame) -> None:
        connection, is_client_event = self._connection, frame.event.startswith("client-")
        if frame.event not in _HEARTBEATS:
            connection.heard(pong=False)
            if not is_client_event:
                await self._wait_for_turn(frame)
        if connection.closed:
            return
        if is_client_event:
            if self._client_events.take(CLIENT_EVENTS_PER_SECOND, CLIENT_EVENTS_PER_SECOND):
                limits.hits.labels("pusher_client_events").inc()
                raise RateLimited(f"A socket may send {CLIENT_EVENTS_PER_SECOND} client events a second.")
            commands.pass_on(self._server, connection, frame)
        elif command := commands.BY_EVENT.get(frame.event):
            await command(self._server, connection, frame)
        else:
            raise Invalid(f"There is no event {frame.event}. A client's own events start with client-.")

    async def _wait_for_turn(self, frame: shapes.Frame) -> None:
        """Makes a command over the limits wait, since no Pusher client would send a refused one again."""
        connection = self._connection
        burst = settings.BELFRY_COMMAND_BURST + settings.BELFRY_PUSHER_MAX_CHANNELS
        while not connection.closed and (wait := self._commands.take(burst, settings.BELFRY_COMMAND_RATE)):
            self._count_refusal()
            await asyncio.sleep(wait)
        channel = frame.data.get("channel") if isinstance(frame.data, dict) else None
        if isinstance(channel, str) and names.is_signed(channel):
            return  # It costs the database nothing unless the app has signed it.
        while not connection.closed:
            try:
                limits.spend_locally(rates.guests(), connection.guest_address or "")
                return
            except RateLimited as refusal:
                self._count_refusal()
                await asyncio.sleep((refusal.retry_after or 0) + random.random())

    def _count_refusal(self) -> None:
        if self._refusals.take(settings.BELFRY_ABUSE_BURST, settings.BELFRY_ABUSE_RATE):
            self._connection.close(own_closes.ABUSE)
