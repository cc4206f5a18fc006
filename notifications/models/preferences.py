from datetime import time

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from notifications.models.types import MAX_TYPE_LENGTH


class EmailFrequency(models.TextChoices):
    IMMEDIATE = "immediate", _("Right away")
    DAILY = "daily", _("Daily digest")
    WEEKLY = "weekly", _("Weekly digest")
    NEVER = "never", _("Never")


class Strangers(models.TextChoices):
    """What becomes of a chat that a stranger starts."""

    ALLOW = "allow"
    REQUEST = "request"
    REFUSE = "refuse"


def morning() -> time:
    """This is a function, because Django's checks warn of a fixed default whenever it is that time of day."""
    return time(8)


class Preference(models.Model):
    """A user without a row has the defaults."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="preference")
    muted_types = models.JSONField(default=list, blank=True)
    in_app_enabled = models.BooleanField(default=True)
    channels = models.JSONField(
        default=dict, blank=True, help_text='The choices made, as in {"like": {"push": true}}.'
    )
    categories = models.JSONField(
        default=dict, db_default={}, blank=True, help_text='The same, as in {"billing": {"push": true}}.'
    )
    quiet_hours_start = models.TimeField(null=True, blank=True)
    quiet_hours_end = models.TimeField(null=True, blank=True)
    paused_until = models.DateTimeField(null=True, blank=True)
    email_frequency = models.CharField(
        max_length=10, choices=EmailFrequency, default=EmailFrequency.IMMEDIATE
    )
    digest_time = models.TimeField(default=morning)
    digest_weekday = models.SmallIntegerField(default=0, help_text="0 is Monday.")
    push_content = models.BooleanField(default=True, help_text="Off: a push does not say what it is about.")
    sound = models.BooleanField(default=False)
    read_receipts = models.BooleanField(default=True)
    strangers = models.CharField(
        max_length=10, choices=Strangers, default=Strangers.ALLOW, db_default="allow"
    )

    def __str__(self) -> str:
        return self.user_id


class MuteKind(models.TextChoices):
    ENTITY = "entity"
    ROOM = "room"


class Mute(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="mutes", db_index=False)
    kind = models.CharField(max_length=6, choices=MuteKind)
    target = models.CharField(max_length=200, help_text="A room's name, or an entity as type:id.")
    entity_type = models.CharField(max_length=MAX_TYPE_LENGTH, blank=True, help_text="It may hold a colon.")
    until = models.DateTimeField(null=True, blank=True)
    except_types = models.JSONField(default=list, db_default=[], blank=True, help_text="These still arrive.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "target"], name="mute_once")]

    def __str__(self) -> str:
        return f"{self.user_id} mutes {self.target}"
