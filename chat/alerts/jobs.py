"""Sending a message writes one job, whatever the size of its chat. A worker turns it into members' alerts.

Mentions and small chats are the inbox processes' work. Large chats take turns in the schedule's process.
"""

import logging
from bisect import bisect
from collections.abc import Collection, Sequence
from datetime import timedelta
from itertools import accumulate, groupby
from operator import attrgetter
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from chat.alerts import content, mentions
from chat.models import AlertJob, Message, Standing
from core.background.tasks import app, wake
from core.db import sql
from core.db.transactions import OUTAGES, atomic
from core.errors import RateLimited
from core.text.jsontext import dumps
from notifications import catalog
from notifications.engine import rules
from notifications.models import Priority
from notifications.transports import alerts

logger = logging.getLogger(__name__)

SWEEP_INTERVAL = 1
_JOBS_AT_ONCE = 100
_GATHER = 0.25  # seconds of messages that one task takes, when they come quickly
_RETRY_AFTER = timedelta(seconds=30)
_QUEUE = """
    INSERT INTO chat_alertjob (message_id, is_mention, mentioned, reached, due_at) VALUES (%s, %s, %s, '', %s)
"""


class _Behind(NamedTuple):
    job_id: int
    user_id: str


def queue(message: Message, *, mentioned: Sequence[str], edited: bool = False) -> None:
    """In the message's transaction. An edit alerts only those whom it newly mentions."""
    kinds = ([True] if mentioned else []) + ([] if edited else [False])
    for is_mention in kinds:
        sql.defer(_QUEUE, [message.id, is_mention, dumps(mentioned).decode(), timezone.now()])
        if is_mention:
            wake(alert_members, priority=Priority.CRITICAL)
        else:
            wake(alert_members, priority=Priority.HIGH, rest=_GATHER)


@app.task
def alert_members() -> None:
    if step(_quick()):
        wake(alert_members, priority=Priority.NORMAL)  # behind whatever else has come meanwhile


def sweep() -> None:
    """Does what no worker has come for, as when the broker is down."""
    late = AlertJob.objects.filter(_quick(), due_at__lt=timezone.now() - timedelta(seconds=SWEEP_INTERVAL))
    while late.exists() and step(_quick()):
        pass


def sweep_large_chats() -> None:
    def waiting() -> list[UUID]:
        due = AlertJob.objects.filter(~_quick(), due_at__lte=timezone.now())
        return list(due.values_list("message__chat", flat=True).distinct())

    while sum(step(Q(message__chat=alert, is_mention=False)) for alert in waiting()):
        pass


def _quick() -> Q:
    return Q(is_mention=True) | Q(message__chat__room__member_count__lte=settings.BELFRY_FIRST_PART_SIZE)


@atomic
def step(chosen: Q = Q()) -> bool:  # noqa: B008
    """Deals with about one chunk of members, from one job or several. Returns whether there may be more."""
    due = AlertJob.objects.filter(chosen, due_at__lte=timezone.now()).order_by("-is_mention", "due_at", "id")
    claimed = due.select_for_update(of=["self"], skip_locked=True).select_related("message__chat__room")
    if not (jobs := list(claimed[:_JOBS_AT_ONCE])):
        return False
    sizes = list(
        accumulate(
            len(job.mentioned) if job.is_mention else job.message.chat.room.member_count for job in jobs
        )
    )
    _attempt(jobs[: max(1, bisect(sizes, settings.BELFRY_CHUNK_SIZE))])
    return len(jobs) == _JOBS_AT_ONCE or sizes[-1] >= settings.BELFRY_CHUNK_SIZE


def _attempt(jobs: Sequence[AlertJob]) -> None:
    """A job that fails is put off, and the others go through."""
    try:
        with transaction.atomic():
            _advance(jobs)
    except OUTAGES:
        raise
    except Exception as error:
        if len(jobs) > 1:
            for job in jobs:
                _attempt([job])
            return
        if not isinstance(error, RateLimited):
            logger.exception("The alerts for message %s failed.", jobs[0].message_id)
        AlertJob.objects.filter(id=jobs[0].id).update(due_at=timezone.now() + _RETRY_AFTER)


def _advance(jobs: Sequence[AlertJob]) -> None:
    wanted = {job.id: job for job in jobs if not job.message.deleted_at}
    for job in wanted.values():
        if job.is_mention:
            mentions.notify(job.message, job.mentioned)
    behind = _members_behind(wanted)
    alerts.raise_alerts(
        [
            request
            for job_id, rows in groupby(behind, attrgetter("job_id"))
            for request in _requests(wanted[job_id], {row.user_id for row in rows})
        ]
    )
    finished = AlertJob.objects.filter(id__in=[job.id for job in jobs])
    if len(behind) == settings.BELFRY_CHUNK_SIZE:
        job_id, user_id = behind[-1]
        AlertJob.objects.filter(id=job_id).update(reached=user_id)
        finished = finished.exclude(id__gte=job_id, is_mention=False)
    finished.delete()


def _members_behind(job_ids: Collection[int]) -> list[_Behind]:
    """Up to a chunk of job ids, each with a member who has not read its message."""
    rows = AlertJob.objects.filter(
        id__in=job_ids,
        is_mention=False,
        message__chat__members__read_seq__lt=F("message__seq"),
        message__chat__members__standing=Standing.JOINED,
        message__chat__members__user__gt=F("reached"),
    ).annotate(member=F("message__chat__members__user_id"))
    chunk = rows.order_by("id", "member").values_list("id", "member")[: settings.BELFRY_CHUNK_SIZE]
    return [_Behind(job_id, user_id) for job_id, user_id in chunk]


def _requests(job: AlertJob, user_ids: set[str]) -> list[alerts.Request]:
    message, room = job.message, job.message.chat.room
    small = room.member_count <= settings.BELFRY_CHAT_EMAIL_GROUP_SIZE
    channels = alerts.channels_of(catalog.MESSAGE, instant_only=not small)
    return [
        alerts.Request(
            user_id,
            content.SOURCE,
            str(message.id),
            catalog.MESSAGE,
            channels,
            room=room.key,
            seq=message.seq,
        )
        for user_id in sorted(user_ids - _alerted_by_mention(job))
        if user_id != message.sender_id
    ]


def _alerted_by_mention(job: AlertJob) -> set[str]:
    """One message buzzes a phone once."""
    candidates = [rules.Candidate(user_id, mentions.TYPE, job.message.sender_id) for user_id in job.mentioned]
    decisions = rules.decide(candidates, now=timezone.now())
    instant = alerts.channels_of(catalog.MESSAGE, instant_only=True)
    return {
        ask.user_id
        for ask, decision in zip(candidates, decisions, strict=True)
        if decision.channels & instant
    }
