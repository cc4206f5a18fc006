"""Takes due sends, most urgent first, and moves them on by one chunk.

A claim is the row lock of the chunk's own transaction. So a worker that dies gives its sends back at once,
and a chunk is stored together with the send's progress or not at all.
"""

import logging
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from core.background import runner
from core.db import sql
from core.db.transactions import OUTAGES, after_commit, atomic
from core.http import request_id
from notifications import events, metrics
from notifications.engine import audience, duplicates, ordering, recipient_pages, store
from notifications.engine.lanes import LANES, claim, due, lane, longest_waiting
from notifications.engine.ordering import Wait
from notifications.engine.planning import Part
from notifications.models import Channel, Delivery, DeliveryState, Reason, Send, SendStatus
from notifications.models.emails import is_address

logger = logging.getLogger(__name__)

_PROGRESS: dict[str, sql.Kind] = {
    **dict.fromkeys(("number", "total", "lane", *recipient_pages.OUTCOMES), "bigint"),
    "status": "text",
    "reached": "text",
    "fingerprint": "uuid",
    "recipients": "jsonb",
    "due_at": "timestamptz",
    "finished_at": "timestamptz",
}


class Step(NamedTuple):
    sends: int = 0
    full: bool = False  # It claimed as many as it may.
    postponed: int = 0  # This many sends have to come back for someone.
    next_at: datetime | None = None  # The first of those is due then.
    crowded: bool = False  # Most of its sends are for users whom another process is serving right now.


def step(*, claim_size: int | None = None, fair: bool = False) -> Step:
    """A fair step serves the lane that has waited longest, whatever its priority."""
    size, lanes = claim_size or settings.BELFRY_CLAIM_SIZE, longest_waiting() if fair else LANES
    return runner.isolate(partial(_advance, size, lanes), _count_failure) or Step(sends=1)


def deliver_page() -> bool:
    """Delivers one page of a send that another process is working on. Returns whether there was one."""
    try:
        return _deliver_page()
    except OUTAGES:
        raise
    except Exception as error:
        logger.warning("A page of a send failed, and is left to the send's own worker.", exc_info=error)
        return False


def record_undelivered(sends: Sequence[Send], state: str, reason: str) -> None:
    """Records those who were next on each send's list.

    For the others, the send's own status is the record.
    """
    Delivery.objects.bulk_create(
        (
            Delivery(
                user_id=user_id,
                send_id=send.id,
                type=send.content.type,
                channel=Channel.EMAIL if is_address(user_id) else Channel.IN_APP,
                state=state,
                reason=reason,
                attempts=send.attempts,
            )
            for send in sends
            for user_id in audience.next_on_the_list(send)
            if user_id  # An erased user's id is blank.
        ),
        batch_size=1000,
    )


@atomic
def _advance(claim_size: int, lanes: Sequence[int], claimed: list[int], numbers: Sequence[int]) -> Step:
    """Fills `claimed`, so that the caller knows the suspects if this raises."""
    claimed.clear()
    sends = claim(claim_size, lanes, numbers)
    if not sends:
        return Step()

    parts, finished = _fill_chunk(sends, claimed)
    taken = [send for send, _ in parts]
    started = [send for send in taken if send.status == SendStatus.QUEUED and not send.processed]
    waits = ordering.waits(parts)
    with request_id.using(taken[0].request_id if len(taken) == 1 else ""):
        outcomes, busy = store.deliver([_without(part, waits.get(part.send.number)) for part in parts])

    now, postponed, stuck = timezone.now(), [], 0
    keeps_place = ordering.may_keep_place(taken, busy)
    for send, user_ids in parts:
        wait, is_last = waits.get(send.number), send.number in finished
        if left := _left_over(user_ids, busy, wait):
            audience.put_back(send, left, are_last=is_last)
        was_due_at = send.due_at or now
        _count(send, outcomes, now, is_done=is_last and not left)
        if left and (is_last or len(left) == len(user_ids)):  # It has nobody else to go on with.
            makes_way = not (keeps_place or busy.isdisjoint(left))
            _postpone(send, wait, now + timedelta(seconds=events.BUSY_PAUSE) if makes_way else was_due_at)
            postponed.append(send.due_at or now)
            stuck += send.due_at == was_due_at or (not wait and len(taken) == claim_size)
    _save_progress(taken)
    after_commit(_report, taken, started, outcomes)
    return Step(
        len(taken),
        len(taken) == claim_size,
        len(postponed),
        min(postponed, default=None),
        2 * stuck > len(taken),
    )


def _fill_chunk(sends: Sequence[Send], claimed: list[int]) -> tuple[list[Part], set[int]]:
    """Returns the parts in the order of acceptance, and the numbers of the sends that they would finish."""
    parts: list[Part] = []
    finished, capacity = set(), settings.BELFRY_CHUNK_SIZE
    for send in sends:
        # A later send could not see whom this one still lists, if they shared a chunk that did not finish it.
        goes_alone = send.is_listed and not audience.is_all_in_its_row(send)
        if parts and (goes_alone or send.total - send.processed > capacity):
            break  # It is next, and has a whole chunk then.
        claimed.append(send.number)
        is_whole = len(sends) > 1 and send.is_listed and not goes_alone
        user_ids, is_last = audience.take(send, capacity if is_whole else min(capacity, _next_part(send)))
        parts.append(Part(send, user_ids))
        if is_last:
            finished.add(send.number)
        elif send.status == SendStatus.QUEUED and not send.is_listed:
            send.total = send.processed + len(user_ids) + audience.count_remaining(send)
        duplicates.keep_fingerprint_once(send, max(send.total, len(user_ids)))
        if not (capacity := capacity - len(user_ids)) or (send.is_listed and not is_last):
            break
    return sorted(parts, key=lambda part: part.send.number), finished


def _next_part(send: Send) -> int:
    """The first chunk's worth is committed in small parts, so that sockets are written to meanwhile."""
    if send.by_zone:  # An occurrence is dozens of these, and nobody counts its milliseconds.
        return settings.BELFRY_CHUNK_SIZE
    if not send.processed:
        return settings.BELFRY_FIRST_PART_SIZE
    if (left := settings.BELFRY_CHUNK_SIZE - send.processed) > 0:
        return min(left, 2 * settings.BELFRY_FIRST_PART_SIZE)
    return settings.BELFRY_CHUNK_SIZE


def _without(part: Part, wait: Wait | None) -> Part:
    return (
        Part(part.send, [user_id for user_id in part.user_ids if user_id not in wait.user_ids])
        if wait
        else part
    )


def _left_over(user_ids: Sequence[str], busy: set[str], wait: Wait | None) -> list[str]:
    waiting = wait.user_ids if wait else ()
    return [user_id for user_id in user_ids if user_id in busy or user_id in waiting] if busy or wait else []


@atomic
def _deliver_page() -> bool:
    if (page := recipient_pages.borrow()) is None:
        return False
    part = Part(page.send, audience.still_among(page.send, page.user_ids))
    wait = ordering.waits([part]).get(page.send.number)
    if wait and len(wait.user_ids) == len(part.user_ids):
        return False
    with request_id.using(page.send.request_id):
        outcomes, busy = store.deliver([_without(part, wait)])
    counts = {outcome: count for (_, outcome), count in outcomes.items()}
    recipient_pages.finish(page, counts, _left_over(part.user_ids, busy, wait))
    after_commit(_report, [page.send], [], outcomes)
    return True


def _count(send: Send, outcomes: Counter[tuple[int, str]], now: datetime, *, is_done: bool) -> None:
    for name in recipient_pages.OUTCOMES:
        if count := outcomes.get((send.number, name)):
            setattr(send, name, getattr(send, name) + count)
    if is_done:
        send.status, send.total, send.reached = SendStatus.DONE, send.processed, ""
        send.due_at, send.finished_at = None, now
        return
    send.due_at = now
    if send.processed or not audience.is_all_in_its_row(send):
        send.status, send.lane = SendStatus.RUNNING, lane(send.priority, running=True)
        send.total = max(send.total, send.processed)


def _postpone(send: Send, wait: Wait | None, earliest: datetime) -> None:
    send.due_at = earliest
    if wait:
        send.lane, send.due_at = max(send.lane, wait.lane), max(earliest, wait.due_at)


def _save_progress(sends: Sequence[Send]) -> None:
    source, rows = sql.table(map(attrgetter(*_PROGRESS), sends), **_PROGRESS)
    changes = ", ".join(f"{name} = new.{name}" for name in _PROGRESS if name != "number")
    for name in ("left_out", "withdrawn"):
        changes += f", {name} = CASE WHEN new.due_at IS NOT NULL THEN send.{name} END"
    sql.defer(
        f"""UPDATE notifications_send AS send SET {changes}, attempts = 0, reason = ''
            FROM {source} AS new WHERE send.number = new.number""",
        [rows],
    )


def _report(sends: Sequence[Send], started: Sequence[Send], outcomes: Counter[tuple[int, str]]) -> None:
    now = timezone.now()
    labels = {send.number: metrics.type_label(send.content.type) for send in sends}
    for (number, outcome), count in outcomes.items():
        metrics.outcomes.labels(labels[number], outcome).inc(count)
    for send in started:
        if send.status != SendStatus.QUEUED:
            metrics.latency.observe(_waited(send, now))
    for send in sends:
        if send.status == SendStatus.DONE:
            metrics.duration.observe(_waited(send, now))
            metrics.recipients.observe(send.total)
            with request_id.using(send.request_id):
                logger.info(
                    "A %s send created %d of %d.",
                    send.content.type,
                    send.created,
                    send.total,
                    extra={"send_id": str(send.id)},
                )


def _waited(send: Send, now: datetime) -> float:
    return (now - send.first_due_at).total_seconds()


@atomic
def _count_failure(number: int, error: Exception) -> None:
    send = due().select_for_update(skip_locked=True, no_key=True).filter(number=number).first()
    if send is None:
        return
    send.attempts += 1
    send.reason = type(error).__name__  # Its message may quote a user's text.
    is_final = send.attempts >= settings.BELFRY_SEND_ATTEMPTS
    if is_final:
        recipient_pages.settle(send)
        send.status, send.due_at, send.finished_at = SendStatus.FAILED, None, timezone.now()
        send.failed = audience.count_remaining(send)
        send.total = send.processed + send.failed
        record_undelivered([send], DeliveryState.FAILED, Reason.ERROR)
        metrics.outcomes.labels(metrics.type_label(send.content.type), "failed").inc(send.failed)
    else:
        send.due_at = runner.backoff(send.attempts, settings.BELFRY_SEND_BACKOFF)
    send.save()
    runner.errors.labels("sends").inc()
    metrics.failures.labels(str(is_final).lower()).inc()
    with request_id.using(send.request_id):
        logger.error(
            "Attempt %d at a send failed.", send.attempts, exc_info=error, extra={"send_id": str(send.id)}
        )
