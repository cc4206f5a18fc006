"""What search knows of each message. Call these in the transaction that changes the message."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple
from urllib.parse import unquote
from uuid import UUID

from chat.models import Attachment, Message, SearchText, StreamState
from core.db import sql
from core.db.batches import in_batches
from core.db.transactions import atomic
from core.text.folding import search_words

_BATCH = 500


class Entry(NamedTuple):
    message_id: UUID
    chat_id: UUID
    created_at: datetime
    text: str


def searchable(content: str, file_names: Iterable[str] = ()) -> str:
    """Returns the folded words, each once. A word in a link, such as `K%C3%B6ln`, is also decoded."""
    decoded = [text for word in content.split() if "%" in word and (text := unquote(word)).isprintable()]
    return " ".join(search_words(" ".join([content, *decoded, *file_names])))


def add_all(entries: list[Entry]) -> None:
    if entries:
        source, rows = sql.records(entries)
        sql.defer(f"INSERT INTO chat_searchtext ({sql.names(Entry)}) SELECT * FROM {source} AS new", [rows])


def replace(messages: list[Message]) -> None:
    remove(messages)
    whole = [message for message in messages if not message.deleted_at and message.stream != StreamState.OPEN]
    add_all([entry_for(message, message.attachments.all()) for message in whole])


def remove(messages: list[Message]) -> None:
    SearchText.objects.filter(message__in=messages).delete()


def index_again() -> int:
    """Indexes all messages again, in transactions of its own."""
    return sum(map(_index, in_batches(Message.objects.values_list("id", flat=True), size=_BATCH)))


@atomic
def _index(message_ids: list[UUID]) -> int:
    """An edit or a deletion writes its message before the index, so this lock keeps the two apart."""
    locked = Message.objects.filter(id__in=message_ids).order_by("id").select_for_update(no_key=True)
    messages = list(locked.prefetch_related("attachments"))
    replace(messages)
    return len(messages)


def entry_for(message: Message, files: Iterable[Attachment]) -> Entry:
    text = searchable(message.content, [attachment.name for attachment in files])
    return Entry(message.id, message.chat_id, message.created_at, text)
