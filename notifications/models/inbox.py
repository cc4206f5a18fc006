from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from core.ids import new_id
from notifications.models.sends import Content, Send


class State(models.TextChoices):
    VISIBLE = "visible"
    HELD = "held"
    SNOOZED = "snoozed"
    ARCHIVED = "archived"
    # In-app is off for it. The row serves push and email, dedupe and retraction.
    UNLISTED = "unlisted"


class Notification(Content):
    """It changes only under its user's room lock. On PostgreSQL the table is partitioned by `created_at`."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    user = models.ForeignKey(
        User, models.DO_NOTHING, related_name="notifications", db_index=False, db_constraint=False
    )
    send = models.ForeignKey(
        Send,
        models.DO_NOTHING,
        to_field="id",
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
        db_constraint=False,
        help_text="The last one that wrote it. Sends are not kept as long as notifications.",
    )
    fingerprint = models.UUIDField(null=True, editable=False, help_text="Equal for duplicates.")
    group = models.UUIDField(null=True, editable=False, help_text="Equal for those that read as one.")
    state = models.CharField(max_length=10, choices=State, default=State.VISIBLE)
    seq = models.BigIntegerField(default=0, help_text="Of the event that made it visible; 0 if none did.")
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    visible_at = models.DateTimeField(default=timezone.now, help_text="Its place in the inbox.")
    due_at = models.DateTimeField(null=True, blank=True, help_text="When its hold or snooze ends.")
    seen_at = models.DateTimeField(null=True, blank=True)
    read_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["user", "state", "visible_at", "id"], name="notification_recent"),
            models.Index(
                fields=["user", "state", "visible_at", "id"],
                name="notification_unread",
                condition=Q(read_at__isnull=True),
            ),
            models.Index(fields=["user", "state", "type", "visible_at", "id"], name="notification_by_type"),
            models.Index(
                fields=["group", "user", "state", "visible_at", "id"],
                name="notification_by_group",
                condition=Q(group__isnull=False),
            ),
            models.Index(
                fields=["fingerprint", "user"],
                name="notification_duplicates",
                condition=Q(fingerprint__isnull=False),
            ),
            models.Index(
                fields=["entity_id", "entity_type", "actor"],
                name="notification_by_entity",
                condition=Q(entity_id__isnull=False),
            ),
            models.Index(fields=["actor"], name="notification_by_actor", condition=Q(actor__isnull=False)),
            models.Index(
                fields=["due_at", "user"], name="notification_due", condition=Q(due_at__isnull=False)
            ),
        ]

    def __str__(self) -> str:
        return f"{self.type} for {self.user_id}"

    @property
    def counts_as_unread(self) -> bool:
        return self.state == State.VISIBLE and self.read_at is None


class Inbox(models.Model):
    """It changes only under its user's room lock. No row means 0."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+", db_constraint=False)
    unread_count = models.IntegerField(default=0)

    class Meta:
        verbose_name_plural = "inboxes"

    def __str__(self) -> str:
        return self.user_id


class Acknowledgement(models.Model):
    """How far any device has confirmed the user's room. Not in Inbox, so that acks wait for no fan-out."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+", db_constraint=False)
    seq = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.user_id} up to {self.seq}"
