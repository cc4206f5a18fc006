"""Removes what was taken back, a chunk at a time. Unfinished sends were cancelled when it was accepted."""

from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from core.db import sql
from core.db.transactions import atomic
from notifications import removal
from notifications.models import Notification, Reason, Retraction, Send

_RETRACTED = """
    SELECT old.id FROM notifications_notification AS old
    JOIN notifications_retraction AS retraction
      ON retraction.entity_id = old.entity_id AND retraction.entity_type = old.entity_type
     AND retraction.type IN ('', old.type) AND retraction.actor_id IN ('', old.actor_id)
    WHERE old.id IN {ids} AND NOT EXISTS (
        SELECT 1 FROM notifications_send AS send
        WHERE send.id = old.send_id AND send.number > retraction.last_send
    )
"""


def due(now: datetime | None = None) -> QuerySet[Retraction]:
    return Retraction.objects.filter(due_at__lte=now or timezone.now())


def scope(retraction: Retraction) -> dict[str, str]:
    """A filter for sends and notifications alike."""
    names = ("entity_type", "entity_id", "type", "actor_id")
    return {name: value for name in names if (value := getattr(retraction, name))}


def retracted_among(notification_ids: Collection[UUID]) -> set[UUID]:
    """Those that were taken back and are not gone yet. Nothing more may be sent about them."""
    source, ids = sql.column(notification_ids, "uuid")
    return {UUID(str(each)) for (each,) in sql.fetch(_RETRACTED.format(ids=source), [ids])}


@atomic
def step() -> bool:
    retraction = Retraction.objects.select_for_update(skip_locked=True).order_by("due_at").first()
    if retraction is None:
        return False
    # One that a later send has since updated, as its duplicate, is that send's now.
    later = Send.objects.filter(id=OuterRef("send_id"), number__gt=retraction.last_send)
    doomed = Notification.objects.filter(~Exists(later), **scope(retraction))
    limit = settings.BELFRY_CHUNK_SIZE
    if removal.remove_some(doomed, Reason.RETRACTED, limit=limit) < limit:
        retraction.delete()
    else:
        retraction.due_at = timezone.now()
        retraction.save(update_fields=["due_at"])
    return True
