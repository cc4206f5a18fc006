"""Expo makes no callbacks, so the dispatcher asks it what became of each push."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from core.db.sql import among
from core.db.transactions import atomic
from notifications.transports.base import DropDevice
from notifications.transports.dispatch import waking
from notifications.transports.dispatch.dispatcher import Call
from notifications.transports.models import Device, Receipt
from notifications.transports.providers import expo, registry
from notifications.transports.queue import receipts

_EXPO_FORGETS_AFTER = timedelta(days=1)


def wake_if_due() -> None:
    if _due().exists():
        waking.wake()


class ExpoReceipts:
    """Serves one run of the dispatcher. After it has found nothing due, it costs no query for a minute."""

    def __init__(self) -> None:
        self._look_at = timezone.now()

    def due_destinations(self) -> list[str]:
        if self._look_at > (now := timezone.now()):
            return []
        if _due().exists():
            return [expo.Expo.name]
        self._look_at = now + timedelta(minutes=1)
        return []

    @atomic
    def claim(self, destination: str, limit: int) -> list[list[Call[list[Receipt]]]] | None:
        """Puts the receipts off until the next time to ask, which also covers a call that fails."""
        if not (rows := list(_due().select_for_update(skip_locked=True)[: expo.RECEIPTS_AT_ONCE])):
            return None
        now, claimed = timezone.now(), Receipt.objects.filter(key__in=among([row.key for row in rows]))
        claimed.update(due_at=now + timedelta(seconds=expo.RECEIPT_DELAY))
        claimed.filter(sent_at__lt=now - _EXPO_FORGETS_AFTER).update(due_at=None)
        transport = registry.transport_of(destination)
        if not (isinstance(transport, expo.Expo) and settings.BELFRY_OUTBOUND):
            return []
        return [[Call("expo_receipts", partial(transport.receipts, [row.ticket for row in rows]), rows)]]

    def renew(self, calls: Sequence[Call[Any]]) -> None:
        """The wait until the next time to ask is far longer than a call."""

    @atomic
    def record(self, calls: Sequence[Call[list[Receipt]]]) -> None:
        answered = [
            (row, call.result[row.ticket])
            for call in calls
            for row in call.subject
            if isinstance(call.result, dict) and row.ticket in call.result
        ]
        # A good receipt says only that Apple or Google has the push, which is what `sent` means.
        Receipt.objects.filter(key__in=among([row.key for row, error in answered if not error])).delete()
        failed = [(row, error) for row, error in answered if error]
        Receipt.objects.filter(key__in=among([row.key for row, _error in failed])).update(due_at=None)
        receipts.hear(
            [receipts.Report(row.key, Receipt.Verdict.FAILED, error.reason) for row, error in failed]
        )
        for row, error in failed:
            if isinstance(error, DropDevice) and row.device_id:
                # A device that has been registered again since is known to work.
                Device.objects.filter(pk=row.device_id, registered_at__lte=row.sent_at).delete()


def _due() -> QuerySet[Receipt]:
    return Receipt.objects.filter(due_at__lte=timezone.now())
