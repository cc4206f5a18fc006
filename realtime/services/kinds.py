"""Room kinds: one definition for every `post:…`, say. `RoomKind` explains how they are stored."""

from collections.abc import Collection

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet

from core.background import bulk
from core.db import sql
from core.db.sql import among
from core.db.transactions import atomic
from core.errors import Invalid, NotFound
from core.text.jsontext import Json
from realtime.events import log
from realtime.models import Room, RoomKind, Visibility
from realtime.names import KIND_RULE, RESERVED_KINDS, is_kind, kind_key, kind_of
from realtime.services import access, families

_UPDATED_AT_ONCE = 100


def clean_kind(kind: str) -> str:
    if not is_kind(kind):
        raise Invalid.field("kind", KIND_RULE)
    if kind in RESERVED_KINDS:
        raise Invalid.field("kind", f"Belfry manages {kind} rooms itself.", code="reserved_kind")
    return kind


def defined_kind(kind: str) -> RoomKind:
    found = RoomKind.objects.filter(key=kind_key(clean_kind(kind))).first()
    if found is None:
        raise NotFound("There is no such kind. Define it with PUT /room-kinds/{kind}.", code="kind_not_found")
    return found


@atomic
def define_kind(*, kind: str, visibility: str, viewers: bool = False, client_events: bool = False) -> bool:
    """Returns whether it is new."""
    key = kind_key(clean_kind(kind))
    wanted = {"visibility": visibility, "viewers": viewers, "client_events": client_events}
    before, created = Room.objects.select_for_update(no_key=True).get_or_create(
        key=key, defaults={**wanted, "is_kind": True}
    )
    if Room.objects.filter(key=key).exclude(**wanted).update(**wanted):
        log.raise_family_version(key)
        _update_all.begin(key, {"kind": key, "after": key}, wait=bulk.FOREVER)
    return created or not before.visibility


@atomic
def delete_kind(*, kind: str) -> None:
    """Closes those of its rooms that have no definition of their own. Their events expire as usual."""
    log.lock_existing([kind_key(clean_kind(kind))])
    key = defined_kind(kind).key
    Room.objects.filter(key=key).update(visibility="")
    log.raise_family_version(key)
    access.lost([key], None)
    _update_all.begin(key, {"kind": key, "after": key}, wait=bulk.FOREVER)


def give_rows(rooms: Collection[str]) -> None:
    """Makes the missing rows of the rooms that have a kind, before something is stored in them."""
    named = sorted((room, kind_key(kind_of(room))) for room in rooms if kind_of(room) not in RESERVED_KINDS)
    if named:
        source, rows = sql.table(named, room="text", kind="text")
        # With a version of 0, the room keeps the version that it had without a row.
        sql.defer(
            f"""INSERT INTO realtime_room
                    (key, root_id, access_version, follows_kind, visibility, viewers, client_events)
                SELECT new.room, CASE WHEN private.key IS NULL THEN kind.key ELSE new.room END,
                    coalesce(private.family_version, 0), private.key IS NOT NULL,
                    coalesce(private.visibility, ''), coalesce(private.viewers, false),
                    coalesce(private.client_events, false)
                FROM {source} AS new JOIN realtime_room AS kind ON kind.key = new.kind
                LEFT JOIN realtime_room AS private
                    ON private.key = kind.key AND private.visibility = 'members'
                WHERE true ON CONFLICT DO NOTHING""",
            [rows],
        )


def update_rooms(key: str, rooms: Collection[str]) -> list[str]:
    """Copies a kind's definition to those of these locked rooms that need it, and returns them.

    If very many rooms lie under them, it does only one part, and must be called again.
    """
    kind, updated, left = Room.objects.get(key=key), [], settings.BELFRY_CHUNK_SIZE
    for room in _outdated(kind).filter(key__in=among(rooms)).order_by("key"):
        if room.follows_kind:
            log.raise_family_version(room.key)
        else:
            # The room itself goes last. Until then it has no visibility, which hides those that have moved.
            left -= families.gather(room.key, old_root=key, most=left)
            if not left:
                break
            log.change_root([room.key], room.key)
        Room.objects.filter(key=room.key).update(follows_kind=True, **definition_of(kind))
        if room.visibility != kind.visibility:
            access.lost([room.key], None)
        updated.append(room.key)
    return updated


@bulk.kind("update_rooms_of_kind")
def _update_all(state: Json) -> Json | None:
    key = state["kind"]
    log.lock_existing([key])
    outdated = _outdated(Room.objects.get(key=key)).filter(key__gt=state["after"]).order_by("key")
    rooms = list(outdated.values_list("key", flat=True)[:_UPDATED_AT_ONCE])
    if len(update_rooms(key, log.lock_existing(rooms))) < len(rooms):
        return state
    return {"kind": key, "after": rooms[-1]} if len(rooms) == _UPDATED_AT_ONCE else None


def _outdated(kind: Room) -> QuerySet[Room]:
    """Returns the kind's rooms whose copy of the definition differs, or that must become their own root."""
    unrooted = Q(root=kind.key, parent=None)
    if kind.visibility != Visibility.MEMBERS:  # One that is halfway there must still get there.
        unrooted &= Q(Exists(Room.objects.filter(root=OuterRef("key"))))
    outdated = Q(follows_kind=True) & ~Q(**definition_of(kind))
    return Room.objects.filter(outdated | unrooted, key__startswith=kind.key)


def definition_of(kind: Room) -> Json:
    return {"visibility": kind.visibility, "viewers": kind.viewers, "client_events": kind.client_events}
