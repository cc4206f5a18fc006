import uuid
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone


class Encoder(DjangoJSONEncoder):
    def default(self, o: Any) -> Any:
        return list(o) if isinstance(o, set | frozenset | models.QuerySet) else super().default(o)


class OutboxEntry(models.Model):
    """This is a call that has been committed here, and that Belfry has not accepted yet."""

    class Call(models.TextChoices):
        NOTIFY = "notify"
        RETRACT = "retract"
        PUT_USER = "put_user"
        END_SESSION = "end_session"

    call = models.CharField(max_length=20, choices=Call.choices)
    # This is text, since PostgreSQL's JSON would refuse some input, and so break the caller's transaction.
    body = models.TextField()
    key = models.UUIDField(default=uuid.uuid4, help_text="Makes sending it twice harmless.")
    created_at = models.DateTimeField(default=timezone.now)
    taken_until = models.DateTimeField(null=True, help_text="While a process is sending it.")
    refused = models.BooleanField(default=False, db_index=True)
    error = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "outbox entries"

    def __str__(self) -> str:
        return f"{self.call} #{self.pk}"
