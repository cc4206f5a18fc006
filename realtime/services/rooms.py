"""Defining rooms, changing their members, and publishing in them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from django.conf import settings
from django.db.models import F

from accounts.models import User
from core.db import sql
from core.db.transactions import atomic
from core.errors import Invalid
from core.jsontext import Json
from realtime.events import log, publishing
from realtime.events.replay import head_of
from realtime.models import Event, Membership, Room
from realtime.names import ADMIN, USER, id_of, is_protocol_event, is_room, kind_of, user_room
from realtime.registry import Head
from realtime.services.access import NoSuchRoom, defined_room

_FAMILY = """
    WITH RECURSIVE family (key, depth) AS (
        SELECT key, 0 FROM realtime_room WHERE key = %s
        UNION ALL
        SELECT room.key, depth + 1 FROM realtime_room AS room JOIN family ON room.parent_id = family.key
    ) SELECT key, depth FROM family
"""
_LINEAGE = """
    WITH RECURSIVE lineage (key, parent_id) AS (
        SELECT key, parent_id FROM realtime_room WHERE key = %s
        UNION
        SELECT room.key, room.parent_id FROM realtime_room AS room JOIN lineage
            ON room.key = lineage.parent_id
    ) SELECT key FROM lineage
"""


@dataclass(frozen=True)
class MemberChanges:
    added: list[str]
    removed: list[str]
    unknown: list[str]


@atomic
def define_room(*, room: str, visibility: str = "", parent: str | None = None) -> bool:
    """Makes a room public, members-only, or follow a parent. Returns whether it is new."""
    assert bool(visibility) != bool(parent)
    # Holding the new ancestors keeps their root as read, and stops two calls from closing a cycle.
    _lock_growing(lambda: {*_family(room), *_lineage(parent)})
    family = _family(room)
    root = _root_under(parent, room, height=max(family.values(), default=0)) if parent else room
    before, created = Room.objects.select_for_update(no_key=True).get_or_create(
        key=room, defaults={"visibility": visibility, "parent_id": parent, "root_id": root}
    )
    if not created and (before.visibility, before.parent_id) != (visibility, parent):
        family = family or _family(room)  # empty if a concurrent call has just made the room
        Room.objects.filter(key=room).update(visibility=visibility, parent=parent)
        source, keys = sql.column(family)
        sql.execute(f"UPDATE realtime_room SET root_id = %s WHERE key IN {source}", [root, keys])
        log.raise_access_version(family)
    return created or before.root_id is None


@atomic
def delete_room(*, room: str) -> None:
    """Deletes a room and those under it. Their rows stay, so that a reused name does not reuse numbers."""
    family = _lock_growing(lambda: set(_family(room)))
    defined_room(room)
    source, keys = sql.column(family)
    Membership.objects.filter(room__in=list(family)).delete()
    sql.execute(f"DELETE FROM realtime_event WHERE room_id IN {source}", [keys])
    sql.execute(
        f"""UPDATE realtime_room SET visibility = '', parent_id = NULL, root_id = NULL, member_count = 0
            WHERE key IN {source}""",
        [keys],
    )
    log.raise_access_version(family)


@atomic
def change_members(*, room: str, add: Collection[str] = (), remove: Collection[str] = ()) -> MemberChanges:
    """Adding a member or removing a stranger changes nothing. Unknown users are reported, and left out."""
    if both := set(add) & set(remove):
        raise Invalid.field("remove", f"{min(both)} is also in add.")
    affected = _lock_growing(lambda: set(_family(room))) if remove else set(log.lock([room]))
    defined_room(room)
    members = Membership.objects.filter(room=room)
    present = set(members.filter(user__in=[*add, *remove]).values_list("user", flat=True))
    known = set(User.objects.filter(id__in=list(add)).values_list("id", flat=True))
    changes = MemberChanges(
        added=[user_id for user_id in dict.fromkeys(add) if user_id in known and user_id not in present],
        removed=[user_id for user_id in dict.fromkeys(remove) if user_id in present],
        unknown=[user_id for user_id in dict.fromkeys(add) if user_id not in known],
    )
    Membership.objects.bulk_create(
        [Membership(room_id=room, user_id=each) for each in changes.added], batch_size=2000
    )
    if changes.removed:
        members.filter(user__in=changes.removed).delete()
        log.raise_access_version(affected)
    if growth := len(changes.added) - len(changes.removed):
        Room.objects.filter(key=room).update(member_count=F("member_count") + growth)
    return changes


def publish_event(
    *, room: str, event: str, data: Json, ephemeral: bool = False, source: str = ""
) -> int | None:
    """Returns the event's seq. An ephemeral one has none, and reaches only those who are connected now.

    With a `source`, the data holds references, and that renderer in `realtime.registry` makes the frame.
    """
    if is_protocol_event(event):
        raise Invalid.field(
            "event", f"{event} belongs to the protocol. Choose another name.", code="reserved_event"
        )
    if not ephemeral:
        return _store(log.NewEvent(room, event, data, source))
    _check_exists(room)
    publishing.to_room(head_of(room) or Head(room, 0, 0), event, data)
    return None


def recheck_users(user_ids: Collection[str]) -> None:
    """Makes every hub check these users' sockets again: their logins, and their admin rooms."""
    rooms = [user_room(user_id) for user_id in user_ids]
    if User.objects.filter(id__in=user_ids, is_staff=True).exists():
        rooms += Room.objects.filter(key__startswith=f"{ADMIN}:").values_list("key", flat=True)
    log.raise_access_version(log.lock(rooms))


def erase_user(user: User) -> None:
    for room in user.memberships.values_list("room", flat=True):
        change_members(room=room, remove=[user.id])
    Event.objects.filter(room=user_room(user.id)).delete()
    Room.objects.filter(key=user_room(user.id)).delete()


@atomic
def _store(event: log.NewEvent) -> int:
    _check_exists(event.room)
    if kind_of(event.room) in {USER, ADMIN}:
        log.lock([event.room])
    return log.append([event])[0]


def _check_exists(room: str) -> None:
    if not is_room(room):
        raise NoSuchRoom
    if kind_of(room) == USER:
        if not User.objects.filter(id=id_of(room)).exists():
            raise NoSuchRoom("There is no such user. Create them with PUT /users/{id}.")
    elif kind_of(room) != ADMIN:
        defined_room(room)


def _root_under(parent: str, room: str, *, height: int) -> str | None:
    lineage = _lineage(parent)
    if room == parent or room in lineage:
        raise Invalid.field("parent", "A room cannot be its own ancestor.", code="parent_cycle")
    if len(lineage) + height > settings.BELFRY_MAX_ROOM_DEPTH:
        raise Invalid.field("parent", f"A room may have at most {settings.BELFRY_MAX_ROOM_DEPTH} ancestors.")
    try:
        return defined_room(parent).root_id
    except NoSuchRoom:
        problem = f"There is no room {parent}. Define it first."
        raise NoSuchRoom(problem, fields={"parent": [problem]}) from None


def _family(room: str) -> dict[str, int]:
    """The room and all under it, with their depth below it."""
    return dict(sql.fetch(_FAMILY, [room]))


def _lineage(room: str | None) -> list[str]:
    return [key for (key,) in sql.fetch(_LINEAGE, [room])] if room else []


def _lock_growing(find: Callable[[], set[str]]) -> set[str]:
    """Locks a set of rooms that others may add to until all of it is held."""
    held: set[str] = set()
    while missing := (wanted := find()) - held:
        log.lock(missing)
        held |= missing
    return wanted
