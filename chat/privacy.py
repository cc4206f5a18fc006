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
from chat.services import attachments, indexing, members, streams
from core.db.batches import in_batches, one_by_one
from core.db.transactions import atomic
from core.text.jsontext import Json
from realtime.events import log
from realtime.names import user_room
from realtime.services import rooms

_CHATS_AT_ONCE = 20  # Nobody can write in them until their transaction ends.
_MESSAGES_AT_ONCE = 500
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
    for chats in in_batches(Chat.objects.filter(members__user=user), size=_CHATS_AT_ONCE):
        _leave(chats, user)
    attachments.destroy(Attachment.objects.filter(uploader=user))
    for chats in in_batches(
        Chat.objects.filter(id__in=user.chat_messages.values("chat")), size=_CHATS_AT_ONCE
    ):
        while _blank_some(chats, user) == _MESSAGES_AT_ONCE:
            pass


def _with_text_so_far(message: Json) -> Json:
    if message["stream"] != StreamState.OPEN:
        return message
    return message | {"content": texts_so_far([message["id"]])[message["id"]]}


@atomic
def _leave(chats: list[Chat], user: User) -> None:
    """The user is logged out, and their own room is about to go, so only the others are told."""
    direct = [chat for chat in chats if chat.is_direct]
    peers = list(Member.objects.filter(chat__in=direct).exclude(user=user).select_related("chat"))
    log.lock([*(chat.room_id for chat in chats), *(user_room(peer.user_id) for peer in peers)])
    Member.objects.filter(chat__in=chats, user=user).delete()
    Chat.objects.filter(id__in=[chat.id for chat in direct]).update(pair="")
    for chat in chats:
        rooms.change_members(room=chat.room_id, remove=[user.id])
        members.keep_an_owner(chat)
    log.append(
        [*map(events.members_changed, chats), *(events.updated(peer.chat, peer.user_id) for peer in peers)]
    )


@atomic
def _blank_some(chats: list[Chat], user: User) -> int:
    log.lock([chat.room_id for chat in chats])
    left = (
        user.chat_messages.filter(chat__in=chats)
        .select_related("chat")
        .only("sender", "stream", "chat__room")
    )
    batch = list(left[:_MESSAGES_AT_ONCE])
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
    return len(batch)
