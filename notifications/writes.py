"""The only code that deletes notifications, or gives them another content or seq.

A row may also stand for its event and its in-app delivery, which must outlast such a change. So both are
copied into their own tables first. Call these with the users' rooms locked.
"""

from collections.abc import Sequence
from uuid import UUID

from core.db import sql
from core.db.rows import Record, kinds_of
from notifications import implied_rows
from notifications.models import Notification
from realtime.events import log, replay


def update(changes: Sequence[Record]) -> None:
    """Each named tuple starts with a notification's `id`. Its other fields are that row's new values."""
    if not changes:
        return
    _copy_out([key for key, *_ in changes])
    source, rows = sql.records(changes)
    assignments = ", ".join(f'"{name}" = new."{name}"' for name in kinds_of(type(changes[0])) if name != "id")
    sql.defer(
        f"""UPDATE notifications_notification AS old SET {assignments}, delivery_id = NULL
            FROM {source} AS new WHERE old.id = new.id""",
        [rows],
    )


def delete(notifications: Sequence[Notification]) -> None:
    """Call `removal.remove` instead, which also keeps the counts and tells the devices."""
    _copy_out([notification.id for notification in notifications if notification.delivery_id])
    source, ids = sql.column((notification.id for notification in notifications), "uuid")
    sql.execute(f"DELETE FROM notifications_notification WHERE id IN {source}", [ids])


def _copy_out(ids: Sequence[UUID]) -> None:
    if not ids:
        return
    source, given = sql.column(ids, "uuid")
    chosen = f"WHERE id IN {source} AND delivery_id IS NOT NULL"
    query = f"SELECT {{columns}} FROM notifications_notification {chosen}"
    if found := sql.instances(Notification, query, [given]):
        oldest = replay.oldest_replayable()
        log.insert([implied_rows.event_of(row) for row in found if row.created_at >= oldest])
        sql.defer(
            f"""INSERT INTO notifications_delivery ({implied_rows.DELIVERY_COLUMNS})
                {implied_rows.AS_DELIVERIES} {chosen} AND created_at >= %s""",
            [given, implied_rows.oldest_delivery()],
        )
