"""Sending a message writes one job, whatever the size of its chat. A worker turns it into members' alerts."""

import logging
from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from chat.alerts import content, mentions
from chat.models import AlertJob, Message
from core.db.transactions import OUTAGES, atomic
from core.errors import RateLimited
from core.tasks import app, wake
from notifications import catalog, rules
from notifications.models import Channel, Priority
from notifications.transports import alerts

logger = logging.getLogger(__name__)

SWEEP_INTERVAL = 1
_JOBS_AT_ONCE = 20
_RETRY_AFTER = timedelta(seconds=30)


def queue(message: Message, *, mentioned: Sequence[str], edited: bool = False) -> None:
    """In the message's transaction. An edit alerts only those whom it newly mentions."""
    kinds = ([True] if mentioned else []) + ([] if edited else [False])
    if kinds:
        AlertJob.objects.bulk_create(
            AlertJob(message=message, is_mention=is_mention, mentioned=mentioned) for is_mention in kinds
        )
        wake(alert_members, priority=Priority.HIGH)


@app.task
def alert_members() -> None:
    if step():
        wake(alert_members, priority=Priority.NORMAL)  # behind whatever else has come meanwhile


def sweep() -> None:
    """Does what no worker has come for, as when the broker is down."""
    late = AlertJob.objects.filter(due_at__lt=timezone.now() - timedelta(seconds=SWEEP_INTERVAL))
    while late.exists() and step():
        pass


@atomic
def step() -> bool:
    """Deals with about one chunk of members, from one job or several. Returns whether there may be more."""
    due = AlertJob.objects.filter(due_at__lte=timezone.now()).order_by("due_at", "id")
    claimed = due.select_for_update(of=["self"], skip_locked=True).select_related("message__chat__room")
    room_left = settings.BELFRY_CHUNK_SIZE
    jobs = list(claimed[:_JOBS_AT_ONCE])
    for job in jobs:
        try:
            with transaction.atomic():
                room_left -= _advance(job)
        except OUTAGES:
            raise
        except Exception as error:
            if not isinstance(error, RateLimited):
                logger.exception("The alerts for message %s failed.", job.message_id)
            AlertJob.objects.filter(id=job.id).update(due_at=timezone.now() + _RETRY_AFTER)
        if room_left <= 0:
            return True
    return len(jobs) == _JOBS_AT_ONCE


def _advance(job: AlertJob) -> int:
    """Returns how many members it dealt with."""
    message, user_ids = job.message, []
    if not message.deleted_at and job.is_mention:
        mentions.notify(message, job.mentioned)
    elif not message.deleted_at:
        behind = message.chat.members.filter(read_seq__lt=message.seq, user__gt=job.reached)
        others = behind.exclude(user=message.sender_id).order_by("user_id").values_list("user", flat=True)
        user_ids = list(others[: settings.BELFRY_CHUNK_SIZE])
        _raise(message, set(user_ids) - _alerted_by_mention(job))
    if len(user_ids) == settings.BELFRY_CHUNK_SIZE:
        # To the back of the queue, so that a large group holds up no other chat.
        job.reached, job.due_at = user_ids[-1], timezone.now()
        job.save(update_fields=["reached", "due_at"])
    else:
        job.delete()
    return len(user_ids)


def _raise(message: Message, user_ids: set[str]) -> None:
    small = message.chat.room.member_count <= settings.BELFRY_CHAT_EMAIL_GROUP_SIZE
    alerts.raise_alerts(
        source=content.SOURCE,
        type=catalog.MESSAGE,
        ref=str(message.id),
        user_ids=user_ids,
        room=message.chat.room_id,
        seq=message.seq,
        channels=alerts.CHANNELS if small else [Channel.PUSH.value],
    )


def _alerted_by_mention(job: AlertJob) -> set[str]:
    """One message buzzes a phone once."""
    asks = [rules.Ask(each, mentions.TYPE, job.message.sender_id) for each in job.mentioned]
    rulings = rules.judge(asks, now=timezone.now())
    return {ask.user_id for ask, ruling in zip(asks, rulings, strict=True) if Channel.PUSH in ruling.channels}
