"""Starting a chat that exists returns it, but never in place of the different chat that was asked for."""

import hashlib
import json

from chat.models import Chat
from chat.services.chats import clean_title
from core.errors import Conflict
from core.text.jsontext import Json


def remember(chat: Chat, given: Json) -> None:
    """Notes the call that started the chat, whose repeat is harmless whatever has changed since."""
    Chat.objects.filter(id=chat.id).update(started_with=_digest(given))


def require_same(chat: Chat, given: Json) -> None:
    """`given` must be the call that started the chat, or say nothing that is untrue of it."""
    if chat.started_with == _digest(given):
        return
    asked = {
        "title": clean_title(given["title"] or "") or None,
        "data": given["data"],
        "tenant": given.get("tenant"),
        "managed": given.get("managed"),
    }
    differing = [
        name
        for name, value in asked.items()
        if value is not None and _canonical(value) != _canonical(getattr(chat, name))
    ]
    # Without a digest, nothing says whom the chat began with, so a change of members cannot be told.
    if chat.started_with:
        named = {*given["members"], given.get("creator")} - {None}
        if named != set(chat.members.values_list("user", flat=True)):
            differing.append("members")
    if differing:
        raise Conflict(
            f"This chat exists as {chat.id}, and differs in: {', '.join(differing)}. Change it by its id.",
            code="chat_exists",
            fields={name: ["The existing chat differs in this."] for name in differing},
        )


def _digest(given: Json) -> str:
    return hashlib.sha256(_canonical(given | {"members": sorted(given["members"])}).encode()).hexdigest()


def _canonical(value: object) -> str:
    """In Python, 0 equals False."""
    return json.dumps(value, sort_keys=True)
