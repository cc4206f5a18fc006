"""Chats as the list and the header show them."""

from collections.abc import Sequence

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from chat import markup
from chat.models import Chat, Kind, Member
from chat.selectors.describing import describe_chats, name_of
from chat.selectors.listing import ListRequest, page_of_chats
from chat.selectors.unread import requests_to, view_of
from core.text.jsontext import Json
from realtime.services.presence import presence_of

CHATS_A_PAGE = 30


def chat_page(user: User, *, cursor: str | None = None) -> Json:
    views, more = page_of_chats(ListRequest(user, CHATS_A_PAGE, cursor))
    return {
        "chats": chat_rows(user, views),
        "more_chats": more,
        "request_count": requests_to(user).count(),
        "has_archived": user.chat_memberships.filter(archived=True).exists(),
    }


def chat_row(user: User, chat: Chat) -> Json:
    return chat_rows(user, [view_of(user, chat)])[0]


def chat_rows(user: User, views: Sequence[Member]) -> list[Json]:
    """Adds a name, a preview and the peer's presence to the API's description of each chat."""
    chats = describe_chats(views)
    known = presence_of([chat["peer"]["id"] for chat in chats if chat["peer"]], viewer=user)
    presence = {person["user_id"]: person for person in known}
    today = timezone.localdate()
    return [
        {
            **chat,
            "name": _name(chat),
            "is_group": chat["kind"] == Kind.GROUP,
            "presence": presence.get(chat["peer"]["id"]) if chat["peer"] else None,
            "preview": plain_text(chat["last_message"]) if chat["last_message"] else "",
            "days_old": (today - timezone.localdate(chat["active_at"])).days,
            "undelivered": chat["unread_count"] and chat["last_message"]["seq"] > view.delivered_seq,
        }
        for chat, view in zip(chats, views, strict=True)
    ]


def plain_text(message: Json, length: int = 120) -> str:
    """Returns the message as one line, without Markdown's marks."""
    text = markup.preview(message["content"], length, rich=markup.is_rich(message["html"]))
    return text or markup.excerpt(file_names(message), length)


def file_names(message: Json) -> str:
    return ", ".join(attachment["name"] for attachment in message["attachments"])


def _name(chat: Json) -> str:
    if chat["peer"]:
        return name_of(chat["peer"])
    if chat["kind"] == Kind.DIRECT:
        return _("Deleted account")
    more = ", …" if chat["member_count"] > len(chat["people"]) + 1 else ""
    return chat["title"] or ", ".join(map(name_of, chat["people"])) + more or _("Only you")
