"""Checks that several services share. An actor of None is a backend or an admin, who may do anything."""

from collections.abc import Iterable

from accounts.models import User
from chat.models import Chat, Role
from chat.selectors import NoSuchChat, member_of
from core.db import sql
from core.errors import Forbidden, Invalid
from realtime.events import log
from realtime.names import user_room

# Members, each with whether there is a block between them and the speaker. In a group, none counts.
_PAIR = """
    SELECT user_id, EXISTS (SELECT 1 FROM accounts_block WHERE blocker_id = user_id AND blocked_id = %s)
                 OR EXISTS (SELECT 1 FROM accounts_block WHERE blocker_id = %s AND blocked_id = user_id)
    FROM chat_member WHERE chat_id = %s
"""
_MEMBER = "SELECT user_id, false FROM chat_member WHERE chat_id = %s AND user_id = %s"


class Blocked(Forbidden):
    code = "blocked"
    message = "You cannot message this person."


def lock(chat: Chat, user_ids: Iterable[str] = ()) -> int:
    """Locks the chat's room and these users' rooms. Returns the chat's seq."""
    return log.lock([chat.room_id, *map(user_room, user_ids)])[chat.room_id].seq


def require_voice(chat: Chat, user: User) -> None:
    """The user is a member and, in a direct chat, has someone to talk to."""
    if chat.is_direct:
        blocks = dict(sql.fetch(_PAIR, [user.id, user.id, chat.id]))
    else:
        blocks = dict(sql.fetch(_MEMBER, [chat.id, user.id]))
    if user.id not in blocks:
        raise NoSuchChat
    if chat.is_direct and len(blocks) < 2:
        raise Forbidden("The other person's account is gone.", code="chat_closed")
    if any(blocks.values()):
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
