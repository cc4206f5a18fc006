from typing import Any

from django.db import models
from django.utils.timezone import now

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
