"""Sending a message writes one job, whatever the size of its chat. A worker turns it into members' alerts.

Mentions and small chats are the inbox processes' work. Large chats take turns in the schedule's process.
"""

from bisect import bisect
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import accumulate, groupby
from operator import itemgetter
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from chat.alerts import content, mentions
from chat.models import AlertJob, Message
from core.background import runner
from core.db import sql
from notifications import catalog
from notifications.engine import rules
from notifications.models import Priority
from notifications.transports import alerts

_JOBS_AT_ONCE = 100
_GATHER = 0.25  # seconds of messages that one task takes, when they come quickly
# The jobs are passed in. Their table fills and empties too quickly for PostgreSQL to plan a join with it.
_BEHIND = """
    SELECT job.id, member.user_id FROM {jobs} AS job
    JOIN chat_member AS member ON member.chat_id = job.chat_id
    WHERE member.user_id > job.reached AND member.read_seq < job.seq AND member.standing = 'joined'
    ORDER BY job.id, member.user_id LIMIT %s
"""
_OF_ITS_MESSAGE = {
    **{name: F(f"message__{name}") for name in ("chat_id", "seq", "sender_id", "deleted_at")},
    "tenant": F("message__chat__tenant"),
    "room": F("message__chat__room"),
    "member_count": F("message__chat__room__member_count"),
}


class _Job(NamedTuple):
    """A job, with what it needs of its message. Loading it as four models took half of a worker's time."""

    pk: int
    is_mention: bool
    mentioned: list[str]
    reached: str
    message_id: UUID
    chat_id: UUID
    seq: int
    sender_id: str | None
    deleted_at: datetime | None
    tenant: str
    room: str
    member_count: int


class _Channels(NamedTuple):
    all: frozenset[str]
    instant: frozenset[str]


def queue(messages: Sequence[tuple[Message, Sequence[str]]], *, edited: bool = False) -> None:
    """Call it in the messages' transaction, with the users whom each mentions. An edit alerts only those."""
    now = timezone.now()
    rows = [
        {"message_id": message.id, "is_mention": is_mention, "mentioned": mentioned, "due_at": now}
        for message, mentioned in messages
        for is_mention in ([True] if mentioned else []) + ([] if edited else [False])
    ]
    sql.insert_all(AlertJob, rows)
    if any(mentioned for _, mentioned in messages):
        chat_alerts.wake(Priority.CRITICAL)
    if not edited:
        chat_alerts.wake(rest=_GATHER)


class ChatAlerts(runner.LockedWork):
    name = "chat_alerts"
    title = "Alerts for chat messages"
    priority = Priority.HIGH

    def due(self) -> QuerySet[AlertJob]:
        return AlertJob.objects.filter(_quick(), due_at__lte=timezone.now())

    def claim(self, due: QuerySet[AlertJob], limit: int) -> list[_Job]:
        free = due.select_for_update(of=["self"], skip_locked=True).order_by("-is_mention", "due_at", "id")
        return list(
            map(_Job._make, free.annotate(**_OF_ITS_MESSAGE).values_list(*_Job._fields)[:_JOBS_AT_ONCE])
        )

    def step(self, rows: list[_Job], limit: int) -> int:
        """Deals with about one chunk of members, from one job or several."""
        sizes = [len(job.mentioned) if job.is_mention else job.member_count for job in rows]
        _advance(rows[: max(1, bisect(list(accumulate(sizes)), limit))])
        return limit if len(rows) == _JOBS_AT_ONCE else max(1, sum(sizes))

    def run(self) -> bool:
        """Each of these jobs is small, so a backlog of them is not left to the sweep."""
        return self.take() >= settings.BELFRY_CHUNK_SIZE

    def sweep(self) -> bool:
        """Takes only late jobs, so that the messages of a busy chat are still gathered into one step."""
        return runner.Work.sweep(self)


class LargeChatAlerts(ChatAlerts):
    """Nothing wakes a worker for these. The sweep gives each chat a step in turn."""

    name = "large_chat_alerts"
    title = "Alerts for messages in large chats"

    def due(self) -> QuerySet[AlertJob]:
        return AlertJob.objects.filter(~_quick(), due_at__lte=timezone.now())

    def sweep(self) -> bool:
        found = False
        while sum(self.take(Q(message__chat=chat_id)) for chat_id in self._waiting_chats()):
            found = True
        return found

    def _waiting_chats(self) -> QuerySet[AlertJob, UUID]:
        return self.waiting().values_list("message__chat", flat=True).distinct()


chat_alerts = runner.register(ChatAlerts())
large_chat_alerts = runner.register(LargeChatAlerts())


def _quick() -> Q:
    return Q(is_mention=True) | Q(message__chat__room__member_count__lte=settings.BELFRY_FIRST_PART_SIZE)


def _advance(jobs: Sequence[_Job]) -> None:
    wanted = {job.pk: job for job in jobs if not job.deleted_at}
    for job in wanted.values():
        if job.is_mention:
            mentions.notify(Message.objects.select_related("chat").get(id=job.message_id), job.mentioned)
    behind = _members_behind(wanted.values())
    channels = _Channels(*(alerts.channels_of(catalog.MESSAGE, instant_only=only) for only in (False, True)))
    alerts.raise_alerts(
        [
            request
            for job_id, rows in groupby(behind, itemgetter(0))
            for request in _requests(wanted[job_id], {user_id for _, user_id in rows}, channels)
        ]
    )
    finished = AlertJob.objects.filter(id__in=[job.pk for job in jobs])
    if len(behind) == settings.BELFRY_CHUNK_SIZE:
        job_id, user_id = behind[-1]
        AlertJob.objects.filter(id=job_id).update(reached=user_id)
        finished = finished.exclude(id__gte=job_id, is_mention=False)
    finished.delete()


def _members_behind(jobs: Iterable[_Job]) -> list[tuple[int, str]]:
    """Returns up to a chunk of job ids, each with a member who has not read its message."""
    source, rows = sql.table(
        ((job.pk, job.chat_id, job.seq, job.reached) for job in jobs if not job.is_mention),
        id="bigint",
        chat_id="uuid",
        seq="bigint",
        reached="text",
    )
    return sql.fetch(_BEHIND.format(jobs=source), [rows, settings.BELFRY_CHUNK_SIZE])


def _requests(job: _Job, user_ids: set[str], channels: _Channels) -> list[alerts.Request]:
    small = job.member_count <= settings.BELFRY_CHAT_EMAIL_GROUP_SIZE
    return [
        alerts.Request(
            user_id,
            content.SOURCE,
            str(job.message_id),
            catalog.MESSAGE,
            channels.all if small else channels.instant,
            room=job.room,
            seq=job.seq,
        )
        for user_id in sorted(user_ids - _alerted_by_mention(job, channels.instant))
        if user_id != job.sender_id
    ]


def _alerted_by_mention(job: _Job, instant: frozenset[str]) -> set[str]:
    """Returns those whose phone the mention reaches, so that one message does not alert them twice."""
    if not job.mentioned:
        return set()
    candidates = [
        rules.Candidate(user_id, mentions.TYPE, job.sender_id, tenant=job.tenant or None)
        for user_id in job.mentioned
    ]
    decisions = rules.decide(candidates, now=timezone.now())
    return {
        candidate.user_id
        for candidate, decision in zip(candidates, decisions, strict=True)
        if decision.channels & instant
    }
