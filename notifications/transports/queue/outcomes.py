"""Writes down what became of alerts: in the queue, in `Delivery`, and as each channel's last outcome."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from core.db import sql
from core.db.sql import among
from core.db.transactions import atomic
from notifications.models import Delivery, DeliveryState, Reason
from notifications.transports import alerts
from notifications.transports.base import DropDevice, Retry
from notifications.transports.channels.bundles import Bundle, Checked
from notifications.transports.channels.registry import all_channels
from notifications.transports.dispatch import retries
from notifications.transports.dispatch.dispatcher import Call
from notifications.transports.models import Alert, CallState, Device, LastOutcome
from notifications.transports.webhooks import events

# A user's devices share one Delivery, which shows the best of what happened to them.
_BEST_LAST = [
    DeliveryState.SKIPPED,
    DeliveryState.FAILED,
    DeliveryState.HELD,
    DeliveryState.STORED,
    DeliveryState.SENT,
]
_MAX_REASON = 40


class Outcome(NamedTuple):
    alert: Alert
    state: DeliveryState
    reason: str = ""
    due_at: datetime | None = None  # with one, it stays in the queue
    attempted: bool = False
    busy_until: datetime | None = None
    remember: bool = False  # it counts towards a summary
    is_summary: bool = False


class _AlertChange(NamedTuple):
    alert_id: int
    due_at: datetime | None
    busy_until: datetime | None
    attempts: int
    held: bool
    sent_at: datetime | None
    is_summary: bool


class _DeliveryChange(NamedTuple):
    id: int
    state: str
    reason: str
    detail: str
    due_at: datetime | None
    attempts: int  # to add


@atomic
def set_aside(unsent: Sequence[Checked]) -> None:
    """For those that are held, or no longer wanted."""

    def state(each: Checked) -> DeliveryState:
        if each.until:
            return DeliveryState.HELD
        return (
            DeliveryState.FAILED if each.reason in {Reason.ERROR, "template_error"} else DeliveryState.SKIPPED
        )

    _apply([Outcome(alert, state(each), each.reason, each.until) for each in unsent for alert in each.alerts])


def put_back(rows: Sequence[Alert]) -> None:
    """Ends their lease. They are due when they were before it."""
    if rows:
        _update_queue(_untried(rows))


@atomic
def record(calls: Sequence[Call[Bundle]]) -> None:
    gone = [call.subject.members[0].alert for call in calls if isinstance(call.error, DropDevice)]
    # One that has been registered again since is known to work.
    for alert in gone:
        if alert.device_id:
            Device.objects.filter(id=alert.device_id, registered_at__lte=alert.created_at).delete()
    for name, channel in all_channels().items():
        if made := [
            call for call in calls if call.attempted and call.subject.members[0].alert.channel == name
        ]:
            channel.record(made)
    _apply([outcome for call in calls for outcome in _outcomes(call)])


def note_last(entries: Iterable[LastOutcome]) -> None:
    """Gives them their time. Of several for one user and channel, the last counts."""
    now = timezone.now()
    latest = {(each.user_id, each.channel): each for each in entries}
    for each in latest.values():
        each.at = now
    LastOutcome.objects.bulk_create(
        [latest[key] for key in sorted(latest)],
        update_conflicts=True,
        unique_fields=["user_id", "channel"],
        update_fields=["state", "reason", "at"],
    )


def _outcomes(call: Call[Bundle]) -> list[Outcome]:
    rows, error = call.subject.alerts, call.error
    if not call.attempted:
        return _untried(rows)
    if error is None:
        reason = (
            "summary" if call.subject.total > 1 or any(each.earlier for each in call.subject.members) else ""
        )
        flood = call.subject.total > settings.BELFRY_SUMMARY_THRESHOLD
        newest = {row.source: row for row in rows}
        return [
            Outcome(
                row,
                DeliveryState.SENT,
                reason,
                attempted=True,
                remember=call.subject.counted and row is newest[row.source] and not row.urgent,
                is_summary=flood,
            )
            for row in rows
        ]
    failed = [Outcome(row, DeliveryState.FAILED, error.reason, attempted=True) for row in rows]
    if not isinstance(error, Retry):
        return failed
    attempts = min(row.attempts for row in rows) + 1
    again = {
        "state": DeliveryState.STORED,
        "due_at": retries.next_attempt(error, attempts=attempts, first_wait=settings.BELFRY_ALERT_BACKOFF),
        "busy_until": retries.asked_to_wait_until(error),
    }
    return [each._replace(**again) if _may_retry(each.alert) else each for each in failed]  # type: ignore[arg-type]


def _untried(rows: Sequence[Alert]) -> list[Outcome]:
    return [Outcome(row, DeliveryState.STORED, due_at=row.due_at) for row in rows]


def _may_retry(alert: Alert) -> bool:
    """Whoever sends a test is waiting for its result."""
    return alert.attempts + 1 < settings.BELFRY_ALERT_ATTEMPTS and alert.source != alerts.TEST


def _apply(outcomes: Sequence[Outcome]) -> None:
    if not outcomes:
        return
    present = _update_queue(outcomes)
    # An alert that was cancelled during its call keeps that reason, unless the call went through.
    outcomes = [each for each in outcomes if each.alert.id in present or each.state == DeliveryState.SENT]
    outcomes.sort(key=lambda each: _BEST_LAST.index(each.state))
    _update_deliveries([each for each in outcomes if each.attempted or each.state != DeliveryState.STORED])
    states = {DeliveryState.STORED: CallState.QUEUED}
    note_last(
        LastOutcome(
            user_id=each.alert.user_id,
            channel=each.alert.channel,
            state=states.get(each.state, each.state),
            reason=each.reason,
        )
        for each in outcomes
        if each.alert.id in present  # or its user may just have been erased
        and (each.attempted or (each.alert.source == alerts.TEST and not each.due_at))
    )
    if failures := [each.alert for each in outcomes if each.state == DeliveryState.FAILED]:
        _announce(failures)


def _update_queue(outcomes: Sequence[Outcome]) -> set[int]:
    """Returns the ids of those that were still there."""
    now = timezone.now()
    source, ids = sql.column(
        [each.alert.id for each in outcomes if not (each.due_at or each.remember)], "bigint"
    )
    found = sql.fetch(f"DELETE FROM transports_alert WHERE id IN {source} RETURNING id", [ids])
    kept = [
        _AlertChange(
            alert_id=each.alert.id,
            due_at=each.due_at,
            busy_until=each.busy_until,
            attempts=each.alert.attempts + each.attempted,
            held=each.alert.held or each.state == DeliveryState.HELD,
            sent_at=now if each.remember else None,
            is_summary=each.is_summary,
        )
        for each in outcomes
        if each.due_at or each.remember
    ]
    if kept:
        source, rows = sql.records(kept)
        found += sql.fetch(
            f"""UPDATE transports_alert SET due_at = new.due_at, busy_until = new.busy_until,
                    attempts = new.attempts, held = new.held, sent_at = new.sent_at,
                    is_summary = new.is_summary
                FROM {source} AS new WHERE id = new.alert_id RETURNING id""",
            [rows],
        )
    return {alert_id for (alert_id,) in found}


def _update_deliveries(outcomes: Sequence[Outcome]) -> None:
    if not outcomes:
        return
    best = {each.alert.delivery_id: each for each in outcomes}
    attempts = Counter(each.alert.delivery_id for each in outcomes if each.attempted)
    source, rows = sql.records(
        [
            _DeliveryChange(
                id=key,
                state=each.state.value,
                reason=str(each.reason)[:_MAX_REASON],
                detail=each.alert.provider[:200],
                due_at=each.due_at,
                attempts=attempts[key],
            )
            for key, each in best.items()
        ]
    )
    stays = "(old.state = 'sent' OR (old.state = 'failed' AND new.state = 'skipped'))"
    changes = ", ".join(
        f"{name} = CASE WHEN {stays} THEN old.{name} ELSE new.{name} END"
        for name in ("state", "reason", "detail", "due_at")
    )
    sql.execute(
        f"""UPDATE notifications_delivery AS old
            SET {changes}, attempts = old.attempts + new.attempts, updated_at = %s
            FROM {source} AS new WHERE old.id = new.id""",
        [timezone.now(), rows],
    )


def _announce(failures: Sequence[Alert]) -> None:
    """A delivery has failed once no device has it, and none is still being tried."""
    waiting = Alert.objects.filter(user_id__in={each.user_id for each in failures}, due_at__isnull=False)
    failed = Delivery.objects.filter(
        id__in=among({each.delivery_id for each in failures}, "bigint"), state=DeliveryState.FAILED
    ).exclude(id__in=waiting.values("delivery_id"))
    fields = ("user_id", "channel", "type", "reason", "attempts", "send_id", "notification_id", "reference")
    events.emit("delivery.failed", ((row["user_id"], dict(row)) for row in failed.values(*fields)))
