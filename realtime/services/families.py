"""A room and all the rooms under it. There may be very many, so few changes touch them all at once."""

from collections.abc import Collection

from django.conf import settings
from django.db.models import Q

from core.background import bulk
from core.db import sql
from core.db.batches import delete_some
from core.db.sql import among
from core.errors import Invalid
from core.text.jsontext import Json
from realtime.events import log
from realtime.models import Event, Membership, Room
from realtime.services import access

_FAMILY = """
    WITH RECURSIVE family (key, depth) AS (
        SELECT key, 0 FROM realtime_room WHERE key = %s
        UNION ALL
        SELECT room.key, depth + 1 FROM realtime_room AS room JOIN family ON room.parent_id = family.key
    ) SELECT key, depth FROM family LIMIT %s
"""
_LINEAGE = """
    WITH RECURSIVE lineage (key, parent_id) AS (
        SELECT key, parent_id FROM realtime_room WHERE key = %s
        UNION
        SELECT room.key, room.parent_id FROM realtime_room AS room JOIN lineage
            ON room.key = lineage.parent_id
    ) SELECT key FROM lineage
"""


def lineage(room: str | None) -> list[str]:
    """Returns the room and all above it."""
    return [key for (key,) in sql.fetch(_LINEAGE, [room])] if room else []


def to_move(room: str) -> dict[str, int]:
    """Returns the room and all under it, with their depth below it.

    They change their root in one transaction.
    """
    most = settings.BELFRY_MAX_MOVED_ROOMS
    if len(family := dict(sql.fetch(_FAMILY, [room, most + 2]))) > most + 1:
        problem = f"A room with more than {most} rooms under it cannot be moved. Move those first."
        raise Invalid.field("parent", problem, code="too_many_rooms")
    return family


def gather(room: str, *, old_root: str, most: int) -> int:
    """Makes a locked room the root of those under it, from the top. Returns how many, up to `most`."""
    parents = Room.objects.filter(Q(key=room) | Q(root=room)).values("key")
    next_level = Room.objects.filter(parent__in=parents, root=old_root).values_list("key", flat=True)
    moved = 0
    while moved < most and (found := list(next_level[: most - moved])):
        log.lock_existing(found)
        # The filter leaves out a room that has just been moved away.
        log.change_root(list(next_level.filter(key__in=among(found))), room)
        moved += len(found)
    return moved


def delete(room: Room) -> None:
    """Deletes a room that the caller has locked.

    If it is a root, all under it are hidden with it, and the rest can wait.
    """
    is_root = room.root_id == room.key
    if is_root:
        log.raise_family_version(room.key)
    _close([room.key])
    _clear.begin(room.key, {"levels": [[room.key]]}, wait=None if is_root else bulk.FOREVER)


@bulk.kind("delete_rooms")
def _clear(state: Json) -> Json | None:
    """Clears one part of a deleted family, depth first.

    Each level is a batch of closed rooms, whose parents are in the level before.
    """
    levels, left = state["levels"], settings.BELFRY_CHUNK_SIZE
    while levels and left > 0:
        rooms = among(levels[-1])
        children = Room.objects.filter(parent__in=rooms).values_list("key", flat=True)
        if found := list(children[:left]):
            log.lock(found)
            # The filter leaves out a room that has just been moved away.
            levels.append(list(children.filter(key__in=among(found))))
            _close(levels[-1])
            left -= len(found)
            continue
        for model in (Membership, Event):
            left -= delete_some(model.objects.filter(room__in=rooms), size=left)
        if left > 0:
            Room.objects.filter(key__in=rooms).update(being_deleted=False)
            left -= len(levels.pop())
    return {"levels": levels} if levels else None


def _close(rooms: Collection[str]) -> None:
    log.change_root(rooms, None)
    Room.objects.filter(key__in=among(rooms)).update(
        visibility="", follows_kind=False, parent=None, member_count=0, being_deleted=True
    )
    access.lost(list(rooms), None)
