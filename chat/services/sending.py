"""Sending messages. Any number of them take the same few queries, and each is accepted or refused alone."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.expressions import RawSQL
from django.utils import timezone

from accounts.models import Block, User
from chat import events, markup, metrics
from chat.alerts import mentions
from chat.models import Attachment, Chat, HiddenMessage, Message, Standing, StreamState
from chat.selectors.access import NoSuchChat, as_uuid
from chat.selectors.describing import fill_open, message_shape, messages_by_id
from chat.services import archive, attachments, guards, policy, repeats, strangers, streams
from chat.services.drafts import MessageDraft, RequestKey
from chat.services.finishing import Whole, finish
from core.db import prepared, sql
from core.db.transactions import after_commit, atomic
from core.errors import Invalid, Problem
from core.outcomes import try_each, try_together
from core.text.jsontext import Json
from realtime.events import log

# The last condition repeats the partial index's, without which SQLite would not use it.
_REQUESTED = """
    SELECT {{columns}} FROM chat_message WHERE id IN (
        SELECT (
            SELECT id FROM chat_message
            WHERE chat_id = asked.chat_id AND sender_id = asked.sender_id AND request_id = asked.request_id
              AND NOT (request_id = '')
        ) FROM {asked} AS asked
    )
"""
_MOVE_UP = "UPDATE chat_chat SET active_at = new.at FROM {chats} AS new WHERE chat_chat.id = new.id"
_STORED = ("id", "chat_id", "seq", "sender_id", "content", "html", "request_id", "reply_to_id", "created_at")
_RARELY_STORED = ("data", "actions", "stream")


class Sent(NamedTuple):
    message: Message
    shown: Json
    created: bool  # It is false for a repeated `request_id`.
    is_uniform: bool  # Every member sees it as `shown` has it.


class _Checked(NamedTuple):
    """A draft whose text may be sent, with what was worked out from the text before any lock was taken."""

    draft: MessageDraft
    html: str
    mentioned: Sequence[str]


@dataclass
class _Accepted:
    message: Message
    files: list[Attachment]
    mentioned: Sequence[str]
    is_uniform: bool
    shown: Json = field(default_factory=dict)  # It is filled in once the message has its seq.


def send_messages(drafts: Sequence[MessageDraft]) -> list[Sent | Problem]:
    """Stores the drafts in one transaction, in order. Nothing is changed for one that is refused."""
    # Every refusal comes before the first write, so a caller's transaction needs no savepoint.
    store = _store if connection.in_atomic_block else atomic(_store)
    return try_together(store, try_together(_check_texts, try_each(_check_length, drafts)))


def _check_length(draft: MessageDraft) -> MessageDraft:
    policy.check_content(draft.content, may_be_empty=draft.may_be_empty)
    return draft


def _check_texts(drafts: Sequence[MessageDraft]) -> list[_Checked | Problem]:
    has_policy = policy.content_policy() is not None
    earlier = _sent_earlier(drafts) if has_policy else {}
    named = mentions.members_named([(draft.content, draft.chat.id, draft.sender.id) for draft in drafts])

    def check(place: int) -> _Checked:
        draft = drafts[place]
        # A repeat gets the first answer, whatever the policy would say now.
        if has_policy and draft.request_key not in earlier:
            policy.ask_policy(sender=draft.sender, chat=draft.chat, content=draft.content, data=draft.data)
        return _Checked(draft, markup.to_html(draft.content, rich=draft.by_backend), named[place])

    return try_each(check, range(len(drafts)))


def _store(checked: Sequence[_Checked]) -> list[Sent | Problem]:
    drafts = [entry.draft for entry in checked]
    log.lock({draft.chat.room_id for draft in drafts})
    voices = guards.voices_of({(draft.chat.id, draft.sender.id) for draft in drafts})
    earlier = _sent_earlier(drafts)
    shown = messages_by_id([first.id for first in earlier.values()])
    quotable = _quotable(drafts)
    unsent = attachments.lock_unsent([file_id for draft in drafts for file_id in draft.attachment_ids])
    accepted: dict[UUID, _Accepted] = {}
    answering: dict[tuple[Chat, User], None] = {}
    waking: set[tuple[Chat, str]] = set()

    def judge(entry: _Checked) -> tuple[Message, bool]:
        draft = entry.draft
        if (voice := voices.get((draft.chat.id, draft.sender.id))) is None:
            raise NoSuchChat
        if first := earlier.get(draft.request_key):
            described = shown.get(str(first.id)) or message_shape(first, accepted[first.id].files, {})
            repeats.require_same(first, described, draft)
            return first, False
        voice.require(draft.chat, by_backend=draft.by_backend)
        message = _new_message(entry, quotable)
        files = attachments.take(message, draft.attachment_ids, unsent)
        quoted: Any = message.reply_to
        is_uniform = not (voice.is_blocked or (quoted and (quoted.is_hidden or quoted.is_blocked)))
        accepted[message.id] = _Accepted(message, files, entry.mentioned, is_uniform)
        if voice.is_archived:
            waking.add((draft.chat, draft.sender.id))
        if draft.request_id:
            earlier[draft.request_key] = message
        if voice.standing != Standing.JOINED:
            answering[draft.chat, draft.sender] = None
        return message, True

    verdicts = try_each(judge, checked)
    for chat, sender in answering:  # Answering a stranger's request accepts it.
        strangers.accept(user=sender, chat=chat)
    if accepted:
        _write(list(accepted.values()))
    archive.bring_back(waking)

    shown |= {str(message_id): entry.shown for message_id, entry in accepted.items()}

    def outcome(verdict: tuple[Message, bool]) -> Sent:
        message, created = verdict
        return Sent(message, shown[str(message.id)], created, created and accepted[message.id].is_uniform)

    return try_each(outcome, verdicts)


def _new_message(entry: _Checked, quotable: dict[UUID | None, Message]) -> Message:
    draft, quoted = entry.draft, None
    if draft.reply_to is not None:
        quoted = quotable.get(as_uuid(draft.reply_to))
        if quoted is None or quoted.chat_id != draft.chat.id:
            raise Invalid.field("reply_to", "There is no such message in this chat.")
    return Message(
        chat=draft.chat,
        sender=draft.sender,
        content=draft.content,
        html=entry.html,
        request_id=draft.request_id,
        reply_to=quoted,
        data=draft.data,
        actions=list(draft.actions) or None,
        stream=StreamState.OPEN.value if draft.streaming else None,
        created_at=timezone.now(),  # The chat is locked, so times rise with seq.
    )


def _write(accepted: Sequence[_Accepted]) -> None:
    messages = [entry.message for entry in accepted]
    seqs = log.append(
        [
            events.about_message(
                "message", entry.message, partial(getattr, entry, "shown") if entry.is_uniform else None
            )
            for entry in accepted
        ]
    )
    for entry, seq in zip(accepted, seqs, strict=True):
        entry.message.seq = seq
        entry.message._state.adding, entry.message._state.db = False, connection.alias
        entry.shown = message_shape(entry.message, entry.files, {})
    sql.insert_all(Message, _rows(messages))
    streams.begin([message for message in messages if message.stream])
    attachments.save_taken([attachment for entry in accepted for attachment in entry.files])
    latest = {message.chat_id: message.created_at for message in messages}
    source, rows = sql.table(latest.items(), id="uuid", at="timestamptz")
    sql.defer(_MOVE_UP.format(chats=source), [rows])
    finish(
        [Whole(entry.message, entry.files, entry.mentioned) for entry in accepted if not entry.message.stream]
    )
    after_commit(metrics.messages.labels("sent").inc, len(messages))


def _rows(messages: Sequence[Message]) -> list[Json]:
    """An open stream's text is in its parts, so that nothing that reads messages meets half of it."""
    has_more = any(message.data is not None or message.actions or message.stream for message in messages)
    names = _STORED + _RARELY_STORED if has_more else _STORED
    rows = [{name: getattr(message, name) for name in names} for message in messages]
    return [row | {"content": "", "html": ""} if row.get("stream") else row for row in rows]


def _sent_earlier(drafts: Sequence[MessageDraft]) -> dict[RequestKey, Message]:
    """Returns the messages that already have one of these drafts' request ids."""
    if not (keys := {draft.request_key for draft in drafts if draft.request_id}):
        return {}
    source, rows = sql.table(keys, chat_id="uuid", sender_id="text", request_id="text")
    found = sql.instances(Message, _REQUESTED.format(asked=source), [rows])
    return {(message.chat_id, message.sender_id, message.request_id): message for message in found}


def _quotable(drafts: Sequence[MessageDraft]) -> dict[UUID | None, Message]:
    ids = {as_uuid(draft.reply_to) for draft in drafts if draft.reply_to} - {None}
    found = prepared.fetch(_quoted, sql.among(ids, "uuid")) if ids else []
    fill_open(found)
    return {message.id: message for message in found}


def _quoted(ids: RawSQL) -> QuerySet[Message]:
    blocks = Block.objects.filter(
        blocked=OuterRef("sender"), blocker__chat_memberships__chat=OuterRef("chat")
    )
    return (
        Message.objects.filter(id__in=ids)
        .select_related("sender")
        .annotate(
            is_hidden=Exists(HiddenMessage.objects.filter(message=OuterRef("id"))), is_blocked=Exists(blocks)
        )
    )
