"""Ephemeral events that a user publishes to a room's other subscribers."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from django.conf import settings

from core.errors import Forbidden, Invalid, TooLarge
from core.text.jsontext import Json, dumps
from core.throttling import limits, rates
from realtime.events import layer
from realtime.events.frames import ephemeral_frame
from realtime.gateway.batcher import Batcher
from realtime.gateway.connection import Connection
from realtime.gateway.feed import ClientEvent
from realtime.gateway.hub import Hub
from realtime.gateway.shapes import room_in
from realtime.gateway.threads import Threads
from realtime.models import MAX_ORIGIN_LENGTH
from realtime.names import MAX_EVENT_LENGTH
from realtime.registry import Head
from realtime.services.access import NoSuchRoom, visible_pairs
from realtime.services.viewers import kept_apart

_CHECKED_AT_ONCE = 200


class _Check(NamedTuple):
    head: Head | None
    apart: list[str]


class ClientEvents:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        thread = Threads("client-events", 1)
        # Access is read for each event, as for the server's own: a removed member neither sends nor gets one.
        self._checks: Batcher[tuple[str, str], _Check] = Batcher(
            lambda pairs: thread.query(_check_all, pairs), size=_CHECKED_AT_ONCE
        )

    async def publish(self, connection: Connection, given: Json) -> None:
        limits.spend_locally(rates.client_event(), connection.user_id)
        room, event, data, origin = room_in(given), _event_in(given), _data_in(given), _origin_in(given)
        if room not in self._hub.subscriptions.of(connection):
            raise NoSuchRoom("This socket has not joined that room.")
        head, apart = await self._checks.submit((connection.user_id, room))
        if head is None:
            raise NoSuchRoom
        if not head.client_events:
            raise Forbidden("This room does not take client events.", code="client_events_off")
        said = {"room": room, "event": event, "from": connection.user_id, "data": data}
        published = ClientEvent(
            room, head.version, ephemeral_frame("room:client", room, said, origin), connection.id, apart
        )
        self._hub.hear_client(published)
        # This comes after the hub has written it here, so that this server's sockets do not wait for the
        # layer's thread.
        message = {"type": "client", "event": published}
        asyncio.get_running_loop().call_soon(layer.send, layer.room_group(room), message)


def _event_in(given: Json) -> str:
    event = given.get("event")
    if not isinstance(event, str) or not 0 < len(event) <= MAX_EVENT_LENGTH:
        raise Invalid.field("event", f"Name the event, in up to {MAX_EVENT_LENGTH} characters.")
    return event


def _origin_in(given: Json) -> str:
    origin = "" if given.get("origin") is None else given["origin"]
    if not isinstance(origin, str) or len(origin) > MAX_ORIGIN_LENGTH:
        raise Invalid.field("origin", f"Use a string of up to {MAX_ORIGIN_LENGTH} characters.")
    return origin


def _data_in(given: Json) -> Json:
    data, most = {} if given.get("data") is None else given["data"], settings.BELFRY_CLIENT_EVENT_BYTES
    if not isinstance(data, dict):
        raise Invalid.field("data", "Send a JSON object.")
    if len(dumps(data)) > most:
        problem = f"At most {most} bytes, as JSON."
        raise TooLarge(f"data: {problem}", fields={"data": [problem]})
    return data


def _check_all(pairs: Sequence[tuple[str, str]]) -> list[_Check]:
    heads, apart = visible_pairs(set(pairs)), kept_apart({user_id for user_id, _ in pairs})
    return [_Check(heads.get(pair), list(apart.get(pair[0], ()))) for pair in pairs]
