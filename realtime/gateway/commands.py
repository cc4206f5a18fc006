"""The commands that the gateway itself answers. Each one sends its own `ok`, in its place in the stream."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Sequence

from django.conf import settings

from accounts.auth.credentials import BadToken, Credential, user_for
from core import security_log
from core.errors import Conflict, Invalid
from core.text.jsontext import Json
from realtime import metrics, registry
from realtime.events import replay
from realtime.events.frames import frame, room_notice
from realtime.gateway import closes
from realtime.gateway.admission import Line
from realtime.gateway.connection import Connection
from realtime.gateway.feed import Subscription
from realtime.gateway.handshake import DEVICES, Auth, Handshake
from realtime.gateway.outbox import writes
from realtime.gateway.process import Gateway
from realtime.gateway.shapes import Command, last_in, room_in, seq_in
from realtime.names import user_room
from realtime.registry import Head
from realtime.services.access import NoSuchRoom, room_for, room_for_guest
from realtime.services.joining import Joined, is_own

_PONG = frame("pong", {})
_MAX_PLATFORM_LENGTH = 50


def confirm(connection: Connection, command: Command, data: Json | None = None) -> None:
    if command.reply_to:
        connection.outbox.send(frame("ok", data or {}, **command.reply_to))


async def log_in(gateway: Gateway, connection: Connection, command: Command, handshake: Handshake) -> None:
    line = gateway.guest_admission if command.data.get("guest") is True else gateway.admission
    if refusal := line.refusal():
        connection.close(refusal, **command.reply_to)
        return
    started = time.monotonic()
    line.logging_in += 1
    try:
        joined = await _join(gateway, line, connection, command, handshake)
    finally:
        line.logging_in -= 1
    if joined:
        await _greet(gateway, connection, command, *joined)
        metrics.handshake.observe(time.monotonic() - started)


async def _join(
    gateway: Gateway, line: Line, connection: Connection, command: Command, handshake: Handshake
) -> tuple[Credential, Joined, list[Subscription]] | None:
    auth = await gateway.parser.read(command.size, Auth.parse, command.data)
    as_guest = auth.get("guest") and not connection.closed
    if as_guest and (refusal := gateway.roster.seat_guest(connection, handshake.address_for_limits)):
        connection.close(refusal, **command.reply_to)
        return None
    credential, joined = await line.enter(handshake, auth)
    replaces = auth.get("replaces") or ""
    if connection.closed:
        return None
    if connection.overflow and not await gateway.roster.find_place(connection, credential.user_id, replaces):
        connection.close(closes.AT_CAPACITY, **command.reply_to)
        return None
    connection.device = auth["device"] if auth.get("device") in DEVICES else handshake.device
    connection.platform = (auth.get("platform") or handshake.platform)[:_MAX_PLATFORM_LENGTH]
    connection.epoch = joined.epoch
    connection.log_in(credential)

    attached = [
        gateway.subscriptions.attach(connection, head, joined.cursors.get(room, head.seq))
        for room, head in joined.heads.items()
    ]
    if not connection.is_guest:
        await gateway.roster.enrol(connection, replaces)
        gateway.hub.verify([user_room(credential.user_id)])
    await gateway.listener.settled()
    return credential, joined, attached


async def _greet(
    gateway: Gateway,
    connection: Connection,
    command: Command,
    credential: Credential,
    joined: Joined,
    attached: list[Subscription],
) -> None:
    rooms = gateway.subscriptions.of(connection)  # There are fewer, if access was lost in the meantime.
    resets = [
        room_notice("room:reset", room, seq=joined.heads[room].seq) for room in joined.reset if room in rooms
    ]
    greeting = {
        **joined.fields,
        "connection_id": connection.id,
        "user_id": credential.user_id or None,
        "epoch": joined.epoch,
        "rooms": {room: joined.heads[room].seq for room in rooms},
        "refused": joined.refused + [room for room in joined.heads if room not in rooms],
        "ping_interval": settings.BELFRY_PING_INTERVAL,
        "ping_timeout": settings.BELFRY_PING_TIMEOUT,
        "expires_in": _expires_in(credential),
        "opening_frames": len(resets) + len(joined.frames),
    }
    connection.outbox.send(frame("connected", greeting))
    confirm(connection, command, {"expires_in": greeting["expires_in"]})
    await _send_paced(connection, resets + joined.frames)
    gateway.hub.confirm(connection, [subscription for subscription in attached if subscription.current])


async def renew(gateway: Gateway, connection: Connection, command: Command, handshake: Handshake) -> None:
    auth = await gateway.parser.read(command.size, Auth.parse, command.data)
    credential = await gateway.threads.query(handshake.authenticate, auth.get("token"))
    if credential.user_id != connection.user_id:
        raise BadToken
    if not connection.closed:
        connection.log_in(credential)
        # It may have been revoked since it was read, while the hub still looked at the old one.
        gateway.hub.check_again(gateway.subscriptions.of(connection)[user_room(connection.user_id)])
        confirm(connection, command, {"expires_in": _expires_in(credential)})


async def subscribe(gateway: Gateway, connection: Connection, command: Command) -> None:
    room = room_in(command.data)
    after = None if command.data.get("after") is None else seq_in(command.data, "after")
    last = last_in(command.data)
    assert connection.credential is not None
    threads = gateway.guest_admission.threads if connection.is_guest else gateway.threads
    if connection.is_guest:
        head, extras = await threads.query(room_for_guest, room), list[bytes]()
    else:
        head, extras = await threads.query(_look_into, connection.credential, room)
    started: Json = {}
    if last is not None:
        start = started["start"] = (await threads.query(replay.starts_of_last, {head: last}))[room]
        after = start if after is None else after if after > head.seq else min(after, start)
    if connection.closed:
        return
    rooms = gateway.subscriptions.of(connection)
    earlier = rooms.get(room)
    limit = settings.BELFRY_MAX_SUBSCRIPTIONS
    if not (earlier or is_own(room)) and sum(not is_own(room) for room in rooms) >= limit:
        raise Conflict(f"At most {limit} rooms on one socket. Leave one.", code="too_many_subscriptions")

    if earlier and after is None:
        subscription, position = earlier, earlier.cursor
        gateway.subscriptions.viewers.repeat_for(earlier)
    else:
        subscription = gateway.subscriptions.attach(
            connection, head, head.seq if after is None else min(after, head.seq)
        )
        position = head.seq
        await gateway.listener.settled()
        if not subscription.current:
            raise NoSuchRoom
    connection.outbox.send(room_notice("room:subscribed", room, seq=position, **started))
    confirm(connection, command, {"room": room, "seq": position, **started})
    if after is not None and after > head.seq:
        connection.outbox.send(room_notice("room:reset", room, seq=head.seq))
    connection.outbox.send(*extras)
    if subscription is not earlier and subscription.current:
        gateway.hub.confirm(connection, [subscription])


async def unsubscribe(gateway: Gateway, connection: Connection, command: Command) -> None:
    room = room_in(command.data)
    if room == user_room(connection.user_id):
        raise Invalid.field("room", "Your own room cannot be left.")
    if subscription := gateway.subscriptions.of(connection).get(room):
        gateway.subscriptions.detach(subscription)
    connection.outbox.send(room_notice("room:unsubscribed", room, reason="requested"))
    confirm(connection, command, {"room": room})


async def ack(gateway: Gateway, connection: Connection, command: Command) -> None:
    room, seq = room_in(command.data), seq_in(command.data, "seq")
    if room in gateway.subscriptions.of(connection):
        note_ack(gateway, connection, room, seq)
        if command.reply_to and not connection.is_guest:
            await gateway.acks.stored()
        confirm(connection, command)
    elif command.reply_to:  # Without an id it is most likely a late one, for a room just left.
        raise NoSuchRoom("This socket has not joined that room.")


def note_ack(gateway: Gateway, connection: Connection, room: str, seq: int) -> None:
    if not connection.is_guest:
        latest = gateway.subscriptions.of(connection)[room].feed.latest_seq
        gateway.acks.add(connection.user_id, room, min(seq, latest))


async def publish(gateway: Gateway, connection: Connection, command: Command) -> None:
    await gateway.client_events.publish(connection, command.data)
    confirm(connection, command)


async def ping(gateway: Gateway, connection: Connection, command: Command) -> None:
    connection.outbox.send(_PONG)
    confirm(connection, command)


async def pong(gateway: Gateway, connection: Connection, command: Command) -> None:
    confirm(connection, command)


BUILT_IN: dict[str, Callable[[Gateway, Connection, Command], Awaitable[None]]] = {
    "subscribe:room": subscribe,
    "unsubscribe:room": unsubscribe,
    "room:publish": publish,
    "ack": ack,
    "ping": ping,
    "pong": pong,
}
FOR_GUESTS = frozenset(BUILT_IN) - {"room:publish"}


async def _send_paced(connection: Connection, frames: Sequence[bytes]) -> None:
    """Sends frames no faster than the client reads.

    There may be a frame for each of thousands of chats, which must not overflow the queue.
    """
    try:
        for run in writes(frames):
            async with asyncio.timeout(settings.BELFRY_CLOSE_TIMEOUT):
                await connection.outbox.drained()
            connection.outbox.send(*run)
    except TimeoutError:
        connection.close(closes.TOO_SLOW)


def _look_into(credential: Credential, room: str) -> tuple[Head, list[bytes]]:
    try:
        head = room_for(user_for(credential), room)
    except NoSuchRoom:
        security_log.rooms_refused(user_id=credential.user_id, rooms=[room])
        raise
    return head, [payload for frames in registry.subscribed(credential.user_id, head) for payload in frames]


def _expires_in(credential: Credential) -> float | None:
    return (
        None if credential.expires_at == math.inf else round(max(0, credential.expires_at - time.time()), 1)
    )
