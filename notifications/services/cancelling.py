"""Stops sends that are not finished, and starts one again that has failed."""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from core.db.sql import among
from core.db.transactions import atomic
from core.errors import Conflict
from notifications import tasks
from notifications.engine import audience, queue, recipient_pages
from notifications.models import DeliveryState, Reason, RecipientPage, Send, SendStatus
from notifications.selectors import send_by_id


@atomic
def cancel_send(*, send_id: UUID | str) -> Send:
    """Stops it after the chunks in progress. Those who have it keep it."""
    cancel_some(Send.objects.filter(number=send_by_id(send_id).number), Reason.CANCELLED)
    send = send_by_id(send_id)
    if send.status == SendStatus.DONE:
        raise Conflict("This send is done. Retract it to take it back.", code="send_done")
    return send


@atomic
def replay_send(*, send_id: UUID | str) -> Send:
    """Queues a failed send again, from where it stopped."""
    send = Send.objects.select_for_update(no_key=True).get(number=send_by_id(send_id).number)
    if send.status != SendStatus.FAILED:
        raise Conflict(
            f"Only a failed send can be replayed. This one is {send.status}.", code="send_not_failed"
        )
    _forget_failure(send)
    send.status, send.due_at, send.finished_at = SendStatus.QUEUED, timezone.now(), None
    send.save()
    tasks.sends.wake(send.priority)
    return send


@atomic
def cancel_some(sends: QuerySet[Send], reason: str) -> bool:
    """Cancels as many as have about a chunk of recipients together. Returns whether more are left."""
    found, more = _lock_unfinished(sends)
    if found:
        _cancel(found, reason)
    return bool(more)


def withdraw_some(sends: QuerySet[Send], user_ids: Sequence[str]) -> int | None:
    """The sends go on for the others. Returns the number after which more are left."""
    found, more = _lock_unfinished(sends)
    pointless = []
    for send in found:
        if send.has_begun:
            recipient_pages.settle(send)
        send.withdrawn = sorted({*(send.withdrawn or ()), *user_ids})
        send.save(update_fields=["withdrawn", *recipient_pages.OUTCOMES])
        is_whole = not send.has_begun and audience.is_all_in_its_row(send)
        if is_whole and {*send.recipients} <= {*send.withdrawn}:
            pointless.append(send)
    if pointless:
        _cancel(pointless, Reason.RETRACTED)
    return more


def _lock_unfinished(sends: QuerySet[Send]) -> tuple[list[Send], int | None]:
    """Returns the first few, and the number after which there are more."""
    unfinished = sends.exclude(status__in=[SendStatus.DONE, SendStatus.CANCELLED])
    size = settings.BELFRY_CHUNK_SIZE
    if not (totals := dict(unfinished.order_by("number").values_list("number", "total")[: size + 1])):
        return [], None
    numbers = [*totals][: max(1, bisect([*accumulate(max(1, total) for total in totals.values())], size))]
    chosen = unfinished.filter(number__in=among(numbers, "bigint")).order_by("number")
    locked = chosen.select_for_update(no_key=True, of=["self"]).select_related("content")
    return list(locked), numbers[-1] if len(numbers) < len(totals) else None


def _cancel(found: Sequence[Send], reason: str) -> None:
    for send in found:
        if send.status == SendStatus.FAILED:
            _forget_failure(send)
        if send.has_begun:
            recipient_pages.settle(send)
            send.save(update_fields=recipient_pages.OUTCOMES)
    queue.record_undelivered(found, DeliveryState.SKIPPED, reason)
    RecipientPage.objects.filter(send__in=among([send.id for send in found], "uuid")).delete()
    Send.objects.filter(number__in=among([send.number for send in found], "bigint")).update(
        status=SendStatus.CANCELLED,
        reason=reason,
        failed=0,
        recipients=[],
        left_out=None,
        withdrawn=None,
        reached="",
        due_at=None,
        finished_at=timezone.now(),
    )


def _forget_failure(send: Send) -> None:
    send.deliveries.filter(notification=None, state=DeliveryState.FAILED).delete()
    send.attempts, send.failed, send.reason = 0, 0, ""
