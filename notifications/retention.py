"""How long things are kept. Notifications go to compressed JSON Lines first; the rest is deleted."""

import gzip
import hashlib
import tempfile
import zlib
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import IO
from uuid import UUID

from django.conf import settings
from django.core.files import File
from django.core.files.storage import Storage, storages
from django.db.models import QuerySet
from django.utils import timezone

from core.api import idempotency
from core.db.batches import batched, delete_in_batches
from core.jsontext import dumps
from notifications import partitions, removal
from notifications.models import Delivery, DeliveryState, Mute, Notification, Reason, Send, State
from notifications.rules import among
from realtime import replay

FOLDER = "archive/notifications"

_READ_SIZE = 2000


class ArchiveError(Exception):
    pass


def apply(*, dry_run: bool = False) -> dict[str, int]:
    """Returns how many of each kind went, or would go."""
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
        "sends": delete_in_batches(_expired_sends().only("id")),
        "mutes": delete_in_batches(_expired_mutes()),
        "events": replay.prune(),
        "idempotency keys": idempotency.forget_expired(),
    }
    return {"notifications": archive_notifications(), **others}


def cutoff() -> datetime:
    """A month goes once all of it is older than the period."""
    return partitions.month_of(timezone.now(), -settings.BELFRY_NOTIFICATION_RETENTION_MONTHS)


def archive_notifications() -> int:
    """Only rows that are in a verified file are deleted, by id, so one imported meanwhile is never lost."""
    archived = 0
    expired = _expired_notifications()
    while first := expired.order_by("id").values_list("created_at", flat=True).first():
        month = partitions.month_of(first)
        rows = expired.filter(created_at__gte=month, created_at__lt=partitions.month_of(month, 1))
        ids = _write(rows, month)
        for batch in batched(ids, settings.BELFRY_CHUNK_SIZE):
            removal.remove_some(rows.filter(id__in=among(batch, "uuid")), Reason.EXPIRED, limit=len(batch))
        archived += len(ids)
    for month in partitions.existing():
        if month < cutoff():
            partitions.drop_if_empty(month)
    return archived


def _storage() -> Storage:
    return storages["archive" if "archive" in settings.STORAGES else "default"]


def _write(rows: QuerySet[Notification], month: datetime) -> list[UUID]:
    ids, written = [], hashlib.sha256()
    with tempfile.TemporaryFile() as draft:
        with gzip.GzipFile(fileobj=draft, mode="wb", compresslevel=6) as packed:
            for notification in _first(rows, settings.BELFRY_ARCHIVE_FILE_ROWS):
                line = _line(notification)
                packed.write(line)
                written.update(line)
                ids.append(notification.id)
        if not ids:  # another worker was quicker
            return ids
        draft.seek(0)
        name = f"{FOLDER}/{month:%Y-%m}-{written.hexdigest()[:16]}.jsonl.gz"
        name = _storage().save(name, File(draft))
    with _storage().open(name) as stored:
        intact = _digest_of(stored) == written.digest()
    if not intact:
        _storage().delete(name)
        raise ArchiveError(f"{name} did not read back as it was written, so its notifications were kept.")
    return ids


def _first(rows: QuerySet[Notification], limit: int) -> Iterator[Notification]:
    rows = after = rows.order_by("id")
    while limit and (batch := list(after[: min(limit, _READ_SIZE)])):
        yield from batch
        limit -= len(batch)
        after = rows.filter(id__gt=batch[-1].id)


def _line(notification: Notification) -> bytes:
    """In the columns of `import_notifications`."""
    same = ("type", "entity_type", "entity_id", "entity_title", "entity_url", "message", "data", "read_at")
    row = {
        "id": notification.id,
        "recipient": notification.user_id,
        "actor": notification.actor_id,
        **{name: getattr(notification, name) for name in same},
        "read": notification.read_at is not None,
        "archived": notification.state in {State.ARCHIVED, State.UNLISTED},
        "created_at": notification.created_at,
    }
    return dumps(row) + b"\n"


def _digest_of(stored: IO[bytes]) -> bytes | None:
    try:
        with gzip.GzipFile(fileobj=stored, mode="rb") as unpacked:
            return hashlib.file_digest(unpacked, "sha256").digest()
    except (OSError, EOFError, zlib.error):
        return None


def _expired_notifications() -> QuerySet[Notification]:
    """One that is held or snoozed has yet to arrive, and stays until it has."""
    return Notification.objects.filter(created_at__lt=cutoff(), due_at=None)


def _expired_deliveries() -> QuerySet[Delivery]:
    oldest = _ago(settings.BELFRY_DELIVERY_RETENTION)
    return Delivery.objects.filter(updated_at__lt=oldest, due_at=None).exclude(state=DeliveryState.HELD)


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


def _expired_sends() -> QuerySet[Send]:
    return Send.objects.filter(finished_at__lt=_ago(settings.BELFRY_SEND_RETENTION))


def _expired_mutes() -> QuerySet[Mute]:
    return Mute.objects.filter(until__lte=timezone.now())


def _ago(seconds: float) -> datetime:
    return timezone.now() - timedelta(seconds=seconds)
