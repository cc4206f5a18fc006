"""The text so far of messages that are still being written."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.expressions import RawSQL

from accounts.models import Block
from chat.models import Stream, StreamPart
from core.db import prepared, sql
from core.text.jsontext import Json
from realtime.events.frames import frame
from realtime.names import CHAT, id_of, kind_of
from realtime.registry import Arrival, Greeting, Head

DELTA = "message:delta"


def texts_so_far(message_ids: Collection[UUID]) -> defaultdict[UUID, str]:
    parts: defaultdict[UUID, list[str]] = defaultdict(list)
    if message_ids:
        rows = StreamPart.objects.filter(stream__in=sql.among(message_ids, "uuid")).order_by("offset")
        for message_id, text in rows.values_list("stream", "text"):
            parts[message_id].append(text)
    return defaultdict(str, {message_id: "".join(texts) for message_id, texts in parts.items()})


def delta(stream: Stream, offset: int, text: str) -> Json:
    return {"chat_id": stream.chat_id, "message_id": stream.pk, "offset": offset, "text": text}


def on_subscribing(user_id: str, head: Head) -> list[bytes]:
    return _whole_deltas([(user_id, [head.room])])[0]


def on_arriving(arrivals: Sequence[Arrival]) -> list[Greeting]:
    """Deltas are not stored. So a device that returns or polls gets all the text so far, in one delta."""
    readers = [(arrival.user.id, arrival.heads if arrival.cursors else ()) for arrival in arrivals]
    return [Greeting(frames=frames) for frames in _whole_deltas(readers)]


def _whole_deltas(readers: Sequence[tuple[str, Collection[str]]]) -> list[list[bytes]]:
    """Takes users, each with the rooms that they have joined."""
    chat_ids = {id_of(room) for _, rooms in readers for room in rooms if kind_of(room) == CHAT}
    streams = prepared.fetch(_open_in, sql.among(chat_ids, "uuid")) if chat_ids else []
    texts = texts_so_far([stream.pk for stream in streams])
    senders = {stream.sender_id for stream in streams if stream.is_blocked}  # type: ignore[attr-defined]
    blocks = (
        set(Block.objects.filter(blocked__in=senders).values_list("blocker", "blocked")) if senders else set()
    )
    frames = [
        (
            room := f"{CHAT}:{stream.chat_id}",
            stream.sender_id,
            frame(DELTA, delta(stream, 0, text), room=room),
        )
        for stream in streams
        if (text := texts[stream.pk])
    ]
    return [
        [whole for room, sender_id, whole in frames if room in rooms and (user_id, sender_id) not in blocks]
        for user_id, rooms in readers
    ]


def _open_in(chat_ids: RawSQL) -> QuerySet[Stream]:
    is_blocked = Exists(Block.objects.filter(blocked=OuterRef("sender")))
    return Stream.objects.filter(chat__in=chat_ids).annotate(is_blocked=is_blocked)
