"""Deletes what the transports no longer need."""

from collections.abc import Collection
from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from core.db.batches import delete_in_batches
from core.db.sql import among
from core.ids import first_id_at
from notifications import removal
from notifications.models import (
    AddressRecipient,
    Channel,
    Delivery,
    Envelope,
    Notification,
    Reason,
    Send,
    SendStatus,
    State,
)
from notifications.transports import devices, suppressions
from notifications.transports.channels import sms
from notifications.transports.models import Alert, ProviderPause
from notifications.transports.providers import mail_folder
from notifications.transports.queue import receipts
from notifications.transports.webhooks import services


def prune() -> None:
    counted_from = timezone.now() - timedelta(seconds=settings.BELFRY_SUMMARY_INTERVAL)
    delete_in_batches(Alert.objects.filter(sent_at__lt=counted_from))
    # An alert that failed can be replayed for as long as its delivery is kept.
    delete_in_batches(
        Alert.objects.failed().filter(~Exists(Delivery.objects.filter(id=OuterRef("delivery_id"))))
    )
    ProviderPause.objects.filter(until__lt=timezone.now()).delete()
    _drop_envelopes()
    _drop_addresses()
    devices.forget_logged_out()
    services.prune_log()
    mail_folder.prune()
    sms.prune()
    receipts.prune()
    suppressions.prune()


def _drop_envelopes() -> None:
    """One statement looks at every stage of an email, so it misses none that is moving to the next."""
    unfinished = Send.objects.filter(id=OuterRef("id")).exclude(
        status__in=[SendStatus.DONE, SendStatus.CANCELLED]
    )
    held = Notification.objects.filter(content=OuterRef("id"), due_at__isnull=False).exclude(
        state=State.SNOOZED
    )
    to_go = _may_yet_go()
    idle = Envelope.objects.filter(
        ~Exists(unfinished),
        ~Exists(held),
        ~Exists(to_go.filter(send=OuterRef("id"))),
        # A duplicate has updated the notification, and an earlier send's email now goes with this envelope.
        ~Exists(to_go.filter(notification__content=OuterRef("id"))),
    )
    delete_in_batches(idle)


def _drop_addresses() -> None:
    """An address goes when its send and its delivery have gone. Nothing about it is archived."""
    oldest = timezone.now() - timedelta(seconds=settings.BELFRY_SEND_RETENTION)
    gone = AddressRecipient.objects.filter(
        Q(send__lt=first_id_at(oldest)),  # An index then passes over the recent ones.
        ~Exists(Send.objects.filter(id=OuterRef("send_id"))),
        ~Exists(Delivery.objects.filter(user=OuterRef("recipient_id"), send=OuterRef("send_id"))),
    )
    while rows := dict(gone.values_list("id", "recipient_id")[: settings.BELFRY_CHUNK_SIZE]):
        _drop_notifications({*rows.values()})
        AddressRecipient.objects.filter(id__in=among(rows, "bigint")).delete()


def _drop_notifications(recipient_ids: Collection[str]) -> None:
    theirs = Notification.objects.filter(user__in=among(recipient_ids))
    told = Delivery.objects.filter(notification=OuterRef("id"))
    removal.remove_all(theirs.filter(~Exists(told)), Reason.EXPIRED)


def _may_yet_go() -> QuerySet[Delivery]:
    """Returns the deliveries of the emails that are waiting, or have failed and can be replayed."""
    alerts = Alert.objects.filter(user_id=OuterRef("user"), delivery_id=OuterRef("id"))
    return Delivery.objects.filter(
        Exists(alerts.filter(Q(due_at__isnull=False) | ~Q(error=""))), channel=Channel.EMAIL
    )
