"""Tells a chat that someone is writing. Nothing is stored."""

from django.conf import settings

from accounts.models import User
from chat.models import Chat
from chat.services import guards
from core import limits
from core.errors import RateLimited
from realtime.events import publishing
from realtime.services.access import room_for


def set_typing(*, user: User, chat: Chat, active: bool) -> None:
    """One that comes too soon is dropped quietly. Stops have their own bucket, so a start blocks none."""
    guards.require_voice(chat, user)
    name, burst = ("typing:start", 1) if active else ("typing:stop", 2)
    try:
        limits.spend(
            limits.Limit(name, burst, 1 / settings.BELFRY_CHAT_TYPING_INTERVAL), f"{chat.id}/{user.id}"
        )
    except RateLimited:
        return
    data = {"chat_id": chat.id, "user_id": user.id, "active": active}
    publishing.to_room(room_for(user, chat.room_id), "typing", data, except_user=user.id)
