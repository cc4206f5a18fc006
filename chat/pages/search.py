"""Search in the names and messages of one's own chats."""

import re

from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import HttpRequest, HttpResponse

from accounts.models import User
from accounts.pages.base import reader
from chat import selectors
from chat.models import Kind, Member
from chat.pages.base import render_pane
from chat.pages.chat_rows import chat_row, chat_rows, plain_text
from chat.selectors.describing import describe_messages
from chat.selectors.search import SEARCH_ORDER, search
from core.api import paging
from core.jsontext import Json

MAX_QUERY_LENGTH = 200
_HITS_A_PAGE = 30
_MOST_CHATS = 10
_BEFORE, _AFTER = 40, 160  # characters around the first match


@login_required
def results(request: HttpRequest) -> HttpResponse:
    user, query = reader(request), request.GET.get("q", "").strip()[:MAX_QUERY_LENGTH]
    chat = selectors.chat_for(user, request.GET["chat"]) if request.GET.get("chat") else None
    found = search(user=user, query=query, chat=chat).only("created_at")
    page, cursor = paging.page(
        found, order=SEARCH_ORDER, limit=_HITS_A_PAGE, cursor=request.GET.get("cursor")
    )
    messages = describe_messages([each.id for each in page])
    views = selectors.chats_of(user).filter(chat__in={each["chat_id"] for each in messages})
    names = {row["id"]: row["name"] for row in chat_rows(user, list(views))}
    context = {
        "query": query,
        "chat": chat and chat_row(user, chat),
        "named": _chats_named(user, query) if query and not chat and "cursor" not in request.GET else [],
        "hits": [
            {**each, "chat_name": names.get(each["chat_id"]), "pieces": _pieces(each, query)}
            for each in messages
        ],
        "cursor": cursor,
    }
    return render_pane(request, "search", context)


def _chats_named(user: User, query: str) -> list[Json]:
    peers = Member.objects.filter(
        Q(user__display_name__icontains=query) | Q(user__username__icontains=query),
        chat__kind=Kind.DIRECT,
        chat__in=user.chat_memberships.values("chat"),
    ).exclude(user=user)
    views = selectors.chats_of(user).filter(
        Q(chat__title__icontains=query) | Q(chat__in=peers.values("chat"))
    )
    return chat_rows(user, list(views.order_by(*selectors.CHAT_ORDER)[:_MOST_CHATS]))


def _pieces(message: Json, query: str) -> list[str]:
    """An excerpt, cut so that every second piece is a match."""
    text = plain_text(message, len(message["html"]))
    words = sorted(query.split(), key=len, reverse=True)
    pattern = re.compile(f"({'|'.join(map(re.escape, words))})", re.IGNORECASE)
    first = match.start() if (match := pattern.search(text)) else 0
    start, end = max(first - _BEFORE, 0), first + _AFTER
    return pattern.split(("…" if start else "") + text[start:end] + ("…" if end < len(text) else ""))
