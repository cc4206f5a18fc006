"""Puts alerts into the queue, each with a `Delivery` that will say what became of it."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta
from types import MappingProxyType
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from core.db import sql
from core.db.sql import among
from core.db.transactions import atomic
from notifications.models import DeliveryState
from notifications.transports.channels.registry import all_channels
from notifications.transports.channels.routes import Route, Routes
from notifications.transports.descriptions import INBOX, TEST
from notifications.transports.dispatch import waking
from notifications.transports.models import Alert, Rank

_BULK_FROM = 100  # deliveries about one thing


class Request(NamedTuple):
    user_id: str
    source: str
    ref: str
    type: str
    channels: Collection[str]
    online: bool = False
    room: str = ""
    seq: int = 0
    send_id: UUID | None = None
    urgent: bool = False
    held: bool = False  # it has waited for the quiet to end
    required: bool = False
    delays: Mapping[str, int] = MappingProxyType({})  # by channel, in place of the channel's own
    batch: UUID | None = None
    batch_window: int = 0


class _NewDelivery(NamedTuple):
    user_id: str
    channel: str
    send_id: UUID | None
    notification_id: UUID | None
    reference: str
    type: str
    state: str
    reason: str


class _StoredDelivery(NamedTuple):
    id: int
    user_id: str
    channel: str
    notification_id: str
    reference: str
    reason: str

    @property
    def key(self) -> tuple[str, str, str]:
        return self.user_id, self.channel, self.reference or str(UUID(self.notification_id))


class _NewAlert(NamedTuple):
    delivery_id: int
    user_id: str
    channel: str
    provider: str
    device_id: UUID | None
    source: str
    ref: str
    type: str
    room: str
    seq: int
    urgent: bool
    held: bool
    required: bool
    delay: int | None
    batch: UUID | None
    batch_ends_at: datetime | None
    rank: int
    due_at: datetime


_Wanted = Mapping[tuple[str, str, str], Request]  # by user, channel and ref


def enqueue(requests: Sequence[Request], routes: Routes) -> None:
    """For a caller that has already applied the users' preferences."""
    wanted = {
        (request.user_id, channel, request.ref): request
        for request in requests
        for channel in request.channels
        if (request.user_id, channel) in routes
    }
    if wanted:
        _insert(wanted, routes)


@atomic
def _insert(wanted: _Wanted, routes: Routes) -> None:
    now = timezone.now()
    sendable = [each for each in _insert_deliveries(wanted, routes, now) if not each.reason]
    if not (alerts := _alerts(sendable, wanted, routes, now)):
        return
    source, rows = sql.records(alerts)
    sql.execute(
        f"""INSERT INTO transports_alert ({sql.names(_NewAlert)}, created_at)
            SELECT new.*, %s FROM {source} AS new""",
        [now, rows],
    )
    if any(alert.due_at <= now for alert in alerts):
        waking.wake()


def _insert_deliveries(wanted: _Wanted, routes: Routes, now: datetime) -> list[_StoredDelivery]:
    source, rows = sql.records(
        [
            _delivery(request, channel, routes[user_id, channel])
            for (user_id, channel, _), request in wanted.items()
        ]
    )
    stored = sql.fetch(
        f"""INSERT INTO notifications_delivery ({sql.names(_NewDelivery)}, created_at, updated_at)
            SELECT new.*, %s, %s FROM {source} AS new
            RETURNING id, user_id, channel, CAST(notification_id AS text), reference, reason""",
        [now, now, rows],
    )
    return list(map(_StoredDelivery._make, stored))


def _delivery(request: Request, channel: str, routes: Sequence[Route]) -> _NewDelivery:
    reason = "" if routes[0].provider else "not_configured"
    reason = reason if settings.BELFRY_OUTBOUND else "outbound_off"
    in_inbox = request.source == INBOX
    return _NewDelivery(
        user_id=request.user_id,
        channel=channel,
        send_id=request.send_id,
        notification_id=UUID(request.ref) if in_inbox else None,
        reference="" if in_inbox else request.ref,
        type=request.type,
        state=DeliveryState.SKIPPED if reason else DeliveryState.STORED,
        reason=reason,
    )


def _alerts(
    deliveries: Sequence[_StoredDelivery], wanted: _Wanted, routes: Routes, now: datetime
) -> list[_NewAlert]:
    """One for each route of each delivery."""
    channels = all_channels()
    due = {
        (name, online): now + timedelta(seconds=channel.delay(online=online))
        for name, channel in channels.items()
        for online in (False, True)
    }
    audiences = Counter(request.send_id or request.ref for request in wanted.values())
    ranks = {
        subject: (Rank.BULK if size > _BULK_FROM else Rank.PERSONAL).value
        for subject, size in audiences.items()
    }
    batches, alerts = _open_batches(wanted.values(), now), []
    for delivery in deliveries:
        request = wanted[delivery.key]
        delay, ends_at = None if request.required else request.delays.get(delivery.channel), None
        if request.batch:
            ends_at = batches.setdefault(
                (request.user_id, request.batch), now + timedelta(seconds=request.batch_window)
            )
        if request.required or request.source == TEST:
            due_at = now
        elif ends_at or delay is not None:
            due_at = (ends_at or now) + timedelta(seconds=delay or 0)
        else:
            due_at = due[delivery.channel, request.online]
        alerts += [
            _NewAlert(
                delivery_id=delivery.id,
                user_id=delivery.user_id,
                channel=delivery.channel,
                provider=route.provider,
                device_id=route.device_id,
                source=request.source,
                ref=request.ref,
                type=request.type,
                room=request.room,
                seq=request.seq,
                urgent=request.urgent,
                held=request.held and channels[delivery.channel].summarizes,
                required=request.required,
                delay=delay,
                batch=request.batch,
                batch_ends_at=ends_at,
                rank=ranks[request.send_id or request.ref],
                due_at=due_at,
            )
            for route in routes[delivery.user_id, delivery.channel]
        ]
    return alerts


def _open_batches(
    requests: Collection[Request], now: datetime
) -> dict[tuple[str, UUID | None], datetime | None]:
    """When each ends. The caller holds its user's room, so two workers cannot both open one."""
    if not (batched := [each for each in requests if each.batch]):
        return {}
    found = Alert.objects.filter(
        user_id__in=among({each.user_id for each in batched}),
        batch__in=among({each.batch for each in batched}, "uuid"),
        batch_ends_at__gt=now,
    )
    return {
        (user_id, batch): end
        for user_id, batch, end in found.values_list("user_id", "batch", "batch_ends_at").distinct()
    }
