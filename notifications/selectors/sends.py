"""What became of a send, and of each recipient."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Case, Exists, F, OuterRef, QuerySet, Value, When

from core.errors import NotFound
from core.text.jsontext import Json
from notifications import implied_rows
from notifications.describing import describe_entity
from notifications.models import Acknowledgement, Channel, Delivery, DeliveryState, Send, SendStatus
from notifications.models.emails import is_address
from notifications.selectors.addresses import addresses_among

# An index of Delivery lists the rows that have any other value. The most selective comes first.
_USUAL = {"reason": "", "state": DeliveryState.SENT.value, "channel": Channel.IN_APP.value}
_COUNTS = ("total", "created", "deduplicated", "skipped", "held", "failed", "online", "offline")


def send_by_id(send_id: UUID | str) -> Send:
    try:
        return Send.objects.select_related("content").get(id=send_id)
    except (Send.DoesNotExist, ValidationError):
        raise NotFound("There is no such send, or it is older than sends are kept.") from None


def describe_send(send: Send) -> Json:
    return {
        "id": send.id,
        "type": send.content.type,
        "actor": send.content.actor_id,
        "entity": describe_entity(send.content),
        **{name: getattr(send.content, name) for name in ("within", "tenant", "cancel_key")},
        "schedule": send.schedule,
        "status": send.status,
        "reason": send.reason or None,
        **{name: getattr(send, name) for name in _COUNTS},
        "attempts": send.attempts,
        "send_at": send.send_at,
        "expires_at": send.content.expires_at,
        "created_at": send.created_at,
        "finished_at": send.finished_at,
    }


def deliveries(**filters: Any) -> QuerySet[Delivery]:
    """Each has an `outcome`: its state, or `acknowledged` once a device has confirmed its event."""
    outcome = filters.pop("outcome", None)
    if outcome and outcome != DeliveryState.ACKNOWLEDGED:
        filters["state"] = outcome  # An index can serve this.
    unusual = [name for name, usual in _USUAL.items() if filters.get(name, usual) != usual]
    is_implied = filters.get("state", DeliveryState.STORED) in {DeliveryState.SENT, DeliveryState.STORED}
    rows = implied_rows.all_deliveries(with_implied=is_implied and not {"reason", "channel"} & {*unusual})
    if unusual and not filters.keys() & {"user", "send", "notification"}:
        # SQLite uses a partial index only for a query that repeats its condition.
        rows = rows.exclude(**{unusual[0]: _USUAL[unusual[0]]})
    found = with_outcomes(rows).filter(**filters)
    # PostgreSQL expects a plain comparison to match almost nothing, and would read and sort every row.
    return found.filter(Case(When(outcome=outcome, then=True), default=False)) if outcome else found


def sends_with(
    *, status: str | None = None, cancel_key: str | None = None, schedule: str | None = None
) -> QuerySet[Send]:
    rows = Send.objects.select_related("content")
    if schedule:
        rows = rows.filter(schedule=schedule)
    if cancel_key:
        rows = rows.filter(content__cancel_key=cancel_key)
    if status and status != SendStatus.DONE:
        rows = rows.exclude(status=SendStatus.DONE)  # With this condition, SQLite uses the partial index.
    return rows.filter(status=status) if status else rows


def with_outcomes(rows: QuerySet[Delivery]) -> QuerySet[Any]:
    confirmed = Exists(Acknowledgement.objects.filter(user=OuterRef("user_id"), seq__gte=OuterRef("seq")))
    acknowledged = When(confirmed, channel=Channel.IN_APP, then=Value(DeliveryState.ACKNOWLEDGED.value))
    return rows.annotate(outcome=Case(acknowledged, default=F("state")))


def describe_deliveries(rows: Sequence[Delivery]) -> list[Json]:
    """An address's delivery has `address` in place of `user`, and no notification that anyone could read."""
    addresses = addresses_among((row.user_id, row.send_id) for row in rows)
    described = [*map(describe_delivery, rows)]
    for row, fields in zip(rows, described, strict=True):
        if is_address(row.user_id):
            del fields["user"]
            fields.update(address=str(addresses.get((row.user_id, row.send_id), "")), notification=None)
    return described


def describe_delivery(delivery: Delivery) -> Json:
    return {
        "id": str(delivery.id),
        "user": delivery.user_id,
        "send": delivery.send_id,
        "notification": delivery.notification_id,
        "type": delivery.type,
        "channel": delivery.channel,
        "state": getattr(delivery, "outcome", delivery.state),
        "reason": delivery.reason or None,
        "detail": delivery.detail or None,
        "attempts": delivery.attempts,
        "created_at": delivery.created_at,
        "updated_at": delivery.updated_at,
    }
