from django.conf import settings

from accounts.api.base import ApiView
from accounts.models import User
from chat.models import Chat, Message
from chat.selectors import chat_for, message_for
from core import limits


class ChatApiView(ApiView):
    @property
    def actor(self) -> User | None:
        return None if self.by_key else self.user

    @property
    def chat(self) -> Chat:
        return chat_for(self.actor, self.kwargs["chat_id"])

    @property
    def message(self) -> Message:
        return message_for(self.actor, self.kwargs["message_id"])

    def spend(self, command: str) -> None:
        """From the bucket of the socket command that does the same. A key has a limit of its own."""
        if not self.by_key:
            limit = limits.Limit(command, settings.BELFRY_COMMAND_BURST, settings.BELFRY_COMMAND_RATE)
            limits.spend(limit, self.user.id)
