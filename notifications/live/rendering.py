"""Makes the frames of the inbox's stored events."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial

from core.db import sql
from core.text.jsontext import Json
from notifications import implied_rows, visibility
from notifications.describing import Describer, contents_of
from notifications.models import Notification, State
from realtime.names import id_of
from realtime.registry import Appended, Span, StoredEvent

_BY_ID = """
    SELECT {{columns}} FROM notifications_notification
    JOIN notifications_content ON notifications_content.id = content_id
    WHERE notifications_notification.id IN {ids}
"""
_BY_SEQ = """
    SELECT {{columns}} FROM {spans} AS span
    JOIN notifications_notification ON user_id = span.reader AND seq > span.after AND seq <= span.until
    JOIN notifications_content ON notifications_content.id = content_id
    WHERE delivery_id IS NOT NULL AND created_at >= %s
"""


def render(events: Sequence[StoredEvent]) -> list[Json | None]:
    """Renders events from the log, which hold a notification's id."""
    source, ids = sql.column({event.data["id"] for event in events}, "uuid")
    rows = sql.instances(Notification, _BY_ID.format(ids=source), [ids], joined="content")
    lost = visibility.lost_among(rows)
    found, describer = {str(row.id): row for row in rows if row.id not in lost}, _describer(rows)

    def shown(event: StoredEvent) -> Json | None:
        notification = found.get(event.data["id"])
        if notification is None or (notification.seq > event.seq and event.name == "notification"):
            return None  # It is gone, or it left and came back, which a later event tells.
        counts = {name: value for name, value in event.data.items() if name != "id"}
        return _shown(describer, notification, counts)

    return [shown(event) for event in events]


def implied_events(spans: Sequence[Span], oldest: datetime) -> list[Appended]:
    source, rows = sql.table(
        ((id_of(span.room), span.after, span.until) for span in spans),
        reader="text",
        after="bigint",
        until="bigint",
    )
    found = sql.instances(Notification, _BY_SEQ.format(spans=source), [rows, oldest], joined="content")
    describer, lost = _describer(found), visibility.lost_among(found)

    def shown(notification: Notification) -> Json | None:
        if notification.id in lost:
            return None
        return _shown(describer, notification, implied_rows.counts_of(notification))

    return [
        implied_rows.event_of(notification)._replace(shown=partial(shown, notification))
        for notification in found
    ]


def _describer(notifications: Sequence[Notification]) -> Describer:
    return Describer(contents_of(notifications), [notification.user_id for notification in notifications])


def _shown(describer: Describer, notification: Notification, counts: Json) -> Json | None:
    """Shows it as it is now, with the count as it was then. One that is not listed is a noop."""
    if notification.state != State.VISIBLE:
        return None
    described = describer.one(notification, describer.locale_of(notification.user_id))
    return described | counts
