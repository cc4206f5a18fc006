"""Each push sets the number on an app's icon, and a silent push lowers it after reading elsewhere."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.utils import timezone

from core.db import sql
from core.db.transactions import atomic
from core.hooks import Hook
from notifications.models import Inbox
from notifications.transports.base import Address, DropDevice, Retry
from notifications.transports.dispatch import retries
from notifications.transports.dispatch.dispatcher import Call, lease_end
from notifications.transports.models import Alert, Badge, Device
from notifications.transports.providers import registry

# These count what the users have unread beside their inboxes.
counters: Hook[[Collection[str]], Mapping[str, int]] = Hook()


def counts_of(user_ids: Collection[str]) -> Counter[str]:
    counts = Counter(dict(Inbox.objects.filter(user__in=user_ids).values_list("user", "unread_count")))
    for more in counters(user_ids):
        counts.update(more)
    return counts


def note_shown(alerts: Sequence[Alert], counts: Mapping[str, int]) -> None:
    """Records the numbers of pushes that are about to go."""
    shown = {
        alert.device_id: Badge(
            device_id=alert.device_id,
            user_id=alert.user_id,
            provider=alert.provider,
            count=counts[alert.user_id],
        )
        for alert in alerts
        if alert.device_id and hasattr(registry.transport_of(alert.provider), "send_badge")
    }
    Badge.objects.bulk_create(
        [shown[key] for key in sorted(shown)],
        update_conflicts=True,
        unique_fields=["device"],
        update_fields=["count"],
    )


def may_have_fallen(user_ids: Collection[str]) -> None:
    """Runs in the change's transaction. What follows within BELFRY_BADGE_DELAY shares its push."""
    source, ids = sql.column(user_ids)
    due_at = timezone.now() + timedelta(seconds=settings.BELFRY_BADGE_DELAY)
    sql.defer(
        f"""UPDATE transports_badge SET due_at = %s
            WHERE user_id IN {source} AND count > 0 AND attempts = 0 AND (due_at IS NULL OR due_at > %s)""",
        [due_at, ids, due_at],
    )


def due_destinations() -> list[str]:
    due = Badge.objects.filter(due_at__lte=timezone.now())
    return retries.not_paused(set(due.values_list("provider", flat=True).distinct()))


@atomic
def claim(destination: str, limit: int) -> list[list[Call[Badge]]] | None:
    due = Badge.objects.filter(provider=destination, due_at__lte=timezone.now())
    if not (rows := list(due.select_for_update(skip_locked=True)[:limit])):
        return None
    transport, counts = registry.transport_of(destination), counts_of({row.user_id for row in rows})
    devices = Device.objects.logged_in().select_related("user").in_bulk([row.device_id for row in rows])
    send = getattr(transport, "send_badge", None) if settings.BELFRY_OUTBOUND else None
    calls = []
    for row in rows:
        count, device, row.due_at = counts[row.user_id], devices.get(row.device_id), None
        if transport and send and device and count < row.count:
            row.due_at = lease_end()
            address = Address(device.user, device.token, device.keys)
            calls.append([Call(transport.name, partial(send, address, count), row)])
        row.count = count
    Badge.objects.bulk_update(rows, ["due_at"])
    if transport and calls:
        transport.prepare()
    return calls


def renew(calls: Sequence[Call[Badge]]) -> None:
    """A badge that is sent twice does no harm."""


@atomic
def record(calls: Sequence[Call[Badge]]) -> None:
    for call in calls:
        sent, error = call.subject, call.error
        row = Badge.objects.filter(device=sent.device_id)
        unchanged = row.filter(due_at=sent.due_at)  # Otherwise more was read, and it is due again.
        retries.pause_if_asked(sent.provider, error)
        if not call.attempted:
            unchanged.update(due_at=timezone.now())
        elif isinstance(error, DropDevice):
            Device.objects.filter(id=sent.device_id).delete()
        elif isinstance(error, Retry) and (attempts := sent.attempts + 1) < settings.BELFRY_ALERT_ATTEMPTS:
            again = retries.next_attempt(error, attempts=attempts, first_wait=settings.BELFRY_ALERT_BACKOFF)
            row.update(attempts=attempts, due_at=again)
        else:
            unchanged.update(due_at=None, attempts=0, **({} if error else {"count": sent.count}))
