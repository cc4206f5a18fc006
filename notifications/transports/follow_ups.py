"""What the inbox's changes mean for alerts and webhooks.

Each function runs in the transaction of its change, with the users' rooms locked.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from core.background import bulk
from core.db.sql import among
from core.text.jsontext import Json
from notifications import catalog
from notifications.engine.drafts import batch_key
from notifications.models import Channel, Content, Notification, State
from notifications.models.emails import is_address
from notifications.transports import alerts, badges
from notifications.transports.channels.registry import all_channels
from notifications.transports.channels.routes import routes_to
from notifications.transports.models import INBOX, Alert
from notifications.transports.queue import leases, outcomes
from notifications.transports.webhooks import events


class NewNotifications(NamedTuple):
    """Those of one content whose users allow the same channels. Their rows exist even if in-app is off."""

    content: Content
    type: catalog.Type
    channels: frozenset[str]
    user_ids: Sequence[str]
    ids: Sequence[str]
    seqs: Sequence[int]  # A seq is 0 if in-app is off.
    urgent: bool
    released: bool = False  # They were held, and the quiet has ended.


def on_created(created: Sequence[NewNotifications], online: Collection[str]) -> None:
    """It is called once for a chunk. A duplicate, and the end of a snooze, alert nobody."""
    outbound = frozenset(all_channels())
    if outward := [new for new in created if new.channels & outbound]:
        routes = routes_to(
            {user_id for new in outward for user_id in new.user_ids},
            outbound & {channel for new in outward for channel in new.channels},
        )
        reachable = {user_id for user_id, _channel in routes}
        requests = [
            _request(new, user_id, notification_id, seq, online=user_id in online)
            for new in outward
            for user_id, notification_id, seq in zip(new.user_ids, new.ids, new.seqs, strict=True)
            if user_id in reachable
        ]
        alerts.enqueue(requests, routes)
    events.emit(
        "notification.created",
        (
            (user_id, {"id": notification_id})
            for new in created
            for user_id, notification_id in zip(new.user_ids, new.ids, strict=True)
            if not is_address(user_id)
        ),
    )


def _request(
    new: NewNotifications, user_id: str, notification_id: str, seq: int, *, online: bool
) -> alerts.Request:
    return alerts.Request(
        user_id,
        INBOX,
        notification_id,
        new.content.type,
        new.channels,
        online=online and seq > 0,  # Without an event, no ack will come.
        seq=seq,
        send_id=new.content.send_id,
        priority=new.type.priority,
        urgent=new.urgent or new.type.required,
        held=new.released,
        required=new.type.required,
        # An address has no inbox in which to read it first.
        delays={Channel.EMAIL.value: 0, **new.type.delays} if is_address(user_id) else new.type.delays,
        batch=batch_key(new.type, new.content),
        batch_window=new.type.batch_window or 0,
    )


def on_read(notifications: Sequence[Notification]) -> None:
    badges.may_have_fallen({notification.user_id for notification in notifications})
    events.emit(
        "notification.read",
        ((notification.user_id, {"id": notification.id}) for notification in notifications),
    )


def on_acted(notification: Notification, action: str) -> None:
    """The event stands alone, since the backend must hear of a choice even if its user deletes it."""
    content = notification.content
    ref = {
        "id": notification.id,
        "user_id": notification.user_id,
        "send_id": content.send_id,
        "type": content.type,
        "entity": content.entity_id and {"type": content.entity_type, "id": content.entity_id},
        "tenant": content.tenant,
        "action": action,
        "action_taken": {"id": action, "at": notification.acted_at},
    }
    events.emit("notification.action", [(notification.user_id, ref)])


def on_removed(notifications: Sequence[Notification], reason: str) -> None:
    """The last look before sending would stop these too, but could no longer say why."""
    badges.may_have_fallen({notification.user_id for notification in notifications})
    waiting = _waiting_for(notifications)
    if reason in {State.ARCHIVED, State.SNOOZED}:
        waiting = waiting.filter(required=False)
    outcomes.save([outcomes.not_sent(alert, reason) for alert in waiting])


def awaited(notifications: Sequence[Notification]) -> list[UUID]:
    """Returns the ids of those that a required alert has yet to tell of."""
    return [
        UUID(ref) for ref in _waiting_for(notifications).filter(required=True).values_list("ref", flat=True)
    ]


def _waiting_for(notifications: Sequence[Notification]) -> QuerySet[Alert]:
    return Alert.objects.filter(
        user_id__in=among({notification.user_id for notification in notifications}),
        ref__in=among([str(notification.id) for notification in notifications]),
        source=INBOX,
        due_at__isnull=False,
    )


def on_preferences_changed(user_ids: Collection[str]) -> None:
    """Whatever is held gets another look, which holds it again if it must."""
    _bring_forward.begin(f"alerts:{min(user_ids, default='')}", {"user_ids": list(user_ids)}, wait=0)


@bulk.kind("recheck_held_alerts")
def _bring_forward(state: Json) -> Json | None:
    """Goes by id, since an alert may be held again as soon as it has had its look."""
    soon, size = timezone.now() + leases.RELEASE_GRACE, settings.BELFRY_CHUNK_SIZE
    held = Alert.objects.filter(user_id__in=among(state["user_ids"]), held=True, attempts=0, busy_until=None)
    held = held.filter(due_at__gt=soon, id__gt=state.get("reached", 0))
    if ids := list(held.order_by("id").values_list("id", flat=True)[:size]):
        held.filter(id__in=among(ids, "bigint")).update(due_at=soon)
    return state | {"reached": ids[-1]} if len(ids) == size else None
