"""The queue of webhook calls, signed to the Standard Webhooks specification."""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from copy import copy
from datetime import datetime, timedelta
from functools import partial
from operator import attrgetter
from typing import NamedTuple
from uuid import UUID

import standardwebhooks
from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone, translation

from core.background import runner
from core.background.isolation import isolating
from core.db import sql
from core.db.transactions import atomic
from core.text.jsontext import Json, dumps
from notifications.transports.base import DropDevice, Retry, TransportError
from notifications.transports.dispatch import retries
from notifications.transports.dispatch.dispatcher import Call, lease_end
from notifications.transports.models import CallState, Webhook, WebhookCall
from notifications.transports.providers import http
from notifications.transports.webhooks import events, services

logger = logging.getLogger(__name__)

_HISTORY = 20

# It makes the body and the headers of one attempt, from the call and the body that Belfry itself would send.
Signer = Callable[[WebhookCall, bytes], tuple[bytes, dict[str, str]]]
# By a webhook's `protocol`. Each may query, and gives None if what the webhook belonged to is gone.
signers: dict[str, Callable[[Webhook], Signer | None]] = {}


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
    jobs, unsent = [], []
    sign = signers[webhook.protocol](webhook) if webhook.protocol else partial(_sign, webhook)
    for row, body in zip(rows, isolating(_bodies_of, rows), strict=True):
        if not settings.BELFRY_OUTBOUND:
            unsent.append(_end(row, CallState.SKIPPED, "outbound_off"))
        elif not webhook.enabled and row.event != events.TEST_EVENT:
            unsent.append(_end(row, CallState.FAILED, "webhook_disabled"))
        elif body is None or sign is None:
            unsent.append(_end(row, CallState.SKIPPED, "removed"))
        elif isinstance(body, Exception):  # The fault is Belfry's, so it does not count against the webhook.
            logger.error("The webhook call %s could not be prepared.", row.id, exc_info=body)
            runner.errors.labels("webhook_calls").inc()
            unsent.append(_after_attempt(row, Retry(type(body).__name__[:64]), seconds=0))
        else:
            jobs.append([Call("webhook", partial(_post, webhook.url, sign, row, body), row)])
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
    # A call that was not made still has the due time that it was claimed with, and so its place in the queue.
    _save(
        [
            _after_attempt(call.subject, call.error, call.seconds) if call.attempted else call.subject
            for call in calls
        ]
    )
    for webhook_id, made in sorted(by_webhook.items()):
        _note_health(webhook_id, made)


def payloads_of(rows: Sequence[WebhookCall]) -> dict[UUID, Json | None]:
    """Returns what each call would send now."""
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


def _bodies_of(rows: Sequence[WebhookCall]) -> list[bytes | None]:
    payloads = payloads_of(rows)
    return [None if payloads[row.id] is None else dumps(payloads[row.id]) for row in rows]


@atomic
def _lease(webhook: Webhook, limit: int) -> list[WebhookCall]:
    due = webhook.calls.filter(due_at__lte=timezone.now()).order_by("due_at")
    rows: list[WebhookCall] = []
    for chosen in (due.filter(event__in=events.URGENT), due.exclude(event__in=events.URGENT)):
        rows += sorted(chosen.select_for_update(skip_locked=True)[: limit - len(rows)], key=attrgetter("id"))
    _postpone([row.id for row in rows])
    return rows


def _postpone(call_ids: Sequence[UUID]) -> None:
    WebhookCall.objects.filter(id__in=call_ids, state=CallState.QUEUED).update(due_at=lease_end())


def _sign(webhook: Webhook, call: WebhookCall, body: bytes) -> tuple[bytes, dict[str, str]]:
    call_id, now = call.id, timezone.now()
    secrets = [webhook.secret]
    if webhook.old_secret_until and now < webhook.old_secret_until:
        secrets.append(webhook.old_secret)
    signatures = [
        standardwebhooks.Webhook(secret).sign(str(call_id), now, body.decode()) for secret in secrets
    ]
    return body, {
        "webhook-id": str(call_id),
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(signatures),
    }


def _post(url: str, sign: Signer, call: WebhookCall, body: bytes) -> None:
    body, headers = sign(call, body)
    headers["Content-Type"] = "application/json"
    answer = http.post(url, body=body, headers=headers, guard=services.guard())
    if answer.status == 410:
        raise DropDevice("http_410")
    if not 200 <= answer.status < 300:
        raise Retry(f"http_{answer.status}", after=answer.retry_after, for_everybody=True)


def _after_attempt(row: WebhookCall, error: TransportError | None, seconds: float) -> WebhookCall:
    """Returns a changed copy, since a transaction may be run again."""
    row = copy(row)
    row.attempts += 1
    attempt = {"at": timezone.now(), "error": error.reason if error else None, "seconds": round(seconds, 3)}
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
