"""Every read of chats, for REST, sockets and pages alike."""

from chat.selectors.access import (
    NoSuchAttachment,
    NoSuchChat,
    NoSuchMessage,
    as_uuid,
    attachment_for,
    chat_for,
    chats_for,
    member_of,
    message_for,
)
from chat.selectors.unread import (
    CHAT_ORDER,
    chats_of,
    messages_seen_by,
    page_of_chats,
    requests_to,
    unread_chat_count,
    views_of,
)

__all__ = [
    "CHAT_ORDER",
    "NoSuchAttachment",
    "NoSuchChat",
    "NoSuchMessage",
    "as_uuid",
    "attachment_for",
    "chat_for",
    "chats_for",
    "chats_of",
    "member_of",
    "message_for",
    "messages_seen_by",
    "page_of_chats",
    "requests_to",
    "unread_chat_count",
    "views_of",
]
