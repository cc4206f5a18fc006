"""A report holds its own copy of what it is about, so deleting or editing the original changes nothing."""

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from chat.models import MAX_FILE_NAME_LENGTH
from core.ids import MAX_ID_LENGTH, new_id
from notifications.models.types import MAX_TYPE_LENGTH

MAX_COMMENT_LENGTH = 2000


class ReportReason(models.TextChoices):
    SPAM = "spam", _("Spam")
    ABUSE = "abuse", _("Abuse or harassment")
    OTHER = "other", _("Something else")


class ReportState(models.TextChoices):
    OPEN = "open"
    RESOLVED = "resolved"


class Outcome(models.TextChoices):
    DISMISSED = "dismissed"
    REMOVED = "removed"
    SUSPENDED = "suspended"


class Report(models.Model):
    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    reporter = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="reports")
    entity_type = models.CharField(max_length=MAX_TYPE_LENGTH)
    entity_id = models.CharField(max_length=MAX_ID_LENGTH, db_index=True)
    reason = models.CharField(max_length=10, choices=ReportReason)
    comment = models.TextField(blank=True, help_text="The reporter's.")

    author = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    author_erased = models.BooleanField(default=False)
    content = models.TextField(blank=True, help_text="The text when it was reported.")

    state = models.CharField(max_length=10, choices=ReportState, default=ReportState.OPEN)
    outcome = models.CharField(max_length=10, choices=Outcome, blank=True)
    note = models.TextField(blank=True, help_text="From whoever resolved it.")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    resolved_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [models.Index(fields=["state", "id"], name="report_queue")]
        constraints = [
            models.CheckConstraint(
                condition=Q(state="open", outcome="") | (Q(state="resolved") & ~Q(outcome="")),
                name="resolved_report_has_outcome",
            )
        ]

    def __str__(self) -> str:
        return f"Report {self.id}"


class ContextLine(models.Model):
    """This is what was written just before the reported text, or an earlier version of it."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="context")
    author = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    content = models.TextField(blank=True)
    written_at = models.DateTimeField()
    is_earlier_version = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Context of report {self.report_id}"


def stored_name(copy: "ReportedFile", filename: str) -> str:
    return f"reports/{copy.id.hex}"


class ReportedFile(models.Model):
    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    report = models.ForeignKey(Report, models.PROTECT, related_name="files")
    file = models.FileField(upload_to=stored_name)
    name = models.CharField(max_length=MAX_FILE_NAME_LENGTH)
    content_type = models.CharField(max_length=50)
    size = models.BigIntegerField()

    def __str__(self) -> str:
        return f"File of report {self.report_id}"
