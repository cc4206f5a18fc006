from typing import Any, NoReturn

from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from core.ids import MAX_ID_LENGTH, new_id
from notifications.inputs import MAX_ACTION_ID_LENGTH
from notifications.models.content import Content
from notifications.models.types import MAX_TYPE_LENGTH
from realtime.names import MAX_ROOM_LENGTH


class State(models.TextChoices):
    VISIBLE = "visible"
    HELD = "held"
    SNOOZED = "snoozed"
    ARCHIVED = "archived"
    # In-app is off for it. The row serves push and email, dedupe and retraction.
    UNLISTED = "unlisted"


class NotificationQuerySet(models.QuerySet["Notification"]):
    """Refuses what would lose the event and the delivery that a row stands for."""

    def update(self, **values: Any) -> int:
        if values.keys() & {"seq", "content", "content_id"}:
            raise TypeError("Change a notification's seq or content with notifications.writes.update().")
        return super().update(**values)

    def delete(self) -> NoReturn:
        raise TypeError("Delete notifications with notifications.removal.remove().")


class Notification(models.Model):
    """One recipient's share of a send. It changes only under its user's room lock.

    On PostgreSQL the table is partitioned by `created_at`.
    """

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    user = models.ForeignKey(
        User, models.DO_NOTHING, related_name="notifications", db_index=False, db_constraint=False
    )
    content = models.ForeignKey(
        Content, models.DO_NOTHING, related_name="notifications", db_index=False, db_constraint=False
    )
    # These four repeat the content's, so that filtering an inbox and counting a group need no join.
    type = models.CharField(max_length=MAX_TYPE_LENGTH)
    actor = models.ForeignKey(
        User, models.DO_NOTHING, null=True, blank=True, related_name="+", db_index=False, db_constraint=False
    )
    within = models.CharField(max_length=MAX_ROOM_LENGTH, null=True, blank=True)  # noqa: DJ001
    tenant = models.CharField(max_length=MAX_ID_LENGTH, null=True, blank=True)  # noqa: DJ001
    urgent = models.BooleanField(default=False, help_text="Its send was, or a duplicate of it.")
    fingerprint = models.UUIDField(null=True, editable=False, help_text="Equal for duplicates.")
    group = models.UUIDField(null=True, editable=False, help_text="Equal for those that read as one.")
    state = models.CharField(max_length=10, choices=State, default=State.VISIBLE)
    seq = models.BigIntegerField(default=0, help_text="Of the event that made it visible; 0 if none did.")
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    visible_at = models.DateTimeField(default=timezone.now, help_text="Its place in the inbox.")
    due_at = models.DateTimeField(null=True, blank=True, help_text="When its hold or snooze ends.")
    seen_at = models.DateTimeField(null=True, blank=True)
    read_at = models.DateTimeField(null=True, blank=True)
    action = models.CharField(  # noqa: DJ001
        max_length=MAX_ACTION_ID_LENGTH, null=True, blank=True, help_text="The one that its user chose."
    )
    acted_at = models.DateTimeField(null=True, blank=True)

    # With a `delivery_id`, this row is also its own event and delivery. See `notifications.implied_rows`.
    delivery_id = models.BigIntegerField(null=True, editable=False)
    was_online = models.BooleanField(null=True, editable=False)
    unread_then = models.IntegerField(
        null=True, editable=False, help_text="The count that its event carries."
    )
    tenant_unread_then = models.IntegerField(null=True, editable=False)

    objects = NotificationQuerySet.as_manager()

    class Meta:
        indexes = [
            # A row is in one of these two, and a whole list merges them.
            models.Index(
                fields=["user", "state", "visible_at", "id"],
                name="inbox_read",
                condition=Q(read_at__isnull=False),
            ),
            models.Index(
                fields=["user", "state", "visible_at", "id"],
                name="inbox_unread",
                condition=Q(read_at__isnull=True),
            ),
            models.Index(fields=["user", "state", "type", "visible_at", "id"], name="inbox_by_type"),
            models.Index(
                fields=["group", "user", "state", "visible_at", "id"],
                name="inbox_by_group",
                condition=Q(group__isnull=False),
            ),
            # The rows of a large send have no fingerprint. See `engine.duplicates`.
            models.Index(
                fields=["fingerprint", "user"],
                name="inbox_duplicates",
                condition=Q(fingerprint__isnull=False),
            ),
            models.Index(fields=["due_at", "user"], name="inbox_due", condition=Q(due_at__isnull=False)),
            models.Index(
                fields=["user", "tenant", "state", "visible_at", "id"],
                name="inbox_by_tenant",
                condition=Q(tenant__isnull=False),
            ),
            # For someone who leaves a room, and for a room that closes.
            models.Index(
                fields=["user", "within"], name="inbox_own_within", condition=Q(within__isnull=False)
            ),
            models.Index(
                fields=["within", "user"], name="inbox_by_within", condition=Q(within__isnull=False)
            ),
            models.Index(fields=["content", "delivery_id"], name="inbox_by_content"),
            models.Index(fields=["user", "seq"], name="inbox_events", condition=Q(delivery_id__isnull=False)),
            models.Index(
                fields=["delivery_id"], name="inbox_deliveries", condition=Q(delivery_id__isnull=False)
            ),
        ]

    def __str__(self) -> str:
        return f"{self.type} for {self.user_id}"

    @property
    def counts_as_unread(self) -> bool:
        return self.state == State.VISIBLE and self.read_at is None


class _UserRooms(models.Manager["Inbox"]):
    def get_queryset(self) -> models.QuerySet["Inbox"]:
        return super().get_queryset().filter(user__isnull=False)


class Inbox(models.Model):
    """A user's unread count. It is in their room's row, so one UPDATE numbers an event and counts it."""

    user = models.OneToOneField(
        User, models.DO_NOTHING, primary_key=True, related_name="+", db_constraint=False
    )
    unread_count = models.IntegerField(default=0)

    objects = _UserRooms()

    class Meta:
        managed = False
        db_table = "realtime_room"
        verbose_name_plural = "inboxes"

    def __str__(self) -> str:
        return self.user_id


class TenantInbox(models.Model):
    """The part of a user's unread count that is one tenant's. It changes under the user's room lock."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False, db_constraint=False)
    tenant = models.CharField(max_length=MAX_ID_LENGTH)
    unread_count = models.IntegerField(default=0)

    class Meta:
        verbose_name_plural = "tenant inboxes"
        constraints = [models.UniqueConstraint(fields=["user", "tenant"], name="tenant_inbox_once")]

    def __str__(self) -> str:
        return f"{self.user_id} in {self.tenant}"


class AccessLoss(models.Model):
    """Some people may have lost sight of these rooms, and their notifications are still to be looked at."""

    rooms = models.JSONField(help_text="A root stands for all the rooms under it too.")
    user_ids = models.JSONField(null=True, blank=True, help_text="Empty for anyone.")
    reached = models.JSONField(default=list, blank=True, help_text="The last user and room of this pass.")
    is_last_pass = models.BooleanField(default=False)
    transaction_id = models.BigIntegerField(
        null=True, blank=True, help_text="Transactions before this one may not know of the loss."
    )
    due_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        verbose_name_plural = "access losses"

    def __str__(self) -> str:
        return f"Loss of access {self.id}"


class Acknowledgement(models.Model):
    """How far any device has confirmed the user's room. Not in Inbox, so that acks wait for no fan-out."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+", db_constraint=False)
    seq = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.user_id} up to {self.seq}"
