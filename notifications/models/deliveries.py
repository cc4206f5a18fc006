from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from notifications.models.inbox import Notification
from notifications.models.sends import Send
from notifications.models.types import MAX_TYPE_LENGTH


class Channel(models.TextChoices):
    IN_APP = "in_app", _("In the app")
    PUSH = "push", _("Push")
    EMAIL = "email", _("Email")


class DeliveryState(models.TextChoices):
    SKIPPED = "skipped", _("Skipped")
    HELD = "held", _("Held")
    STORED = "stored", _("Stored")  # It is in the inbox of someone offline, or waiting to go out.
    SENT = "sent", _("Sent")
    DELIVERED = "delivered", _("Delivered")  # A provider has reported that it arrived.
    ACKNOWLEDGED = "acknowledged", _("Acknowledged")  # In the app, it follows from Acknowledgement.
    FAILED = "failed", _("Failed")


class Reason(models.TextChoices):
    """The engine's reasons. Transports add their own."""

    UNKNOWN_USER = "unknown_user", _("There is no such user")
    INACTIVE = "inactive", _("The account is deactivated")
    NO_ACCESS = "no_access", _("You cannot see the place that it is about")
    SELF = "self", _("It was your own action")
    BLOCKED = "blocked", _("You blocked the sender")
    MUTED_TYPE = "muted_type", _("You muted this type")
    MUTED_ENTITY = "muted_entity", _("You muted this subject")
    MUTED_ROOM = "muted_room", _("You muted this place")
    IN_APP_DISABLED = "in_app_disabled", _("In-app notifications are off")
    CHANNEL_DISABLED = "channel_disabled", _("This channel is off for this type")
    QUIET_HOURS = "quiet_hours", _("Quiet hours")
    PAUSED = "paused", _("Notifications are paused")
    DUPLICATE = "duplicate", _("It repeated a recent notification")
    REPLACED = "replaced", _("A newer notification took its place")
    THROTTLED = "throttled", _("You had reached the limit for this type")
    RETRACTED = "retracted", _("It was taken back")
    CANCELLED = "cancelled", _("The send was cancelled")
    DELETED = "deleted", _("You deleted it")
    ERASED = "erased", _("The sender's account was erased")
    EXPIRED = "expired", _("It was too old")
    ERROR = "error", _("The server failed")


class Delivery(models.Model):
    """What became of one alert, for one person, on one channel.

    No reference is checked: it outlives what it explains, and may name a user who never existed.
    """

    user = models.ForeignKey(
        User, models.DO_NOTHING, related_name="deliveries", db_index=False, db_constraint=False
    )
    send = models.ForeignKey(
        Send,
        models.DO_NOTHING,
        to_field="id",
        null=True,
        blank=True,
        related_name="deliveries",
        db_index=False,
        db_constraint=False,
    )
    notification = models.ForeignKey(
        Notification,
        models.DO_NOTHING,
        null=True,
        blank=True,
        related_name="deliveries",
        db_index=False,
        db_constraint=False,
    )
    reference = models.CharField(
        max_length=200, blank=True, db_default="", help_text="What it is about, if not a notification."
    )
    type = models.CharField(max_length=MAX_TYPE_LENGTH)
    channel = models.CharField(max_length=20)
    state = models.CharField(max_length=12, choices=DeliveryState)
    reason = models.CharField(max_length=40, blank=True, db_default="")
    detail = models.CharField(max_length=200, blank=True, db_default="", help_text="Never a user's text.")
    attempts = models.SmallIntegerField(default=0, db_default=0)
    seq = models.BigIntegerField(
        null=True, blank=True, help_text="Of the event that told the user's sockets."
    )
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(null=True, blank=True, help_text="For transports: when to try next.")

    class Meta:
        verbose_name_plural = "deliveries"
        indexes = [
            models.Index(fields=["user", "id"], name="delivery_by_user"),
            models.Index(fields=["send", "id"], name="delivery_by_send"),
            models.Index(fields=["notification"], name="delivery_by_notification"),
            # These serve a list of everyone's deliveries. Each leaves out its column's commonest value.
            models.Index(fields=["state", "id"], name="delivery_by_state", condition=~Q(state="sent")),
            models.Index(fields=["reason", "id"], name="delivery_by_reason", condition=~Q(reason="")),
            models.Index(
                fields=["channel", "id"], name="delivery_by_channel", condition=~Q(channel="in_app")
            ),
            models.Index(fields=["due_at"], name="delivery_due", condition=Q(due_at__isnull=False)),
        ]

    def __str__(self) -> str:
        return f"{self.channel} to {self.user_id}: {self.state}"
