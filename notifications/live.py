"""The inbox on the socket: its events' frames, its greeting and its acks."""

from collections.abc import Sequence

from accounts.models import User
from core.db import sql
from core.db.sql import among
from core.db.transactions import atomic
from core.jsontext import Json
from notifications.describing import Describer, describe_all
from notifications.models import Notification, State
from notifications.selectors.groups import ORDER
from realtime.events.frames import frame
from realtime.names import user_room
from realtime.registry import Ack, Arrival, Greeting, StoredEvent

MAX_PENDING = 50

_POSITIONS = """
    SELECT value, coalesce((SELECT unread_count FROM notifications_inbox WHERE user_id = value), 0),
           coalesce((SELECT seq FROM notifications_acknowledgement WHERE user_id = value), 0)
    FROM {users} AS asked
"""


def render(events: Sequence[StoredEvent]) -> list[Json | None]:
    """Each notification as it is now, with the count as it was then. One that is not listed is a noop."""
    rows = Notification.objects.filter(id__in=among({event.data["id"] for event in events}, "uuid"))
    found = {str(each.id): each for each in rows if each.state == State.VISIBLE}
    readers = User.objects.filter(id__in=among({each.user_id for each in found.values()}))
    locales = dict(readers.values_list("id", "locale")) if found else {}
    describer = Describer(found.values())

    def shown(event: StoredEvent) -> Json | None:
        notification = found.get(event.data["id"])
        if notification is None or (notification.seq > event.seq and event.name == "notification"):
            return None  # gone, or it left and came back, which a later event tells
        described = describer.one(notification, locales.get(notification.user_id, ""))
        return described | {"unread_count": event.data["unread_count"]}

    return [shown(event) for event in events]


def greet(arrivals: Sequence[Arrival]) -> list[Greeting]:
    source, ids = sql.column({each.user.id for each in arrivals})
    positions = {row[0]: row[1:] for row in sql.fetch(_POSITIONS.format(users=source), [ids])}
    return [_greeting(each, *positions[each.user.id]) for each in arrivals]


def _greeting(arrival: Arrival, count: int, acknowledged: int) -> Greeting:
    user, room = arrival.user, user_room(arrival.user.id)
    head = arrival.heads.get(room)
    frames = []
    if head and room not in arrival.cursors and acknowledged < head.seq:
        rows = Notification.objects.filter(
            user=user, state=State.VISIBLE, read_at=None, seq__gt=acknowledged, seq__lte=head.seq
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
