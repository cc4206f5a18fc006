"""What can be done in chat. REST calls, socket commands and pages all go through this table.

An actor of None is a backend.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from django.conf import settings
from django.db.models import Model

from accounts.models import User
from accounts.selectors import UnknownUser, users_by_id
from chat.api import inputs
from chat.models import Chat, Message
from chat.selectors.access import NoSuchChat, attachment_for, chat_for, chats_for, message_for
from chat.selectors.describing import describe_attachment, describe_chat, describe_message
from chat.selectors.notices import describe_notice
from chat.selectors.sight import as_seen_by
from chat.services import (
    archive,
    attachments,
    chats,
    choices,
    deleting,
    members,
    messages,
    notices,
    positions,
    reactions,
    restarts,
    strangers,
    streams,
    typing,
)
from chat.services.drafts import MessageDraft
from chat.services.sending import Sent, send_messages
from core.api.fields import Shape
from core.db.group_commit import run_alone
from core.db.transactions import atomic
from core.errors import Forbidden, Invalid, Problem
from core.outcomes import try_each, try_together
from core.text.jsontext import Json
from core.throttling import limits, rates

_QUICK_LENGTH = 1000  # characters


class Subject(NamedTuple):
    """What an action is done to."""

    id_name: str  # in a path, and in a command's data
    fetch: Callable[[Any, object], Model]  # raises NotFound for what the actor may not see


class Result(NamedTuple):
    shown: Json | None = None
    created: bool = False


class SendCall(NamedTuple):
    actor: User | None
    chat_id: str
    given: Json  # It has been parsed with SEND's shape.


@dataclass(frozen=True)
class Action:
    name: str  # of its socket command, and of its bucket
    subject: Subject | None
    shape: type[Shape] | None  # of its body. Without one, it takes no fields
    perform: Callable[..., Result | None]  # It takes the actor, the subject, and the body's fields by name.
    for_backends: bool = False
    for_users: bool = True
    on_sockets: bool = True

    def limit(self) -> limits.Limit:
        return rates.command(self.name)

    def spend(self, user: User) -> None:
        limits.spend(self.limit(), user.id)

    def run(self, actor: User | None, subject: Model | None, body: Json) -> Result:
        return self.perform(actor, subject, **(self.shape or Shape).parse(body)) or Result()


def _create(actor: User | None, _: None, **given: Any) -> Result:
    key = given["key"] or ""
    terms = chats.Terms(
        key=key,
        managed=given.get("managed", bool(key) and "creator" not in given),
        data=given["data"],
        tenant=given.get("tenant") or "",
    )
    if actor and terms != chats.NO_TERMS:
        raise Forbidden("Only an API key may give managed, key, tenant or data.", code="key_required")
    if existing := chats.chat_with_key(terms.key):
        restarts.require_same(existing, given)
        return Result(describe_chat(existing, None))
    creator_id = given.get("creator") or (next(iter(given["members"]), None) if actor is None else None)
    chat, created = chats.create_chat(
        creator=_acting(actor, creator_id, "creator"),
        member_ids=given["members"],
        title=given["title"] or "",
        by_backend=actor is None,
        terms=terms,
    )
    if created and key:
        restarts.remember(chat, given)
    elif actor is None and not created:
        restarts.require_same(chat, given)
    return Result(describe_chat(chat, actor), created)


def _update(actor: User | None, chat: Chat, **given: Any) -> Result:
    _change(actor, chat, given)
    return Result(describe_chat(chat, actor))


@atomic
def _change(actor: User | None, chat: Chat, given: Json) -> None:
    if terms := {name: given[name] for name in ("frozen", "data") if name in given}:
        if actor:
            raise Forbidden("Only an API key may change frozen or data.", code="key_required")
        chats.govern_chat(chat=chat, changes=terms)
    if "title" in given:
        chats.rename_chat(actor=actor, chat=chat, title=given["title"])
    if "muted" not in given and "archived" not in given:
        return
    if actor is None:
        raise Forbidden(
            "Muting and archiving are a member's own choice. Send a user token.", code="user_required"
        )
    if "archived" in given:
        archive.set_archived(user=actor, chat=chat, archived=given["archived"])
    if "muted" in given:
        chats.mute_chat(user=actor, chat=chat, muted=given["muted"])


def _delete_chat(actor: None, chat: Chat) -> None:
    deleting.delete_chat(chat=chat)


def _members(actor: User | None, chat: Chat, **given: Any) -> Result:
    changes = members.change_members(actor=actor, chat=chat, **given)
    return Result({"added": changes.added, "removed": changes.removed})


def _accept(user: User, chat: Chat) -> Result:
    strangers.accept(user=user, chat=chat)
    return Result(describe_chat(chat, user))


def _read(user: User, chat: Chat, message_id: str) -> Result:
    positions.mark_read(user=user, chat=chat, message=message_for(user, message_id))
    return Result({"chat_id": str(chat.id), **describe_chat(chat, user)})


def _send(actor: User | None, chat: Chat, **given: Any) -> Result:
    return run_alone(send_all, SendCall(actor, str(chat.id), given))


def send_all(calls: Sequence[SendCall]) -> list[Result | Problem]:
    """Performs SEND for many callers at once, with the same checks and the same answers."""
    named = {call.given["sender"] for call in calls if call.actor is None and "sender" in call.given}
    users = users_by_id(named) if named else {}

    def with_sender(call: SendCall) -> tuple[SendCall, User]:
        return call, _acting(call.actor, call.given.get("sender"), "sender", users)

    def drafts(signed: list[tuple[SendCall, User]]) -> list[MessageDraft | Problem]:
        found = chats_for((sender, call.chat_id) for call, sender in signed)
        placed = [
            (call.actor, sender, chat, call.given) if chat else NoSuchChat()
            for (call, sender), chat in zip(signed, found, strict=True)
        ]
        return try_each(lambda parts: _draft(*parts), placed)

    return try_together(_send_drafts, try_together(drafts, try_each(with_sender, calls)))


def is_quick_to_send(body: Json) -> bool:
    """A long text takes a while to format, and a content policy may be slow. Nobody waits for those."""
    content = body.get("content", "")
    is_short = isinstance(content, str) and len(content) <= _QUICK_LENGTH
    return is_short and not settings.BELFRY_CHAT_CONTENT_POLICY


def _draft(actor: User | None, sender: User, chat: Chat, given: Json) -> MessageDraft:
    if actor and (given["actions"] or given["streaming"]):
        raise Forbidden("Only an API key may give actions or streaming.", code="key_required")
    return MessageDraft(
        sender=sender,
        chat=chat,
        content=given["content"],
        request_id=given["request_id"] or "",
        reply_to=given["reply_to"],
        attachment_ids=given["attachments"],
        by_backend=actor is None,
        data=given["data"],
        actions=given["actions"] or (),
        streaming=given["streaming"],
    )


def _send_drafts(drafts: Sequence[MessageDraft]) -> list[Result | Problem]:
    def answers(done: list[tuple[MessageDraft, Sent]]) -> list[Result]:
        readers = [None if draft.by_backend or sent.is_uniform else draft.sender.id for draft, sent in done]
        seen = as_seen_by(readers, [sent.shown for _, sent in done])
        return [Result(shown, sent.created) for shown, (_, sent) in zip(seen, done, strict=True)]

    outcomes = zip(drafts, send_messages(drafts), strict=True)
    return try_together(
        answers, [sent if isinstance(sent, Problem) else (draft, sent) for draft, sent in outcomes]
    )


def _notice(actor: None, chat: Chat, **given: Any) -> Result:
    return Result(describe_notice(notices.post_notice(chat=chat, **given).id), created=True)


def _message_change(
    name: str, shape: type[Shape] | None, change: Callable[..., None], **options: bool
) -> Action:
    """Makes an action that changes a message, and answers with it."""

    def perform(actor: User | None, message: Message, **given: Any) -> Result:
        change(actor, message, **given)
        return Result(describe_message(message, actor))

    return Action(name, _MESSAGE, shape, perform, **options)


def _append(actor: None, message: Message, **given: Any) -> Result:
    return Result(streams.append_one(message=message, **given))


def _upload(user: User, chat: Chat, **given: Any) -> Result:
    return Result(describe_attachment(attachments.upload(user=user, chat=chat, **given)), created=True)


def _acting(
    actor: User | None, user_id: str | None, field: str, fetched: Mapping[str, User] | None = None
) -> User:
    """Returns the caller, or the user on whose behalf a backend calls, who may have been fetched already."""
    if actor is not None:
        if user_id not in {None, actor.id}:
            raise Forbidden(f"Only an API key may name another {field}.", code="key_required")
        return actor
    if user_id is None:
        raise Invalid.field(field, "Name the user on whose behalf you call.")
    if (user := (users_by_id([user_id]) if fetched is None else fetched).get(user_id)) is None:
        raise UnknownUser
    if not user.is_active:
        raise Forbidden("This user is deactivated.", code="inactive_user")
    return user


_CHAT, _MESSAGE = Subject("chat_id", chat_for), Subject("message_id", message_for)
_FILE = Subject("attachment_id", attachment_for)
_for_backends = partial(Action, for_backends=True, for_users=False, on_sockets=False)

ACTIONS = (
    CREATE := Action("chat:create", None, inputs.NewChatSerializer, _create, for_backends=True),
    UPDATE := Action("chat:update", _CHAT, inputs.ChatChangeSerializer, _update, for_backends=True),
    MEMBERS := Action("chat:members", _CHAT, inputs.ChatMembersSerializer, _members, for_backends=True),
    ROLE := Action("chat:role", _CHAT, inputs.MemberRoleSerializer, members.set_role, for_backends=True),
    LEAVE := Action("chat:leave", _CHAT, None, members.leave_chat),
    ACCEPT := Action("chat:accept", _CHAT, None, _accept),
    DECLINE := Action("chat:decline", _CHAT, None, members.decline),
    READ := Action("chat:read", _CHAT, inputs.ChatReadSerializer, _read),
    TYPING := Action("typing", _CHAT, inputs.TypingSerializer, typing.set_typing),
    SEND := Action("message:send", _CHAT, inputs.NewMessageSerializer, _send, for_backends=True),
    EDIT := _message_change("message:edit", inputs.MessageChangeSerializer, messages.edit_message),
    DELETE := _message_change("message:delete", None, messages.delete_message, for_backends=True),
    HIDE := Action("message:hide", _MESSAGE, None, messages.hide_message),
    REACT := _message_change("message:react", inputs.ReactSerializer, reactions.react),
    ACT := _message_change("message:act", inputs.ChoiceOfActionSerializer, choices.take_action),
    STOP := _message_change("message:stop", None, streams.stop, for_backends=True),
    APPEND := _for_backends("message:append", _MESSAGE, inputs.AppendSerializer, _append),
    NOTICE := _for_backends("chat:notice", _CHAT, inputs.NewNoticeSerializer, _notice),
    DELETE_CHAT := _for_backends("chat:delete", _CHAT, None, _delete_chat),
    UPLOAD := Action("file:upload", _CHAT, inputs.UploadSerializer, _upload, on_sockets=False),
    DISCARD := Action("file:discard", _FILE, None, attachments.discard, on_sockets=False),
)
