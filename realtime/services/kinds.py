"""Room kinds: one definition for every `post:…`, say. `RoomKind` explains how they are stored."""

from collections.abc import Collection

from core.db import sql
from core.db.transactions import atomic
from core.errors import Invalid, NotFound
from realtime.events import log
from realtime.models import FOR_ALL_USERS, Room, RoomKind
from realtime.names import KIND_RULE, RESERVED_KINDS, is_kind, kind_key, kind_of
from realtime.services import access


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
    assert visibility in FOR_ALL_USERS
    key = kind_key(clean_kind(kind))
    wanted = {"visibility": visibility, "viewers": viewers, "client_events": client_events}
    before, created = Room.objects.select_for_update(no_key=True).get_or_create(
        key=key, defaults={**wanted, "is_kind": True}
    )
    if Room.objects.filter(key=key).exclude(**wanted).update(**wanted):
        log.raise_family_version(key)
    return created or not before.visibility


@atomic
def delete_kind(*, kind: str) -> None:
    """Closes those of its rooms that have no definition of their own. Their events expire as usual."""
    log.lock_existing([kind_key(clean_kind(kind))])
    key = defined_kind(kind).key
    Room.objects.filter(key=key).update(visibility="")
    log.raise_family_version(key)
    access.lost([key], None)


def give_rows(rooms: Collection[str]) -> None:
    """Makes the missing rows of the rooms that have a kind, before something is stored in them."""
    named = sorted((room, kind_key(kind_of(room))) for room in rooms if kind_of(room) not in RESERVED_KINDS)
    if named:
        source, rows = sql.table(named, room="text", kind="text")
        # With a version of 0, the room keeps the version that it had without a row.
        sql.defer(
            f"""INSERT INTO realtime_room (key, root_id, access_version)
                SELECT new.room, kind.key, 0 FROM {source} AS new
                JOIN realtime_room AS kind ON kind.key = new.kind WHERE true ON CONFLICT DO NOTHING""",
            [rows],
        )
