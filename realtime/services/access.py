"""Who may see a room. Pages, REST, subscribe and replay all come down to `_VISIBLE`.

A hidden room and a missing one look alike.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.db.models import Q, QuerySet

from accounts.models import User
from core.db import sql
from core.errors import NotFound
from core.hooks import Hook
from realtime.events import log
from realtime.models import FOR_ALL_USERS, Audience, Membership, Room, RoomKind, Visibility
from realtime.names import ADMIN, GUEST, USER, id_of, is_room, kind_key, kind_of, user_room
from realtime.registry import Head

UNDEFINED = "There is no such room. Define it with PUT /rooms/{name}."

_ROOT = """realtime_room AS root ON root.key = CASE WHEN room.key IS NULL THEN {kind} ELSE room.root_id END"""
_ROOT_ADMITS = """(
    root.visibility IN ('public', 'open') OR root.visibility = 'members'
    AND (SELECT true FROM realtime_membership WHERE room_id = root.key AND user_id = {user})
)"""
# This is one statement, so that each head and version is of the very moment at which access held.
# A room without a parent takes its features from its root, which is itself or its kind.
_VISIBLE = f"""
    SELECT asked.user_id, asked.room, coalesce(room.seq, 0),
           coalesce({log.VERSION.format(room="room")}, root.family_version),
           CASE WHEN room.parent_id IS NULL THEN root.viewers ELSE room.viewers END,
           CASE WHEN room.parent_id IS NULL THEN root.client_events ELSE room.client_events END
    FROM {{asked}} AS asked
    LEFT JOIN accounts_user AS person ON person.id = asked.user_id
    LEFT JOIN realtime_room AS room ON room.key = asked.room
    LEFT JOIN {_ROOT}
    WHERE (asked.user_id = '{GUEST}' AND root.visibility = 'open') OR person.is_active AND (
        room.key = 'user:' || person.id
        OR (substr(room.key, 1, 6) = 'admin:' AND person.is_staff)
        OR {_ROOT_ADMITS.format(user="person.id")}
    )
"""
_ROOM = "SELECT {columns} FROM realtime_room WHERE key = %s"
_OWN_CHATS = """
    SELECT user_id, room_id FROM realtime_membership
    WHERE user_id IN {users} AND substr(room_id, 1, 5) = 'chat:' AND NOT pending
"""

# These users, or anyone if None, may have lost access to these rooms and to all that have one as their root.
# It runs in the transaction, after the rows have changed. A kind comes as its key, which is its rooms' root.
lost: Hook[[Sequence[str], Sequence[str] | None], object] = Hook()


class NoSuchRoom(NotFound):
    code = "room_not_found"
    message = "There is no such room, or it is hidden from you."


def visible_pairs(
    pairs: Iterable[tuple[str, str]], *, chats_of: Collection[str] = ()
) -> dict[tuple[str, str], Head]:
    """Returns the allowed pairs of user id (or GUEST) and room, and all the chats of `chats_of`."""
    source, rows = sql.table(pairs, user_id="text", room="text")
    params = [rows]
    if chats_of:
        users, user_ids = sql.column(chats_of)
        source = f"(SELECT * FROM {source} AS named UNION {_OWN_CHATS.format(users=users)})"
        params.append(user_ids)
    found = sql.fetch(_VISIBLE.format(asked=source, kind=log.kind_key_of("asked.room")), params)
    return {
        (user_id, room): Head(room, seq, version, bool(viewers), bool(client_events))  # SQLite gives numbers.
        for user_id, room, seq, version, viewers, client_events in found
    }


def admits(*, user: str, room: str) -> str:
    """Returns the rule of access to a defined room as an SQL condition, from two expressions.

    It leaves out `is_active`.
    """
    return f"""EXISTS (
        SELECT 1 FROM (SELECT 1) AS one LEFT JOIN realtime_room AS room ON room.key = {room}
        JOIN {_ROOT.format(kind=log.kind_key_of(room))} WHERE {_ROOT_ADMITS.format(user=user)}
    )"""


def refused_pairs(pairs: Collection[tuple[str, str]]) -> set[tuple[str, ...]]:
    """Returns the pairs of user id and defined room that the rule of access refuses.

    Each room is looked up once.
    """
    source, rows = sql.table(pairs, user_id="text", room="text")
    places, rooms = sql.column({room for _, room in pairs})
    query = f"""
        WITH roots AS MATERIALIZED (
            SELECT place.value AS room, root.key, root.visibility FROM {places} AS place
            LEFT JOIN realtime_room AS room ON room.key = place.value
            LEFT JOIN {_ROOT.format(kind=log.kind_key_of("place.value"))}
        )
        SELECT asked.user_id, asked.room FROM {source} AS asked JOIN roots AS root ON root.room = asked.room
        WHERE {_ROOT_ADMITS.format(user="asked.user_id")} IS NOT TRUE
    """
    return set(sql.fetch(query, [rooms, rows]))


def any_is_open() -> bool:
    """Returns whether there is a room or a kind for guests."""
    return bool(sql.fetch("SELECT 1 FROM realtime_room WHERE visibility = 'open' LIMIT 1"))


def visible_rooms(user: User, rooms: Collection[str], *, with_chats: bool = False) -> dict[str, Head]:
    """Returns those of the rooms that the user may see, and if asked, all of the user's chats."""

    def ask() -> dict[str, Head]:
        found = visible_pairs(((user.id, room) for room in rooms), chats_of=[user.id] if with_chats else ())
        return {room: head for (_, room), head in found.items()}

    heads = ask()
    if unborn := [room for room in rooms if room not in heads and is_implicit_for(user, room)]:
        log.create_implicit(unborn)
        heads = ask()
    return heads


def room_for(user: User, room: str) -> Head:
    head = visible_rooms(user, [room]).get(room) if is_room(room) else None
    if head is None:
        raise NoSuchRoom
    return head


def room_for_guest(room: str) -> Head:
    if (head := visible_pairs([(GUEST, room)]).get((GUEST, room))) is None:
        raise NoSuchRoom
    return head


def who_may_see(room: str, user_ids: Iterable[str]) -> set[str]:
    return {user_id for user_id, _ in visible_pairs((user_id, room) for user_id in user_ids)}


def visible_filter(user: User, path: str) -> Q:
    """Returns the rule of access as a filter, for a queryset whose rows lead to a defined room by `path`,
    such as a feed.
    """
    joined = Membership.objects.filter(user=user, room__visibility=Visibility.MEMBERS).values("room")
    return Q(**{f"{path}__root__visibility__in": FOR_ALL_USERS}) | Q(**{f"{path}__root__in": joined})


def defined_room(room: str) -> Room:
    """Returns a room for a backend, which sees every room that has been defined.

    A room of a kind may be unsaved.
    """
    if is_room(room):
        found = sql.first(Room, _ROOM, [room]) or _without_row(room)
        if found.follows_kind and not found.visibility:  # Its kind has been deleted.
            raise NoSuchRoom(UNDEFINED)
        if found.root_id and (id_of(found.root_id) or RoomKind.objects.filter(key=found.root_id).exists()):
            return found
    raise NoSuchRoom(UNDEFINED)


def defined_among(rooms: Collection[str]) -> set[str]:
    """Returns those of the rooms that have been defined."""
    return set(visibilities_of(rooms))


def visibilities_of(rooms: Collection[str]) -> dict[str, str]:
    """Returns the visibility of each defined room, which may come from an ancestor or from its kind."""
    return dict(_defined(rooms, "root.visibility"))


def roots_of(rooms: Collection[str]) -> dict[str, tuple[str, bool]]:
    """The root of each defined room, and whether the room has a row. One of a kind may have none yet."""
    return {
        room: (root, has_row) for room, root, has_row in _defined(rooms, "root.key, room.key IS NOT NULL")
    }


def _defined(rooms: Collection[str], columns: str) -> list[tuple[Any, ...]]:
    places, names = sql.column(rooms)
    query = f"""
        SELECT place.value, {columns} FROM {places} AS place
        LEFT JOIN realtime_room AS room ON room.key = place.value
        JOIN {_ROOT.format(kind=log.kind_key_of("place.value"))}
        WHERE root.visibility <> '' OR NOT (root.is_kind OR root.follows_kind)
    """
    return sql.fetch(query, [names])


def defined_memberships(user: User) -> QuerySet[Membership]:
    """Returns the user's memberships, except in rooms that are being deleted or have a deleted kind."""
    return user.memberships.filter(room__root__visibility__in=Visibility.values)


def audience_of(room: str) -> QuerySet[Membership]:
    """Returns the room's members, less any who cannot see it. A room without any may ask for its parent's."""
    nearest = defined_room(room)
    while nearest.audience == Audience.PARENT and not nearest.member_count and nearest.parent_id:
        nearest = defined_room(nearest.parent_id)
    members = Membership.objects.filter(room=nearest.key)
    if nearest.root is not None and nearest.parent_id and nearest.root.visibility == Visibility.MEMBERS:
        return members.filter(user__in=Membership.objects.filter(room=nearest.root).values("user"))
    return members


def _without_row(room: str) -> Room:
    return Room(key=room, root_id=kind_key(kind_of(room)), visibility="", access_version=0)


def is_implicit_for(user: User, room: str) -> bool:
    """Returns whether the user may see it although nobody has defined it."""
    kind = kind_of(room)
    return user.is_active and (
        (kind == USER and room == user_room(user.id)) or (kind == ADMIN and user.is_staff)
    )
