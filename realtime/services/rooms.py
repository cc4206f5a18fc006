"""Defining rooms, changing their members, and publishing in them."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass

from django.conf import settings
from django.db.models import F

from accounts.models import User
from core.db import sql
from core.db.batches import delete_in_batches, one_by_one
from core.db.group_commit import run_alone
from core.db.sql import among
from core.db.transactions import atomic
from core.errors import Conflict, Invalid
from core.text.jsontext import Json
from realtime.events import log
from realtime.models import Audience, Event, Membership, Room
from realtime.names import ADMIN, kind_key, kind_of, user_room
from realtime.services import access, families, kinds
from realtime.services.access import NoSuchRoom, defined_room
from realtime.services.events import Publication, publish_lists


@dataclass(frozen=True)
class MemberChanges:
    added: list[str]
    removed: list[str]
    unknown: list[str]


@atomic
def define_room(
    *,
    room: str,
    visibility: str = "",
    parent: str | None = None,
    viewers: bool = False,
    client_events: bool = False,
    audience: str = "",
) -> bool:
    """Gives a room a visibility, or a parent to follow. Returns whether it had no definition of its own."""
    assert bool(visibility) != bool(parent)
    if audience == Audience.PARENT and not parent:
        raise Invalid.field("audience", "Only a room with a parent can hand its sends to it.")
    features = {"viewers": viewers, "client_events": client_events, "audience": audience}
    kinds.give_rows([room, parent] if parent else [room])  # It may have subscribers, who must hear of this.
    # Holding the new ancestors keeps their root as read, and stops two calls from closing a cycle.
    _lock_growing(lambda: {room, *families.lineage(parent)})
    root = _root_under(parent, room, height=0) if parent else room
    before, created = Room.objects.select_for_update(no_key=True).get_or_create(
        key=room, defaults={"visibility": visibility, "parent_id": parent, "root_id": root, **features}
    )
    if before.being_deleted:
        raise Conflict("This room is still being deleted. Try again shortly.", code="being_deleted")
    if not created and (before.visibility, before.parent_id) != (visibility, parent):
        _redefine(before, visibility=visibility, parent=parent)
    if any(getattr(before, name) != value for name, value in features.items()):
        Room.objects.filter(key=room).update(**features)
        log.raise_access_version([room])
    if before.follows_kind:
        Room.objects.filter(key=room).update(follows_kind=False)
    return created or before.follows_kind or not (before.visibility or before.parent_id)


@atomic
def delete_room(*, room: str) -> None:
    """Deletes a room and those under it. Their rows stay, so that a reused name does not reuse numbers."""
    kinds.give_rows([room])
    log.lock_existing([room])
    families.delete(defined_room(room))


@atomic
def change_members(*, room: str, add: Collection[str] = (), remove: Collection[str] = ()) -> MemberChanges:
    """Adds and removes members.

    Adding a member or removing a stranger changes nothing. Unknown users are reported, and left out.
    """
    if both := set(add) & set(remove):
        raise Invalid.field("remove", f"{min(both)} is also in add.")
    kinds.give_rows([room])
    log.lock_existing([room])
    root = defined_room(room).root_id
    # Its row may have been made just as its kind became private.
    is_root = root == room or (root == kind_key(kind_of(room)) and room in kinds.update_rooms(root, [room]))
    members = Membership.objects.filter(room=room)
    present = set(members.filter(user__in=among([*add, *remove])).values_list("user", flat=True))
    known = set(User.objects.filter(id__in=among(add)).values_list("id", flat=True))
    changes = MemberChanges(
        added=[user_id for user_id in dict.fromkeys(add) if user_id in known and user_id not in present],
        removed=[user_id for user_id in dict.fromkeys(remove) if user_id in present],
        unknown=[user_id for user_id in dict.fromkeys(add) if user_id not in known],
    )
    sql.insert_all(Membership, [{"room_id": room, "user_id": user_id} for user_id in changes.added])
    if changes.removed:
        members.filter(user__in=among(changes.removed)).delete()
        if is_root:  # The members of any other room are only its audience.
            log.raise_family_version(room)
            access.lost([room], changes.removed)
    if growth := len(changes.added) - len(changes.removed):
        Room.objects.filter(key=room).update(member_count=F("member_count") + growth)
    return changes


@atomic
def publish_event(*, room: str, event: str, data: Json) -> int | None:
    """Returns the event's seq."""
    return run_alone(publish_lists, [Publication(room, event, data)])[0]


def recheck_users(user_ids: Collection[str]) -> None:
    """Makes every hub check these users' sockets again: their logins, and their admin rooms."""
    rooms = [user_room(user_id) for user_id in user_ids]
    if User.objects.filter(id__in=user_ids, is_staff=True).exists():
        rooms += Room.objects.filter(key__startswith=f"{ADMIN}:").values_list("key", flat=True)
    log.raise_access_version(log.lock(rooms))


def erase_user(user: User) -> None:
    for room in one_by_one(user.memberships.values_list("room", flat=True)):
        with suppress(NoSuchRoom):  # It is being deleted.
            change_members(room=room, remove=[user.id])
    delete_in_batches(Event.objects.filter(room=user_room(user.id)))
    Room.objects.filter(key=user_room(user.id)).delete()


def _redefine(room: Room, *, visibility: str, parent: str | None) -> None:
    family = {room.key: 0}
    if room.root_id == room.key and not parent:
        log.raise_family_version(room.key)
    else:
        _lock_growing(lambda: set(families.to_move(room.key)))
        family = families.to_move(room.key)
        log.change_root(
            family, _root_under(parent, room.key, height=max(family.values())) if parent else room.key
        )
    Room.objects.filter(key=room.key).update(visibility=visibility, parent=parent)
    access.lost(list(family), None)


def _root_under(parent: str, room: str, *, height: int) -> str | None:
    lineage = families.lineage(parent)
    if room == parent or room in lineage:
        raise Invalid.field("parent", "A room cannot be its own ancestor.", code="parent_cycle")
    if len(lineage) + height > settings.BELFRY_MAX_ROOM_DEPTH:
        raise Invalid.field("parent", f"A room may have at most {settings.BELFRY_MAX_ROOM_DEPTH} ancestors.")
    try:
        return defined_room(parent).root_id
    except NoSuchRoom:
        problem = f"There is no room {parent}. Define it first."
        raise NoSuchRoom(problem, fields={"parent": [problem]}) from None


def _lock_growing(find: Callable[[], set[str]]) -> None:
    """Locks a set of rooms that others may add to until all of it is held."""
    held: set[str] = set()
    while missing := find() - held:
        log.lock_existing(missing)
        held |= missing
