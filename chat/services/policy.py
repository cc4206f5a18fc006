"""What a message may say."""

import unicodedata
from collections.abc import Callable, Iterator

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.module_loading import import_string

from accounts.models import User
from chat.models import Chat, Message
from core.errors import Invalid
from core.text.jsontext import UNSTORABLE_TEXT, Json, is_storable


def check_content(content: str, *, may_be_empty: bool = False) -> None:
    if len(content) > settings.BELFRY_CHAT_MAX_LENGTH:
        problem = f"At most {settings.BELFRY_CHAT_MAX_LENGTH} characters. Split the message."
        raise Invalid.field("content", problem, code="message_too_long")
    if not is_storable(content):
        raise Invalid.field("content", UNSTORABLE_TEXT)
    if not (may_be_empty or has_words(content)):
        raise Invalid.field("content", "Write something, or attach a file.", code="empty_message")


def has_words(content: str) -> bool:
    return not all(character.isspace() or unicodedata.category(character) == "Cf" for character in content)


def all_words(content: str, data: Json | None) -> str:
    """Returns the text, and below it each name and string of `data`, since a card may show any of them."""
    return "\n".join(filter(None, [content, *_strings_in(data)]))


def content_policy() -> Callable[..., str | None] | None:
    path = settings.BELFRY_CHAT_CONTENT_POLICY
    try:
        return import_string(path) if path else None
    except ImportError as error:
        raise ImproperlyConfigured(f"BELFRY_CHAT_CONTENT_POLICY must name a function: {error}") from error


def ask_policy(
    *, sender: User, chat: Chat, content: str, data: Json | None = None, editing: Message | None = None
) -> None:
    """Call it before taking a lock: the adopter's function may be slow."""
    if (policy := content_policy()) is None:
        return
    if reason := policy(sender=sender, chat=chat, content=all_words(content, data), editing=editing):
        raise Invalid(str(reason), code="content_refused", fields={"content": [str(reason)]})


def _strings_in(value: object) -> Iterator[str]:
    """Names are sorted, because the database keeps them in an order of its own."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _strings_in(sorted(value.items()))
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from _strings_in(inner)
