"""Removes what was taken back, a chunk at a time. Unfinished sends were cancelled when it was accepted."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from core.background import runner
from core.db import sql
from core.db.sql import among
from core.text.jsontext import loads
from notifications import events, removal
from notifications.models import Content, Notification, Reason, Retraction, Send

_RETRACTED = """
    SELECT old.id, old.user_id, retraction.recipients FROM notifications_notification AS old
    JOIN notifications_content AS content ON content.id = old.content_id
    JOIN notifications_retraction AS retraction
      ON (retraction.entity_id = content.entity_id AND retraction.entity_type = content.entity_type
          OR retraction.cancel_key = content.cancel_key)
     AND retraction.type IN ('', content.type) AND retraction.actor_id IN ('', content.actor_id)
    WHERE old.id IN {ids} AND NOT EXISTS (
        SELECT 1 FROM notifications_send AS send
        WHERE send.id = content.send_id AND send.number > retraction.last_send
    )
"""


def scope(retraction: Retraction) -> QuerySet[Content]:
    """Returns what it names, whenever that was sent."""
    names = ("entity_type", "entity_id", "cancel_key", "type", "actor_id")
    return Content.objects.filter(**{name: value for name in names if (value := getattr(retraction, name))})


def retracted_among(notification_ids: Collection[UUID]) -> set[UUID]:
    """Returns those that were taken back and are not gone yet. Nothing more may be sent about them."""
    source, ids = sql.column(notification_ids, "uuid")
    found = sql.fetch(_RETRACTED.format(ids=source), [ids])
    return {UUID(str(key)) for key, user_id, only in found if only is None or user_id in loads(only)}


def notifications_of(retraction: Retraction) -> QuerySet[Notification]:
    """Returns the notifications of the users whom it names."""
    only = retraction.recipients
    return Notification.objects.all() if only is None else Notification.objects.filter(user__in=among(only))


class Retractions(runner.LockedWork):
    """One that has failed keeps its row, and so goes on stopping pushes, emails and releases."""

    name = "retractions"
    title = "Retractions"

    def due(self) -> QuerySet[Retraction]:
        return Retraction.objects.filter(due_at__lte=timezone.now())

    def step(self, rows: list[Retraction], limit: int) -> int:
        [retraction] = rows
        # A notification that a later send has since updated, as its duplicate, has that send's content now.
        later = Send.objects.filter(id=OuterRef("send_id"), number__gt=retraction.last_send)
        doomed = scope(retraction).filter(~Exists(later)).order_by("id")
        if retraction.reached:
            doomed = doomed.filter(id__gt=retraction.reached)
        content_ids = list(doomed.values_list("id", flat=True)[:limit])
        theirs = notifications_of(retraction).filter(content__in=among(content_ids, "uuid"))
        found, busy = removal.remove_some(theirs, Reason.RETRACTED, limit=limit)
        if found < limit and not busy:
            if len(content_ids) < limit:
                retraction.delete()
                return max(1, found)
            retraction.reached = content_ids[-1]
        retraction.due_at = timezone.now() + timedelta(seconds=events.BUSY_PAUSE if busy else 0)
        retraction.save(update_fields=["reached", "due_at"])
        return max(found, len(content_ids))


retractions = runner.register(Retractions())
