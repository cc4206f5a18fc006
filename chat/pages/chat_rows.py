"""Chats as the list and the header show them."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Window
from django.db.models.functions import RowNumber
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors import blocked_among
from chat import markup, selectors
from chat.models import Chat, Kind, Member
from chat.selectors.describing import describe_chats
from core.text.jsontext import Json
from realtime.services.presence import presence_of

CHATS_A_PAGE = 30
_NAMES_IN_A_TITLE = 3


def chat_page(user: User, *, cursor: str | None = None) -> Json:
    views, more = selectors.page_of_chats(user, limit=CHATS_A_PAGE, cursor=cursor)
    return {
        "chats": chat_rows(user, views),
        "more_chats": more,
        "request_count": selectors.requests_to(user).count(),
    }


def chat_row(user: User, chat: Chat) -> Json:
    views = selectors.views_of([user.id], [chat.id])
    if not views:
        raise selectors.NoSuchChat
    return chat_rows(user, views)[0]


def chat_rows(user: User, views: Sequence[Member]) -> list[Json]:
    """Adds a name, a preview and the peer's presence to the API's description of each chat."""
    chats = describe_chats(views)
    names = _first_names(user, [chat["id"] for chat in chats if not chat["peer"] and not chat["title"]])
    known = presence_of([chat["peer"]["id"] for chat in chats if chat["peer"]], viewer=user)
    presence = {person["user_id"]: person for person in known}
    today = timezone.localdate()
    senders = [chat["last_message"]["sender"] for chat in chats if chat["last_message"]]
    blocked = blocked_among(user, [sender["id"] for sender in senders if sender])
    return [
        {
            **chat,
            "name": _name(chat, names[chat["id"]]),
            "is_group": chat["kind"] == Kind.GROUP,
            "presence": presence.get(chat["peer"]["id"]) if chat["peer"] else None,
            "preview": plain_text(chat["last_message"]) if chat["last_message"] else "",
            "blocked": blocked,
            "days_old": (today - timezone.localdate(chat["active_at"])).days,
            "undelivered": chat["unread_count"] and chat["last_message"]["seq"] > view.delivered_seq,
        }
        for chat, view in zip(chats, views, strict=True)
    ]


def plain_text(message: Json, length: int = 120) -> str:
    """Returns the message as one line, without Markdown's marks."""
    return markup.preview(message["content"], length) or markup.excerpt(file_names(message), length)


def file_names(message: Json) -> str:
    return ", ".join(attachment["name"] for attachment in message["attachments"])


def _name(chat: Json, members: list[str]) -> str:
    if peer := chat["peer"]:
        return str(peer["display_name"] or peer["username"])
    if chat["kind"] == Kind.DIRECT:
        return _("Deleted account")
    more = ", …" if chat["member_count"] > len(members) + 1 else ""
    return chat["title"] or ", ".join(members) + more or _("Only you")


def _first_names(user: User, chat_ids: Sequence[str]) -> defaultdict[str, list[str]]:
    others = Member.objects.filter(chat__in=chat_ids).exclude(user=user).select_related("user")
    placed = others.annotate(place=Window(RowNumber(), partition_by="chat", order_by="id"))
    names = defaultdict(list)
    for member in placed.filter(place__lte=_NAMES_IN_A_TITLE).order_by("id"):
        names[str(member.chat_id)].append(str(member.user))
    return names
