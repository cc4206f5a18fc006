"""Stores and deletes schedules. `work` makes their sends."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from core.db import sql
from core.db.sql import among
from core.db.transactions import atomic
from core.errors import Invalid
from core.text.jsontext import Json
from notifications import inputs
from notifications.engine import accept
from notifications.engine.drafts import Draft, parse_send
from notifications.models import Schedule, ScheduleRecipient
from notifications.models.schedules import EVERYONE
from notifications.schedules import audience, definitions, recurrence
from notifications.schedules.selectors import describe_schedule, schedule_by_key
from notifications.schedules.timetable import MAX_PASSED, Timetable, TooFarBack, moment_of, rule_of
from notifications.schedules.work import schedules
from notifications.services import dry_runs
from notifications.services.sending import submission

_NAME = """
    INSERT INTO notifications_schedulerecipient (schedule_id, recipient_id, left_out)
    SELECT %s, value, %s FROM {named} AS named WHERE true
    ON CONFLICT (schedule_id, recipient_id) DO UPDATE SET left_out = excluded.left_out
    WHERE notifications_schedulerecipient.left_out <> excluded.left_out
"""


def define_schedule(key: str, given: Any) -> tuple[Schedule, bool]:
    """Takes the body of `PUT /schedules/{key}`, and replaces the schedule. Also returns whether it is new."""
    return _store(key, *_parse(key, given))


def dry_run(key: str, given: Any) -> Json:
    """Returns the schedule as it would be, with the dry run of its send at its next time."""
    fields, draft = _parse(key, given)
    with transaction.atomic():
        schedule, _ = _store(key, fields, draft)
        described = describe_schedule(schedule)
        transaction.set_rollback(True)
    send = fields["send"]
    if schedule.upcoming and not schedule.is_by_recipient:
        send = send | {"send_at": moment_of(datetime.fromisoformat(schedule.upcoming[0]), schedule.timezone)}
    return described | {"dry_run": dry_runs.dry_run(**{"dedupe_key": f"schedule:{key}"[:255]} | send)}


@atomic
def delete_schedule(*, key: str) -> None:
    """Sends that it has made go on."""
    for schedule in Schedule.objects.select_for_update().filter(pk=schedule_by_key(key).pk):
        schedules.failures().filter(key=schedule.pk).delete()
        schedule.delete()


def _parse(key: str, given: Any) -> tuple[Json, Draft]:
    inputs.checked(definitions.KEY.clean, key, path="key")
    fields = {"rule": ""} | inputs.checked(definitions.SCHEDULE.clean, given)
    draft = parse_send(fields["send"], path="send")
    submission({"send.": draft}, "")
    return fields, draft


@atomic
def _store(key: str, fields: Json, draft: Draft) -> tuple[Schedule, bool]:
    accept.resolve_references(draft, path="send.")
    accept.store_users([draft])
    schedule, is_new = Schedule.objects.select_for_update().get_or_create(
        key=key, defaults={"send": {}, "checked_at": timezone.now()}
    )
    now = max(timezone.now(), schedule.checked_at)  # Going back in time would repeat an occurrence.
    timing = {name: fields[name] for name in ("start", "timezone", "rule")}
    if is_retimed := is_new or any(getattr(schedule, name) != value for name, value in timing.items()):
        for name, value in (timing | {"anchor": fields["start"], "passed": 0, "due_at": None}).items():
            setattr(schedule, name, value)
    _set_send(schedule, fields["send"], draft)
    # An occurrence that is due already stays so, and goes with the new send.
    if not (schedule.due_at and schedule.due_at <= now):
        _plan(schedule, now, must_occur=is_retimed)
    schedule.save()
    schedules.failures().filter(key=schedule.pk).delete()
    return schedule, is_new


def _plan(schedule: Schedule, now: datetime, *, must_occur: bool) -> None:
    try:
        rule_of(schedule)
    except ValueError as error:
        raise Invalid.field("rule", str(error)) from None
    try:
        timetable = Timetable(schedule, now, most=MAX_PASSED)
    except TooFarBack:
        raise Invalid.field(
            "start", f"The rule has given more than {MAX_PASSED} times since then. Give a later start."
        ) from None
    timetable.move_on(audience.zones_of(schedule))
    if must_occur and not schedule.upcoming:
        if schedule.rule:
            problem = f"It never occurs from now on, or only after a gap of {recurrence.HORIZON} years."
            raise Invalid.field("rule", problem)
        raise Invalid.field("start", "This time has passed.")


def _set_send(schedule: Schedule, send: Json, draft: Draft) -> None:
    content, left_out = draft.content, draft.left_out or []
    schedule.send = {name: value for name, value in send.items() if name not in {"recipients", "except"}}
    schedule.audience = EVERYONE if draft.everyone else draft.room
    schedule.actor_id = content["actor_id"] or ""
    schedule.subject_id = content["entity_id"] if content["entity_type"] == "user" else ""
    schedule.size, schedule.error = len(draft.recipients) + len(left_out), ""

    # Those who stay keep their rows, which tell what they have had.
    rows = schedule.recipients.all()
    if schedule.audience:
        rows.filter(address__isnull=False).delete()
        rows.filter(left_out=True).exclude(recipient_id__in=among(left_out)).update(left_out=False)
        if not schedule.is_by_recipient:
            rows.filter(left_out=False).delete()
    else:
        rows.exclude(recipient_id__in=among(draft.recipients)).delete()
    source, named = sql.column([*draft.recipients, *left_out])
    sql.execute(_NAME.format(named=source), [schedule.pk, bool(left_out), named])
    addresses = list(rows.filter(recipient_id__in=among(draft.addresses)))
    for row in addresses:
        given = draft.addresses[row.recipient_id]
        row.address = {"email": given["address"], "locale": given["locale"], "timezone": given["timezone"]}
    ScheduleRecipient.objects.bulk_update(addresses, ["address"], batch_size=100)
