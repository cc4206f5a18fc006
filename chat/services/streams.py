"""Messages that a backend writes piece by piece.

An append locks only its stream's row. Whatever ends a stream locks the chat first, and then that row.
"""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from chat import events, markup
from chat.alerts import mentions
from chat.models import Message, Stream, StreamState
from chat.selectors.access import NoSuchChat, as_uuid, message_for
from chat.selectors.sight import blocks_within
from chat.selectors.streams import DELTA, delta, texts_so_far
from chat.services import guards, policy
from chat.services.finishing import Whole, finish
from core.background import runner
from core.db import sql
from core.db.group_commit import run_alone
from core.db.transactions import after_commit, atomic
from core.errors import Conflict, Invalid, Problem
from core.outcomes import try_each
from core.text.jsontext import Json
from realtime.events import log, publishing
from realtime.names import CHAT
from realtime.registry import Head

MAX_LENGTH = 100_000  # code points

_LOCK = "SELECT {{columns}} FROM chat_stream WHERE message_id IN {ids} ORDER BY message_id {lock}"
_GROW = """
    UPDATE chat_stream SET length = new.length, due_at = %s FROM {streams} AS new WHERE message_id = new.id
"""
_ADD_PARTS = 'INSERT INTO chat_streampart (stream_id, "offset", text) SELECT * FROM {parts} AS new'
_ENDINGS = {
    StreamState.DONE: "This stream is done. Send a new message.",
    StreamState.STOPPED: "This stream has been stopped. Write no more to it.",
    StreamState.FAILED: "This stream was silent for too long, and has ended. Send a new message.",
}


class Append(NamedTuple):
    message_id: str
    offset: int
    text: str


class _Growth(NamedTuple):
    stream: Stream
    offset: int
    text: str


class NotAStream(Conflict):
    code = "not_a_stream"
    message = 'This message was not sent with "streaming": true.'


def begin(messages: Sequence[Message]) -> None:
    """Call it in the transaction that stores these messages, whose `content` is the first text."""
    if not messages:
        return
    streams = [
        Stream(
            message=message,
            chat_id=message.chat_id,
            sender=message.sender,
            length=len(message.content),
            due_at=_deadline(),
        )
        for message in messages
    ]
    for stream in streams:
        sql.insert(stream)
    _store_parts([_Growth(stream, 0, stream.message.content) for stream in streams])


def append_all(appends: Sequence[Append]) -> list[Json | Problem]:
    """Call it in a transaction. Any number of appends take the same few queries, at any length of text."""
    streams = _lock([as_uuid(append.message_id) for append in appends])
    voices = guards.voices_of({(stream.chat_id, stream.sender_id) for stream in streams.values()})
    growths: list[_Growth] = []

    def judge(append: Append) -> Json:
        if (stream := streams.get(as_uuid(append.message_id))) is None:
            return _answer_ended(append)
        if (voice := voices.get((stream.chat_id, stream.sender_id))) is None:
            raise NoSuchChat("The sender of this message is no longer in its chat.")
        if voice.other == "blocked":
            raise guards.Blocked
        new = append.text
        if append.offset != stream.length:
            unsaved = "".join(growth.text for growth in growths if growth.stream is stream)
            new = _beyond(texts_so_far([stream.pk])[stream.pk] + unsaved, append)
        if stream.length + len(new) > MAX_LENGTH:
            problem = f"A stream has at most {MAX_LENGTH} characters. End it, and send a new message."
            raise Invalid.field("text", problem, code="message_too_long")
        growths.append(_Growth(stream, stream.length, new))
        stream.length += len(new)
        return {"id": str(stream.pk), "offset": stream.length, "stream": StreamState.OPEN.value}

    answers = try_each(judge, appends)
    if growths:
        source, rows = sql.table(
            {(stream.pk, stream.length) for stream, *_ in growths}, id="uuid", length="bigint"
        )
        sql.defer(_GROW.format(streams=source), [_deadline(), rows])
        _store_parts(growths)
        _tell(growths, blocked=[pair for pair, voice in voices.items() if voice.is_blocked])
    return answers


def append_one(*, message: Message, offset: int, text: str, done: bool) -> Json:
    """Serves an append that cannot share a transaction: the last, or one that a content policy must see."""
    append = Append(str(message.id), offset, text)
    if policy.content_policy() and message.stream == StreamState.OPEN and message.sender:
        so_far = message.content = texts_so_far([message.id])[message.id]
        if new := _beyond(so_far, append):
            policy.ask_policy(sender=message.sender, chat=message.chat, content=so_far + new, editing=message)
    return _append_alone(message, append, done)


@atomic
def stop(actor: User | None, message: Message) -> None:
    """Keeps the text so far. Stopping a stream that has ended changes nothing."""
    if not message.stream:
        raise NotAStream
    guards.lock(message.chat)
    message_for(actor, message.id)  # They may have been removed meanwhile.
    end([message.id], StreamState.STOPPED)


def end(message_ids: Collection[UUID], state: StreamState) -> None:
    """Ends those of the streams that are open. Call it under their chats' locks."""
    messages = cut_off(message_ids, state)
    for message in messages:
        message.html = markup.to_html(message.content, rich=True)
        message.save(update_fields=["html"])
    log.append([events.about_message(events.EDITED, message) for message in messages])
    named = mentions.members_named(
        [(message.content, message.chat_id, message.sender_id) for message in messages]
    )
    finish(
        [
            Whole(message, list(message.attachments.all()), mentioned, alerts=_says_anything(message))
            for message, mentioned in zip(messages, named, strict=True)
        ]
    )


def cut_off(message_ids: Collection[UUID], state: StreamState) -> list[Message]:
    """Moves the text of open streams into their messages, and tells nobody. Returns those messages."""
    if not (open_ids := [stream.pk for stream in _lock(message_ids).values()]):
        return []
    texts = texts_so_far(open_ids)
    messages = list(Message.objects.filter(id__in=open_ids).select_related("chat").order_by("seq"))
    for message in messages:
        message.content, message.stream = texts[message.id], state
        message.save(update_fields=["content", "stream"])
    Stream.objects.filter(pk__in=open_ids).delete()
    return messages


class SilentStreams(runner.LockedWork):
    name = "silent_streams"
    title = "Streamed messages that have gone silent"

    def due(self) -> QuerySet[Stream]:
        return Stream.objects.filter(due_at__lte=timezone.now())

    def claim(self, due: QuerySet[Stream], limit: int) -> list[Stream]:
        """The chat's lock must come before the stream's, so the step takes both."""
        return list(due.order_by("due_at")[:1])

    def step(self, rows: list[Stream], limit: int) -> int:
        [stream] = rows
        log.lock([f"{CHAT}:{stream.chat_id}"])
        # An append may have come since the claim.
        end(
            [locked.pk for locked in _lock([stream.pk]).values() if locked.due_at <= timezone.now()],
            StreamState.FAILED,
        )
        return 1


silent_streams = runner.register(SilentStreams())


@atomic
def _append_alone(message: Message, append: Append, done: bool) -> Json:
    if done:
        guards.lock(message.chat)
    answer = run_alone(append_all, append)
    if not done:
        return answer
    if answer["offset"] != append.offset + len(append.text):
        raise _wrong_offset(answer["offset"])
    end([message.id], StreamState.DONE)
    return answer | {"stream": StreamState.DONE.value}


def _lock(message_ids: Collection[UUID | None]) -> dict[UUID | None, Stream]:
    source, ids = sql.column(set(message_ids), "uuid")
    found = sql.instances(Stream, _LOCK.format(ids=source, lock=sql.for_update()), [ids])
    return {stream.pk: stream for stream in found}


def _beyond(so_far: str, append: Append) -> str:
    """Returns the part of an append that is new. The rest of it must repeat what is there."""
    repeated = so_far[append.offset : append.offset + len(append.text)]
    if append.offset > len(so_far) or not append.text.startswith(repeated):
        raise _wrong_offset(len(so_far))
    return append.text[len(repeated) :]


def _answer_ended(append: Append) -> Json:
    """Only a stream that is done accepts a repeat. The producer must learn of any other end."""
    message = message_for(None, append.message_id)
    if not message.stream:
        raise NotAStream
    is_repeat = message.content.startswith(append.text, append.offset)
    if message.stream == StreamState.DONE and is_repeat:
        return {"id": str(message.id), "offset": len(message.content), "stream": message.stream}
    raise Conflict(_ENDINGS[StreamState(message.stream)], code=f"stream_{message.stream}")


def _wrong_offset(length: int) -> Conflict:
    problem = f"The text so far has {length} code points. Go on from there."
    return Conflict(problem, code="wrong_offset", fields={"offset": [problem]})


def _store_parts(growths: Sequence[_Growth]) -> None:
    if parts := [(stream.pk, offset, text) for stream, offset, text in growths if text]:
        source, rows = sql.table(parts, stream_id="uuid", offset="bigint", text="text")
        sql.defer(_ADD_PARTS.format(parts=source), [rows])


def _tell(growths: Sequence[_Growth], *, blocked: Collection[tuple[UUID, str]]) -> None:
    """`blocked` has chats, each with a sender whom some of its members block. Those get no deltas."""
    source, rooms = sql.column({f"{CHAT}:{stream.chat_id}" for stream, *_ in growths})
    found = sql.fetch(f"SELECT {log.HEAD} FROM realtime_room WHERE key IN {source}", [rooms])
    heads = {row[0]: Head(*row) for row in found}
    blockers = {
        (chat_id, sender_id): list(blocks_within([chat_id], [sender_id]).values_list("blocker", flat=True))
        for chat_id, sender_id in blocked
    }
    items = [
        publishing.ephemeral(
            heads[f"{CHAT}:{stream.chat_id}"],
            DELTA,
            delta(stream, offset, text),
            blockers.get((stream.chat_id, stream.sender_id), ()),
        )
        for stream, offset, text in growths
        if text
    ]
    after_commit(publishing.to_rooms, items)


def _says_anything(message: Message) -> bool:
    return bool(
        policy.has_words(message.content) or message.data or message.actions or message.attachments.exists()
    )


def _deadline() -> datetime:
    return timezone.now() + timedelta(seconds=settings.BELFRY_CHAT_STREAM_TIMEOUT)
