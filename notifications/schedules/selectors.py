"""Schedules, as the API shows them."""

from collections.abc import Sequence

from django.db.models import Q

from core.errors import NotFound
from core.text.jsontext import Json, is_storable
from notifications.models import Schedule, ScheduleRecipient


def schedule_by_key(key: str) -> Schedule:
    if not is_storable(key) or (schedule := Schedule.objects.filter(key=key).first()) is None:
        raise NotFound("There is no such schedule. GET /schedules lists them.", code="unknown_schedule")
    return schedule


def sends_of(schedules: Sequence[Schedule]) -> list[Json]:
    """Returns the fields of each one's send, with those whom it names."""
    sends = {row.pk: row.send | ({} if row.audience else {"recipients": []}) for row in schedules}
    listing = [schedule.pk for schedule in schedules if not schedule.audience]
    excepting = [schedule.pk for schedule in schedules if schedule.audience and schedule.size]
    rows = ScheduleRecipient.objects.filter(
        Q(schedule__in=listing) | Q(schedule__in=excepting, left_out=True)
    )
    for schedule_id, recipient_id, address, left_out in rows.order_by("recipient_id").values_list(
        "schedule", "recipient_id", "address", "left_out"
    ):
        sends[schedule_id].setdefault("except" if left_out else "recipients", []).append(
            address or recipient_id
        )
    return list(sends.values())


def describe_schedules(schedules: Sequence[Schedule]) -> list[Json]:
    return [
        {
            "key": schedule.key,
            "send": send,
            "start": schedule.start,
            "timezone": schedule.timezone,
            "rule": schedule.rule or None,
            "next": schedule.upcoming,
            "error": schedule.error or None,
            "created_at": schedule.created_at,
        }
        for schedule, send in zip(schedules, sends_of(schedules), strict=True)
    ]


def describe_schedule(schedule: Schedule) -> Json:
    return describe_schedules([schedule])[0]
