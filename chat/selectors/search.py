"""Search in one's own chats. A message matches when its folded text holds each of the query's words.

That one test decides on both databases. What differs is only how the rows to test are found:

1. A common word fills its page from the newest messages, which are read in order.
2. Otherwise the word is rare, and the trigram index names the few rows that may hold it.

Neither grows with the table. The choice is not left to a planner, which cannot tell how common a word is.
"""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from accounts.models import User
from chat.models import Chat, HiddenMessage, SearchText
from chat.selectors.describing import describe_messages
from core.api import paging
from core.db import sql
from core.text.folding import search_words
from core.text.jsontext import Json

NEWEST = 10_000  # messages that are read in order

_ORDER = ("-created_at", "-message_id")
# More would slow the index down by more than they narrow its answer.
_MOST_TRIGRAMS, _MOST_CHAT_TAGS = 24, 100

# The migration 0004 makes these indexes. ARRAY keeps the planner from trying any other order.
_IN_GIN = """chat_searchtext.ctid = ANY(ARRAY(
    SELECT ctid FROM chat_searchtext WHERE chat_trigrams(chat_id, text) @@ %s::tsquery
))"""
_IN_FTS = "chat_searchtext.id IN (SELECT rowid FROM chat_trigrams WHERE chat_trigrams MATCH %s)"
_IN_FTS_TERMS = "chat_searchtext.id IN (SELECT doc FROM chat_trigram_terms WHERE term BETWEEN %s AND %s)"


class Found(NamedTuple):
    messages: list[Json]  # newest first
    cursor: str | None  # of the next page


def search(
    *, user: User, query: str, limit: int, chat: Chat | None = None, cursor: str | None = None
) -> Found:
    own = Chat.objects.filter(room__memberships__user=user, room__memberships__pending=False)
    chat_ids = list((own.filter(id=chat.id) if chat else own).values_list("id", flat=True))
    words = search_words(query)
    hidden = HiddenMessage.objects.filter(user=user).values("message")
    blocks_anyone = user.blocks.exists()  # Most block nobody, and their search need not read the messages.
    matching = _rows().filter(
        *(Q(text__contains=word) for word in words), chat__in=sql.among(chat_ids, "uuid")
    )

    def page_of(rows: QuerySet[SearchText]) -> tuple[list[SearchText], str | None]:
        seen = rows.exclude(message__in=hidden)
        if blocks_anyone:
            seen = seen.exclude(message__sender__in=user.blocks.values("blocked"))
        return paging.page(seen, order=_ORDER, limit=limit, cursor=cursor)

    since = _start_of_newest(cursor)
    if not (words and chat_ids):
        return Found([], None)
    page, following = page_of(matching.filter(created_at__gte=since) if since else matching)
    if since and not following:
        page, following = page_of(matching.filter(_in_index(words, chat_ids)))
    described = describe_messages([row.message_id for row in page], user)
    return Found([message for message in described if not message["deleted"]], following)


def _rows() -> QuerySet[SearchText]:
    return SearchText.objects.only("created_at", "message")


def _start_of_newest(cursor: str | None) -> datetime | None:
    """Returns the time that lies NEWEST messages before the cursor, or None if there are not that many."""
    times = SearchText.objects.order_by("-created_at").values_list("created_at", flat=True)
    if cursor:
        if not (first := paging.page(_rows(), order=_ORDER, limit=1, cursor=cursor)[0]):
            return None
        times = times.filter(created_at__lte=first[0].created_at)
    return next(iter(times[NEWEST : NEWEST + 1]), None)


def _in_index(words: Sequence[str], chat_ids: Collection[UUID]) -> RawSQL:
    """Rows that have the words' trigrams, or else a trigram that starts with the longest word.

    Each row is also indexed under a tag of its chat, so what is common in other people's chats costs little.
    """
    every = dict.fromkeys(word[at : at + 3] for word in words for at in range(len(word) - 2))
    trigrams, short = list(every)[:_MOST_TRIGRAMS], max(words, key=len)
    tags = sorted({chat_id.hex[-3:].upper() for chat_id in chat_ids})
    narrow = len(tags) <= _MOST_CHAT_TAGS
    if sql.is_postgresql():
        terms = [*map(_lexeme, trigrams)] or [f"{_lexeme(short)}:*"]
        terms += [f"({' | '.join(tags)})"] if narrow else []
        return sql.condition(_IN_GIN, [" & ".join(terms)])
    if not trigrams:
        return sql.condition(_IN_FTS_TERMS, [short, short + "\U0010ffff" * 2])
    terms = [*map(_phrase, trigrams)]
    terms += [f"({' OR '.join(map(_phrase, tags))})"] if narrow else []
    return sql.condition(_IN_FTS, [" AND ".join(terms)])


def _lexeme(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'"


def _phrase(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
