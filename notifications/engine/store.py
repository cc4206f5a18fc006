"""Stores one chunk, in a number of statements that never grows, and publishes it after the commit."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone

from accounts.personal_data.privacy import erased_among
from core.db import sql
from core.db.sql import among
from core.db.transactions import after_commit
from notifications import events, removal, writes
from notifications.engine import frames, planning
from notifications.engine.planning import Part, Plan, turn
from notifications.models import Delivery, Notification, Reason, State
from notifications.transports import follow_ups
from realtime.services import presence

_TO_COMPARE = [
    "group",
    "urgent",
    "state",
    "due_at",
    *(f"content__{name}" for name in ("type", "actor", "send__created_at", "send__send_at", "send__id")),
]


class _NewRow(NamedTuple):
    id: UUID | None
    user_id: str
    content_id: UUID
    type: str
    actor_id: str | None
    urgent: bool
    fingerprint: UUID
    group: UUID | None
    state: str
    seq: int
    due_at: datetime | None
    was_online: bool
    unread_then: int | None
    within: str | None
    tenant: str | None
    tenant_unread_then: int | None


class _Repeat(NamedTuple):
    id: UUID | None
    content_id: UUID
    type: str
    actor_id: str | None
    urgent: bool
    group: UUID | None
    due_at: datetime | None


class _NewDelivery(NamedTuple):
    user_id: str
    send_id: UUID
    notification_id: UUID | None
    type: str
    state: str
    reason: str


class Delivered(NamedTuple):
    plans: list[Plan]
    busy: set[str]  # users whose rooms another transaction has. They were left out, and are still to get it


def deliver(parts: Sequence[Part]) -> Delivered:
    user_ids = {user_id for part in parts for user_id in part.user_ids}
    if not user_ids:
        return Delivered([], set())
    online = presence.connected_among(user_ids)  # it may wait for Redis, so it comes before the locks
    busy, unlocked = events.lock_free(user_ids)
    if busy:
        parts = [Part(send, [each for each in listed if each not in busy]) for send, listed in parts]
    now = timezone.now()
    plans, tally = planning.plan(parts, online=online, now=now)
    _leave_out_unknown(plans, unlocked)
    tally.save(leaving_out=unlocked)

    new = [each for each in plans if each.notification_id and not each.is_duplicate]
    _announce([each for each in new if each.state == State.VISIBLE], now)
    _insert(new, now)
    _update([each for each in plans if each.is_duplicate], now)
    _record([each for each in plans if each.user_id and not each.position], now)
    if alerting := [_for_transports(each) for each in new if not each.decision.hold.until]:
        follow_ups.on_created(alerting, online)
    _withdraw([plan.replaces for plan in new if plan.replaces])
    return Delivered(plans, busy)


def _leave_out_unknown(plans: Sequence[Plan], unlocked: set[str]) -> None:
    """A user made this very moment has no lock yet, and an erased one must leave no trace."""
    unknown = [each for each in plans if each.user_id in unlocked or each.reason == Reason.UNKNOWN_USER]
    erased = erased_among(each.user_id for each in unknown) if unknown else set()
    for each in unknown:
        each.outcome, each.reason, each.notification_id, each.state = "skipped", Reason.UNKNOWN_USER, None, ""
        if each.user_id in erased:
            each.user_id = ""


def _announce(listed: Sequence[Plan], now: datetime) -> None:
    """Their events are numbered here, and stored as the notifications' own rows."""
    if not listed:
        return
    for each, position in zip(listed, events.number_new([each.user_id for each in listed]), strict=True):
        each.position = position
    if counted := [(each, tenant) for each in listed if (tenant := each.content.tenant)]:
        counts = events.add_for_tenants([(each.user_id, tenant, 1) for each, tenant in counted])
        for (each, _), count in zip(counted, counts, strict=True):
            each.tenant_count = count
    after_commit(frames.publish, listed, now)


def _insert(plans: Sequence[Plan], now: datetime) -> None:
    if not plans:
        return
    source, rows = sql.records(
        [
            _NewRow(
                id=each.notification_id,
                user_id=each.user_id,
                content_id=each.content.id,
                type=each.content.type,
                actor_id=each.content.actor_id,
                urgent=each.content.urgent,
                fingerprint=each.fingerprint,
                group=each.group,
                state=each.state,
                seq=each.position.seq if each.position else 0,
                due_at=each.decision.hold.until,
                was_online=each.outcome == "online",
                unread_then=each.position.unread_count if each.position else None,
                within=each.content.within,
                tenant=each.content.tenant,
                tenant_unread_then=each.tenant_count,
            )
            for each in plans
        ]
    )
    next_id, first = sql.next_ids(Delivery, len(plans))
    sql.defer(
        f"""INSERT INTO notifications_notification ({sql.names(_NewRow)}, delivery_id, created_at, visible_at)
            SELECT new.*, CASE WHEN new.seq > 0 THEN {next_id} END, %s, %s FROM {source} AS new""",
        [*first, now, now, rows],
    )


def _update(duplicates: Sequence[Plan], now: datetime) -> None:
    """Each notification takes the content of the last send that repeats it."""
    if not duplicates:
        return
    writes.update(_latest_contents(duplicates, now))
    events.emit(
        [
            events.Change(each.user_id, events.UPDATED, {"id": each.notification_id})
            for each in duplicates
            if each.state == State.VISIBLE
        ]
    )


def _latest_contents(duplicates: Sequence[Plan], now: datetime) -> list[_Repeat]:
    """A long send may reach someone after a later one has. Then the later one's content stays."""
    stored = Notification.objects.filter(id__in=among({plan.notification_id for plan in duplicates}, "uuid"))
    current = {row.id: row for row in stored.select_related("content__send").only(*_TO_COMPARE)}
    urgent = {plan.notification_id for plan in duplicates if plan.content.urgent}
    latest = {}
    for plan in sorted(duplicates, key=lambda plan: turn(plan.send)):
        if plan.notification_id is None or (old := current.get(plan.notification_id)) is None:
            continue
        content, group = plan.content, plan.group
        if old.content.send and turn(old.content.send) > turn(plan.send):
            content, group = old.content, old.group
        is_woken = old.id in urgent and old.due_at and old.state in {State.HELD, State.UNLISTED}
        latest[old.id] = _Repeat(
            old.id,
            content.id,
            content.type,
            content.actor_id,
            old.urgent or old.id in urgent,
            group,
            now if is_woken else old.due_at,
        )
    return list(latest.values())


def _withdraw(replaced_ids: Sequence[UUID]) -> None:
    """One that was answered stays, as the record of that choice, and has no more duplicates."""
    if not replaced_ids:
        return
    replaced = Notification.objects.filter(id__in=among(replaced_ids, "uuid"))
    replaced.exclude(action=None).update(fingerprint=None)
    removal.remove(list(replaced.filter(action=None).only(*removal.BARE)), Reason.REPLACED)


def _record(plans: Sequence[Plan], now: datetime) -> None:
    """For those who were skipped or held, or had it already."""
    if not plans:
        return
    source, rows = sql.records(
        [
            _NewDelivery(
                user_id=each.user_id,
                send_id=each.send.id,
                notification_id=each.notification_id,
                type=each.content.type,
                state=each.delivery_state,
                reason=each.reason,
            )
            for each in plans
        ]
    )
    sql.defer(
        f"""INSERT INTO notifications_delivery ({sql.names(_NewDelivery)}, channel, created_at, updated_at)
            SELECT new.*, 'in_app', %s, %s FROM {source} AS new""",
        [now, now, rows],
    )


def _for_transports(plan: Plan) -> follow_ups.NewNotifications:
    assert plan.notification_id is not None
    assert plan.decision.kind is not None
    return follow_ups.NewNotifications(
        plan.content,
        plan.decision.kind,
        plan.decision.channels,
        [plan.user_id],
        [plan.notification_id],
        [plan.position.seq if plan.position else 0],
        plan.content.urgent,
    )
