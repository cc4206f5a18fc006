"""The inbox on the socket: its events' frames, its greeting and its acks."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial

from core.db import sql
from core.db.transactions import atomic
from core.text.jsontext import Json
from notifications import derived, reach
from notifications.describing import Describer, contents_of, describe_all
from notifications.models import Notification, State
from notifications.selectors.groups import ORDER
from realtime.events.frames import frame
from realtime.names import id_of, user_room
from realtime.registry import Ack, Appended, Arrival, Greeting, Span, StoredEvent

MAX_PENDING = 50

_ACKNOWLEDGED = f"""
    SELECT own.user_id, own.unread_count - {reach.hidden_unread("own.user_id")}, coalesce(ack.seq, 0)
    FROM realtime_room AS own
    LEFT JOIN notifications_acknowledgement AS ack ON ack.user_id = own.user_id WHERE own.key IN {{rooms}}
"""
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
    """For events in the log, which hold a notification's id."""
    source, ids = sql.column({event.data["id"] for event in events}, "uuid")
    rows = sql.instances(Notification, _BY_ID.format(ids=source), [ids], joined="content")
    lost = reach.lost_among(rows)
    found, describer = {str(row.id): row for row in rows if row.id not in lost}, _describer(rows)

    def shown(event: StoredEvent) -> Json | None:
        notification = found.get(event.data["id"])
        if notification is None or (notification.seq > event.seq and event.name == "notification"):
            return None  # gone, or it left and came back, which a later event tells
        return _shown(
            describer, notification, {name: value for name, value in event.data.items() if name != "id"}
        )

    return [shown(event) for event in events]


def derived_events(spans: Sequence[Span], oldest: datetime) -> list[Appended]:
    source, rows = sql.table(
        ((id_of(span.room), span.after, span.until) for span in spans),
        reader="text",
        after="bigint",
        until="bigint",
    )
    found = sql.instances(Notification, _BY_SEQ.format(spans=source), [rows, oldest], joined="content")
    describer, lost = _describer(found), reach.lost_among(found)

    def shown(notification: Notification) -> Json | None:
        return (
            None
            if notification.id in lost
            else _shown(describer, notification, derived.counts_of(notification))
        )

    return [
        derived.event_of(notification)._replace(shown=partial(shown, notification)) for notification in found
    ]


def _describer(notifications: Sequence[Notification]) -> Describer:
    return Describer(contents_of(notifications), [notification.user_id for notification in notifications])


def _shown(describer: Describer, notification: Notification, counts: Json) -> Json | None:
    """The notification as it is now, with the count as it was then. One that is not listed is a noop."""
    if notification.state != State.VISIBLE:
        return None
    described = describer.one(notification, describer.locale_of(notification.user_id))
    return described | counts


def greet(arrivals: Sequence[Arrival]) -> list[Greeting]:
    source, rooms = sql.column({user_room(arrival.user.id) for arrival in arrivals})
    found = sql.fetch(_ACKNOWLEDGED.format(rooms=source), [rooms])
    known = {user_id: (count, acknowledged) for user_id, count, acknowledged in found}
    return [_greeting(arrival, *known.get(arrival.user.id, (0, 0))) for arrival in arrivals]


def _greeting(arrival: Arrival, count: int, acknowledged: int) -> Greeting:
    user, room = arrival.user, user_room(arrival.user.id)
    head = arrival.heads.get(room)
    frames = []
    if head and room not in arrival.cursors and acknowledged < head.seq:
        rows = Notification.objects.select_related("content").filter(
            reach.ALLOWED,
            user=user,
            state=State.VISIBLE,
            read_at=None,
            seq__gt=acknowledged,
            seq__lte=head.seq,
        )
        if found := list(rows.order_by(*ORDER)[: MAX_PENDING + 1]):
            pending = describe_all(found[:MAX_PENDING], locale=user.locale)
            frames = [
                frame(
                    "notifications:pending", {"notifications": pending, "has_more": len(found) > MAX_PENDING}
                )
            ]
    return Greeting({"unread_count": count}, frames)


def acknowledge(acks: Sequence[Ack]) -> None:
    positions: dict[str, int] = {}
    for user_id, room, seq in acks:
        if room == user_room(user_id):
            positions[user_id] = max(seq, positions.get(user_id, 0))
    if positions:
        _raise_positions(positions)


@atomic
def _raise_positions(positions: dict[str, int]) -> None:
    source, rows = sql.table(positions.items(), user_id="text", seq="bigint")
    sql.defer(
        f"""INSERT INTO notifications_acknowledgement AS known (user_id, seq)
            SELECT user_id, seq FROM {source} AS new JOIN accounts_user ON id = user_id
            WHERE true ORDER BY user_id
            ON CONFLICT (user_id) DO UPDATE SET seq = excluded.seq WHERE known.seq < excluded.seq""",
        [rows],
    )
