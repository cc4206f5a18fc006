"""From a JSON body, through a service, to the answer: what REST calls and socket commands share.

An actor of None is a backend.
"""

from accounts.models import User
from accounts.selectors import user_by_id
from chat.api import inputs
from chat.models import Chat, Message
from chat.selectors import chat_for, message_for
from chat.selectors.describing import describe_chat, describe_message
from chat.services import chats, members, messages, positions, reactions, typing
from core.db.transactions import atomic
from core.errors import Forbidden, Invalid
from core.jsontext import Json


def create_chat(actor: User | None, body: Json) -> tuple[Json, bool]:
    given = inputs.NewChatSerializer.parse(body)
    creator_id = given.get("creator") or (next(iter(given["members"]), None) if actor is None else None)
    chat, created = chats.create_chat(
        creator=_acting(actor, creator_id, "creator"), member_ids=given["members"], title=given["title"] or ""
    )
    return describe_chat(chat, actor), created


def update_chat(actor: User | None, chat: Chat, body: Json) -> Json:
    _update_chat(actor, chat, inputs.ChatChangeSerializer.parse(body))
    return describe_chat(chat, actor)


def change_members(actor: User | None, chat: Chat, body: Json) -> Json:
    changes = members.change_members(actor=actor, chat=chat, **inputs.ChatMembersSerializer.parse(body))
    return {"added": changes.added, "removed": changes.removed}


def set_role(actor: User | None, chat: Chat, body: Json) -> None:
    members.set_role(actor=actor, chat=chat, **inputs.MemberRoleSerializer.parse(body))


def leave(user: User, chat: Chat, body: Json) -> None:
    members.leave_chat(user=user, chat=chat)


def read(user: User, chat: Chat, body: Json) -> Json:
    message = message_for(user, inputs.ChatReadSerializer.parse(body)["message_id"])
    positions.mark_read(user=user, chat=chat, message=message)
    return {"chat_id": str(chat.id), **describe_chat(chat, user)}


def set_typing(user: User, chat: Chat, body: Json) -> None:
    typing.set_typing(user=user, chat=chat, **inputs.TypingSerializer.parse(body))


def send(actor: User | None, chat: Chat, body: Json) -> messages.Sent:
    given = inputs.NewMessageSerializer.parse(body)
    sender = _acting(actor, given.get("sender"), "sender")
    return messages.send_message(
        sender=sender,
        chat=chat if actor else chat_for(sender, chat.id),
        content=given["content"],
        request_id=given["request_id"] or "",
        reply_to=given["reply_to"],
        attachment_ids=given["attachments"],
    )


def edit(user: User, message: Message, body: Json) -> Json:
    messages.edit_message(user=user, message=message, **inputs.MessageChangeSerializer.parse(body))
    return describe_message(message)


def delete(actor: User | None, message: Message, body: Json) -> Json:
    inputs.DeletionSerializer.parse(body)
    messages.delete_message(actor=actor, message=message)
    return describe_message(message)


def hide(user: User, message: Message, body: Json) -> None:
    messages.hide_message(user=user, message=message)


def react(user: User, message: Message, body: Json) -> Json:
    reactions.react(user=user, message=message, **inputs.ReactSerializer.parse(body))
    return describe_message(message)


@atomic
def _update_chat(actor: User | None, chat: Chat, given: Json) -> None:
    if "title" in given:
        chats.rename_chat(actor=actor, chat=chat, title=given["title"])
    if "muted" in given:
        if actor is None:
            raise Forbidden("Muting is a member's own choice. Send a user token.", code="user_required")
        chats.mute_chat(user=actor, chat=chat, muted=given["muted"])


def _acting(actor: User | None, user_id: str | None, field: str) -> User:
    """The caller, or the user on whose behalf a backend calls."""
    if actor is not None:
        if user_id not in {None, actor.id}:
            raise Forbidden(f"Only an API key may name another {field}.", code="key_required")
        return actor
    if user_id is None:
        raise Invalid.field(field, "Name the user on whose behalf you call.")
    user = user_by_id(user_id)
    if not user.is_active:
        raise Forbidden("This user is deactivated.", code="inactive_user")
    return user
