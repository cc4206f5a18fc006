"""Checks that several services share. An actor of None is a backend or an admin, who may do anything."""

from collections.abc import Collection, Iterable
from typing import NamedTuple
from uuid import UUID

from django.conf import settings

from accounts.models import User
from chat.models import Chat, Role, Standing
from chat.selectors.access import NoSuchChat, member_of
from chat.services.strangers import NotAccepting, accept
from core.db import sql
from core.errors import Forbidden, Invalid
from realtime.events import log
from realtime.names import user_room

_VOICES = """
    SELECT asked.place, speaker.standing, chat.frozen, room.member_count,
    CASE WHEN room.member_count = 2 THEN (
        SELECT CASE WHEN EXISTS (
            SELECT 1 FROM accounts_block WHERE blocker_id = other.user_id AND blocked_id = speaker.user_id
        ) OR EXISTS (
            SELECT 1 FROM accounts_block WHERE blocker_id = speaker.user_id AND blocked_id = other.user_id
        ) THEN 'blocked' ELSE other.standing END
        FROM chat_member AS other WHERE other.chat_id = speaker.chat_id AND other.user_id <> speaker.user_id
        LIMIT 1
    ) END,
    (
        SELECT true FROM accounts_block AS block WHERE block.blocked_id = speaker.user_id
        AND (SELECT true FROM chat_member WHERE chat_id = speaker.chat_id AND user_id = block.blocker_id)
        LIMIT 1
    ),
    (SELECT true FROM chat_member WHERE chat_id = speaker.chat_id AND archived AND NOT muted LIMIT 1)
    FROM {asked} AS asked
    JOIN chat_member AS speaker ON speaker.chat_id = asked.chat_id AND speaker.user_id = asked.user_id
    JOIN chat_chat AS chat ON chat.id = speaker.chat_id JOIN realtime_room AS room ON room.key = chat.room_id
"""


class Blocked(Forbidden):
    code = "blocked"
    message = "You cannot message this person."


class Frozen(Forbidden):
    code = "frozen"
    message = "This chat is frozen. You can still read it."


class Managed(Forbidden):
    code = "managed"
    message = "Only an API key changes this chat's members and title."


class Voice(NamedTuple):
    """What decides whether a member may speak in a chat."""

    standing: str
    frozen: bool
    member_count: int
    other: str | None  # In a chat of two, this is "blocked" or else the other member's standing.
    # These two spare a message the queries for what is rarely so.
    is_blocked: bool | None  # Some member blocks this one.
    is_archived: bool | None  # Some member has archived the chat, and has not muted it.

    def require(self, chat: Chat, *, by_backend: bool = False) -> None:
        """Raises if the chat is frozen or, in a chat of two, the other is gone or will not hear them."""
        if self.frozen and not by_backend:
            raise Frozen
        if chat.is_direct and self.member_count < 2:
            raise Forbidden("The other person's account is gone.", code="chat_closed")
        if self.other == "blocked":
            raise Blocked
        if self.other == Standing.DECLINED:
            raise NotAccepting


def lock(chat: Chat, user_ids: Iterable[str] = ()) -> int:
    """Locks the chat's room and these users' rooms. Returns the chat's seq."""
    return log.lock([chat.room_id, *map(user_room, user_ids)])[chat.room_id].seq


def voices_of(pairs: Collection[tuple[UUID, str]]) -> dict[tuple[UUID, str], Voice]:
    """Takes pairs of a chat's and a user's id. Those where the user is no member are left out."""
    asked = list(pairs)
    source, rows = sql.table(
        ((place, *pair) for place, pair in enumerate(asked)), place="bigint", chat_id="uuid", user_id="text"
    )
    return {asked[place]: Voice(*voice) for place, *voice in sql.fetch(_VOICES.format(asked=source), [rows])}


def require_voice(chat: Chat, user: User) -> Standing:
    """Raises unless the user is a member who may speak in the chat."""
    if (voice := voices_of([(chat.id, user.id)]).get((chat.id, user.id))) is None:
        raise NoSuchChat
    voice.require(chat)
    return Standing(voice.standing)


def speak(chat: Chat, user: User) -> None:
    """Call it under the chat's lock, before a reaction. Answering a request accepts it."""
    if require_voice(chat, user) != Standing.JOINED:
        accept(user=user, chat=chat)


def require_owner(chat: Chat, actor: User | None) -> None:
    role = member_of(chat, actor).role if actor else Role.OWNER
    require_changeable(chat, actor)
    if role != Role.OWNER:
        raise Forbidden("Only an owner of the group may do this.", code="owner_required")


def require_unfrozen(chat: Chat, actor: User | None) -> None:
    """Call it under the chat's lock, which freezing takes too."""
    if actor and Chat.objects.filter(id=chat.id, frozen=True).exists():
        raise Frozen


def require_changeable(chat: Chat, actor: User | None) -> None:
    """Raises unless the actor may change the chat's members or title."""
    require_unfrozen(chat, actor)
    require_group(chat)
    if actor and chat.managed:
        raise Managed


def require_may_gather(actor: User | None) -> None:
    """Raises unless the actor may start a chat, or add people to one."""
    if actor and not settings.BELFRY_CHAT_USERS_CREATE:
        raise Forbidden("Only an API key starts chats and adds members here.", code="key_required")


def require_group(chat: Chat) -> None:
    if chat.is_direct:
        raise Invalid(
            "A direct chat keeps its two members and has no title. Start a group.", code="direct_chat"
        )
