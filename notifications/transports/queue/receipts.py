"""Brings what a provider later says of a message to that message's deliveries."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.people.email_addresses import canonical
from core.db.batches import delete_in_batches
from core.db.sql import among
from core.db.transactions import atomic
from notifications.models import Delivery, DeliveryState
from notifications.transports.base import Accepted
from notifications.transports.channels.base import DeviceChannel
from notifications.transports.channels.bundles import Bundle
from notifications.transports.channels.registry import all_channels
from notifications.transports.dispatch.dispatcher import Call
from notifications.transports.models import CallState, Device, LastOutcome, Receipt
from notifications.transports.webhooks import events

Verdict = Receipt.Verdict

BOUNCED = "bounced"
_KEPT_FOR = timedelta(days=7)  # Mail servers stop trying after five days.
_ANNOUNCED = ("user_id", "channel", "type", "reason", "attempts", "send_id", "notification_id", "reference")


class Report(NamedTuple):
    """What a provider says of one message to one recipient."""

    key: str
    verdict: Verdict
    reason: str = ""
    code: str = ""


def key_of(transport: str, message_id: str, address: str = "") -> str:
    """An email's copies share its id, so its key includes the address."""
    parts = (transport, message_id, canonical(address))
    return salted_hmac("transports.receipt", "\n".join(parts), algorithm="sha256").hexdigest()


def expect(calls: Sequence[Call[Bundle]]) -> None:
    """Notes the messages of which more will be heard. It runs after their outcomes, in that transaction."""
    now, accepted = timezone.now(), {}
    for call in calls:
        if isinstance(result := call.result, Accepted) and result.message_id:
            alert = call.subject.alerts[0]
            key = key_of(call.transport, result.message_id, result.address)
            accepted[key] = Receipt(
                key,
                user_id=alert.user_id,
                channel=alert.channel,
                device_id=alert.device_id,
                delivery_ids=sorted({row.delivery_id for row in call.subject.rows}),
                sent_at=now,
                ticket=result.message_id if result.ask_after else "",
                due_at=now + timedelta(seconds=result.ask_after) if result.ask_after else None,
            )
    if accepted:
        Receipt.objects.bulk_create(
            [accepted[key] for key in sorted(accepted)],
            update_conflicts=True,
            unique_fields=["key"],
            update_fields=["user_id", "channel", "device_id", "delivery_ids", "sent_at", "ticket", "due_at"],
        )
        _settle(list(Receipt.objects.filter(key__in=among(accepted), verdict__gt=Verdict.NONE)))


@atomic
def hear(reports: Sequence[Report]) -> list[Receipt]:
    """Returns the receipts for which a report was news."""
    highest = {report.key: report for report in sorted(reports, key=lambda report: report.verdict)}
    if not highest:
        return []
    Receipt.objects.bulk_create([Receipt(key) for key in sorted(highest)], ignore_conflicts=True)
    known = Receipt.objects.filter(key__in=among(highest)).order_by("key").select_for_update()
    news = [receipt for receipt in known if highest[receipt.key].verdict > receipt.verdict]
    alike = defaultdict(list)
    for receipt in news:
        report = highest[receipt.key]
        receipt.verdict, receipt.reason, receipt.code = report.verdict, report.reason[:40], report.code[:40]
        alike[receipt.verdict, receipt.reason, receipt.code].append(receipt.key)
    for (verdict, reason, code), keys in alike.items():
        Receipt.objects.filter(key__in=among(keys)).update(verdict=verdict, reason=reason, code=code)
    _settle([receipt for receipt in news if receipt.sent_at])
    return news


def announce_failed(deliveries: QuerySet[Delivery]) -> None:
    events.emit("delivery.failed", ((row["user_id"], dict(row)) for row in deliveries.values(*_ANNOUNCED)))


def prune() -> None:
    delete_in_batches(Receipt.objects.filter(created_at__lt=timezone.now() - _KEPT_FOR))


def _settle(receipts: Sequence[Receipt]) -> None:
    delivered = [receipt for receipt in receipts if receipt.verdict == Verdict.DELIVERED]
    if ids := [key for receipt in delivered for key in receipt.delivery_ids]:
        rows = _deliveries(ids).filter(state__in=[DeliveryState.SENT, DeliveryState.FAILED])
        now = timezone.now()
        rows.filter(state=DeliveryState.FAILED).update(reason="")
        rows.update(state=DeliveryState.DELIVERED, updated_at=now)
    for receipt in receipts:
        if receipt.verdict != Verdict.DELIVERED and not _reached_another_device(receipt):
            _fail(receipt)


def _fail(receipt: Receipt) -> None:
    rows = _deliveries(receipt.delivery_ids)
    newly = list(rows.exclude(state=DeliveryState.FAILED).values_list("id", flat=True))
    detail = {"detail": receipt.code} if receipt.code else {}
    rows.update(state=DeliveryState.FAILED, reason=receipt.reason, updated_at=timezone.now(), **detail)
    announce_failed(_deliveries(newly))
    last = LastOutcome.objects.filter(user_id=receipt.user_id, channel=receipt.channel)
    last.filter(at__lte=receipt.sent_at).update(state=CallState.FAILED, reason=receipt.reason)


def _reached_another_device(receipt: Receipt) -> bool:
    """A user's devices share one delivery, which fails only if the message has failed on them all."""
    channel = all_channels().get(receipt.channel)
    if not isinstance(channel, DeviceChannel):
        return False
    theirs = Receipt.objects.filter(user_id=receipt.user_id, channel=receipt.channel)
    failed_on = {
        device_id
        for device_id, delivery_ids in theirs.filter(~Q(reason="")).values_list("device_id", "delivery_ids")
        if set(delivery_ids) & set(receipt.delivery_ids)
    }
    names = [transport.name for transport in channel.transports()]
    devices = Device.objects.filter(
        user=receipt.user_id, transport__in=names, created_at__lte=receipt.sent_at
    )
    return devices.exclude(id__in=failed_on).exists()


def _deliveries(ids: Collection[int]) -> QuerySet[Delivery]:
    return Delivery.objects.filter(id__in=among(ids, "bigint"))
