"""The queue of webhook calls, signed to the Standard Webhooks specification."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple
from uuid import UUID

import standardwebhooks
from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone, translation

from core.db import sql
from core.db.transactions import atomic
from core.text.jsontext import Json, dumps
from notifications.transports.base import DropDevice, Retry
from notifications.transports.dispatch import retries
from notifications.transports.dispatch.dispatcher import Call, lease_end
from notifications.transports.models import CallState, Webhook, WebhookCall
from notifications.transports.providers import http
from notifications.transports.webhooks import events, services

logger = logging.getLogger(__name__)

_HISTORY = 20


class _Change(NamedTuple):
    """The fields of a WebhookCall that an attempt changes."""

    id: UUID
    state: str
    reason: str
    attempts: int
    history: list[Json] | None
    due_at: datetime | None


def due_destinations() -> list[str]:
    now = timezone.now()
    due = WebhookCall.objects.filter(webhook=OuterRef("pk"), due_at__lte=now)
    waiting = Webhook.objects.filter(Exists(due)).exclude(paused_until__gt=now)
    return [str(webhook_id) for webhook_id in waiting.values_list("id", flat=True)]


def claim(destination: str, limit: int) -> list[list[Call[WebhookCall]]] | None:
    webhook = Webhook.objects.filter(id=destination).first()
    rows = _lease(webhook, limit) if webhook else []
    if not (webhook and rows):
        return None
    payloads = payloads_of(rows)
    jobs, unsent = [], []
    for row in rows:
        if not settings.BELFRY_OUTBOUND:
            unsent.append(_end(row, CallState.SKIPPED, "outbound_off"))
        elif not webhook.enabled and row.event != events.TEST_EVENT:
            unsent.append(_end(row, CallState.FAILED, "webhook_disabled"))
        elif (payload := payloads[row.id]) is None:
            unsent.append(_end(row, CallState.SKIPPED, "removed"))
        else:
            jobs.append([Call("webhook", partial(_post, webhook, row.id, dumps(payload)), row)])
    _save(unsent)
    return jobs


def renew(calls: Sequence[Call[WebhookCall]]) -> None:
    _postpone([call.subject.id for call in calls])


@atomic
def record(calls: Sequence[Call[WebhookCall]]) -> None:
    by_webhook = defaultdict(list)
    for call in calls:
        if call.attempted:
            by_webhook[call.subject.webhook_id].append(call)
    _save([_after(call) for call in calls])
    for webhook_id, made in sorted(by_webhook.items()):
        _note_health(webhook_id, made)


def payloads_of(rows: Sequence[WebhookCall]) -> dict[UUID, Json | None]:
    """What each call would send now."""
    by_event = defaultdict(list)
    for row in rows:
        by_event[row.event].append(row)
    payloads: dict[UUID, Json | None] = {}
    with translation.override(settings.LANGUAGE_CODE):
        for event, group in by_event.items():
            rendered = events.renderers.get(event, list)([row.ref for row in group])
            for row, data in zip(group, rendered, strict=True):
                envelope = {"type": event, "timestamp": row.created_at, "data": data}
                payloads[row.id] = None if data is None else envelope
    return payloads


@atomic
def _lease(webhook: Webhook, limit: int) -> list[WebhookCall]:
    due = webhook.calls.filter(due_at__lte=timezone.now()).order_by("due_at")
    rows = sorted(due.select_for_update(skip_locked=True)[:limit], key=lambda row: row.id)
    _postpone([row.id for row in rows])
    return rows


def _postpone(call_ids: Sequence[UUID]) -> None:
    WebhookCall.objects.filter(id__in=call_ids, state=CallState.QUEUED).update(due_at=lease_end())


def _post(webhook: Webhook, call_id: UUID, body: bytes) -> None:
    now = timezone.now()
    secrets = [webhook.secret]
    if webhook.old_secret_until and now < webhook.old_secret_until:
        secrets.append(webhook.old_secret)
    signatures = [standardwebhooks.Webhook(each).sign(str(call_id), now, body.decode()) for each in secrets]
    headers = {
        "Content-Type": "application/json",
        "webhook-id": str(call_id),
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(signatures),
    }
    answer = http.post(webhook.url, body=body, headers=headers, guard=services.guard())
    if answer.status == 410:
        raise DropDevice("http_410")
    if not 200 <= answer.status < 300:
        raise Retry(f"http_{answer.status}", after=answer.retry_after)


def _after(call: Call[WebhookCall]) -> WebhookCall:
    """A changed copy, since a transaction may be run again."""
    row, error = copy(call.subject), call.error
    if not call.attempted:
        return row  # it still has the due time that it was claimed with, and so its place in the queue
    row.attempts += 1
    attempt = {
        "at": timezone.now(),
        "error": error.reason if error else None,
        "seconds": round(call.seconds, 3),
    }
    row.history = [*(row.history or []), attempt][-_HISTORY:]
    if error is None:
        return _end(row, CallState.SENT, "")
    last = row.attempts >= settings.BELFRY_WEBHOOK_ATTEMPTS or row.event == events.TEST_EVENT
    if last or not isinstance(error, Retry):
        return _end(row, CallState.FAILED, error.reason)
    row.reason = error.reason
    row.due_at = retries.next_attempt(
        error, attempts=row.attempts, first_wait=settings.BELFRY_WEBHOOK_BACKOFF
    )
    return row


def _end(row: WebhookCall, state: CallState, reason: str) -> WebhookCall:
    row.state, row.reason, row.due_at = state.value, reason, None
    return row


def _save(rows: Sequence[WebhookCall]) -> None:
    if not rows:
        return
    source, values = sql.records(
        [_Change(**{name: getattr(row, name) for name in _Change._fields}) for row in rows]
    )
    sql.execute(
        f"""UPDATE transports_webhookcall SET state = new.state, reason = new.reason, attempts = new.attempts,
                history = new.history, due_at = new.due_at
            FROM {source} AS new WHERE transports_webhookcall.id = new.id""",
        [values],
    )


def _note_health(webhook_id: UUID, calls: Sequence[Call[WebhookCall]]) -> None:
    webhook, now = Webhook.objects.filter(id=webhook_id), timezone.now()
    errors = [call.error for call in calls if call.error]
    waits = [retries.asked_to_wait_until(error) for error in errors if isinstance(error, Retry)]
    if until := max(filter(None, waits), default=None):
        webhook.exclude(paused_until__gt=until).update(paused_until=until)
    if any(isinstance(error, DropDevice) for error in errors):
        _disable(webhook_id, webhook, "gone")
    elif len(errors) < len(calls):
        webhook.exclude(failing_since=None).update(failing_since=None)
    elif any(call.subject.event != events.TEST_EVENT for call in calls):
        webhook.filter(failing_since=None).update(failing_since=now)
        long_ago = now - timedelta(seconds=settings.BELFRY_WEBHOOK_DISABLE_AFTER)
        _disable(webhook_id, webhook.filter(failing_since__lte=long_ago), "failing")


def _disable(webhook_id: UUID, webhook: QuerySet[Webhook], reason: str) -> None:
    if webhook.filter(enabled=True).update(enabled=False, disabled_reason=reason):
        logger.warning("The webhook %s has been disabled: %s.", webhook_id, reason)
