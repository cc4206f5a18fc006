from collections.abc import Callable
from functools import partial
from typing import Any

from django.conf import settings
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ApiView
from accounts.models import User
from chat.models import Chat, Message
from chat.selectors import chat_for, message_for
from core import limits
from core.jsontext import Json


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


class CreatingView(ChatApiView):
    """For a POST whose answer holds messages. `Idempotency-Key` stores only the id, never the text."""

    _shown: Json | None = None

    def describe(self, created_id: str) -> Json:
        """The answer to a repeat."""
        raise NotImplementedError

    def answer(self, shown: Json, *, created: bool) -> Response:
        self._shown = shown
        return Response({"id": shown["id"]}, status=201 if created else 200)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method == "POST":
            self.post = partial(self._in_full, self.post)

    def _in_full(self, post: Callable[..., Response], request: Request, **kwargs: Any) -> Response:
        response = post(request, **kwargs)
        response.data = self._shown or self.describe(response.data["id"])
        return response
