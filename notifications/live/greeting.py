"""Tells a new socket its user's unread count, and what no device has confirmed yet."""

from collections.abc import Sequence

from core.db import sql
from notifications import visibility
from notifications.describing import describe_all
from notifications.models import Notification, State
from notifications.selectors.groups import ORDER
from realtime.events.frames import frame
from realtime.names import user_room
from realtime.registry import Arrival, Greeting

MAX_PENDING = 50

_ACKNOWLEDGED = f"""
    SELECT own.user_id, own.unread_count - {visibility.hidden_unread("own.user_id")}, coalesce(ack.seq, 0)
    FROM realtime_room AS own
    LEFT JOIN notifications_acknowledgement AS ack ON ack.user_id = own.user_id WHERE own.key IN {{rooms}}
"""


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
            visibility.ALLOWED,
            user=user,
            state=State.VISIBLE,
            read_at=None,
            seq__gt=acknowledged,
            seq__lte=head.seq,
        )
        if found := list(rows.order_by(*ORDER)[: MAX_PENDING + 1]):
            pending = describe_all(found[:MAX_PENDING], locale=user.locale)
            has_more = len(found) > MAX_PENDING
            frames = [frame("notifications:pending", {"notifications": pending, "has_more": has_more})]
    return Greeting({"unread_count": count}, frames)
