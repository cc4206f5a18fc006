"""What schedules hold about a user: as a recipient, and as the actor or the entity of their send."""

from collections.abc import Iterator

from django.db.models import F, Q

from accounts.models import User
from core.db.batches import one_by_one
from core.db.transactions import atomic
from core.text.jsontext import Json
from notifications import mailboxes
from notifications.models import Schedule, ScheduleRecipient
from notifications.models.emails import id_for_address


def export(user: User) -> Json:
    acting = one_by_one(Schedule.objects.filter(actor_id=user.id), size=100)
    return {
        "recipient_of": (row | {"key": key} for key, row in _naming([user.id, id_for_address(user.email)])),
        "actor_of": ({"key": schedule.key, "send": schedule.send} for schedule in acting),
        "former_timezones": one_by_one(user.zone_changes.values("timezone", "created_at")),
    }


def export_own(user: User) -> Json:
    """A schedule's key and its words are the backend's, until they have been sent."""
    return {
        "recipient_of": (row for _, row in _naming([user.id]) if row["last"]),
        "former_timezones": one_by_one(user.zone_changes.values("timezone", "created_at")),
    }


def erase(user: User) -> None:
    """A schedule by them or about them goes. The others go on without them."""
    for schedule in one_by_one(
        Schedule.objects.filter(Q(actor_id=user.id) | Q(subject_id=user.id)).only("id")
    ):
        _delete(schedule.id)
    theirs = ScheduleRecipient.objects.filter(recipient_id__in=[user.id, id_for_address(user.email)])
    for row in one_by_one(theirs):
        _leave(row)
    copying = Schedule.objects.filter(send__email__has_any_keys=mailboxes.COPIES)
    for schedule_id, send in one_by_one(copying.values_list("id", "send"), size=100):
        if mailboxes.without_copies_to(user.email, send["email"]) != send["email"]:
            _leave_copies(schedule_id, user.email)


def _naming(recipient_ids: list[str]) -> Iterator[tuple[str, Json]]:
    rows = ScheduleRecipient.objects.filter(recipient_id__in=recipient_ids).select_related("schedule")
    for row in one_by_one(rows, size=100):
        described = {"type": row.schedule.send["type"], "left_out": row.left_out, "last": row.last or None}
        yield row.schedule.key, described


@atomic
def _delete(schedule_id: int) -> None:
    for schedule in Schedule.objects.select_for_update().filter(id=schedule_id):
        schedule.delete()


@atomic
def _leave(row: ScheduleRecipient) -> None:
    """The lock waits for a step that may be listing them."""
    for schedule in Schedule.objects.select_for_update().filter(id=row.schedule_id):
        if row.delete()[0] and (row.left_out or not schedule.audience):
            Schedule.objects.filter(id=schedule.id).update(size=F("size") - 1)


@atomic
def _leave_copies(schedule_id: int, address: str) -> None:
    for schedule in Schedule.objects.select_for_update().filter(id=schedule_id, send__has_key="email"):
        schedule.send["email"] = mailboxes.without_copies_to(address, schedule.send["email"])
        schedule.save(update_fields=["send"])
