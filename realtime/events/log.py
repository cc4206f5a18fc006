"""Writing the numbered event log.

A change and its events commit in one transaction. `lock` every room that it needs, in one call, before
touching any other row; check what must be checked; then `append`.
"""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple

from django.db import connection, transaction
from django.utils import timezone

from core.db import sql
from core.jsontext import Json, dumps
from realtime.events import publishing
from realtime.events.rendering import Appended
from realtime.models import first_version
from realtime.names import ADMIN, USER, kind_of
from realtime.registry import Head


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
    due: float = 0  # for the latency metric: when what caused it was accepted, in seconds since the epoch


def lock(rooms: Collection[str]) -> dict[str, Head]:
    """Locks the rooms until the transaction ends. Undefined ones are missing from the result."""
    assert connection.in_atomic_block
    heads = _lock(rooms)
    if missing := [room for room in rooms if room not in heads and kind_of(room) in {USER, ADMIN}]:
        create_implicit(missing)
        heads |= _lock(missing)
    return heads


def create_implicit(rooms: Collection[str]) -> None:
    """User and admin rooms need no defining. They get their row when it is first needed."""
    source, keys = sql.column(rooms)
    sql.defer(
        f"""INSERT INTO realtime_room (key, access_version)
            SELECT value, %s FROM {source} AS new WHERE true ORDER BY value ON CONFLICT DO NOTHING""",
        [first_version(), keys],
    )


def append(events: Sequence[NewEvent]) -> list[int]:
    """Numbers and stores the events, to be published after the commit. Returns their numbers, in order."""
    assert connection.in_atomic_block
    if not events:
        return []
    counts = Counter(event.room for event in events)
    source, rows = sql.table(counts.items(), room="text", added="bigint")
    raised = sql.fetch(
        f"""UPDATE realtime_room SET seq = seq + new.added FROM {source} AS new
            WHERE realtime_room.key = new.room RETURNING key, seq, access_version""",
        [rows],
    )
    last = {room: seq - counts[room] for room, seq, _ in raised}
    versions = {room: version for room, _, version in raised}
    appended = []
    for event in events:
        last[event.room] = seq = last[event.room] + 1
        data = dumps(event.data).decode()
        appended.append(
            Appended(
                event.room, seq, versions[event.room], event.name, event.source, data, event.shown, event.due
            )
        )

    source, rows = sql.table(
        (each[:6] for each in appended),
        room="text",
        seq="bigint",
        version="bigint",
        name="text",
        source="text",
        data="text",
    )
    sql.defer(
        f"""INSERT INTO realtime_event (room_id, seq, access_version, name, source, data, created_at)
            SELECT new.*, %s FROM {source} AS new""",
        [timezone.now(), rows],
    )
    transaction.on_commit(partial(publishing.publish_stored, appended), robust=True)
    return [each.seq for each in appended]


def raise_access_version(rooms: Collection[str]) -> None:
    """Makes every hub check these locked rooms' subscribers again before it forwards anything newer."""
    source, keys = sql.column(rooms)
    raised = sql.fetch(
        f"""UPDATE realtime_room SET access_version = access_version + 1
            WHERE key IN {source} RETURNING key, seq, access_version""",
        [keys],
    )
    transaction.on_commit(partial(publishing.publish_heads, [Head(*row) for row in raised]), robust=True)


def _lock(rooms: Collection[str]) -> dict[str, Head]:
    source, keys = sql.column(rooms)
    found = sql.fetch(
        f"""SELECT key, seq, access_version FROM realtime_room
            WHERE key IN {source} ORDER BY key {sql.for_update()}""",
        [keys],
    )
    return {row[0]: Head(*row) for row in found}
