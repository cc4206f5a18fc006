import json
import uuid
from typing import Any, NamedTuple

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone

from belfry_client import operations
from belfry_client.base import Json, Operation

# These are the names in the rows of version 0.2.0, whose body held only the fields.
_EARLIER_CALLS = {"notify": "notifications.send", "retract": "notifications.retract", "put_user": "users.put"}


class Encoder(DjangoJSONEncoder):
    def default(self, o: Any) -> Any:
        return list(o) if isinstance(o, set | frozenset | models.QuerySet) else super().default(o)


class Write(NamedTuple):
    operation: Operation
    ids: list[Any]
    fields: Json
    on_behalf_of: Any = None
    is_divisible: bool = False  # It holds profiles, of which a bad one must not hold back the others.

    def as_columns(self) -> dict[str, str]:
        body = {"ids": self.ids, "fields": self.fields, "on_behalf_of": self.on_behalf_of}
        body |= {"is_divisible": True} if self.is_divisible else {}
        return {"call": self.operation.name, "body": json.dumps(body, cls=Encoder, allow_nan=False)}


class OutboxEntry(models.Model):
    """This is a call that has been committed here, and that Belfry has not accepted yet."""

    call = models.CharField(max_length=100)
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

    def write(self) -> Write:
        name, body = _EARLIER_CALLS.get(self.call, self.call), json.loads(self.body)
        if self.call in _EARLIER_CALLS:
            body = {"ids": [body.pop("id", None)] if name == "users.put" else [], "fields": body}
        return Write(getattr(operations, name.replace(".", "_").upper()), **body)
