"""Finds and leases due alerts, the most urgent first. All that is due for one target is leased together."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from core.db import sql
from core.db.sql import among
from core.db.transactions import atomic
from notifications.transports.alerts import RANKS
from notifications.transports.channels.registry import all_channels
from notifications.transports.dispatch.dispatcher import lease_end
from notifications.transports.models import Alert

# This gives the inbox time to release what it held, so that all that waited goes as one summary.
RELEASE_GRACE = timedelta(seconds=5)


def due_providers() -> set[str]:
    """Takes one step along the index for each provider and rank, however much waits."""
    heads = Alert.objects.filter(due_at__isnull=False).order_by("rank", "provider", "due_at")
    now, due, rank, provider = timezone.now(), set(), 0, ""
    while head := heads.filter(sql.condition("(rank, provider) > (%s, %s)", [rank, provider])).first():
        rank, provider = head.rank, head.provider
        if head.is_due(now):
            due.add(provider)
    return due


@atomic
def take(provider: str, limit: int, now: datetime) -> list[Alert]:
    """Returns waiting rows as they were before the lease, and what their targets were sent lately."""
    queued = Alert.objects.filter(provider=provider)
    busy = Exists(queued.filter(user_id=OuterRef("user_id"), busy_until__gt=now))
    ready = queued.filter(~busy, rank__in=RANKS, due_at__lte=now).order_by("rank", "due_at")
    user_ids = set(ready.values_list("user_id", flat=True)[:limit])
    rows = list(queued.filter(_goes_along(now), user_id__in=user_ids).order_by("id").select_for_update())
    # Another worker may have had the lock first.
    taken = {row.user_id for row in rows if row.busy_until and row.busy_until > now}
    due = {row.target for row in rows if row.is_due(now) and row.user_id not in taken}
    rows = [row for row in rows if row.target in due]
    extend([row for row in rows if row.due_at])
    return rows


def extend(alerts: Sequence[Alert]) -> None:
    if alerts:
        until = lease_end()
        leased = Alert.objects.filter(id__in=among([alert.id for alert in alerts], "bigint"))
        leased.exclude(due_at=None).update(due_at=until, busy_until=until)


def _goes_along(now: datetime) -> Q:
    """What is due takes along what the same quiet hours held, and on some channels what would soon follow."""
    gathering = [name for name, channel in all_channels().items() if channel.gathers]
    return (
        Q(due_at__lte=now)
        | Q(busy_until__gt=now)
        | Q(sent_at__gt=now - timedelta(seconds=settings.BELFRY_SUMMARY_INTERVAL))
        | Q(channel__in=gathering, held=False, delay=None, batch=None, due_at__isnull=False)
        | Q(held=True, attempts=0, due_at__lte=now + RELEASE_GRACE)
    )
