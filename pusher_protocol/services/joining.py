"""What the database knows of the channels that sockets are subscribing to."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone

from core.db import sql
from pusher_protocol.models import CachedEvent
from realtime.events import replay
from realtime.registry import Head


class Asking(NamedTuple):
    room: str
    is_cache: bool
    after: int | None  # This is the seq of the client's cursor.
    history: int


class Start(NamedTuple):
    head: Head
    cursor: int  # The socket gets the events after this seq.
    resumed: bool = False
    cached: bytes | None = None


def look_up(askings: Sequence[Asking]) -> list[Start | None]:
    """Returns where each subscription starts, or None if its app has gone."""
    heads = replay.moved([(room, -1, -1) for room in {asking.room for asking in askings}])
    now = timezone.now()
    cache_rooms = {asking.room for asking in askings if asking.is_cache}
    cached = CachedEvent.objects.filter(expires_at__gt=now).in_bulk(cache_rooms) if cache_rooms else {}
    recent = _recent(askings)

    def start(asking: Asking) -> Start | None:
        if (head := heads[asking.room]) is None:
            return None
        if asking.after is not None and (asking.after == head.seq or asking in recent):
            return Start(head, asking.after, resumed=True)
        if event := cached.get(asking.room):
            # The event may be newer than the head, and must not come twice.
            return Start(head, max(head.seq, event.seq), cached=event.frame.encode())
        return Start(head, head.seq)

    return [start(asking) for asking in askings]


def _recent(askings: Sequence[Asking]) -> set[Asking]:
    """Returns those whose first missed event is still within their app's history."""
    now = timezone.now()
    resuming = list({asking for asking in askings if asking.after is not None and asking.history})
    if not resuming:
        return set()
    source, rows = sql.table(
        [
            (place, asking.room, asking.after, now - timedelta(seconds=asking.history))
            for place, asking in enumerate(resuming)
        ],
        place="bigint",
        room="text",
        after="bigint",
        oldest="timestamptz",
    )
    found = sql.fetch(
        f"""SELECT asked.place FROM {source} AS asked JOIN realtime_event
            ON room_id = asked.room AND seq = asked.after + 1 AND created_at >= asked.oldest""",
        [rows],
    )
    return {resuming[place] for (place,) in found}
