"""Makes the sends of the schedules that are due. A send commits together with its schedule's progress."""

import logging
from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Least
from django.utils import timezone

from core.background import runner
from core.db.batches import delete_in_batches, one_by_one
from core.db.group_commit import run_alone
from core.db.sql import among
from core.errors import Invalid, NotFound
from core.ids import new_id
from notifications.engine.accept import Submission
from notifications.engine.drafts import Draft, parse_send
from notifications.models import Schedule, ScheduleRecipient, ZoneChange
from notifications.models.schedules import EVERYONE, RECIPIENT_ZONE
from notifications.schedules import audience
from notifications.schedules.selectors import sends_of
from notifications.schedules.timetable import Timetable
from notifications.services.sending import notify_each
from realtime.models import Membership

logger = logging.getLogger(__name__)

_CLAIMED_AT_ONCE = 10
_CHUNKS_IN_A_SEND = 10  # Listing a recipient costs about a tenth of delivering to them.
# A pass that was interrupted for longer starts again, so that it sends only the latest occurrence.
_LONGEST_PASS = timedelta(minutes=10)
_ZONE_CHANGES_KEPT = timedelta(days=7)
_PROGRESS = ["anchor", "passed", "upcoming", "checked_at", "checking_until", "reached", "due_at", "error"]


class Schedules(runner.LockedWork):
    name = "schedules"
    title = "Schedules"

    def due(self) -> QuerySet[Schedule]:
        return Schedule.objects.filter(due_at__lte=timezone.now())

    def claim(self, due: QuerySet[Schedule], limit: int) -> list[Schedule]:
        return list(due.select_for_update(skip_locked=True).order_by("due_at")[:_CLAIMED_AT_ONCE])

    def step(self, rows: list[Schedule], limit: int) -> int:
        count = 0
        for schedule in rows:
            if (count := count + max(1, advance(schedule, timezone.now(), limit))) >= limit:
                break
        return min(count, limit)


schedules = runner.register(Schedules())


def on_timezone_changing(former_zones: Mapping[str, str]) -> None:
    """Has their schedules look again, since a time may come sooner in the new zone, or have passed there."""
    ZoneChange.objects.bulk_create(
        ZoneChange(user_id=user_id, timezone=zone) for user_id, zone in former_zones.items()
    )
    users = among(former_zones)
    naming = ScheduleRecipient.objects.filter(recipient_id__in=users).values("schedule")
    rooms = Membership.objects.filter(user__in=users).values("room")
    running = Schedule.objects.filter(timezone=RECIPIENT_ZONE).exclude(due_at=None)
    for theirs in (Q(id__in=naming), Q(audience__in=rooms), Q(audience=EVERYONE)):
        running.filter(theirs).update(due_at=Least("due_at", Value(timezone.now())))


def forget_old() -> None:
    """A schedule that has ended is kept for as long as its last send."""
    now = timezone.now()
    delete_in_batches(ZoneChange.objects.filter(created_at__lt=now - _ZONE_CHANGES_KEPT))
    kept_from = now - timedelta(seconds=settings.BELFRY_SEND_RETENTION)
    ended = Schedule.objects.filter(due_at=None, checked_at__lt=kept_from)
    for schedule in one_by_one(ended.only("id")):
        ended.filter(id=schedule.id).delete()


def advance(schedule: Schedule, now: datetime, limit: int) -> int:
    """Makes one step of a locked schedule's pass. Returns how many recipients it has dealt with."""
    until = schedule.checking_until
    if until is None or now - until > _LONGEST_PASS:
        until, schedule.reached = max(now, schedule.checked_at), ""
    timetable, zone, count = Timetable(schedule, until), schedule.timezone, 0
    try:
        with transaction.atomic():
            if schedule.is_by_recipient:
                count = _send_by_zone(schedule, timetable, limit * _CHUNKS_IN_A_SEND)
            elif (local := timetable.latest(zone)) and timetable.was_waiting(local, zone):
                count = _send(schedule, parse_send(sends_of([schedule])[0]))
    except (Invalid, NotFound) as problem:
        # Its type or its room has gone. Either may be back by the next time.
        schedule.error, schedule.reached = problem.message, ""
        logger.warning("The send of schedule %d was refused as %s.", schedule.pk, problem.code)
    if schedule.reached:
        schedule.checking_until = until
    else:
        timetable.move_on(audience.zones_of(schedule))
        if until < now and ZoneChange.objects.filter(created_at__gt=until).exists():
            schedule.due_at = now  # Someone whom this pass had gone by may have moved since.
    schedule.save(update_fields=_PROGRESS)
    return count


def _send_by_zone(schedule: Schedule, timetable: Timetable, size: int) -> int:
    owed, schedule.reached = audience.owed(schedule, timetable, size)
    by_time: defaultdict[datetime, list[str]] = defaultdict(list)
    for recipient_id, local in owed.items():
        by_time[local].append(recipient_id)
    for local, recipient_ids in sorted(by_time.items()):
        if recipients := audience.record(schedule, recipient_ids, local):
            _send(schedule, _draft_for(schedule, recipients))
    return len(owed)


def _draft_for(schedule: Schedule, recipients: list[str]) -> Draft:
    """A send to a room keeps the room, so that its mutes and its rule of access hold."""
    fields = schedule.send
    if not schedule.audience:
        rows = schedule.recipients.filter(recipient_id__in=among(recipients)).filter(address__isnull=False)
        fields = fields | {"recipients": list(rows.values_list("address", flat=True))}
    return parse_send(fields)._replace(recipients=recipients, everyone=False, by_zone=True)


def _send(schedule: Schedule, draft: Draft) -> int:
    # An occurrence says what the last one did, and must not pass for its duplicate.
    draft = draft._replace(schedule=schedule.key, dedupe_key=draft.dedupe_key or f"schedule:{new_id()}")
    run_alone(notify_each, Submission({"send.": draft}, ""))
    schedule.error = ""
    return len(draft.recipients)
