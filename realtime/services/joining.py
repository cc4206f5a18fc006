"""What a client gets on arrival, by socket or by polling: its rooms, and where in each it starts."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.conf import settings

from accounts.auth.credentials import Credential, Revoked, users_for
from accounts.models import User
from core import security_log
from core.errors import Unauthenticated
from core.text.jsontext import Json
from realtime import registry
from realtime.events import epoch, log
from realtime.names import CHAT, GUEST, USER, is_room, kind_of, user_room
from realtime.registry import Head
from realtime.services.access import any_is_open, is_implicit_for, visible_pairs

GUEST_CREDENTIAL = Credential(GUEST, "", "", expires_at=math.inf)


class GuestsOff(Unauthenticated):
    code = "guests_off"
    message = "No room is open to guests. Send a user token."


class Asking(NamedTuple):
    credential: Credential
    cursors: Mapping[str, int | None]
    epoch: str | None


@dataclass(frozen=True)
class Joined:
    epoch: str
    heads: dict[str, Head]
    cursors: dict[str, int]  # These are the client's cursors that can be used.
    reset: list[str]  # The cursors of these rooms cannot be used.
    refused: list[str]
    fields: Json
    frames: list[bytes]


def is_own(room: str) -> bool:
    """Returns whether a room that the user may see is joined without asking, and is outside the limit."""
    return kind_of(room) in {USER, CHAT}


def join(asking: Asking) -> Joined:
    is_guest = asking.credential is GUEST_CREDENTIAL
    if (joined := (join_guests if is_guest else join_all)([asking])[0]) is None:
        raise GuestsOff if is_guest else Revoked
    return joined


def join_all(askings: Sequence[Asking]) -> list[Joined | None]:
    """Joins the rooms of many clients, and gives None for a login that has ended.

    A crowd shares its queries, as after another server's death.
    """
    # This comes first, so that no head from before a failover gets the epoch from after it.
    now = epoch.current()
    wanted = [_rooms_wanted(asking) for asking in askings]
    heads, users = _look(askings, wanted)
    if unborn := {
        room
        for asking, rooms in zip(askings, wanted, strict=True)
        if (user := users.get(asking.credential))
        for room in rooms
        if room not in heads[user.id] and is_implicit_for(user, room)
    }:
        log.create_implicit(unborn)
    pending = [_unjoined_chats(asking, heads[asking.credential.user_id]) for asking in askings]
    if unborn or any(pending):
        heads, users = _look(askings, [rooms + chats for rooms, chats in zip(wanted, pending, strict=True)])

    arrivals = {
        index: _arrival(user, asking, rooms, heads[user.id])
        for index, (asking, rooms) in enumerate(zip(askings, wanted, strict=True))
        if (user := users.get(asking.credential))
    }
    by_app = registry.arrived(list(arrivals.values()))
    joined = {
        index: _joined(askings[index], arrival.heads, now, greetings)
        for (index, arrival), *greetings in zip(arrivals.items(), *by_app, strict=True)
    }
    for index, arrival in arrivals.items():
        security_log.rooms_refused(user_id=arrival.user.id, rooms=joined[index].refused)
    return [joined.get(index) for index in range(len(askings))]


def join_guests(askings: Sequence[Asking]) -> list[Joined | None]:
    """Joins the rooms of many guests, and gives None for each while guests are off.

    It writes nothing, not even to the security log: anyone may ask.
    """
    now = epoch.current()
    wanted = [_shared_rooms_wanted(asking) for asking in askings]
    visible = visible_pairs({(GUEST, room) for rooms in wanted for room in rooms})
    if not settings.BELFRY_MAX_GUESTS or not (visible or any_is_open()):
        return [None] * len(askings)
    heads = {room: head for (_, room), head in visible.items()}
    return [
        _joined(asking, _within_limit(rooms, heads), now, [])
        for asking, rooms in zip(askings, wanted, strict=True)
    ]


def _rooms_wanted(asking: Asking) -> list[str]:
    return [user_room(asking.credential.user_id), *_shared_rooms_wanted(asking)]


def _shared_rooms_wanted(asking: Asking) -> list[str]:
    others = [room for room in asking.cursors if is_room(room) and not is_own(room)]
    # This is twice the limit, so that a few rooms that have gone do not keep the others out.
    return others[: 2 * settings.BELFRY_MAX_SUBSCRIPTIONS]


def _unjoined_chats(asking: Asking, joined: Mapping[str, Head]) -> list[str]:
    """Returns the chats that the client named and has not joined.

    A chat request is joined only by a client that names it.
    """
    chats = [
        room for room in asking.cursors if room not in joined and kind_of(room) == CHAT and is_room(room)
    ]
    return chats[: settings.BELFRY_MAX_SUBSCRIPTIONS]


def _within_limit(wanted: list[str], visible: Mapping[str, Head]) -> dict[str, Head]:
    others = [room for room in wanted if room in visible and not is_own(room)]
    return {room: visible[room] for room in others[: settings.BELFRY_MAX_SUBSCRIPTIONS]}


def _look(
    askings: Sequence[Asking], wanted: Sequence[list[str]]
) -> tuple[defaultdict[str, dict[str, Head]], dict[Credential, User]]:
    user_ids = [asking.credential.user_id for asking in askings]
    pairs = {(user_id, room) for user_id, rooms in zip(user_ids, wanted, strict=True) for room in rooms}
    heads: defaultdict[str, dict[str, Head]] = defaultdict(dict)
    for (user_id, room), head in visible_pairs(pairs, chats_of=set(user_ids)).items():
        heads[user_id][room] = head
    # This is read after the heads, so a revocation shows here, or raises a version beyond the one just read.
    return heads, users_for({asking.credential for asking in askings})


def _arrival(user: User, asking: Asking, wanted: list[str], visible: dict[str, Head]) -> registry.Arrival:
    """`visible` may also hold what another device of the user's has asked for."""
    heads = {room: head for room, head in visible.items() if is_own(room)} | _within_limit(wanted, visible)
    return registry.Arrival(user, heads, _cursors_among(asking, heads))


def _cursors_among(asking: Asking, heads: Mapping[str, Head]) -> dict[str, int]:
    return {room: seq for room, seq in asking.cursors.items() if seq is not None and room in heads}


def _joined(
    asking: Asking, heads: Mapping[str, Head], now: str, greetings: list[registry.Greeting]
) -> Joined:
    given, same_epoch = _cursors_among(asking, heads), not asking.epoch or asking.epoch == now
    usable = {room: seq for room, seq in given.items() if same_epoch and seq <= heads[room].seq}
    return Joined(
        epoch=now,
        heads=dict(heads),
        cursors=usable,
        reset=[room for room in given if room not in usable],
        refused=[room for room in asking.cursors if room not in heads],
        fields={name: value for greeting in greetings for name, value in greeting.fields.items()},
        frames=[payload for greeting in greetings for payload in greeting.frames],
    )
