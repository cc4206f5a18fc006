"""Tells a chat that someone is writing. Nothing is stored."""

from accounts.models import User
from chat.models import Chat, Standing
from chat.services import guards
from core.errors import RateLimited
from core.throttling import limits, rates
from realtime.events import publishing
from realtime.services.access import room_for


def set_typing(user: User, chat: Chat, *, active: bool) -> None:
    """One that comes too soon is dropped quietly, and so is one in a request that they have not accepted."""
    if guards.require_voice(chat, user) != Standing.JOINED:
        return
    try:
        limits.spend(rates.typing(active=active), f"{chat.id}/{user.id}")
    except RateLimited:
        return
    data = {"chat_id": chat.id, "user_id": user.id, "active": active}
    blockers = user.blocked_by.filter(blocker__chat_memberships__chat=chat).values_list("blocker", flat=True)
    publishing.to_room(room_for(user, chat.room_id), "typing", data, except_users=[user.id, *blockers])
