"""Reading the event log: "give me what follows this seq"."""

from collections import Counter
from collections.abc import Collection, Mapping
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from core.db import sql
from realtime.events.frames import Item
from realtime.events.rendering import Appended, render
from realtime.models import Event
from realtime.registry import Head

_PRUNE_BATCH = 5000


def head_of(room: str) -> Head | None:
    """Without asking who may see it."""
    found = sql.fetch("SELECT key, seq, access_version FROM realtime_room WHERE key = %s", [room])
    return Head(*found[0]) if found else None


def read(spans: Mapping[str, tuple[int, int]], *, limit: int) -> dict[str, list[Item] | None]:
    """For each room, the events after the first seq and up to the second, which must have been committed.

    At most `limit` are read, so a room may get fewer, or be left out. None means that the events are
    gone, and that the room's readers must be reset.
    """
    items, gone = read_oldest_first(spans, limit=limit)
    pages: dict[str, list[Item]] = {}
    for item in items:
        pages.setdefault(item.room, []).append(item)
    return {**pages, **dict.fromkeys(gone)}


def read_oldest_first(spans: Mapping[str, tuple[int, int]], *, limit: int) -> tuple[list[Item], list[str]]:
    """The same events in one list, and the rooms whose events are gone."""
    wanted: list[tuple[str, int, int]] = []
    for room, (after, until) in spans.items():
        if (count := min(until - after, limit)) > 0:
            wanted.append((room, after, after + count))
            limit -= count
    if not wanted:
        return [], []
    source, rows = sql.table(wanted, room="text", after="bigint", until="bigint")
    # An event gets its id under its room's lock, so within a room the order of ids is that of seqs.
    found = sql.fetch(
        f"""SELECT event.room_id, event.seq, event.access_version, event.name, event.source, event.data
            FROM {source} AS span
            JOIN realtime_event AS event
              ON event.room_id = span.room AND event.seq > span.after AND event.seq <= span.until
            WHERE event.created_at >= %s ORDER BY event.id""",
        [rows, _oldest_replayable()],
    )
    counts = Counter(row[0] for row in found)
    gone = [room for room, after, until in wanted if counts[room] != until - after]
    return render([Appended(*row) for row in found if row[0] not in gone]), gone


def moved(known: Collection[tuple[str, int, int]]) -> dict[str, Head | None]:
    """Those of the rooms that are no longer as given. One query, whose answer is as small as the change."""
    source, rows = sql.table(known, room="text", seq="bigint", version="bigint")
    found = sql.fetch(
        f"""SELECT known.room, room.seq, room.access_version
            FROM {source} AS known LEFT JOIN realtime_room AS room ON room.key = known.room
            WHERE room.key IS NULL OR room.seq <> known.seq OR room.access_version <> known.version""",
        [rows],
    )
    return {room: None if seq is None else Head(room, seq, version) for room, seq, version in found}


def expired() -> QuerySet[Event]:
    return Event.objects.filter(created_at__lt=_oldest_replayable())


def prune() -> int:
    """Ids rise with time, so the expired events are the first by id, and need no index of their own."""
    pruned = 0
    while ids := list(Event.objects.order_by("id").values_list("id", flat=True)[:_PRUNE_BATCH]):
        deleted, _ = expired().filter(id__lte=ids[-1]).delete()
        pruned += deleted
        if deleted < len(ids):
            break
    return pruned


def _oldest_replayable() -> datetime:
    return timezone.now() - timedelta(seconds=settings.BELFRY_EVENT_RETENTION)
