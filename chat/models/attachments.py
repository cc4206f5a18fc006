"""Uploaded files."""

from django.db import models
from django.utils import timezone

from accounts.models import User
from chat.models.chats import Chat
from chat.models.messages import Message
from core.ids import new_id

MAX_FILE_NAME_LENGTH = 255


def stored_name(attachment: "Attachment", filename: str) -> str:
    """Nothing of the uploader's file name, not even its extension, reaches the storage."""
    return f"chat/{attachment.id.hex[-2:]}/{attachment.id.hex}"


def thumbnail_name(attachment: "Attachment", filename: str) -> str:
    return f"{stored_name(attachment, filename)}-small"


class Attachment(models.Model):
    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    chat = models.ForeignKey(Chat, models.PROTECT, related_name="attachments")
    uploader = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    message = models.ForeignKey(Message, models.PROTECT, null=True, blank=True, related_name="attachments")
    file = models.FileField(upload_to=stored_name)
    thumbnail = models.FileField(upload_to=thumbnail_name, blank=True, db_default="")
    name = models.CharField(max_length=MAX_FILE_NAME_LENGTH)
    content_type = models.CharField(max_length=50, help_text="From the file's first bytes.")
    size = models.BigIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Attachment {self.id}"

    @property
    def is_image(self) -> bool:
        return self.content_type.startswith("image/")
