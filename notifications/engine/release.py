"""Ends holds and snoozes. The rules are asked again, since much may have changed overnight."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from core.background import runner
from core.db import sql
from core.db.batches import beyond
from core.db.sql import among
from notifications import events, removal, writes
from notifications.engine.retract import retracted_among
from notifications.engine.rules import Candidate, Decision, Subject, decide
from notifications.models import Channel, DeliveryState, Notification, Reason, State
from notifications.models.content import PASSED_ON
from notifications.transports import follow_ups
from realtime.services import presence

_TURN = ("due_at", "user_id")
_WORDS = [f"content__{name}" for name in ("message", *PASSED_ON) if name not in {"within", "tenant"}]


class _Due(NamedTuple):
    pk: UUID
    user_id: str
    due_at: datetime


class _Moved(NamedTuple):
    id: UUID
    state: str
    seq: int
    visible_at: datetime
    due_at: datetime | None
    read_at: datetime | None
    seen_at: datetime | None


_AS_MOVED = attrgetter(*_Moved._fields)


class _Outcome(NamedTuple):
    id: UUID
    state: str
    reason: str
    seq: int | None


class Releases(runner.LockedWork):
    """Someone who fills a whole chunk, or is busy, goes behind the others. Each process keeps its place."""

    name = "releases"
    title = "Held or snoozed notifications"
    _passed: Sequence[object] = ()

    def due(self) -> QuerySet[Notification]:
        return Notification.objects.filter(due_at__lte=timezone.now())

    def claim(self, due: QuerySet[Notification], limit: int) -> list[_Due]:
        """Locks nothing, since a notification changes under its user's room lock, which the step takes."""
        rows = due.order_by(*_TURN, "id").values_list(*_Due._fields)
        found = list(rows.filter(beyond(_TURN, self._passed))[:limit]) if self._passed else []
        if not found:
            self._passed, found = (), list(rows[:limit])
        return [*map(_Due._make, found)]

    def step(self, rows: list[_Due], limit: int) -> int:
        user_ids = {row.user_id for row in rows}
        online = presence.connected_among(user_ids)
        busy = events.lock_free(user_ids).busy
        if busy == user_ids or (len(user_ids) == 1 and len(rows) == limit):
            self._passed = rows[-1].due_at, rows[-1].user_id
        if found := [row.pk for row in rows if row.user_id not in busy]:
            _release(found, online)
        return len(found)


releases = runner.register(Releases())


def _release(found: Sequence[UUID], online: set[str]) -> None:
    now = timezone.now()
    due = Notification.objects.filter(id__in=among(found, "uuid"), due_at__lte=now)
    rows = list(due.select_related("content").defer(*_WORDS).order_by("id"))
    decisions = decide([_candidate(notification) for notification in rows], now=now)
    retracted = retracted_among(found)

    refused: defaultdict[str, list[Notification]] = defaultdict(list)
    kept, alerting = [], []
    for notification, decision in zip(rows, decisions, strict=True):
        snoozed = notification.state == State.SNOOZED  # The user asked for it back, so no mute applies.
        if notification.id in retracted:
            refused[Reason.RETRACTED].append(notification)
        elif not decision.channels and (not snoozed or decision.refusal == Reason.NO_ACCESS):
            refused[decision.on(Channel.IN_APP).reason].append(notification)
        else:
            kept.append((notification, decision))
            _move_on(notification, decision, now)
            if not snoozed and notification.due_at is None:
                alerting.append((notification, decision))
    for reason, theirs in refused.items():
        removal.remove(theirs, reason)

    listed = [notification for notification, _ in kept if notification.state == State.VISIBLE]
    seqs = events.emit(
        [
            events.about(events.CREATED, notification, unread=int(notification.counts_as_unread))
            for notification in listed
        ]
    )
    for notification, seq in zip(listed, seqs, strict=True):
        notification.seq = seq
    writes.update([_Moved(*_AS_MOVED(notification)) for notification, _ in kept])
    if alerting:
        _record(alerting, online, now)
        follow_ups.on_created([_released(*pair) for pair in alerting], online)


def _candidate(notification: Notification) -> Candidate:
    subject = Subject.of(notification.content)._replace(urgent=notification.urgent)
    return Candidate(notification.user_id, *subject)


def _move_on(notification: Notification, decision: Decision, now: datetime) -> None:
    notification.due_at, notification.seen_at = decision.hold.until, None
    if notification.state == State.SNOOZED:  # One that is held stays read, if its user has answered it.
        notification.read_at = None
    if notification.due_at:
        return
    if notification.state == State.SNOOZED or Channel.IN_APP in decision.channels:
        notification.state, notification.visible_at = State.VISIBLE, now
    else:
        notification.state = State.UNLISTED


def _record(released: Sequence[tuple[Notification, Decision]], online: set[str], now: datetime) -> None:
    def outcome(notification: Notification, decision: Decision) -> _Outcome:
        if notification.state != State.VISIBLE:
            return _Outcome(
                notification.id, DeliveryState.SKIPPED, decision.on(Channel.IN_APP).reason, seq=None
            )
        state = DeliveryState.SENT if notification.user_id in online else DeliveryState.STORED
        return _Outcome(notification.id, state, reason="", seq=notification.seq)

    source, rows = sql.records([outcome(notification, decision) for notification, decision in released])
    sql.execute(
        f"""UPDATE notifications_delivery AS old
            SET state = new.state, reason = new.reason, seq = new.seq, updated_at = %s FROM {source} AS new
            WHERE old.notification_id = new.id AND old.channel = 'in_app' AND old.reason <> 'duplicate'""",
        [now, rows],
    )


def _released(notification: Notification, decision: Decision) -> follow_ups.NewNotifications:
    assert decision.type is not None
    return follow_ups.NewNotifications(
        content=notification.content,
        type=decision.type,
        channels=decision.channels,
        user_ids=[notification.user_id],
        ids=[str(notification.id)],
        seqs=[notification.seq if notification.state == State.VISIBLE else 0],
        urgent=notification.urgent,
        released=True,
    )
