"""Search in the names and messages of one's own chats."""

from itertools import chain, pairwise

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse

from accounts.models import User
from accounts.pages.base import reader
from chat import markup
from chat.pages.base import render_pane
from chat.pages.chat_rows import chat_row, chat_rows, file_names
from chat.selectors.access import chat_for
from chat.selectors.listing import chats_named
from chat.selectors.search import search
from chat.selectors.unread import CHAT_ORDER, chats_of
from core.text.folding import matches_in
from core.text.jsontext import Json

MAX_QUERY_LENGTH = 200
_HITS_A_PAGE = 30
_MOST_CHATS = 10
_BEFORE, _AFTER = 40, 160  # characters around the first match


@login_required
def results(request: HttpRequest) -> HttpResponse:
    user, query = reader(request), request.GET.get("q", "").strip()[:MAX_QUERY_LENGTH]
    chat = chat_for(user, request.GET["chat"]) if request.GET.get("chat") else None
    messages, cursor = search(
        user=user, query=query, chat=chat, limit=_HITS_A_PAGE, cursor=request.GET.get("cursor")
    )
    views = chats_of(user).filter(chat__in={message["chat_id"] for message in messages})
    names = {row["id"]: row["name"] for row in chat_rows(user, list(views))}
    context = {
        "query": query,
        "chat": chat and chat_row(user, chat),
        "named": _chats_named(user, query) if query and not chat and "cursor" not in request.GET else [],
        "hits": [
            {**message, "chat_name": names.get(message["chat_id"]), "pieces": _pieces(message, query)}
            for message in messages
        ],
        "cursor": cursor,
    }
    return render_pane(request, "search", context)


def _chats_named(user: User, query: str) -> list[Json]:
    views = chats_named(user, query).order_by(*CHAT_ORDER)
    return chat_rows(user, list(views[:_MOST_CHATS]))


def _pieces(message: Json, query: str) -> list[str]:
    """Returns an excerpt, cut so that every second piece is a match."""
    written = markup.to_text(message["content"], rich=markup.is_rich(message["html"]))
    text = " ".join(f"{written} {file_names(message)}".split())
    first, _ = next(matches_in(text, query), (0, 0))
    start, end = max(first - _BEFORE, 0), first + _AFTER
    text = ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")
    cuts = [0, *chain.from_iterable(matches_in(text, query)), len(text)]
    return [text[one:other] for one, other in pairwise(cuts)]
