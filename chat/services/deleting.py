"""Deleting a chat. It is gone for everyone at once, and its rows and files follow in parts."""

from django.conf import settings

from chat.models import Attachment, Chat, Stream, StreamPart
from chat.services import attachments, guards, members
from core.background import bulk
from core.db.batches import delete_some
from core.db.transactions import atomic
from core.text.jsontext import Json

_FILES_AT_ONCE = 20  # Each may be a call to a bucket.


@atomic
def delete_chat(*, chat: Chat) -> None:
    """Its key and its pair of people are free for a new chat from here on."""
    guards.lock(chat)
    if Chat.objects.filter(id=chat.id, being_deleted=False).update(being_deleted=True, key="", pair=""):
        members.dismiss(chat, list(chat.members.values_list("user", flat=True)))
        # Members of a large chat are told by earlier jobs of this subject, which need the chat's row.
        _delete_some.begin_in_turn(chat.room_id, {"chat_id": chat.id})


@bulk.kind("delete_chat")
def _delete_some(state: Json) -> Json | None:
    chat, size = Chat.objects.get(id=state["chat_id"]), settings.BELFRY_CHUNK_SIZE
    files = list(chat.attachments.values_list("id", flat=True)[:_FILES_AT_ONCE])
    attachments.destroy(Attachment.objects.filter(id__in=files))
    if len(files) == _FILES_AT_ONCE:
        return state
    parts = StreamPart.objects.filter(stream__in=Stream.objects.filter(chat=chat))
    for rows in (parts, chat.messages.all(), chat.notices.all()):
        if delete_some(rows, size=size) == size:
            return state
    chat.delete()
    return None
