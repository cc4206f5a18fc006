"""What a client gets on arrival, by socket or by polling: its rooms, and where in each it starts."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.conf import settings

from accounts.credentials import Credential, user_for
from accounts.models import User
from core import security_log
from core.jsontext import Json
from realtime import epoch, registry
from realtime.access import visible_rooms
from realtime.names import CHAT, USER, is_room, kind_of, user_room
from realtime.registry import Head


@dataclass(frozen=True)
class Joined:
    epoch: str
    heads: dict[str, Head]
    cursors: dict[str, int]  # the client's, where they can be used
    reset: list[str]  # where they cannot
    refused: list[str]
    fields: Json
    frames: list[bytes]


def is_own(room: str) -> bool:
    """Of the rooms that a user may see, these are joined by themselves and are outside the limit."""
    return kind_of(room) in {USER, CHAT}


def join(
    user: User, credential: Credential, cursors: Mapping[str, int | None], client_epoch: str | None
) -> Joined:
    named = [room for room in cursors if is_room(room)]
    # Twice the limit, so that a few rooms that have gone do not keep the others out.
    others = [room for room in named if not is_own(room)][: 2 * settings.BELFRY_MAX_SUBSCRIPTIONS]
    heads = visible_rooms(user, [user_room(user.id), *others], with_chats=True)
    # Again, and after the heads: a revocation shows here, or raises a version beyond the one just read.
    user_for(credential)
    for room in [room for room in others if room in heads][settings.BELFRY_MAX_SUBSCRIPTIONS :]:
        del heads[room]
    refused = [room for room in cursors if room not in heads]
    security_log.rooms_refused(user_id=user.id, rooms=refused)

    now = epoch.current()
    given = {room: seq for room, seq in cursors.items() if seq is not None and room in heads}
    if client_epoch and client_epoch != now:
        usable, reset = {}, list(given)
    else:
        usable = {room: seq for room, seq in given.items() if seq <= heads[room].seq}
        reset = [room for room in given if room not in usable]
    greetings = registry.arrived(registry.Arrival(user, heads, given))
    fields = {name: value for greeting in greetings for name, value in greeting.fields.items()}
    return Joined(
        now, heads, usable, reset, refused, fields, [each for one in greetings for each in one.frames]
    )
