"""Fetching is the permission check: what a user may not see is not found."""

import functools
from uuid import UUID

from django.db.models import Count, Exists, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from accounts.models import User
from chat.models import Attachment, Chat, HiddenMessage, Member, Message
from core.db import sql
from core.errors import NotFound
from realtime.models import Membership

CHAT_ORDER = ("-active_at", "-id")

_CHAT_OF_MEMBER = """
    SELECT {columns} FROM chat_chat WHERE id = %s
    AND (SELECT true FROM realtime_membership WHERE room_id = chat_chat.room_id AND user_id = %s)
"""


class NoSuchChat(NotFound):
    code = "chat_not_found"
    message = "There is no such chat, or you are not in it."


class NoSuchMessage(NotFound):
    code = "message_not_found"
    message = "There is no such message in your chats."


def as_uuid(value: object) -> UUID | None:
    """None, which matches no row, for anything that is not one of our ids."""
    try:
        return UUID(str(value))
    except ValueError:
        return None


def chat_for(user: User | None, chat_id: object) -> Chat:
    """Without a user, for a backend or an admin, any chat."""
    if user:
        chat = sql.first(Chat, _CHAT_OF_MEMBER, [as_uuid(chat_id), user.id])
    else:
        chat = Chat.objects.filter(id=as_uuid(chat_id)).first()  # type: ignore[misc]
    if chat is None:
        raise NoSuchChat
    return chat


def member_of(chat: Chat, user: User) -> Member:
    member = Member.objects.filter(chat=chat, user=user).first()
    if member is None:
        raise NoSuchChat
    return member


def message_for(user: User | None, message_id: object) -> Message:
    """Without a user, for a backend or an admin, any message."""
    messages = Message.objects.filter(chat__room__memberships__user=user) if user else Message.objects.all()
    message = messages.select_related("chat").filter(id=as_uuid(message_id)).first()  # type: ignore[misc]
    if message is None:
        raise NoSuchMessage
    return message


def attachment_for(user: User, attachment_id: object) -> Attachment:
    """Until it is sent, only its uploader has it."""
    rooms = Membership.objects.filter(user=user).values("room")
    files = Attachment.objects.filter(chat__room__in=rooms, message__deleted_at=None)
    found = files.filter(id=as_uuid(attachment_id)).first()  # type: ignore[misc]
    if found is None or (found.message_id is None and found.uploader_id != user.id):
        raise NotFound("There is no such file in your chats.", code="attachment_not_found")
    return found


def messages_seen_by(user: User | OuterRef) -> QuerySet[Message]:
    """All but those that the user deleted for themselves. Narrow it to their chats."""
    hidden = HiddenMessage.objects.filter(user=user, message=OuterRef("id"))  # type: ignore[misc]
    return Message.objects.filter(~Exists(hidden))


def unread_messages() -> QuerySet[Message]:
    """A subquery, for a query of members."""
    return (
        messages_seen_by(OuterRef(OuterRef("user")))
        .filter(chat=OuterRef("chat"), seq__gt=OuterRef("read_seq"), deleted_at=None)
        .exclude(sender=OuterRef("user"))
    )


def views() -> QuerySet[Member]:
    """Members with their view of the chat. One statement, so the count and the preview are as of `seq`."""
    return _views().all()


@functools.cache
def _views() -> QuerySet[Member]:
    """Building it takes longer than running it, and each message that is read needs it."""
    latest = messages_seen_by(OuterRef(OuterRef("user"))).filter(chat=OuterRef("chat")).order_by("-seq")
    count = unread_messages().values("chat").annotate(count=Count("*")).values("count")
    return Member.objects.select_related("chat__room").annotate(
        active_at=F("chat__active_at"),
        unread_count=Coalesce(Subquery(count), 0),
        last_message_id=Subquery(latest.values("id")[:1]),
    )


def chats_of(user: User) -> QuerySet[Member]:
    """Order it by CHAT_ORDER, and show it with `describe_chats`."""
    return views().filter(user=user)


def unread_chat_count(user: User) -> int:
    """Chats that are not muted and have something unread."""
    behind = Member.objects.filter(user=user, muted=False, read_seq__lt=F("chat__room__seq"))
    return behind.filter(Exists(unread_messages())).count()
