"""One chat: its page, and the pieces of it that the script fetches again when they change."""

from uuid import UUID

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import User
from accounts.pages.base import reader
from accounts.selectors import describe_for
from chat.api.inputs import HistoryQuery
from chat.models import Chat
from chat.pages.base import asked_ids, render_pane
from chat.pages.chat_rows import chat_row, plain_text
from chat.pages.message_rows import BLANK, RUN, furthest_receipts, message_rows
from chat.selectors.access import as_uuid, chat_for
from chat.selectors.describing import describe_messages, name_of
from chat.selectors.history import UNREAD, history
from chat.selectors.notices import notices_by_id
from chat.selectors.unread import messages_seen_by
from chat.services import guards
from core.errors import Forbidden
from core.ids import new_id
from core.text.jsontext import Json

_PLACES = {"before": "before", "after": "after", "message": "around"}  # from the address's to history's
_MOST_NAMES = 250  # The script names those who type, and highlights mentions, from this many members.


@login_required
def show(request: HttpRequest, chat_id: UUID) -> HttpResponse:
    chat = chat_for(reader(request), chat_id)
    return render_chat(request, chat, reply=request.GET.get("reply"), edit=request.GET.get("edit"))


@login_required
def header(request: HttpRequest, chat_id: UUID) -> HttpResponse:
    user = reader(request)
    return render(request, "messenger/header.html", _header(user, chat_for(user, chat_id)))


@login_required
def messages(request: HttpRequest, chat_id: UUID) -> HttpResponse:
    """Renders a page of history, or the messages named by `id`."""
    user = reader(request)
    chat = chat_for(user, chat_id)
    if "id" in request.GET:
        found = messages_seen_by(user).filter(chat=chat, id__in=asked_ids(request))
        lines = describe_messages(list(found.values_list("id", flat=True)), user)
        notice_ids = list(chat.notices.filter(id__in=asked_ids(request)).values_list("id", flat=True))
        lines += notices_by_id(notice_ids, user).values()
        context = message_rows(user, chat, lines)
    else:
        context = _window(user, chat, _place(request))
    return render(request, "messenger/messages.html", context)


def render_chat(
    request: HttpRequest,
    chat: Chat,
    *,
    reply: str | None = None,
    edit: str | None = None,
    draft: str | None = None,
    error: str = "",
    status: int = 200,
) -> HttpResponse:
    """Opens at the place that the address names, or else at the first unread message."""
    user = reader(request)
    place = _place(request)
    opens_at_unread = not place and "latest" not in request.GET
    window = _window(user, chat, {"around": UNREAD} if opens_at_unread else place)
    first_unread = next((row["id"] for row in window["rows"] if row["unread"]), None)
    subject = _subject(user, chat, edit or reply)
    if draft is None:
        draft = subject["content"] if subject and edit else ""
    top = _header(user, chat)
    asker_id = top["chat"]["asked_by"]
    context = {
        **top,
        **window,
        "first_unread": first_unread if opens_at_unread else None,
        "has_unread": first_unread is not None,
        "target": place.get("around"),
        "asker": describe_for(user, [User.objects.get(id=asker_id)])[0] if asker_id else None,
        "subject": subject,
        "mode": ("edit" if edit else "reply") if subject else "",
        "draft": draft,
        "error": error,
        "request_id": new_id(),
        "blank": BLANK,
        "run_seconds": RUN.seconds,
        "max_length": settings.BELFRY_CHAT_MAX_LENGTH,
        "max_files": settings.BELFRY_CHAT_MAX_ATTACHMENTS,
        "max_bytes": settings.BELFRY_MAX_UPLOAD_BYTES,
    }
    return render_pane(request, "chat", context, status=status)


def _place(request: HttpRequest) -> Json:
    given = HistoryQuery.parse({_PLACES[name]: request.GET[name] for name in _PLACES if name in request.GET})
    return {name: given[name] for name in _PLACES.values() if name in given}


def _window(user: User, chat: Chat, place: Json) -> Json:
    page = history(user=user, chat=chat, notices=True, **place)
    return {**message_rows(user, chat, page.messages), "page": page}


def _header(user: User, chat: Chat) -> Json:
    others = chat.members.exclude(user=user).select_related("user").order_by("id")[:_MOST_NAMES]
    row, closed = chat_row(user, chat), _why_closed(user, chat)
    return {
        "chat": row,
        "closed": closed,
        # These are the reasons of which an event tells. When one comes or goes, the script fetches the pane.
        "standing": closed if closed in {"frozen", "blocking"} else "request" if row["is_request"] else "",
        "receipts": furthest_receipts(user, chat),
        "members": [
            {"id": person["id"], "name": name_of(person), "username": person["username"]}
            for person in describe_for(user, [user, *(member.user for member in others)])
        ],
    }


def _subject(user: User, chat: Chat, message_id: str | None) -> Json | None:
    """Returns the message that is being answered or edited, while it is still there."""
    found = messages_seen_by(user).filter(chat=chat, deleted_at=None)
    if not (wanted := as_uuid(message_id)) or not found.filter(id=wanted).exists():
        return None
    (message,) = describe_messages([wanted], user)
    return {**message, "preview": "" if message["blocked"] else plain_text(message)}


def _why_closed(user: User, chat: Chat) -> str:
    try:
        guards.require_voice(chat, user)
    except guards.Blocked:
        return (
            "blocking" if user.blocks.filter(blocked__in=chat.members.values("user")).exists() else "blocked"
        )
    except Forbidden as problem:
        return problem.code
    return ""
