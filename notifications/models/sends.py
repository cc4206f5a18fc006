from datetime import datetime

from django.db import models
from django.db.models import Q
from django.utils import timezone

from core.http import request_id
from core.ids import MAX_ID_LENGTH, new_id
from notifications.models.content import MAX_KEY_LENGTH, Content
from notifications.models.types import MAX_TYPE_LENGTH, Priority


class SendStatus(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    CANCELLED = "cancelled"
    FAILED = "failed"


class Send(models.Model):
    """The durable intent, and how far it has come. A worker holds its row lock for the length of a chunk."""

    number = models.BigAutoField(primary_key=True, help_text="The order of acceptance, on no server's clock.")
    id = models.UUIDField(unique=True, default=new_id, editable=False)
    content = models.ForeignObject(
        Content, models.DO_NOTHING, ["id"], ["id"], related_name="+", editable=False
    )
    dedupe_key = models.CharField(max_length=255, blank=True)
    fingerprint = models.UUIDField(
        null=True, editable=False, help_text="A large send keeps it here, and not in each notification."
    )
    everyone = models.BooleanField(default=False)
    schedule = models.CharField(max_length=MAX_KEY_LENGTH, null=True, blank=True)  # noqa: DJ001
    by_zone = models.BooleanField(
        default=False, db_default=False, help_text="Its schedule has listed those whose local time had come."
    )
    recipients = models.JSONField(default=list, blank=True, help_text="The next of those listed.")
    left_out = models.JSONField(null=True, blank=True, help_text="Its `except`, until it is finished.")
    excepted = models.TextField(  # noqa: DJ001
        null=True, editable=False, help_text="Digests of its `except`. Null if the send is older than this."
    )
    withdrawn = models.JSONField(
        null=True, blank=True, help_text="Those for whom it was retracted meanwhile."
    )
    reached = models.CharField(
        max_length=MAX_ID_LENGTH, blank=True, help_text="For a room or everyone: the last id dealt with."
    )

    priority = models.SmallIntegerField(choices=Priority, default=Priority.NORMAL)
    lane = models.SmallIntegerField(default=0, help_text="The lowest goes first.")
    status = models.CharField(max_length=10, choices=SendStatus, default=SendStatus.QUEUED)
    reason = models.CharField(max_length=100, blank=True, help_text="Why it was cancelled, or last failed.")
    attempts = models.SmallIntegerField(default=0, help_text="Failures of the current chunk.")
    request_id = models.CharField(max_length=request_id.MAX_LENGTH, blank=True)

    total = models.IntegerField(default=0)
    online = models.IntegerField(default=0)
    offline = models.IntegerField(default=0)
    deduplicated = models.IntegerField(default=0)
    skipped = models.IntegerField(default=0)
    held = models.IntegerField(default=0)
    failed = models.IntegerField(default=0)

    created_at = models.DateTimeField(default=timezone.now)
    send_at = models.DateTimeField(null=True, blank=True)
    due_at = models.DateTimeField(null=True, blank=True, help_text="Empty once it is finished.")
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["lane", "due_at", "number"], name="send_due", condition=Q(due_at__isnull=False)
            ),
            models.Index(
                fields=["priority", "send_at", "number"],
                name="send_in_order",
                condition=Q(due_at__isnull=False),
            ),
            models.Index(
                fields=["fingerprint", "finished_at"],
                name="send_duplicates",
                condition=Q(fingerprint__isnull=False),
            ),
            models.Index(fields=["status", "number"], name="send_by_status", condition=~Q(status="done")),
            models.Index(
                fields=["schedule", "number"], name="send_by_schedule", condition=Q(schedule__isnull=False)
            ),
            models.Index(fields=["number"], name="send_failed", condition=Q(status="failed")),
            models.Index(
                fields=["finished_at"], name="send_finished", condition=Q(finished_at__isnull=False)
            ),
        ]

    def __str__(self) -> str:
        return f"{self.content.type} {self.id}"

    @property
    def first_due_at(self) -> datetime:
        return max(self.created_at, self.send_at or self.created_at)

    @property
    def is_listed(self) -> bool:
        """Says whether its sender named the recipients.

        Those of a room, or everyone, are found as it goes.
        """
        return self.by_zone or not (self.everyone or self.content.room)

    @property
    def has_begun(self) -> bool:
        """A send that has begun may have pages that a helper is working on, or has finished."""
        return self.status == SendStatus.RUNNING or bool(self.processed or self.reached)

    @property
    def is_scheduled(self) -> bool:
        return self.status == SendStatus.QUEUED and self.first_due_at > timezone.now()

    @property
    def has_total(self) -> bool:
        """The members of a room, and everyone, are counted only when the send starts."""
        return self.is_listed or bool(self.total) or self.status == SendStatus.DONE

    @property
    def created(self) -> int:
        return self.online + self.offline

    @property
    def processed(self) -> int:
        return self.created + self.deduplicated + self.skipped + self.held


class RecipientPage(models.Model):
    """The rest of a long list, so that a chunk reads and writes only its own part."""

    send = models.ForeignKey(Send, models.CASCADE, to_field="id", related_name="pages")
    user_ids = models.JSONField()
    outcomes = models.JSONField(null=True, blank=True, help_text="Once a helper has done it: its counts.")

    def __str__(self) -> str:
        return f"Recipients of {self.send_id}"


class Retraction(models.Model):
    """One that still has notifications to remove."""

    entity_type = models.CharField(max_length=MAX_TYPE_LENGTH, blank=True)
    entity_id = models.CharField(max_length=MAX_ID_LENGTH, blank=True, db_index=True)
    cancel_key = models.CharField(max_length=MAX_KEY_LENGTH, blank=True, db_default="", db_index=True)
    recipients = models.JSONField(null=True, blank=True, help_text="Empty for all.")
    type = models.CharField(max_length=MAX_TYPE_LENGTH, blank=True)
    actor_id = models.CharField(max_length=MAX_ID_LENGTH, blank=True)
    last_send = models.BigIntegerField(help_text="Sends with a higher number are left alone.")
    reached = models.UUIDField(null=True, blank=True, help_text="The last content that has been dealt with.")
    due_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.cancel_key or f"{self.entity_type}:{self.entity_id}"
