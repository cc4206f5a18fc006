"""What each frame from a Pusher client does."""

import asyncio
from collections.abc import Awaitable, Callable

from django.conf import settings

from core.errors import Forbidden, Invalid, Problem, Unauthenticated
from pusher_protocol import cursors, frames, names, signatures
from pusher_protocol.gateway import shapes
from pusher_protocol.gateway.connection import Member, PusherConnection
from pusher_protocol.gateway.server import Server
from pusher_protocol.gateway.shapes import Frame
from pusher_protocol.services import triggers
from pusher_protocol.services.console import Line
from realtime.events import layer
from realtime.gateway.feed import ClientEvent

_PONG = frames.notice("pusher:pong")


async def ping(server: Server, connection: PusherConnection, frame: Frame) -> None:
    connection.outbox.send(_PONG)


async def pong(server: Server, connection: PusherConnection, frame: Frame) -> None:
    """Any frame shows life, so there is nothing more to do."""


async def subscribe(server: Server, connection: PusherConnection, frame: Frame) -> None:
    fields = frame.fields()
    channel = fields.get("channel")
    try:
        name = names.clean_channel(channel)
        member = _authorize(connection, name, fields.get("auth"), shapes.signed_text(fields, "channel_data"))
        if names.is_signed(name):
            server.gateway.roster.guests.vouch_for(connection)
        if not connection.closed:
            await server.channels.subscribe(connection, name, member)
    except Problem as problem:
        if isinstance(channel, str) and channel:
            kinds = {Unauthenticated: "AuthError", Forbidden: "LimitReached"}
            said = {"type": kinds.get(type(problem), "InvalidRequest"), "error": problem.message}
            # No channel has a longer name, and the answer must not be larger than it need be.
            refusal = frames.notice(
                "pusher:subscription_error", channel[:1000], **said, status=problem.status
            )
            connection.outbox.send(refusal)
        raise


async def unsubscribe(server: Server, connection: PusherConnection, frame: Frame) -> None:
    channel = names.clean_channel(frame.fields().get("channel"))
    if connection.cursors:
        connection.cursors.pop(channel, None)
    if subscription := server.channels.find(connection, channel):
        server.channels.unsubscribe(subscription)
        server.journal.show(connection.app, Line("Unsubscribed", connection.socket_id, channel))


async def sign_in(server: Server, connection: PusherConnection, frame: Frame) -> None:
    fields = frame.fields()
    user_data = shapes.signed_text(fields, "user_data")
    if not signatures.allows_user(connection.app, fields.get("auth"), connection.socket_id, user_data):
        raise Unauthenticated(
            f"`auth` is not KEY: and the signature of {connection.socket_id}::user::USER_DATA."
        )
    user, watchlist = shapes.user_in(user_data)
    if connection.user and connection.user.user_id != user.user_id:
        raise Unauthenticated("This socket is signed in as another user. Connect again.")
    server.gateway.roster.guests.vouch_for(connection)
    if connection.closed:
        return
    opening = [frames.signed_in(user_data)]
    if len(watchlist) > shapes.MAX_WATCHLIST:
        opening.append(
            frames.error(f"The watchlist was cut to its first {shapes.MAX_WATCHLIST} users.", 4302)
        )
    server.journal.show(connection.app, Line("Signed in", connection.socket_id, detail=user.user_id))
    watched = list(dict.fromkeys(watchlist[: shapes.MAX_WATCHLIST]))
    await server.channels.sign_in(connection, user, watched, opening)


async def resume(server: Server, connection: PusherConnection, frame: Frame) -> None:
    """Takes the client's cursors, each of which is used when the socket next subscribes to its channel."""
    given, most = frame.fields().get("cursors", {}), settings.BELFRY_PUSHER_MAX_CHANNELS
    if not isinstance(given, dict) or len(given) > most:
        raise Invalid.field("cursors", f"Send an object with the cursors of up to {most} channels.")
    connection.cursors = {
        channel: cursor if isinstance(cursor, str) and len(cursor) <= cursors.MAX_LENGTH else ""
        for channel, cursor in given.items()
        if len(channel) <= names.MAX_CHANNEL_LENGTH
    }
    for subscription in list(server.channels.of(connection).values()):
        if not subscription.resumable:
            subscription.resumable = True
            connection.outbox.send(subscription.first_cursor(now=True))


def pass_on(server: Server, connection: PusherConnection, frame: Frame) -> None:
    """Sends a client event to the channel's other sockets."""
    app, channel = connection.app, names.clean_channel(frame.channel)
    if not app.client_events:
        raise Forbidden("This app does not take client events. Turn on its client_events.")
    if not names.is_signed(channel) or names.is_encrypted(channel):
        raise Forbidden("Client events need a private or presence channel that is not encrypted.")
    if (subscription := server.channels.find(connection, channel)) is None:
        raise Forbidden(f"This socket has not subscribed to {channel}.")
    triggers.check_size(app, data := frame.text(), "data")
    sender = {"user_id": subscription.member.user_id} if subscription.member else {}
    room, written = subscription.feed.room, frames.event(frame.event, channel, data, **sender)
    event = ClientEvent(room=room, version=0, frame=written, connection_id=connection.id, apart=())
    server.gateway.hub.hear_client(event)
    asyncio.get_running_loop().call_soon(
        layer.send, layer.room_group(room), {"type": "client", "event": event}
    )
    said = {"channel": channel, "event": frame.event, "data": data, "socket_id": connection.socket_id}
    server.journal.emit(app, name="client_event", **said, **sender)
    server.journal.show(app, Line("Client event", connection.socket_id, channel, frame.event, data))


def _authorize(connection: PusherConnection, channel: str, auth: object, channel_data: str) -> Member | None:
    """Raises unless the socket may subscribe. It returns as whom, if the backend has said so."""
    socket_id, user = connection.socket_id, connection.user
    if channel.startswith(names.TO_USER) and not (user and channel == names.TO_USER + user.user_id):
        raise Unauthenticated("Only a socket that has signed in as this user may subscribe.")
    if names.is_signed(channel) and not signatures.allows_channel(
        connection.app, auth, socket_id, channel, channel_data
    ):
        signed = f"{socket_id}:{channel}{':CHANNEL_DATA' if channel_data else ''}"
        raise Unauthenticated(f"`auth` is not KEY: and the signature of {signed}.")
    if not names.is_presence(channel):
        return shapes.user_named_in(channel_data) if names.is_signed(channel) else None
    if not (channel_data or user):
        raise Unauthenticated("A presence channel needs `channel_data`, or a socket that has signed in.")
    return shapes.member_in(channel_data) if channel_data else user


BY_EVENT: dict[str, Callable[[Server, PusherConnection, Frame], Awaitable[None]]] = {
    "pusher:ping": ping,
    "pusher:pong": pong,
    "pusher:subscribe": subscribe,
    "pusher:unsubscribe": unsubscribe,
    "pusher:signin": sign_in,
    "belfry:resume": resume,
}
