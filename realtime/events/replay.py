"""Reading the event log: "give me what follows this seq"."""

import bisect
import heapq
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from core.db import sql
from realtime import registry
from realtime.events import log
from realtime.events.frames import Item
from realtime.events.rendering import render
from realtime.models import Event
from realtime.names import USER, kind_of
from realtime.registry import Appended, Head, Span

MAX_LAST = 100  # A subscription may start with this many of a room's latest events.

_PRUNE_BATCH = 1000
_IN_SPANS = """
    AS span JOIN realtime_event ON room_id = span.room AND seq > span.after AND seq <= span.until
    WHERE created_at >= %s
"""

Pages = dict[str, list[Item] | None]  # by room


class _Found(NamedTuple):
    id: int
    event: Appended


def head_of(room: str) -> Head | None:
    """Returns the room's head, without asking who may see it."""
    return moved([(room, -1, -1)])[room]


def read(spans: Mapping[str, tuple[int, int]], *, limit: int) -> Pages:
    """Returns each room's events after the first seq and up to the second, which must have been committed.

    At most `limit` are read, so a room may get fewer, or be left out. None means that the events are
    gone, and that the room's readers must be reset.
    """
    return read_for_each([spans], limit=limit)[0]


def read_for_each(readers: Sequence[Mapping[str, tuple[int, int]]], *, limit: int) -> list[Pages]:
    """Does what `read` does for several readers, with the queries of one.

    What they share is rendered once.
    """
    wanted = [_within(spans, limit) for spans in readers]
    found = _find(set(chain.from_iterable(wanted)))
    events = {
        (span.room, event.event.seq): event.event for span, page in found.items() for event in page or ()
    }
    items = dict(zip(events, render(list(events.values())), strict=True))

    def shown(span: Span) -> list[Item] | None:
        return [items[span.room, event.event.seq] for event in found[span] or ()] or None

    return [{span.room: shown(span) for span in spans} for spans in wanted]


def read_oldest_first(spans: Mapping[str, tuple[int, int]], *, limit: int) -> tuple[list[Item], list[str]]:
    """Returns the events of `read` in one list, and the rooms whose events are gone."""
    found = _find(_within(spans, limit))
    merged = heapq.merge(*filter(None, found.values()), key=attrgetter("event.created_at", "id"))
    return render([event.event for event in merged]), [span.room for span, page in found.items() if not page]


def read_remaining(span: Span, *, limit: int) -> list[tuple[Item, datetime]]:
    """Returns the span's first events that are still stored, each with its time."""

    def first_page(after: int) -> list[_Found] | None:
        page = Span(span.room, after, max(after, min(after + limit, span.until)))
        return _find([page])[page]

    def is_stored(seq: int) -> bool:
        return any(_find([Span(span.room, seq - 1, seq)]).values())

    # Events go oldest first, so those that remain are the last.
    if (found := first_page(span.after)) is None:
        gone = bisect.bisect_left(range(span.after + 1, span.until + 1), True, key=is_stored)
        found = first_page(span.after + gone) or []
    events = [entry.event for entry in found]
    return list(zip(render(events), (event.created_at for event in events), strict=True))


def starts_of_last(counts: Mapping[Head, int]) -> dict[str, int]:
    """Returns, for each room, the seq that its last few events follow. Expired events are left out."""
    if not counts:
        return {}
    spans = [Span(head.room, max(0, head.seq - count), head.seq) for head, count in counts.items()]
    stored = {(event.room, event.seq) for event in _kept_elsewhere(spans)}
    source, rows = sql.records(spans)
    stored.update(sql.fetch(f"SELECT room_id, seq FROM {source} {_IN_SPANS}", [rows, oldest_replayable()]))
    return {
        room: next((seq for seq in range(until, after, -1) if (room, seq) not in stored), after)
        for room, after, until in spans
    }


def moved(known: Collection[tuple[str, int, int]]) -> dict[str, Head | None]:
    """Returns the rooms that are no longer as given.

    It makes one query, whose answer is as small as the change.
    """
    source, rows = sql.table(known, room="text", seq="bigint", version="bigint")
    version = log.version_of("known.room")
    found = sql.fetch(
        f"""SELECT known.room, coalesce(room.seq, 0), {version}
            FROM {source} AS known LEFT JOIN realtime_room AS room ON room.key = known.room
            WHERE coalesce(room.seq, 0) <> known.seq OR coalesce({version}, -2) <> known.version""",
        [rows],
    )
    return {room: None if now is None else Head(room, seq, now) for room, seq, now in found}


def expired() -> QuerySet[Event]:
    return Event.objects.filter(created_at__lt=oldest_replayable())


def prune() -> int:
    """Deletes expired events.

    Ids rise with time, so the expired events are the first by id, and need no index of their own.

    An event that was copied into the log late waits for its neighbours. It is not replayed meanwhile.
    """
    pruned = 0
    while ids := list(Event.objects.order_by("id").values_list("id", flat=True)[:_PRUNE_BATCH]):
        deleted, _ = expired().filter(id__lte=ids[-1]).delete()
        pruned += deleted
        if deleted < len(ids):
            break
    return pruned


def oldest_replayable() -> datetime:
    return timezone.now() - timedelta(seconds=settings.BELFRY_EVENT_RETENTION)


def _within(spans: Mapping[str, tuple[int, int]], limit: int) -> list[Span]:
    wanted = []
    for room, (after, until) in spans.items():
        if (count := min(until - after, limit)) > 0:
            wanted.append(Span(room, after, after + count))
            limit -= count
    return wanted


def _find(spans: Collection[Span]) -> dict[Span, list[_Found] | None]:
    """Returns all of a span's events in order, or None if one of them is gone."""
    found: dict[tuple[str, int], _Found] = {}

    def page(span: Span) -> list[_Found] | None:
        keys = [(span.room, seq) for seq in range(span.after + 1, span.until + 1)]
        return [found[key] for key in keys] if all(key in found for key in keys) else None

    # The order matters: an event that moves into the log meanwhile is then found in one place or the other.
    for event in _kept_elsewhere(spans):
        found[event.room, event.seq] = _Found(0, event)
    for entry in _in_the_log([span for span in spans if not page(span)]):
        found[entry.event.room, entry.event.seq] = entry
    return {span: page(span) for span in spans}


def _kept_elsewhere(spans: Collection[Span]) -> Iterable[Appended]:
    personal = [span for span in spans if kind_of(span.room) == USER]
    return chain.from_iterable(registry.kept_elsewhere(personal, oldest_replayable())) if personal else ()


def _in_the_log(spans: Sequence[Span]) -> list[_Found]:
    if not spans:
        return []
    source, rows = sql.records(spans)
    found = sql.instances(Event, f"SELECT {{columns}} FROM {source} {_IN_SPANS}", [rows, oldest_replayable()])
    return [
        _Found(
            event.id,
            Appended(
                room=event.room_id,
                seq=event.seq,
                version=event.access_version,
                name=event.name,
                source=event.source,
                data=event.data,
                created_at=event.created_at,
                origin=event.origin,
            ),
        )
        for event in found
    ]
