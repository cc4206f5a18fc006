"""Messages: history, sending, changes and search."""

from django.conf import settings
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import allow, note_read
from accounts.api.frequent import Call, Frequent
from accounts.models import Scope
from chat import actions
from chat.api import inputs
from chat.api.base import ChatApiView, CreatingView, performs, private_rows
from chat.api.outputs import HistorySerializer, MessageSerializer, RevisionSerializer
from chat.selectors.access import chat_for, message_for
from chat.selectors.describing import describe_message, describe_revisions
from chat.selectors.history import history
from chat.selectors.notices import describe_notice
from chat.selectors.search import search
from core.api.answers import Answer
from core.api.paging import next_url, page_of
from core.text.jsontext import Json


def _read_send(call: Call, chat_id: str) -> actions.SendCall:
    return actions.SendCall(call.caller, chat_id, inputs.NewMessageSerializer.parse(call.data))


def _answer_send(call: Call, sent: actions.Result) -> Answer:
    assert sent.shown is not None
    note_read(call.auth, *private_rows(sent.shown, is_new=sent.created))
    return Answer(sent.shown, 201 if sent.created else 200)


_FREQUENT_SEND = Frequent(
    read=_read_send,
    service=actions.send_all,
    answer=_answer_send,
    writes=True,
    unless=lambda call: not actions.is_quick_to_send(call.data),
    user_limit=actions.SEND.limit,
    keep=lambda shown: {"id": shown["id"]},
)


def _limits() -> dict[str, float]:
    return {
        "length": settings.BELFRY_CHAT_MAX_LENGTH,
        "files": settings.BELFRY_CHAT_MAX_ATTACHMENTS,
        "edit_seconds": settings.BELFRY_CHAT_EDIT_WINDOW,
        "delete_seconds": settings.BELFRY_CHAT_DELETE_WINDOW,
    }


class MessagesView(CreatingView):
    @extend_schema(
        summary="Read a chat's messages, newest first",
        parameters=[inputs.HistoryQuery],
        responses=HistorySerializer,
    )
    @allow(users=True, key=Scope.CHAT)
    def get(self, request: Request, chat_id: str) -> Response:
        chat, query = self.chat, inputs.HistoryQuery.parse(request.query_params)
        found = history(user=self.actor, chat=chat, **query)
        self.note_read(chat)
        same = f"?limit={query['limit']}" + ("&notices=true" if query["notices"] else "")

        def link(name: str, seq: int | None) -> str | None:
            return None if seq is None else request.build_absolute_uri(f"{same}&{name}={seq}")

        return Response(
            {
                "results": found.messages,
                "next": link("before", found.older),
                "previous": link("after", found.newer),
                "seq": found.seq,
                **({"limits": _limits()} if self.actor else {}),
            }
        )

    @extend_schema(
        summary="Send a message",
        request=inputs.NewMessageSerializer,
        responses={200: MessageSerializer, 201: MessageSerializer},
    )
    @performs(actions.SEND)
    @_FREQUENT_SEND.beside
    def post(self, request: Request, chat_id: str) -> Response:
        return self.perform()

    def describe(self, created_id: str) -> Json:
        return describe_message(message_for(self.actor, created_id), self.actor)


class NoticesView(CreatingView):
    @extend_schema(
        summary="Add a line from nobody to a chat",
        request=inputs.NewNoticeSerializer,
        responses={201: MessageSerializer},
    )
    @performs(actions.NOTICE)
    def post(self, request: Request, chat_id: str) -> Response:
        """It is never unread, and alerts nobody."""
        return self.perform()

    def describe(self, created_id: str) -> Json:
        return describe_notice(created_id)


class MessageView(ChatApiView):
    @extend_schema(summary="Read a message", responses=MessageSerializer)
    @allow(users=True, key=Scope.CHAT)
    def get(self, request: Request, message_id: str) -> Response:
        self.note_read(message := self.message)
        return Response(describe_message(message, self.actor))

    @extend_schema(
        summary="Edit your message", request=inputs.MessageChangeSerializer, responses=MessageSerializer
    )
    @performs(actions.EDIT)
    def patch(self, request: Request, message_id: str) -> Response:
        return self.perform()

    @extend_schema(summary="Delete a message for everyone", responses={200: MessageSerializer})
    @performs(actions.DELETE)
    def delete(self, request: Request, message_id: str) -> Response:
        return self.perform()


class HideView(ChatApiView):
    @extend_schema(summary="Delete a message for yourself", request=None, responses={204: None})
    @performs(actions.HIDE)
    def post(self, request: Request, message_id: str) -> Response:
        return self.perform()


class ActionView(ChatApiView):
    @extend_schema(summary="Choose one of a message's actions", request=None, responses=MessageSerializer)
    @performs(actions.ACT, idempotent=False)
    def post(self, request: Request, message_id: str, action: str) -> Response:
        return self.perform(lambda: {"action": action})


class RevisionsView(ChatApiView):
    @extend_schema(summary="Read a message's edit history", responses=page_of(RevisionSerializer))
    @allow(users=True)
    def get(self, request: Request, message_id: str) -> Response:
        self.note_read(message := self.message)
        return Response({"results": describe_revisions(message), "next": None})


class ReactionView(ChatApiView):
    @extend_schema(summary="React to a message", request=None, responses=MessageSerializer)
    @performs(actions.REACT)
    def put(self, request: Request, message_id: str, emoji: str) -> Response:
        return self.perform(lambda: {"emoji": emoji})

    @extend_schema(summary="Take a reaction back", responses={200: MessageSerializer})
    @performs(actions.REACT)
    def delete(self, request: Request, message_id: str, emoji: str) -> Response:
        return self.perform(lambda: {"emoji": emoji, "active": False})


class SearchView(ChatApiView):
    @extend_schema(
        summary="Search your chats", parameters=[inputs.SearchQuery], responses=page_of(MessageSerializer)
    )
    @allow(users=True)
    def get(self, request: Request) -> Response:
        query = inputs.SearchQuery.parse(request.query_params)
        chat = chat_for(self.user, query["chat"]) if "chat" in query else None
        found = search(
            user=self.user, query=query["q"], chat=chat, limit=query["limit"], cursor=query.get("cursor")
        )
        self.note_read(chat or self.user)
        return Response({"results": found.messages, "next": next_url(request, found.cursor)})
