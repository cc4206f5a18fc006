"""How long things are kept. Notifications go to compressed JSON Lines first; the rest is deleted."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from core.api import idempotency
from core.db.batches import batched, delete_in_batches, in_batches, one_by_one
from core.db.sql import among
from core.ids import first_id_at
from core.text.jsontext import Json
from notifications import removal
from notifications.models import (
    Content,
    Delivery,
    DeliveryState,
    Mute,
    Notification,
    NotificationType,
    Reason,
    Send,
    SendStatus,
    Throttle,
)
from notifications.retention import archives, partitions
from notifications.transports.models import Alert
from realtime.events import replay

_READ_SIZE = 1000


def apply(*, dry_run: bool = False) -> dict[str, int]:
    """Returns how many rows of each table went, or would go."""
    if dry_run:
        return {
            "notifications": _expired_notifications().count(),
            "deliveries": _expired_deliveries().count(),
            "sends": _expired_sends().count(),
            "mutes": _expired_mutes().count(),
            "events": replay.expired().count(),
            "idempotency keys": idempotency.expired().count(),
        }
    # The archive comes last, so that a storage which fails holds up nothing else.
    others = {
        "deliveries": _prune_deliveries(),
        "sends": delete_sends(_expired_sends()),
        "mutes": delete_in_batches(_expired_mutes()),
        "events": replay.prune(),
        "idempotency keys": idempotency.forget_expired(),
    }
    delete_in_batches(Throttle.objects.filter(expires_at__lt=timezone.now()))
    archived = archive_notifications()
    _drop_forgotten_contents()
    archives.apply_erasures()
    return {"notifications": archived, **others}


def cutoff() -> datetime:
    """A month goes once all of it is older than the period."""
    return partitions.month_of(timezone.now(), -settings.BELFRY_NOTIFICATION_RETENTION_MONTHS)


def delete_sends(sends: QuerySet[Send]) -> int:
    """A content stays while any notification has it."""
    deleted = 0
    while ids := list(sends.values_list("id", flat=True)[: settings.BELFRY_CHUNK_SIZE]):
        with transaction.atomic():
            Send.objects.filter(id__in=among(ids, "uuid")).only("id").delete()
            removal.drop_unused_contents(ids)
        deleted += len(ids)
    return deleted


def archive_notifications() -> int:
    """Only rows that are in a verified file are deleted, by id, so one imported meanwhile is never lost."""
    archived = 0
    expired = _expired_notifications()
    while first := expired.order_by("id").values_list("created_at", flat=True).first():
        month = partitions.month_of(first)
        rows = expired.filter(created_at__gte=month, created_at__lt=partitions.month_of(month, 1))
        ids: list[UUID] = []
        archives.write(f"{month:%Y-%m}", _one_file(rows, ids))
        for batch in batched(ids, settings.BELFRY_CHUNK_SIZE):
            removal.remove_all(rows.filter(id__in=among(batch, "uuid")), Reason.EXPIRED)
        archived += len(ids)
    for month in partitions.existing():
        if month < cutoff():
            partitions.drop_if_empty(month)
    return archived


def _one_file(rows: QuerySet[Notification], ids: list[UUID]) -> Iterator[Json]:
    """Adds to `ids` each row that it gives."""
    for notification in islice(one_by_one(rows.select_related("content")), settings.BELFRY_ARCHIVE_FILE_ROWS):
        ids.append(notification.id)
        yield archives.row_of(notification)


def _expired_notifications() -> QuerySet[Notification]:
    """One that is held or snoozed has yet to arrive, and stays until it has."""
    return Notification.objects.filter(created_at__lt=cutoff(), due_at=None)


def _expired_deliveries() -> QuerySet[Delivery]:
    """One whose alert still waits, for a type's delay or batch, has its last change ahead of it."""
    waiting = Alert.objects.filter(user_id=OuterRef("user"), delivery_id=OuterRef("id"), due_at__isnull=False)
    old = Delivery.objects.filter(updated_at__lt=_ago(settings.BELFRY_DELIVERY_RETENTION), due_at=None)
    return old.filter(~Exists(waiting)).exclude(state=DeliveryState.HELD)


def _prune_deliveries() -> int:
    """Ids rise with time, so the old ones are the first by id, and need no index of their own."""
    pruned, after, oldest = 0, 0, _ago(settings.BELFRY_DELIVERY_RETENTION)
    rows = Delivery.objects.order_by("id").values_list("id", "created_at")
    while batch := list(rows.filter(id__gt=after)[:_READ_SIZE]):
        pruned += _expired_deliveries().filter(id__gt=after, id__lte=batch[-1][0]).delete()[0]
        after, created_at = batch[-1]
        if created_at >= oldest:
            break
    return pruned


def _drop_forgotten_contents() -> None:
    """When two transactions remove a content's last two users, each leaves it to the other."""
    for ids in in_batches(Content.objects.filter(id__lt=first_id_at(cutoff())).values_list("id", flat=True)):
        removal.drop_unused_contents(ids)


def _expired_sends() -> QuerySet[Send]:
    """One that failed was accepted and is not delivered, so it stays until it is replayed or cancelled."""
    old = Send.objects.filter(finished_at__lt=_ago(settings.BELFRY_SEND_RETENTION))
    # A large send's row is how its duplicates are found, so it also stays for the longest window.
    longest = NotificationType.objects.aggregate(window=Max("dedupe_window"))["window"] or 0
    repeatable = Q(
        fingerprint__isnull=False, finished_at__gt=_ago(max(longest, settings.BELFRY_DEDUPE_WINDOW))
    )
    return old.exclude(status=SendStatus.FAILED).exclude(repeatable)


def _expired_mutes() -> QuerySet[Mute]:
    return Mute.objects.filter(until__lte=timezone.now())


def _ago(seconds: float) -> datetime:
    return timezone.now() - timedelta(seconds=seconds)
