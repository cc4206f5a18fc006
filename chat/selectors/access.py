"""Fetching is the permission check: what a user may not see is not found."""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import Q

from accounts.models import User
from chat.models import Attachment, Chat, Member, Message
from core.db import sql
from core.errors import NotFound
from realtime.models import Membership

_CHATS_OF_MEMBERS = """
    SELECT {{columns}}, asked.user_id FROM {asked} AS asked JOIN chat_chat ON chat_chat.id = asked.chat_id
    WHERE (SELECT true FROM realtime_membership WHERE room_id = chat_chat.room_id AND user_id = asked.user_id)
"""


class NoSuchChat(NotFound):
    code = "chat_not_found"
    message = "There is no such chat, or you are not in it."


class NoSuchMessage(NotFound):
    code = "message_not_found"
    message = "There is no such message in your chats."


class NoSuchAttachment(NotFound):
    code = "attachment_not_found"
    message = "There is no such file in your chats."


def as_uuid(value: object) -> UUID | None:
    """Returns None, which matches no row, for anything that is not one of our ids."""
    try:
        return UUID(str(value))
    except ValueError:
        return None


def chats_for(pairs: Iterable[tuple[User, object]]) -> list[Chat | None]:
    """Takes users, each with a chat's id. Returns each chat, or None if its user is not in it."""
    asked = [(as_uuid(chat_id), user.id) for user, chat_id in pairs]
    source, rows = sql.table(set(asked), chat_id="uuid", user_id="text")
    found = sql.annotated(Chat, _CHATS_OF_MEMBERS.format(asked=source), [rows])
    chats: dict[tuple[UUID | None, str], Chat] = {(chat.id, user_id): chat for chat, user_id in found}
    return [chats.get(pair) for pair in asked]


def chat_for(user: User | None, chat_id: object) -> Chat:
    """A backend or an admin, with no user, may have any chat."""
    if user:
        [chat] = chats_for([(user, chat_id)])
    else:
        chat = Chat.objects.filter(id=as_uuid(chat_id), being_deleted=False).first()  # type: ignore[misc]
    if chat is None:
        raise NoSuchChat
    return chat


def member_of(chat: Chat, user: User) -> Member:
    member = Member.objects.filter(chat=chat, user=user).first()
    if member is None:
        raise NoSuchChat
    return member


def message_for(user: User | None, message_id: object) -> Message:
    """A backend or an admin, with no user, may have any message."""
    within = Q(chat__room__memberships__user=user) if user else Q(chat__being_deleted=False)
    message = Message.objects.filter(within).select_related("chat").filter(id=as_uuid(message_id)).first()  # type: ignore[misc]
    if message is None:
        raise NoSuchMessage
    return message


def attachment_for(user: User, attachment_id: object) -> Attachment:
    """Until a file is sent, only its uploader may have it."""
    rooms = Membership.objects.filter(user=user).values("room")
    files = Attachment.objects.filter(chat__room__in=rooms, message__deleted_at=None)
    found = files.filter(id=as_uuid(attachment_id)).first()  # type: ignore[misc]
    if found is None or (found.message_id is None and found.uploader_id != user.id):
        raise NoSuchAttachment
    return found
