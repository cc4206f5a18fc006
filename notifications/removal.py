"""The one way in which notifications are deleted."""

import time
from collections.abc import Collection, Sequence
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from core.db import sql
from core.db.sql import among
from core.db.transactions import atomic
from notifications import events, writes
from notifications.models import Channel, Delivery, DeliveryState, Notification, Reason, State
from notifications.selectors.sends import with_outcomes
from notifications.transports import follow_ups

# All that reading, hiding or deleting a notification needs to know of it.
BARE = ("user_id", "state", "read_at", "group", "content_id", "delivery_id", "tenant")


class Progress(NamedTuple):
    found: int
    busy: int  # This many are still there, because another transaction has their users' rooms.


@atomic
def remove_some(rows: QuerySet[Notification], reason: str, *, limit: int) -> Progress:
    """Locks the rooms itself, those that are free."""
    if not (found := dict(rows.values_list("id", "user_id")[:limit])):
        return Progress(0, 0)
    busy = events.lock_free(set(found.values())).busy
    free = [key for key, user_id in found.items() if user_id not in busy]
    remove(list(rows.filter(id__in=among(free, "uuid")).only(*BARE)), reason)
    return Progress(len(found), len(found) - len(free))


def remove_all(rows: QuerySet[Notification], reason: str) -> None:
    limit = settings.BELFRY_CHUNK_SIZE
    while (progress := remove_some(rows, reason, limit=limit)).found == limit or progress.busy:
        if progress.busy == progress.found:
            time.sleep(events.BUSY_PAUSE)


def remove(notifications: Sequence[Notification], reason: str) -> None:
    """They must have been read under their users' room locks."""
    if not notifications:
        return
    writes.delete(notifications)
    drop_unused_contents({notification.content_id for notification in notifications})
    _record_missed(notifications, reason)
    if reason == Reason.EXPIRED:  # A year on, only the count can be on anyone's screen.
        known = [notification for notification in notifications if notification.counts_as_unread]
    else:
        known = [
            notification
            for notification in notifications
            if notification.state not in {State.HELD, State.UNLISTED}
        ]
    events.emit(events.leaving_the_count(events.REMOVED, known, reason=reason))
    follow_ups.on_removed(notifications, reason)


def drop_unused_contents(content_ids: Collection[UUID]) -> int:
    """Deletes those of them whose send and notifications have all gone."""
    source, ids = sql.column(content_ids, "uuid")
    return sql.execute(
        f"""DELETE FROM notifications_content AS content WHERE id IN {source}
            AND NOT EXISTS (SELECT 1 FROM notifications_send WHERE id = content.id)
            AND NOT EXISTS (SELECT 1 FROM notifications_notification WHERE content_id = content.id)""",
        [ids],
    )


def _record_missed(notifications: Sequence[Notification], reason: str) -> None:
    """Records those that went before they reached their reader. An ack of their noop confirms nothing."""
    unasked = reason in {Reason.RETRACTED, Reason.REPLACED, Reason.ERASED, Reason.NO_ACCESS}
    missed = [
        notification.id
        for notification in notifications
        if notification.state == State.HELD or (unasked and notification.counts_as_unread)
    ]
    if missed:
        with_outcomes(Delivery.objects.all()).filter(
            notification__in=among(missed, "uuid"),
            channel=Channel.IN_APP,
            outcome__in=[DeliveryState.HELD, DeliveryState.STORED],
        ).update(state=DeliveryState.SKIPPED, reason=reason, seq=None, updated_at=timezone.now())
