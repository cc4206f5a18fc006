"""The one Channels consumer. It reads a socket's commands, one at a time; the hub does the writing."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from channels.consumer import AsyncConsumer
from django.conf import settings

from accounts.auth.credentials import Credential
from core.db.transactions import OUTAGES
from core.errors import (
    Forbidden,
    Invalid,
    Problem,
    RateLimited,
    ServerFault,
    TooLarge,
    Unauthenticated,
    Unavailable,
)
from core.text.jsontext import Json
from core.throttling import limits, rates
from realtime import lifecycle, registry
from realtime.events.frames import frame
from realtime.gateway import closes, commands, shapes
from realtime.gateway.handshake import Handshake, close_for
from realtime.gateway.process import gateway
from realtime.gateway.shapes import Command
from realtime.gateway.threads import Parser, log_failure
from realtime.gateway.wire import EXTENSION, AsgiWire

PATHS = ("/ws", "/ws/")
# This multiplies BELFRY_MAX_FRAME_BYTES. The servers refuse anything larger with 1009.
FIRST_FRAME_FACTOR = 4

_FREE = frozenset({"ack", "pong"})
_PAYING_THEMSELVES = frozenset({"room:publish"})
_HEARTBEATS = frozenset({"ping", "pong"})
_COSTLY = frozenset({"subscribe:room", "unsubscribe:room"})
_SIZE_OF_A_HANDSHAKE = 2048  # Before a login, a large frame counts as a new socket for each of these.

Receive = Callable[[], Awaitable[Json]]


class _GoneError(Exception):
    pass


class GatewayConsumer(AsyncConsumer):
    async def __call__(self, scope: Json, receive: Receive, send: Callable[[Json], Awaitable[None]]) -> None:
        """Serves one socket.

        Unlike the base class, it opens no channel for the socket, uses no shared thread, and always cleans
        up.
        """
        await receive()
        if scope["path"].removeprefix(scope.get("root_path", "")) not in PATHS:
            await send({"type": "websocket.close"})
            return
        wire = scope.get("extensions", {}).pop(EXTENSION, None) or AsgiWire(send)
        self.gateway, self.handshake = gateway(), Handshake.of(scope)
        self.frames, self.volume, self.refusals = limits.Bucket(), limits.Bucket(), limits.Bucket()
        self.guest_commands = limits.Bucket()
        await send({"type": "websocket.accept"})
        wire.opened()
        self.connection = self.gateway.roster.admit(wire)
        wire.take_at_once = self._take_at_once
        try:
            await self._serve_stranger(receive)
            while True:
                await self._serve_one(receive)
        except _GoneError:
            pass
        except Exception as error:
            log_failure("serving a socket", error)
            self.connection.close(closes.SERVER_FAULT)
        finally:
            wire.take_at_once = None
            self.connection.end("client")
        await wire.finished()

    async def _serve_stranger(self, receive: Receive) -> None:
        """Serves the socket until it has logged in, or has been closed."""
        address = self.handshake.address_for_limits
        self.unauthenticated_size = 0
        has_capacity = self.gateway.admission.arrive(address)
        try:
            if lifecycle.stopping.is_set():
                self.connection.close(closes.RESTARTING)
            elif not (has_capacity and self._pay_as_stranger(1)):
                self.connection.close(closes.TOO_MANY_HANDSHAKES)
            while not (self.connection.credential or self.connection.closed):
                await self._serve_one(receive)
        finally:
            self.gateway.admission.depart(address)

    async def _serve_one(self, receive: Receive) -> None:
        if (message := await receive())["type"] != "websocket.receive":
            raise _GoneError
        if not self.connection.closed:
            await self.dispatch(message)
            await asyncio.sleep(0)  # `receive` does not yield while this socket has more frames waiting.

    async def dispatch(self, message: Json) -> None:
        connection, text = self.connection, message.get("text")
        if not self._is_within_limits(len(text or message.get("bytes") or "")):
            return
        connection.busy = True
        command = await self._read(text)
        connection.heard(pong=command.event == "pong")
        if command.event not in _HEARTBEATS:
            connection.active_at = time.time()
        try:
            await self._run(command)
        except Problem as problem:
            self._refuse(command, problem)
        except Exception as error:
            log_failure("running a socket command", error)
            if command.event == "auth":
                connection.close(closes.SERVER_FAULT, **command.reply_to)
            else:
                self._refuse(
                    command, Unavailable(retry_after=2) if isinstance(error, OUTAGES) else ServerFault()
                )
        finally:
            connection.busy = False

    async def _read(self, text: str | None) -> Command:
        command = await self.gateway.parser.read(len(text or ""), shapes.parse, text)
        limit = settings.BELFRY_MAX_FRAME_BYTES
        if command.event == "auth" and self.connection.credential is None:
            limit *= FIRST_FRAME_FACTOR
        if text is not None and 4 * len(text) > limit and len(text.encode()) > limit:
            problem = TooLarge(f"A frame is at most {limit} bytes.", code="frame_too_large")
            return Command("", {}, command.reply_to, problem)
        return command

    async def _run(self, command: Command) -> None:
        connection, event = self.connection, command.event
        if connection.closed:
            return
        if connection.credential is None:
            if event != "auth":
                self._count_refusal()
                raise command.problem or Unauthenticated("Send `auth` first.")
            await commands.log_in(self.gateway, connection, command, self.handshake)
            return
        known = event == "auth" or event in commands.BUILT_IN
        if connection.is_guest:
            self._pay_as_guest(event)
            if event not in commands.FOR_GUESTS and (known or event in registry.commands):
                raise Forbidden("A guest can only follow rooms. Connect with a token.", code="user_required")
        elif event in registry.commands:
            commands.confirm(connection, command, await self._run_registered(command, connection.credential))
            return
        elif event not in _FREE and event not in _PAYING_THEMSELVES:
            bucket = event if known else "invalid"
            if settings.BELFRY_EMBEDDED:
                _pay(bucket, connection.user_id)
            else:
                await self.gateway.redis_threads.run(_pay, bucket, connection.user_id)
        if not known:
            raise command.problem or Invalid(f"There is no command {event}.", code="unknown_event")
        if event == "auth":
            await commands.renew(self.gateway, connection, command, self.handshake)
        else:
            await commands.BUILT_IN[event](self.gateway, connection, command)

    async def _run_registered(self, command: Command, credential: Credential) -> Json | None:
        shared = self.gateway.shared_commands
        if command.size <= Parser.SMALL and (subject := shared.subject_of(command.event, command.data)):
            return await shared.run(command.event, credential, command.data, subject=subject)
        return await self.gateway.threads.query(_pay_and_run, command, registry.Caller(credential))

    def _take_at_once(self, data: bytes) -> bool:
        """Handles a pong or an ack, and returns whether the frame was one.

        Most frames are pongs and acks. As our client spells them, they need no parser and no task.
        """
        connection = self.connection
        if connection.busy or connection.closed or connection.credential is None:
            return False
        ack = None if data in shapes.PONGS else shapes.plain_ack(data)
        if data not in shapes.PONGS and (
            ack is None or ack[0] not in self.gateway.subscriptions.of(connection)
        ):
            return False
        if self._is_within_limits(len(data)):
            connection.heard(pong=ack is None)
            if ack:
                connection.active_at = time.time()
                commands.note_ack(self.gateway, connection, *ack)
        return True

    def _is_within_limits(self, size: int) -> bool:
        connection, largest = self.connection, FIRST_FRAME_FACTOR * settings.BELFRY_MAX_FRAME_BYTES
        if self.frames.take(settings.BELFRY_FRAME_BURST, settings.BELFRY_FRAME_RATE) or self.volume.take(
            max(settings.BELFRY_FRAME_BYTES_BURST, largest), settings.BELFRY_FRAME_BYTES_RATE, size
        ):
            connection.close(closes.ABUSE)
        elif connection.credential is None:
            self.unauthenticated_size += size
            if self.unauthenticated_size > 2 * largest:
                connection.close(closes.ABUSE)
            elif size > Parser.SMALL and not self._pay_as_stranger(size // _SIZE_OF_A_HANDSHAKE):
                connection.close(closes.TOO_MANY_HANDSHAKES)
        return not connection.closed

    def _pay_as_stranger(self, cost: int) -> bool:
        with suppress(RateLimited):
            limit = rates.handshake()
            limits.spend_locally(limit, self.handshake.address_for_limits, min(cost, limit.burst))
            return True
        return False

    def _pay_as_guest(self, event: str) -> None:
        """Pays from the socket's own bucket first, so that one guest cannot use up its neighbours' tokens."""
        if event not in _FREE:
            cost, limit = _cost_of(event), rates.command("guest")
            if wait := self.guest_commands.take(limit.burst, limit.per_second, cost):
                raise RateLimited(retry_after=round(wait + 0.0005, 3))
            limits.spend_locally(rates.guests(), self.handshake.address_for_limits, cost)

    def _refuse(self, command: Command, problem: Problem) -> None:
        if isinstance(problem, Unauthenticated) and (command.event == "auth" or self.connection.credential):
            self.connection.close(close_for(problem), **command.reply_to)
            return
        error: Json = {"status": problem.status, **problem.describe()}
        if problem.retry_after is not None:
            error["retry_after"] = problem.retry_after
        self.connection.outbox.send(frame("error", error, **command.reply_to))
        if isinstance(problem, RateLimited):
            self._count_refusal()

    def _count_refusal(self) -> None:
        if self.refusals.take(settings.BELFRY_ABUSE_BURST, settings.BELFRY_ABUSE_RATE):
            self.connection.close(closes.ABUSE)


def _pay(bucket: str, user_id: str) -> None:
    limit = rates.subscribing(bucket) if bucket in _COSTLY else rates.command(bucket)
    limits.spend(limit, user_id, _cost_of(bucket))


def _cost_of(event: str) -> int:
    return settings.BELFRY_SUBSCRIBE_COST if event in _COSTLY else 1


def _pay_and_run(command: Command, caller: registry.Caller) -> Json | None:
    _pay(command.event, caller.user_id)
    return registry.commands[command.event](caller, command.data)
