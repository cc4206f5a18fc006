"""Keeps what a provider refuses because of the operator's account, and tells the operator."""

import logging
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from core.db.batches import update_in_batches
from notifications.models import Delivery, DeliveryState
from notifications.transports.base import ACCOUNT_FAULTS, ACCOUNT_PAUSE, AccountFault
from notifications.transports.channels.bundles import Bundle
from notifications.transports.dispatch import waking
from notifications.transports.dispatch.dispatcher import Call
from notifications.transports.models import Alert, ProviderPause

logger = logging.getLogger(__name__)

KEPT_FOR = timedelta(days=3)  # It outlasts a weekend. Then the alert has its usual attempts.
_LONGEST_WAIT = timedelta(hours=1)
_RECENT = timedelta(hours=1)


def next_attempt(alert: Alert) -> datetime:
    """The wait grows, so that one message which is always refused cannot keep its provider paused."""
    now = timezone.now()
    return now + min(max((now - alert.created_at) / 2, timedelta(seconds=ACCOUNT_PAUSE)), _LONGEST_WAIT)


def log(calls: Sequence[Call[Bundle]]) -> None:
    faults = {
        (call.transport, call.error.reason, call.error.code)
        for call in calls
        if isinstance(call.error, AccountFault)
    }
    for fault in sorted(faults):
        logger.error("%s refuses this account: %s (%s). What it refused is kept and tried again.", *fault)


def counts() -> list[tuple[str, str, int]]:
    """Returns the channel, the reason, and how many deliveries wait for it or have just failed for it."""
    is_fresh = Q(state=DeliveryState.FAILED, updated_at__gt=timezone.now() - _RECENT)
    rows = _refused().filter(Q(state=DeliveryState.STORED) | is_fresh)
    return list(
        rows.values_list("channel", "reason").annotate(count=Count("id")).order_by("channel", "reason")
    )


def resume(providers: Sequence[str]) -> None:
    """Ends the providers' pauses, and makes what they refused due at once."""
    ProviderPause.objects.filter(provider__in=providers).delete()
    now, refused = timezone.now(), _refused().filter(state=DeliveryState.STORED).values("id")
    waiting = Alert.objects.filter(provider__in=providers, delivery_id__in=refused, busy_until=None)
    update_in_batches(waiting.filter(due_at__gt=now), {"due_at": now})
    waking.wake()


def _refused() -> QuerySet[Delivery]:
    return Delivery.objects.filter(reason__in=ACCOUNT_FAULTS).exclude(reason="")  # That names an index.
