from django.db import models
from django.utils import timezone


class IdempotencyRecord(models.Model):
    """This stores the first success of a POST that carried an Idempotency-Key."""

    digest = models.UUIDField(primary_key=True, help_text="Of the caller, the path and the key.")
    caller = models.CharField(max_length=140)
    body_digest = models.UUIDField()
    status = models.PositiveSmallIntegerField(default=0)
    answer = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return str(self.digest)


class PeriodicTask(models.Model):
    """This records when a periodic task is next due. Whichever worker moves `due_at` forward runs it."""

    name = models.CharField(primary_key=True, max_length=100)
    due_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)
    error = models.TextField(blank=True)

    class Meta:
        db_table = "core_chore"  # Workers of the last release use this table during an upgrade.

    def __str__(self) -> str:
        return self.name


class Failure(models.Model):
    """A row of background work whose last step raised. The row itself stays in its own table."""

    kind = models.CharField(max_length=50)
    key = models.CharField("row", max_length=50, help_text="The primary key of the row.")
    error = models.CharField(max_length=100, help_text="The worker's log has the traceback.")
    attempts = models.SmallIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    retry_at = models.DateTimeField(
        null=True, blank=True, db_index=True, help_text="Empty once it has failed and waits for a replay."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "key"], name="one_failure_per_row")]

    def __str__(self) -> str:
        return f"row {self.key} of {self.kind}"


class BulkJob(models.Model):
    """This is what is left of a change that is made in parts. See `core.background.bulk`."""

    kind = models.CharField(max_length=50)
    subject = models.CharField(
        max_length=200, db_index=True, help_text="What it changes. The jobs of one subject run in order."
    )
    state = models.JSONField(help_text="What to do, and how far it has come. Ids, and never a user's text.")
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(db_index=True, help_text="When a worker takes its next part.")

    def __str__(self) -> str:
        return f"{self.kind} of {self.subject}"
