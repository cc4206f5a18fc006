"""A user's share of chat, exported and erased."""

from django.db.models import F, Value
from django.db.models.functions import Coalesce, Now, NullIf

from accounts.models import User
from chat import events
from chat.models import (
    Acceptance,
    AlertJob,
    Attachment,
    Chat,
    Choice,
    Decline,
    HiddenMessage,
    Member,
    Message,
    Reaction,
    Revision,
    StreamState,
)
from chat.selectors.streams import texts_so_far
from chat.services import attachments, guards, indexing, members, streams
from core.db.batches import one_by_one
from core.db.transactions import atomic
from core.text.jsontext import Json
from realtime.events import log

_BATCH = 500
_MESSAGE_FIELDS = (
    "id",
    "chat_id",
    "content",
    "data",
    "actions",
    "stream",
    "reply_to_id",
    "created_at",
    "edited_at",
    "deleted_at",
)


def export(user: User) -> Json:
    memberships = Member.objects.filter(user=user)
    messages = Message.objects.filter(sender=user)
    revisions = Revision.objects.filter(message__sender=user, deleted_at=None)
    files = Attachment.objects.filter(uploader=user, message__deleted_at=None)
    return {
        "chats": one_by_one(
            memberships.values(
                "chat_id",
                "role",
                "standing",
                "muted",
                "archived",
                "joined_at",
                "read_seq",
                kind=F("chat__kind"),
                title=Coalesce("kept_title", "chat__title"),
                tenant=NullIf("chat__tenant", Value("")),
            )
        ),
        "messages": map(
            _with_text_so_far, one_by_one(messages.values(*_MESSAGE_FIELDS), ["created_at", "id"])
        ),
        "revisions": one_by_one(revisions.values("message_id", "content", "written_at")),
        "attachments": one_by_one(files.values("id", "message_id", "name", "size", "created_at")),
        "reactions": one_by_one(
            Reaction.objects.filter(user=user, active=True).values("message_id", "emoji")
        ),
        "accepted": one_by_one(Acceptance.objects.filter(user=user).values_list("other", flat=True)),
        "declined": one_by_one(Decline.objects.filter(user=user).values_list("other", flat=True)),
        "choices": one_by_one(Choice.objects.filter(user=user).values("message_id", "action", "created_at")),
        "hidden_messages": one_by_one(
            HiddenMessage.objects.filter(user=user).values_list("message", flat=True)
        ),
    }


def erase(user: User) -> None:
    """Their messages become markers with no sender, and nothing is kept for staff."""
    # Leaving comes first, so that nothing more of theirs can be written.
    for chat in one_by_one(Chat.objects.filter(members__user=user)):
        _leave(chat, user)
    attachments.destroy(Attachment.objects.filter(uploader=user))
    for chat in one_by_one(Chat.objects.filter(id__in=user.chat_messages.values("chat"))):
        while _blank_some(chat, user):
            pass


def _with_text_so_far(message: Json) -> Json:
    if message["stream"] != StreamState.OPEN:
        return message
    return message | {"content": texts_so_far([message["id"]])[message["id"]]}


@atomic
def _leave(chat: Chat, user: User) -> None:
    pair = list(chat.members.values_list("user", flat=True)) if chat.is_direct else []
    guards.lock(chat, [user.id, *pair])
    members.dismiss(chat, [user.id])
    members.keep_an_owner(chat)
    Chat.objects.filter(id=chat.id).update(pair="")
    log.append(
        [
            events.members_changed(chat),
            *(events.updated(chat, user_id) for user_id in pair if user_id != user.id),
        ]
    )


@atomic
def _blank_some(chat: Chat, user: User) -> bool:
    guards.lock(chat)
    batch = list(chat.messages.filter(sender=user).only("id", "chat", "stream")[:_BATCH])
    streams.cut_off([message.id for message in batch if message.stream], StreamState.STOPPED)
    AlertJob.objects.filter(message__in=batch).delete()
    Revision.objects.filter(message__in=batch).delete()
    Reaction.objects.filter(message__in=batch).delete()
    Message.objects.filter(id__in=[message.id for message in batch]).update(
        sender=None,
        content="",
        html="",
        data=None,
        actions=None,
        request_id="",
        deleted_at=Coalesce("deleted_at", Now()),
        deleted_by=None,
    )
    indexing.remove(batch)
    log.append([events.about_message(events.DELETED, message) for message in batch])
    return bool(batch)
