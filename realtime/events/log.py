"""Writing the numbered event log.

A change and its events commit in one transaction. `lock` every room that it needs, in one call, before
touching any other row; check what must be checked; then `append`.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.db import connection
from django.utils import timezone

from core.db import sql
from core.db.transactions import after_commit
from core.text.jsontext import Json, dumps
from realtime.events import publishing
from realtime.models import first_version
from realtime.names import ADMIN, USER, id_of, kind_of
from realtime.registry import Appended, Head, Position

# This is a room's access version. Adding its root's share lets one row stand for any number of rooms.
VERSION = """(
    {room}.access_version + CASE WHEN {room}.root_id <> {room}.key THEN (
        SELECT family_version FROM realtime_room AS its_root WHERE its_root.key = {room}.root_id
    ) ELSE 0 END
)"""
_VERSION = VERSION.format(room="realtime_room")
HEAD = f"key, seq, {_VERSION}"
# The hubs of up to this many rooms are told of a change to their root. Beyond that, all hubs check.
_CHILDREN_TOLD = 200


class NewEvent(NamedTuple):
    room: str
    name: str
    data: Json
    # With a source, `data` holds only references, and that source's renderer makes the frame from them.
    # So a replay shows things as they are by then, and never what has been deleted.
    source: str = ""
    # What the renderer would give now, to spare its queries. It is called after the commit, and for a
    # user's room only if the user has a socket.
    shown: Callable[[], Json] | None = None
    due: float = 0  # For the latency metric, this is the Unix time at which its cause was accepted.
    origin: str = ""  # This names the client that caused it, and is repeated in its frame.


class _EventRow(NamedTuple):
    room_id: str
    seq: int
    access_version: int
    name: str
    source: str
    data: str
    origin: str
    created_at: datetime


def kind_key_of(name: str) -> str:
    """Returns SQL for the key of the kind of the room that this column names."""
    return f"substr({name}, 1, {'strpos' if sql.is_postgresql() else 'instr'}({name}, ':'))"


def version_of(name: str) -> str:
    """Returns SQL for the version of that room, left-joined as `room`. One without a row has its kind's."""
    of_kind = f"SELECT family_version FROM realtime_room AS kind WHERE kind.key = {kind_key_of(name)}"
    return f"coalesce({VERSION.format(room='room')}, ({of_kind}))"


def lock(rooms: Collection[str]) -> dict[str, Head]:
    """Locks the rooms until the transaction ends. Undefined ones are missing from the result."""
    heads = _lock(rooms)
    if missing := [room for room in rooms if room not in heads and kind_of(room) in {USER, ADMIN}]:
        create_implicit(missing)
        heads |= _lock(missing)
    return heads


def lock_existing(rooms: Collection[str], *, only_free: bool = False) -> set[str]:
    """Works like `lock`, but creates no room, and may skip those that are locked.

    It returns the rooms that it got.
    """
    return {room for (room,) in _select_locking("key", rooms, only_free=only_free)}


def lock_for_events(roots: Mapping[str, str]) -> None:
    """Locks rooms that have rows, each given with its root. It costs no round trip.

    An event in a room under a root then commits wholly before or after a loss of access to that root. The
    order is that of such a loss: the root's row, its family, and the rooms under it.
    """
    if not sql.is_postgresql():
        return
    under = {room: root for room, root in roots.items() if root != room}
    if len(roots) > 1:  # A single room is locked when its event is numbered.
        _lock_later(roots.keys() - under.keys())
    if under:
        _lock_families(set(under.values()), "pg_advisory_xact_lock_shared")
    if len(under) > 1:
        _lock_later(under)


def create_implicit(rooms: Collection[str]) -> None:
    """Creates the missing rows of user and admin rooms.

    User and admin rooms need no defining. They get their row when it is first needed.
    """
    source, keys = sql.column(rooms)
    sql.defer(
        f"""INSERT INTO realtime_room (key, access_version)
            SELECT value, %s FROM {source} AS new WHERE true ORDER BY value ON CONFLICT DO NOTHING""",
        [first_version(), keys],
    )


def append(events: Sequence[NewEvent]) -> list[int]:
    """Numbers and stores the events, to be published after the commit. Returns their numbers, in order."""
    positions = number([event.room for event in events], [0] * len(events))
    store(events, positions)
    return [position.seq for position in positions]


def number(rooms: Sequence[str], unread: Sequence[int]) -> list[Position]:
    """Takes the next seq for each entry of `rooms`. The same transaction must store an event for it.

    `unread` says what each of those events adds to the unread count, which a user's own room keeps.
    """
    assert connection.in_atomic_block
    if not rooms:
        return []
    counts = Counter(rooms)
    added = dict.fromkeys(counts, 0)
    for room, change in zip(rooms, unread, strict=True):
        added[room] += change
    source, rows = sql.table(
        zip(counts, counts.values(), added.values(), strict=True),
        room="text",
        added="bigint",
        unread="bigint",
    )
    raised = sql.fetch(
        f"""UPDATE realtime_room SET seq = seq + new.added, unread_count = unread_count + new.unread
            FROM {source} AS new WHERE realtime_room.key = new.room
            RETURNING {HEAD}, unread_count""",
        [rows],
    )
    after = {row[0]: Position._make(row) for row in raised}
    if len(counts) == len(rooms):
        return [after[room] for room in rooms]
    # This goes from the last event back, since the rooms' rows now tell how things stand after it.
    positions = []
    for room, change in zip(reversed(rooms), reversed(unread), strict=True):
        positions.append(position := after[room])
        after[room] = Position(room, position.seq - 1, position.version, position.unread_count - change)
    return positions[::-1]


def store(events: Sequence[NewEvent], positions: Sequence[Position]) -> None:
    """Writes events that have been numbered, and publishes them after the commit."""
    now = timezone.now()
    appended = [
        Appended(
            room=event.room,
            seq=position.seq,
            version=position.version,
            name=event.name,
            source=event.source,
            data=dumps(event.data).decode(),
            created_at=now,
            shown=event.shown,
            due=event.due,
            origin=event.origin,
        )
        for event, position in zip(events, positions, strict=True)
    ]
    if appended:
        insert(appended)
        after_commit(publishing.publish_stored, appended)


def insert(events: Sequence[Appended]) -> None:
    """Writes events that have been numbered, without publishing them."""
    if not events:
        return
    source, rows = sql.records(
        [
            _EventRow(
                room_id=event.room,
                seq=event.seq,
                access_version=event.version,
                name=event.name,
                source=event.source,
                data=event.data,
                origin=event.origin,
                created_at=event.created_at,
            )
            for event in events
        ]
    )
    sql.defer(f"INSERT INTO realtime_event ({sql.names(_EventRow)}) SELECT * FROM {source} AS new", [rows])


def raise_access_version(rooms: Collection[str]) -> None:
    """Makes every hub check these locked rooms' subscribers again before it forwards anything newer."""
    _raise("access_version = access_version + 1", [], rooms)


def raise_family_version(root: str) -> None:
    """Raises the access version of a locked root and all the rooms under it, without touching their rows."""
    _lock_families([root], "pg_advisory_xact_lock")
    _raise("access_version = access_version + 1, family_version = family_version + 1", [], [root])
    children = sql.fetch(
        f"SELECT {HEAD} FROM realtime_room WHERE root_id = %s AND key <> %s LIMIT {_CHILDREN_TOLD}",
        [root] * 2,
    )
    _publish_heads(children)
    if len(children) == _CHILDREN_TOLD or not id_of(root):  # A kind's rooms may have no rows.
        after_commit(publishing.publish_family_change)


def change_root(rooms: Collection[str], root: str | None) -> None:
    """Gives locked rooms another root.

    Each keeps its old root's share as its own, so that its version only ever rises.
    """
    _raise(f"access_version = {_VERSION} + 1, root_id = %s", [root], rooms)


def _raise(changes: str, params: Sequence[Any], rooms: Collection[str]) -> None:
    source, keys = sql.column(rooms)
    _publish_heads(
        sql.fetch(
            f"UPDATE realtime_room SET {changes} WHERE key IN {source} RETURNING {HEAD}", [*params, keys]
        )
    )


def _publish_heads(rows: Sequence[tuple[Any, ...]]) -> None:
    if rows:
        after_commit(publishing.publish_heads, [Head(*row) for row in rows])


def _lock_families(roots: Collection[str], function: str) -> None:
    """Locks families without their roots' row locks, which would make all their events take turns."""
    if sql.is_postgresql():
        source, keys = sql.column(sorted(roots))
        sql.defer(f"SELECT {function}(hashtextextended(value, 0)) FROM {source} AS root", [keys])


def _lock_later(rooms: Collection[str]) -> None:
    if rooms:
        source, keys = sql.column(rooms)
        sql.defer(f"SELECT FROM realtime_room WHERE key IN {source} ORDER BY key {sql.for_update()}", [keys])


def _lock(rooms: Collection[str]) -> dict[str, Head]:
    return {row[0]: Head(*row) for row in _select_locking(HEAD, rooms)}


def _select_locking(
    columns: str, rooms: Collection[str], *, only_free: bool = False
) -> list[tuple[Any, ...]]:
    assert connection.in_atomic_block
    source, keys = sql.column(rooms)
    locking = sql.for_update(skip_locked=only_free)
    return sql.fetch(
        f"SELECT {columns} FROM realtime_room WHERE key IN {source} ORDER BY key {locking}", [keys]
    )
