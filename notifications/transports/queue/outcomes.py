"""Writes down what became of alerts: in the queue, in `Delivery`, and as each channel's last outcome."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from core.db import sql
from core.db.sql import among
from core.db.transactions import OUTAGES, atomic
from notifications.models import Delivery, DeliveryState
from notifications.models.emails import is_address
from notifications.transports.base import (
    Accepted,
    AccountFault,
    DropDevice,
    Retry,
    TransportError,
    UnclearRefusal,
)
from notifications.transports.channels.bundles import Bundle
from notifications.transports.channels.registry import all_channels
from notifications.transports.dispatch import retries
from notifications.transports.dispatch.dispatcher import Call, Fault, log_fault
from notifications.transports.models import TEST, Alert, AlertQuerySet, CallState, Device, LastOutcome
from notifications.transports.queue import account_faults, receipts

# A user's devices share one Delivery, which shows the best of what happened to them.
_BEST_LAST = [
    DeliveryState.SKIPPED,
    DeliveryState.FAILED,
    DeliveryState.HELD,
    DeliveryState.STORED,
    DeliveryState.SENT,
]
_MAX_REASON = 40
# An older alert spends attempts on a Retry-After too, so that one message cannot pause a provider for ever.
_FREE_PAUSES_FOR = timedelta(days=1)

POSTPONED = "postponed"  # A call that ends with this reason goes to the back of the queue.


class Outcome(NamedTuple):
    """What became of one alert."""

    alert: Alert
    state: DeliveryState
    reason: str = ""
    due_at: datetime | None = None  # With one, the alert stays in the queue.
    attempted: bool = False
    is_free: bool = False  # The attempt does not count.
    is_throttled: bool = False  # Until it is due, nothing else goes to its user through this provider.
    remember: bool = False  # It counts towards a summary.
    is_summary: bool = False
    error: str = ""  # With one, the alert is kept, so that it can be replayed.

    @property
    def attempts(self) -> int:
        return int(self.attempted and not self.is_free)

    @property
    def keeps_row(self) -> bool:
        return bool(self.due_at or self.remember or self.error)


class _AlertChange(NamedTuple):
    alert_id: int
    due_at: datetime | None
    busy_until: datetime | None
    error: str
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
    attempts: int  # They are added to the earlier ones.


def not_sent(alert: Alert, reason: str, until: datetime | None = None) -> Outcome:
    """With `until` the alert is held, and without it dropped."""
    return Outcome(alert, DeliveryState.HELD if until else DeliveryState.SKIPPED, reason, until)


def put_back(alert: Alert) -> Outcome:
    """Ends the lease. The alert keeps its place in the queue."""
    return Outcome(alert, DeliveryState.STORED, due_at=alert.due_at)


def after_failure(alert: Alert, error: TransportError) -> Outcome:
    failed = Outcome(alert, DeliveryState.FAILED, error.reason, attempted=True)
    # Whoever sends a test is waiting for its result.
    if alert.source == TEST:
        return failed
    if not isinstance(error, Retry):
        return failed._replace(error=error.reason if isinstance(error, UnclearRefusal) else "")
    if isinstance(error, AccountFault):
        is_free = timezone.now() - alert.created_at < account_faults.KEPT_FOR
        if not is_free and alert.attempts + 1 >= settings.BELFRY_ALERT_ATTEMPTS:
            return failed._replace(error=error.reason)
        again = account_faults.next_attempt(alert)
        return failed._replace(state=DeliveryState.STORED, due_at=again, is_free=is_free)
    failed = failed._replace(is_throttled=bool(error.after) and not error.for_everybody)
    if error.after and timezone.now() - alert.created_at < _FREE_PAUSES_FOR:
        # Under a provider's pause it is due at once, so that it goes when an admin ends the pause.
        due_at = retries.asked_to_wait_until(error) if failed.is_throttled else timezone.now()
        return failed._replace(state=DeliveryState.STORED, due_at=due_at, is_free=True)
    failed = failed._replace(error=error.error[:100] if isinstance(error, Fault) else "")
    if (attempts := alert.attempts + 1) >= settings.BELFRY_ALERT_ATTEMPTS:
        return failed
    again = retries.next_attempt(error, attempts=attempts, first_wait=settings.BELFRY_ALERT_BACKOFF)
    return failed._replace(state=DeliveryState.STORED, due_at=again)


@atomic
def record(calls: Sequence[Call[Bundle]]) -> None:
    made = defaultdict(list)
    for call in sorted(calls, key=lambda call: call.subject.alerts[0].provider):  # This orders the locks.
        alert = call.subject.alerts[0]
        retries.pause_if_asked(alert.provider, call.error)
        if isinstance(call.error, DropDevice) and alert.device_id:
            # A device that has been registered again since is known to work.
            Device.objects.filter(id=alert.device_id, registered_at__lte=alert.created_at).delete()
        if call.attempted:
            made[alert.channel].append(call)
    for name, theirs in made.items():
        try:
            atomic(all_channels()[name].record)(theirs)
        except OUTAGES:
            raise
        except Exception as error:  # Without their outcomes, these alerts would be sent again and again.
            log_fault("channel_fault", error)
    save([outcome for call in calls for outcome in _outcomes_of(call)])
    receipts.expect(calls)
    account_faults.log(calls)


@atomic
def replay(alerts: AlertQuerySet) -> None:
    """Gives those that ended with an error a fresh set of attempts."""
    failed, now = alerts.failed(), timezone.now()
    deliveries = Delivery.objects.filter(id__in=failed.values("delivery_id"), state=DeliveryState.FAILED)
    deliveries.update(state=DeliveryState.STORED, due_at=now, updated_at=now)
    failed.update(attempts=0, error="", due_at=now)


def note_last(entries: Iterable[LastOutcome]) -> None:
    """Stores them with the present time. Of several for one user and channel, the last counts."""
    now = timezone.now()
    latest = {(entry.user_id, entry.channel): entry for entry in entries if not is_address(entry.user_id)}
    for entry in latest.values():
        entry.at = now
    LastOutcome.objects.bulk_create(
        [latest[key] for key in sorted(latest)],
        update_conflicts=True,
        unique_fields=["user_id", "channel"],
        update_fields=["state", "reason", "at"],
    )


def _outcomes_of(call: Call[Bundle]) -> list[Outcome]:
    bundle, rows, error = call.subject, call.subject.rows, call.error
    if not call.attempted:
        if error is None:
            return [put_back(row) for row in rows]
        if error.reason == POSTPONED:
            return [put_back(row)._replace(due_at=timezone.now()) for row in rows]
        return [Outcome(row, DeliveryState.FAILED, error.reason) for row in rows]
    if error:
        failures = [after_failure(row, error) for row in rows]
        # The alerts of one message come back together, whatever the jitter gave each.
        again = min((failure.due_at for failure in failures if failure.due_at), default=None)
        return [failure._replace(due_at=failure.due_at and again) for failure in failures]
    newest = {row.source: row for row in rows}
    remark = call.result.reason if isinstance(call.result, Accepted) else ""
    return [
        Outcome(
            row,
            DeliveryState.SENT,
            "summary" if bundle.total > 1 or len(rows) > len(bundle.alerts) else remark,
            attempted=True,
            remember=bundle.counted and row is newest[row.source] and not row.urgent,
            is_summary=bundle.total > settings.BELFRY_SUMMARY_THRESHOLD,
        )
        for row in rows
    ]


def save(outcomes: Sequence[Outcome]) -> None:
    if outcomes:
        _save(outcomes)


@atomic
def _save(outcomes: Sequence[Outcome]) -> None:
    present = _update_queue(outcomes)
    # An alert that was cancelled during its call keeps that reason, unless the call went through.
    news = [
        outcome
        for outcome in sorted(outcomes, key=lambda outcome: _BEST_LAST.index(outcome.state))
        if outcome.state == DeliveryState.SENT or (outcome.alert.id in present and outcome.reason)
    ]
    _update_deliveries(news)
    note_last(
        LastOutcome(
            user_id=outcome.alert.user_id,
            channel=outcome.alert.channel,
            state=CallState.QUEUED if outcome.state == DeliveryState.STORED else outcome.state,
            reason=outcome.reason,
        )
        for outcome in news
        if outcome.alert.id in present  # Otherwise its user may just have been erased.
        and (outcome.attempted or (outcome.alert.source == TEST and not outcome.due_at))
    )
    if failures := [outcome.alert for outcome in news if outcome.state == DeliveryState.FAILED]:
        _announce(failures)


def _update_queue(outcomes: Sequence[Outcome]) -> set[int]:
    """Returns the ids of those that were still there."""
    now = timezone.now()
    source, ids = sql.column([outcome.alert.id for outcome in outcomes if not outcome.keeps_row], "bigint")
    found = sql.fetch(f"DELETE FROM transports_alert WHERE id IN {source} RETURNING id", [ids])
    kept = [
        _AlertChange(
            alert_id=outcome.alert.id,
            due_at=outcome.due_at,
            busy_until=outcome.due_at if outcome.is_throttled else None,
            error=outcome.error,
            attempts=outcome.alert.attempts + outcome.attempts,
            held=outcome.alert.held or outcome.state == DeliveryState.HELD,
            sent_at=now if outcome.remember else None,
            is_summary=outcome.is_summary,
        )
        for outcome in outcomes
        if outcome.keeps_row
    ]
    if kept:
        source, rows = sql.records(kept)
        found += sql.fetch(
            f"""UPDATE transports_alert SET due_at = new.due_at, busy_until = new.busy_until,
                    error = new.error, attempts = new.attempts, held = new.held, sent_at = new.sent_at,
                    is_summary = new.is_summary
                FROM {source} AS new WHERE id = new.alert_id RETURNING id""",
            [rows],
        )
    return {alert_id for (alert_id,) in found}


def _update_deliveries(outcomes: Sequence[Outcome]) -> None:
    if not outcomes:
        return
    best = {outcome.alert.delivery_id: outcome for outcome in outcomes}
    attempts = Counter(outcome.alert.delivery_id for outcome in outcomes if outcome.attempts)
    source, rows = sql.records(
        [
            _DeliveryChange(
                id=key,
                state=outcome.state.value,
                reason=str(outcome.reason)[:_MAX_REASON],
                detail=outcome.alert.provider[:200],
                due_at=outcome.due_at,
                attempts=attempts[key],
            )
            for key, outcome in best.items()
        ]
    )
    stays = "(old.state IN ('sent', 'delivered') OR (old.state = 'failed' AND new.state = 'skipped'))"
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
    waiting = Alert.objects.filter(user_id__in={alert.user_id for alert in failures}, due_at__isnull=False)
    failed = Delivery.objects.filter(
        id__in=among({alert.delivery_id for alert in failures}, "bigint"), state=DeliveryState.FAILED
    ).exclude(id__in=waiting.values("delivery_id"))
    receipts.announce_failed(failed)
