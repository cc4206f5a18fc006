from typing import Any

from django.db import models
from django.utils.timezone import now

from core.http import request_id
from core.ids import new_id


class ImportedRow(models.Model):
    """This records that a row was imported.

    It outlasts what the row became, so what is deleted later stays deleted.
    """

    digest = models.UUIDField(
        primary_key=True, help_text="Of the row's id, or of its content if it has none."
    )

    def __str__(self) -> str:
        return str(self.digest)


class ImportedChat(models.Model):
    """This names the chat that a file's `chat` value stands for, so that a later file adds to it."""

    digest = models.UUIDField(primary_key=True, help_text="Of that value, which may name people.")
    chat = models.ForeignKey("chat.Chat", models.CASCADE, related_name="+")
    senders_join = models.BooleanField(help_text="True until a file lists its members.")

    def __str__(self) -> str:
        return str(self.chat_id)


class Revocation(models.Model):
    """This records access that was taken away.

    A copy among the stored files lets a restore take it away again.
    """

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    kind = models.CharField(max_length=32)
    subjects = models.JSONField(help_text="Ids of keys, logins or webhooks, or the SHA-256 of users' ids.")
    detail: Any = models.JSONField(null=True)
    created_at = models.DateTimeField(default=now)
    is_written = models.BooleanField(default=False, help_text="Whether its copy is among the stored files.")

    def __str__(self) -> str:
        return f"Revocation {self.id}"


class Heartbeat(models.Model):
    """This table has one row, whose count only rises unless the database goes back in time."""

    count = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return str(self.count)


class RefusedCall(models.Model):
    """This counts calls to the API that were refused in the same way. It holds no value that they sent."""

    digest = models.CharField(primary_key=True, max_length=32, editable=False)
    method = models.CharField(max_length=10)
    route = models.CharField(max_length=200)
    status = models.SmallIntegerField()
    code = models.CharField(max_length=64, blank=True)
    field_names = models.CharField("fields", max_length=400, blank=True)
    caller = models.CharField(max_length=32, help_text="The first characters of a key, or how it logged in.")
    count = models.BigIntegerField("times", default=0)
    request_id = models.CharField("latest request id", max_length=request_id.MAX_LENGTH, blank=True)
    last_at = models.DateTimeField("latest", default=now)

    def __str__(self) -> str:
        return f"{self.method} {self.route}: {self.status}"
