from django.db import models
from django.db.models import Q
from django.utils import timezone as clock

from accounts.models import User
from core.ids import MAX_ID_LENGTH
from notifications.models.content import MAX_KEY_LENGTH
from realtime.names import MAX_ROOM_LENGTH

RECIPIENT_ZONE = "recipient"
EVERYONE = "*"  # No room has this name.
MAX_RULE_LENGTH = 500

_LOCAL_TIME_LENGTH = len("2030-01-31T09:00:00")


class Schedule(models.Model):
    """A send that is made at local times. Those belong to no zone, so they are stored as ISO 8601 text."""

    key = models.CharField(max_length=MAX_KEY_LENGTH, unique=True)
    send = models.JSONField(help_text="Its fields, without `recipients` and `except`.")
    start = models.CharField(max_length=_LOCAL_TIME_LENGTH)
    timezone = models.CharField(max_length=64)
    rule = models.CharField(max_length=MAX_RULE_LENGTH, blank=True)

    # These repeat parts of `send`, for the indexes.
    audience = models.CharField(
        max_length=MAX_ROOM_LENGTH, blank=True, db_index=True, help_text="A room, * for all, or empty."
    )
    actor_id = models.CharField(max_length=MAX_ID_LENGTH, blank=True, db_index=True)
    subject_id = models.CharField(
        max_length=MAX_ID_LENGTH, blank=True, db_index=True, help_text="The user who is its entity."
    )
    size = models.IntegerField(default=0, help_text="How many it names in `recipients` and `except`.")

    anchor = models.CharField(
        max_length=_LOCAL_TIME_LENGTH, help_text="The rule is worked out from this occurrence on."
    )
    passed = models.IntegerField(default=0, help_text="The occurrences before the anchor, for COUNT.")
    upcoming = models.JSONField(default=list, help_text="Its next local times.")
    checked_at = models.DateTimeField(help_text="All that was due by this time has been sent.")
    checking_until = models.DateTimeField(null=True, blank=True, help_text="Set between a pass's steps.")
    reached = models.CharField(max_length=MAX_ID_LENGTH, blank=True, help_text="That pass's last user.")
    due_at = models.DateTimeField(null=True, blank=True, db_index=True, help_text="Empty once it has ended.")
    error = models.TextField(blank=True, help_text="Why its latest send was refused.")
    created_at = models.DateTimeField(default=clock.now)

    class Meta:
        indexes = [models.Index(fields=["checked_at"], name="schedule_ended", condition=Q(due_at=None))]

    def __str__(self) -> str:
        return self.key

    @property
    def is_by_recipient(self) -> bool:
        return self.timezone == RECIPIENT_ZONE


class ScheduleRecipient(models.Model):
    """Someone whom a schedule names, or whom it has reached in their own zone."""

    # Whoever writes these holds the schedule's lock, and a large audience would pay for a check on each row.
    schedule = models.ForeignKey(
        Schedule, models.CASCADE, related_name="recipients", db_index=False, db_constraint=False
    )
    recipient_id = models.CharField(max_length=MAX_ID_LENGTH)
    address = models.JSONField(null=True, blank=True, help_text="The recipient's fields, if it is no user.")
    left_out = models.BooleanField(default=False, db_default=False, help_text="It is in `except`.")
    last = models.CharField(
        max_length=_LOCAL_TIME_LENGTH, blank=True, db_default="", help_text="The latest occurrence it got."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["schedule", "recipient_id"], name="schedule_recipient_once")
        ]
        indexes = [models.Index(fields=["recipient_id"], name="schedules_by_recipient")]

    def __str__(self) -> str:
        return self.recipient_id


class ZoneChange(models.Model):
    """A user has left this zone. A time that is still to come there may have passed in their new one."""

    user = models.ForeignKey(User, models.CASCADE, related_name="zone_changes")
    timezone = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=clock.now, db_index=True)

    def __str__(self) -> str:
        return f"{self.user_id} left {self.timezone}"
