from django.db import models


class ImportedRow(models.Model):
    """That a row was imported. It outlasts what the row became, so what is deleted later stays deleted."""

    digest = models.UUIDField(
        primary_key=True, help_text="Of the row's id, or of its content if it has none."
    )

    def __str__(self) -> str:
        return str(self.digest)


class ImportedChat(models.Model):
    """The chat that a file's `chat` value stands for, so that a later file adds to the same one."""

    digest = models.UUIDField(primary_key=True, help_text="Of that value, which may name people.")
    chat = models.ForeignKey("chat.Chat", models.CASCADE, related_name="+")
    senders_join = models.BooleanField(help_text="True until a file lists its members.")

    def __str__(self) -> str:
        return str(self.chat_id)
