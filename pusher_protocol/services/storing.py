"""Appends to the event log. A channel's room gets its row with its first event."""

from collections.abc import Sequence

from core.db import sql
from realtime.events import log


def append(events: Sequence[log.NewEvent]) -> list[int]:
    if not (rooms := {event.room: event.room for event in events}):
        return []
    source, keys = sql.column(rooms)
    sql.defer(
        f"""INSERT INTO realtime_room (key, access_version, root_id)
            SELECT value, 0, {log.kind_key_of("value")} FROM {source} AS new
            WHERE NOT EXISTS (SELECT 1 FROM realtime_room WHERE key = new.value)
            ORDER BY value ON CONFLICT DO NOTHING""",
        [keys],
    )
    log.lock_for_events(rooms)  # Nobody loses access to a channel, so each counts as its own root here.
    return log.append(events)
