"""Checks that several services share. An actor of None is a backend or an admin, who may do anything."""

from collections.abc import Iterable

from accounts.models import User
from accounts.selectors import either_blocks
from chat.models import Chat, Role
from chat.selectors import member_of
from core.errors import Forbidden, Invalid
from realtime import log
from realtime.names import user_room


class Blocked(Forbidden):
    code = "blocked"
    message = "You cannot message this person."


def lock(chat: Chat, user_ids: Iterable[str] = ()) -> int:
    """Locks the chat's room and these users' rooms. Returns the chat's seq."""
    return log.lock([chat.room_id, *map(user_room, user_ids)])[chat.room_id].seq


def require_voice(chat: Chat, user: User) -> None:
    """The user is a member and, in a direct chat, has someone to talk to."""
    if not chat.is_direct:
        member_of(chat, user)
        return
    pair = set(chat.members.values_list("user", flat=True))
    if user.id not in pair:
        member_of(chat, user)
    if len(pair) < 2:
        raise Forbidden("The other person's account is gone.", code="chat_closed")
    if either_blocks(*pair):
        raise Blocked


def require_owner(chat: Chat, actor: User | None) -> None:
    role = member_of(chat, actor).role if actor else Role.OWNER
    require_group(chat)
    if role != Role.OWNER:
        raise Forbidden("Only an owner of the group may do this.", code="owner_required")


def require_group(chat: Chat) -> None:
    if chat.is_direct:
        raise Invalid(
            "A direct chat keeps its two members and has no title. Start a group.", code="direct_chat"
        )
