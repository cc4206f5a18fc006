"""Queues alerts, each with a `Delivery` that will say what became of it.

An alert says only who, and about what. When it is due, its source is asked for the words.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime, timedelta
from types import MappingProxyType
from typing import Any, NamedTuple
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from core.db import sql
from core.db.sql import among
from core.db.transactions import atomic
from notifications import catalog
from notifications.engine import lanes, rules
from notifications.models import DeliveryState, Priority
from notifications.transports.base import Notice
from notifications.transports.channels.registry import all_channels
from notifications.transports.channels.routes import Route, Routes, routes_to
from notifications.transports.dispatch import waking
from notifications.transports.models import INBOX, TEST, Alert
from realtime.services import presence

# A source gives each alert's notice, or the reason why it is not wanted any more, such as "read". It is asked
# just before sending, with the readers' language active.
sources: dict[str, Callable[[Sequence[Alert]], Sequence[Notice | str]]] = {}

# Required alerts have the first two ranks. The others follow in the order of the lanes that sends wait in.
_REQUIRED_RANKS = 2
RANKS = range(_REQUIRED_RANKS + len(lanes.LANES))
_MAX_PERSONAL = 10  # Alerts about one thing to more readers than this are a mailing, which yields to others.


class Request(NamedTuple):
    """Asks that one user is alerted of one thing."""

    user_id: str
    source: str
    ref: str
    type: str
    channels: Collection[str]
    online: bool = False
    room: str = ""
    seq: int = 0
    send_id: UUID | None = None
    priority: int = Priority.NORMAL
    urgent: bool = False
    held: bool = False  # It has waited for the quiet to end.
    required: bool = False
    delays: Mapping[str, int] = MappingProxyType({})  # These replace the channels' own delays.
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


# An alert has these as its request gives them.
_COPIED = ("user_id", "source", "ref", "type", "room", "seq", "urgent", "required", "batch")


def channels_of(type_key: str, *, instant_only: bool = False) -> frozenset[str]:
    """Returns the outbound channels that a user can have for this type. A built-in type costs no query."""
    offered = catalog.types_for([type_key], changed=False)[type_key].offered
    return offered & {name for name, channel in all_channels().items() if channel.instant or not instant_only}


def raise_alerts(requests: Sequence[Request]) -> None:
    """Alerts those who turn out to be away. Call it once, in the transaction of what it is about.

    Preferences, mutes and quiet hours apply. Those with no device and no address cost one query in all.
    """
    channels = {channel for request in requests for channel in request.channels}
    routes = routes_to({request.user_id for request in requests}, channels)
    reachable = [
        request for request in requests if any((request.user_id, name) in routes for name in request.channels)
    ]
    candidates = [rules.Candidate(request.user_id, request.type, room=request.room) for request in reachable]
    instant = {name for name, channel in all_channels().items() if channel.instant}
    at_once = [user_id for user_id, channel in routes if channel in instant]
    online = presence.connected_among(at_once) if at_once else set()
    allowed = [
        request._replace(
            channels=decision.channels & {*request.channels},
            online=request.user_id in online,
            priority=decision.type.priority,
        )
        for request, decision in zip(reachable, rules.decide(candidates, now=timezone.now()), strict=True)
        if decision.type
    ]
    enqueue(allowed, routes)


def enqueue(requests: Sequence[Request], routes: Routes) -> None:
    """Serves a caller that has already applied the users' preferences."""
    wanted = {
        (request.user_id, channel, request.ref): (request, channel)
        for request in requests
        for channel in request.channels
        if (request.user_id, channel) in routes
    }
    if wanted:
        _insert(list(wanted.values()), routes)


@atomic
def _insert(wanted: Sequence[tuple[Request, str]], routes: Routes) -> None:
    """Stores a delivery for each request and channel, and an alert for each of its routes."""
    now, channels, alerts = timezone.now(), all_channels(), []
    deliveries = [_delivery(request, name, routes[request.user_id, name]) for request, name in wanted]
    source, rows = sql.records(deliveries)
    stored = sql.fetch(
        f"""INSERT INTO notifications_delivery ({sql.names(_NewDelivery)}, created_at, updated_at)
            SELECT new.*, %s, %s FROM {source} AS new RETURNING id, reason""",
        [now, now, rows],
    )
    readers = Counter((request.send_id or request.ref, name) for request, name in wanted)
    batch_ends = _open_batches([request for request, _name in wanted if request.batch], now)
    # Ids are given out in the order of the rows.
    for (request, name), (delivery_id, reason) in zip(wanted, sorted(stored), strict=True):
        delay = None if request.required else request.delays.get(name)
        ends_at = batch_ends.get((request.user_id, request.batch))
        if request.required or request.source == TEST:
            due_at = now
        elif ends_at or delay is not None:
            due_at = (ends_at or now) + timedelta(seconds=delay or 0)
        else:
            due_at = now + timedelta(seconds=channels[name].delay(online=request.online))
        alert = {field: getattr(request, field) for field in _COPIED} | {
            "delivery_id": delivery_id,
            "channel": name,
            "held": request.held and channels[name].summarizes,
            "rank": _rank(request, readers[request.send_id or request.ref, name] > _MAX_PERSONAL),
            "delay": delay,
            "batch_ends_at": ends_at,
            "due_at": due_at,
        }
        alerts += [alert | route._asdict() for route in routes[request.user_id, name] if not reason]
    sql.insert_all(Alert, alerts)
    if any(alert["due_at"] <= now for alert in alerts):
        waking.wake()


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


def _rank(request: Request, is_mailing: bool) -> int:
    if request.required or request.source == TEST:
        return int(is_mailing)
    return _REQUIRED_RANKS + lanes.lane(request.priority, running=is_mailing)


def _open_batches(requests: Sequence[Request], now: datetime) -> dict[tuple[str, UUID | None], Any]:
    """Returns when each batch ends. The caller holds its user's room, so no two workers open one."""
    if not requests:
        return {}
    already_open = Alert.objects.filter(
        user_id__in=among({request.user_id for request in requests}),
        batch__in=among({request.batch for request in requests}, "uuid"),
        batch_ends_at__gt=now,
    ).values_list("user_id", "batch", "batch_ends_at")
    new = {
        (request.user_id, request.batch): now + timedelta(seconds=request.batch_window)
        for request in requests
    }
    return new | {(user_id, batch): end for user_id, batch, end in already_open.distinct()}
