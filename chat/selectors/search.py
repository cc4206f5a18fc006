"""Search in one's own chats: by the starts of words on PostgreSQL, and anywhere in the text on SQLite."""

import re

from django.db.models import BooleanField, QuerySet
from django.db.models.expressions import RawSQL

from accounts.models import User
from chat import selectors
from chat.models import Chat, Message
from core.db import sql

SEARCH_ORDER = ("-created_at", "-id")

# The left side is the expression of the index `message_words`. `simple` favours no language.
_MATCHES = "to_tsvector('simple', chat_message.content) @@ to_tsquery('simple', %s)"
# Thai, Lao, Myanmar, Khmer, kana and Han put no spaces between words, so the index cannot find those.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")


def search(*, user: User, query: str, chat: Chat | None = None) -> QuerySet[Message]:
    """Messages that hold every word. Order them by SEARCH_ORDER."""
    found = selectors.messages_seen_by(user).filter(chat__room__memberships__user=user, deleted_at=None)
    if chat is not None:
        found = found.filter(chat=chat)
    words = query.split()
    for word in words:
        if sql.is_postgresql() and any(map(str.isalnum, word)) and not _UNSPACED.search(word):
            quoted = word.replace("\\", "\\\\").replace("'", "''")
            found = found.filter(RawSQL(_MATCHES, [f"'{quoted}':*"], output_field=BooleanField()))
        elif word.isascii() or sql.is_postgresql():
            found = found.filter(content__icontains=word)
        else:
            found = found.filter(content__iregex=re.escape(word))  # SQLite's LIKE folds only ASCII
    return found if words else found.none()
