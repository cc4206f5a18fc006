from collections.abc import Callable
from functools import partial
from typing import Any

from django.db.models import Model
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ApiView, Handler, allow
from accounts.models import Scope, User
from chat.actions import Action
from chat.models import Chat, Message
from chat.selectors.access import chat_for, message_for
from core.text.jsontext import Json


def performs(action: Action, *, idempotent: bool = True) -> Callable[[Handler], Handler]:
    """Ties a method to its action, which says who may call it."""

    def mark(handler: Handler) -> Handler:
        handler.action = action  # type: ignore[attr-defined]
        return allow(
            users=action.for_users, key=Scope.CHAT if action.for_backends else None, idempotent=idempotent
        )(handler)

    return mark


def private_rows(shown: Json, *, is_new: bool) -> list[Model]:
    """Returns the rows whose words an answer shows. Getting back the words that one has sent is no read."""
    if shown.get("last_message"):
        return [Chat(id=shown["id"])]
    if shown.get("reply_to") or (shown.get("content") and not is_new):
        return [Message(id=shown["id"])]
    return []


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

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if self._action and self.actor and not self.has_paid:  # A key has a limit of its own.
            self._action.spend(self.actor)

    @property
    def _action(self) -> Action | None:
        return getattr(getattr(type(self), str(self.request.method).lower(), None), "action", None)

    def note_shown(self, shown: Json, *, is_new: bool = False) -> Json:
        self.note_read(*private_rows(shown, is_new=is_new))
        return shown

    def perform(self, body: Callable[[], Json] | None = None) -> Response:
        """Runs the method's action. `body` stands in for the request's, and is read after the checks."""
        action, actor, subject = self._action, self.actor, None
        assert action is not None
        if action.subject:
            subject = action.subject.fetch(actor, self.kwargs[action.subject.id_name])
        shown, created = action.run(
            actor, subject, body() if body else self.request.data if action.shape else {}
        )
        if shown is None:
            return Response(status=204)
        return Response(self.note_shown(shown, is_new=created), status=201 if created else 200)


class CreatingView(ChatApiView):
    """Serves a POST whose answer holds messages. `Idempotency-Key` stores only the id, never the text."""

    _shown: Json | None = None

    def describe(self, created_id: str) -> Json:
        """Returns the answer to a repeat."""
        raise NotImplementedError

    def perform(self, body: Callable[[], Json] | None = None) -> Response:
        response = super().perform(body)
        self._shown, response.data = response.data, {"id": response.data["id"]}
        return response

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method == "POST":
            self.post = partial(self._in_full, self.post)

    def _in_full(self, post: Callable[..., Response], request: Request, **kwargs: Any) -> Response:
        response = post(request, **kwargs)
        response.data = self._shown or self.note_shown(
            self.describe(response.data["id"]), is_new=response.status_code == 201
        )
        return response
