"""Whom a schedule in each recipient's zone reaches, and which occurrence each of them got last."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.db.models import OuterRef, Q, QuerySet, Subquery

from accounts.models import User
from accounts.validators import timezone_names
from core.db import sql
from core.db.sql import among
from notifications.models import Schedule, ScheduleRecipient, ZoneChange
from notifications.models.schedules import EVERYONE
from notifications.schedules.timetable import Timetable
from realtime.services.access import audience_of

# A change of zone is committed a little after the time that it records.
_COMMIT_DELAY = timedelta(minutes=5)

_RECORD = """
    INSERT INTO notifications_schedulerecipient AS stored (schedule_id, recipient_id, "last")
    SELECT %s, value, %s FROM {ids} AS owed WHERE true
    ON CONFLICT (schedule_id, recipient_id) DO UPDATE SET "last" = excluded."last"
    WHERE stored."last" < excluded."last" AND NOT stored.left_out RETURNING recipient_id
"""


def zones_of(schedule: Schedule) -> Collection[str]:
    """Returns the zones in which its times matter. Someone who is not known yet may be in any."""
    if not schedule.is_by_recipient:
        return [schedule.timezone]
    if schedule.audience:
        return timezone_names()
    zone = Subquery(User.objects.filter(id=OuterRef("recipient_id")).values("timezone"))
    users = _listed(schedule).filter(address__isnull=True).annotate(zone=zone).values_list("zone", flat=True)
    zones = {*users.distinct(), *_addresses(schedule).values()}
    return timezone_names() if None in zones or not zones else zones


def owed(schedule: Schedule, timetable: Timetable, size: int) -> tuple[dict[str, datetime], str]:
    """Returns the occurrence that has come for each of the next recipients, and where to go on, if anywhere.

    Some may have had it in another zone. `record` leaves those out.
    """
    latest = {zone: local for zone in zones_of(schedule) if (local := timetable.latest(zone))}
    due = {zone: local for zone, local in latest.items() if timetable.was_waiting(local, zone)}
    since = max(schedule.created_at, schedule.checked_at - _COMMIT_DELAY)
    changes = ZoneChange.objects.filter(created_at__gt=since)
    wanted = Q(timezone__in=due)  # Given the values themselves, the database chooses the index of zones.
    if has_changes := bool(latest) and changes.exists():
        wanted |= Q(id__in=changes.values("user"))
    elif not due:
        return {}, ""
    users = _users(schedule).filter(wanted, id__gt=schedule.reached).order_by("id")
    page = list(users.values_list("id", "timezone")[:size])
    zones = dict(page) | ({} if schedule.audience or schedule.reached else _addresses(schedule))
    found = {recipient_id: due[zone] for recipient_id, zone in zones.items() if zone in due}
    if has_changes:
        moved = changes.filter(user__in=among(zones.keys() - found.keys()))
        for user_id, former_zone in moved.values_list("user", "timezone"):
            if (local := latest.get(zones[user_id])) and timetable.was_waiting(local, former_zone):
                found[user_id] = local
    return found, page[-1][0] if len(page) == size else ""


def record(schedule: Schedule, user_ids: Collection[str], local: datetime) -> list[str]:
    """Records that they get this occurrence. Returns those who have had neither it nor a later one."""
    source, ids = sql.column(user_ids)
    recorded = sql.fetch(_RECORD.format(ids=source), [schedule.pk, local.isoformat(), ids])
    return sorted(user_id for (user_id,) in recorded)


def _users(schedule: Schedule) -> QuerySet[User]:
    if schedule.audience == EVERYONE:
        # An id with a slash only stands for someone in the admin's log.
        return User.objects.filter(is_active=True).exclude(id__contains="/")
    if schedule.audience:
        return User.objects.filter(is_active=True, id__in=audience_of(schedule.audience).values("user"))
    return User.objects.filter(id__in=_listed(schedule).values("recipient_id"))


def _listed(schedule: Schedule) -> QuerySet[ScheduleRecipient]:
    return schedule.recipients.filter(left_out=False)


def _addresses(schedule: Schedule) -> dict[str, str]:
    """Returns the zone of each recipient that is an address."""
    rows = _listed(schedule).filter(address__isnull=False)
    return dict(rows.values_list("recipient_id", "address__timezone"))
