"""Messages, with their earlier text, their search text, their streams and the alerts that they owe."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from chat.models.chats import Chat
from core.ids import MAX_ID_LENGTH, new_id


class StreamState(models.TextChoices):
    OPEN = "open"
    DONE = "done"
    STOPPED = "stopped"
    FAILED = "failed"


class Message(models.Model):
    """Deleting moves its text into a Revision, so nothing that reads messages can show it."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="messages", db_index=False)
    seq = models.BigIntegerField(help_text="Its event's number. Negative, and in date order, if imported.")
    sender = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="chat_messages")
    content = models.TextField(blank=True)
    html = models.TextField(blank=True, db_default="", help_text="Empty: rendered when it is shown.")
    request_id = models.CharField(max_length=MAX_ID_LENGTH, blank=True, db_default="")
    data = models.JSONField(null=True, blank=True, help_text="The sender's own, such as a card.")
    actions = models.JSONField(null=True, blank=True, help_text="Its buttons.")
    stream = models.CharField(max_length=10, choices=StreamState, null=True, blank=True)  # noqa: DJ001
    reply_to = models.ForeignKey(
        "self",
        models.DO_NOTHING,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
        db_constraint=False,
    )
    created_at = models.DateTimeField(default=timezone.now)
    edited_at = models.DateTimeField(null=True, blank=True)
    deleted_at = models.DateTimeField(null=True, blank=True)
    deleted_by = models.ForeignKey(
        User, models.SET_NULL, null=True, blank=True, related_name="+", db_index=False
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["chat", "seq"], name="message_number_once"),
            models.UniqueConstraint(
                fields=["chat", "sender", "request_id"], condition=~Q(request_id=""), name="request_once"
            ),
            models.CheckConstraint(
                condition=Q(deleted_at=None) | Q(content="", html=""), name="deleted_message_is_empty"
            ),
        ]
        indexes = [
            models.Index(
                fields=["deleted_by"], name="message_by_deleter", condition=Q(deleted_by__isnull=False)
            )
        ]
        permissions = [("read_deleted_message", "Can read the text of deleted messages")]

    def __str__(self) -> str:
        return f"Message {self.id}"


class Revision(models.Model):
    """Text that a message had before an edit or its deletion."""

    message = models.ForeignKey(Message, models.CASCADE, related_name="revisions")
    content = models.TextField(blank=True)
    written_at = models.DateTimeField()
    deleted_at = models.DateTimeField(null=True, blank=True, help_text="Its message's, for the purge.")

    class Meta:
        indexes = [
            models.Index(
                fields=["deleted_at"], name="revision_to_purge", condition=Q(deleted_at__isnull=False)
            )
        ]

    def __str__(self) -> str:
        return f"Revision of {self.message_id}"


class SearchText(models.Model):
    """A message as search sees it. A deleted message has none.

    Its trigram index is made by the migration 0004. On SQLite triggers keep that up to date, and a
    migration that alters this table must make them again.
    """

    message = models.OneToOneField(Message, models.CASCADE, related_name="+")
    chat = models.ForeignKey(Chat, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    created_at = models.DateTimeField(help_text="Its message's.")
    text = models.TextField(help_text="The folded words of the message and of its files' names.")

    class Meta:
        indexes = [models.Index(fields=["created_at", "message"], name="search_text_by_time")]

    def __str__(self) -> str:
        return f"Search text of {self.message_id}"


class Stream(models.Model):
    """A message that is still being written. Its text moves from its parts into the message at the end."""

    message = models.OneToOneField(Message, models.CASCADE, primary_key=True, related_name="+")
    # These two are its message's, so that an append never has to read that table.
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="+")
    sender = models.ForeignKey(User, models.CASCADE, related_name="+")
    length = models.IntegerField(help_text="Of the text so far, in code points.")
    # It has no index, which every append would have to change. The table holds only open streams.
    due_at = models.DateTimeField(help_text="When it fails, unless more text comes.")

    def __str__(self) -> str:
        return f"Stream of {self.message_id}"


class StreamPart(models.Model):
    """The text of one append. It has a row of its own, so that an append costs the same at any length."""

    stream = models.ForeignKey(Stream, models.CASCADE, related_name="parts", db_index=False)
    offset = models.IntegerField()
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stream", "offset"], name="stream_part_once")]

    def __str__(self) -> str:
        return f"Part of {self.stream_id}"


class AlertJob(models.Model):
    """Alerts that a message still owes. It commits with the message, and a worker does the rest."""

    message = models.ForeignKey(Message, models.CASCADE, related_name="alert_jobs")
    is_mention = models.BooleanField(default=False)
    mentioned = models.JSONField(default=list, blank=True, help_text="Their user ids.")
    reached = models.CharField(max_length=MAX_ID_LENGTH, blank=True, help_text="The last user dealt with.")
    due_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Alerts for {self.message_id}"
