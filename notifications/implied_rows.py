"""A new notification's row is also its own event, and its own in-app delivery.

So a fan-out writes one row for each recipient, where it would write three. Such a row has a `delivery_id`.
The event and the delivery must outlast changes to the notification. So before it is deleted, or gets another
content or `seq`, `notifications.writes` copies them into their own tables.
"""

from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import connections
from django.db.models import Q, QuerySet
from django.db.models.sql import Query
from django.db.models.sql.datastructures import BaseTable
from django.utils import timezone

from core.text.jsontext import Json, dumps
from notifications import events
from notifications.models import Channel, Delivery, Notification
from realtime.names import user_room
from realtime.registry import Appended

# Delivery's columns, from a notification's. The types must match exactly, or neither database uses an index.
_AS_DELIVERY = {
    "id": "delivery_id",
    "user_id": "user_id",
    "send_id": "content_id",
    "notification_id": "id",
    "reference": "CAST('' AS varchar)",
    "type": "type",
    "channel": "CAST('in_app' AS varchar)",
    "state": "CAST(CASE WHEN was_online THEN 'sent' ELSE 'stored' END AS varchar)",
    "reason": "CAST('' AS varchar)",
    "detail": "CAST('' AS varchar)",
    "attempts": "CAST(0 AS smallint)",
    "seq": "seq",
    "created_at": "created_at",
    "updated_at": "created_at",
    "due_at": "CAST(NULL AS timestamptz)",
}
DELIVERY_COLUMNS = ", ".join(_AS_DELIVERY)
AS_DELIVERIES = f"SELECT {', '.join(_AS_DELIVERY.values())} FROM notifications_notification"


def event_of(notification: Notification) -> Appended:
    return Appended(
        room=user_room(notification.user_id),
        seq=notification.seq,
        version=0,  # Whoever asks for an old event has heard of the room's version since.
        name=events.CREATED,
        source=events.SOURCE,
        data=dumps({"id": notification.id, **counts_of(notification)}).decode(),
        created_at=notification.created_at,
    )


def counts_of(notification: Notification) -> Json:
    """Returns the counts that its event carries."""
    counts: Json = {"unread_count": notification.unread_then}
    if notification.tenant:
        counts["tenant_counts"] = {notification.tenant: notification.tenant_unread_then}
    return counts


def all_deliveries(*, with_implied: bool = True) -> QuerySet[Delivery]:
    """Returns those in their own table and those that notifications imply, for reading only."""
    kept = Q(updated_at__gte=oldest_delivery()) | ~Q(channel=Channel.IN_APP) | ~Q(reason="")
    both: QuerySet[Delivery] = QuerySet(Delivery, _QueryOnBoth(Delivery) if with_implied else None)
    return both.filter(kept, id__gt=0)  # SQLite would drop an IS NOT NULL, as one table has none.


def oldest_delivery() -> datetime:
    return timezone.now() - timedelta(seconds=settings.BELFRY_DELIVERY_RETENTION)


def reserve_delivery_ids(*, using: str, **details: Any) -> None:
    """Runs after a migration, since SQLite numbers a table that it has rebuilt from the highest id in it."""
    database = connections[using]
    if database.vendor != "sqlite" or "notifications_content" not in database.introspection.table_names():
        return
    with database.cursor() as cursor:
        cursor.execute(
            """INSERT INTO sqlite_sequence SELECT 'notifications_delivery', 0
               WHERE NOT EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = 'notifications_delivery')"""
        )
        cursor.execute(
            """UPDATE sqlite_sequence SET seq = max(seq, coalesce(
                   (SELECT max(delivery_id) FROM notifications_notification WHERE delivery_id IS NOT NULL), 0
               )) WHERE name = 'notifications_delivery'"""
        )


class _BothTables(BaseTable):
    """With a view in the database, every later migration of either table would have to drop it first."""

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        alias = compiler.quote_name_unless_alias(self.table_alias)
        return (
            f"(SELECT {DELIVERY_COLUMNS} FROM notifications_delivery UNION ALL {AS_DELIVERIES}) {alias}",
            [],
        )


class _QueryOnBoth(Query):
    base_table_class = _BothTables
