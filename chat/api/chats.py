"""Chats and their members."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import allow, note_read
from accounts.api.frequent import Call, Frequent, call_of
from accounts.models import Scope
from chat import actions
from chat.api import inputs
from chat.api.base import ChatApiView, CreatingView, performs
from chat.api.outputs import ChatMemberChangesSerializer, ChatMemberSerializer, ChatSerializer
from chat.selectors.access import chat_for
from chat.selectors.describing import describe_chat, describe_members
from chat.selectors.listing import ChatList, ListRequest, chat_lists, chats_for_backend
from core.api.answers import Answer
from core.api.paging import PageQuery, next_url, page, page_of
from core.errors import Forbidden
from core.text.jsontext import Json


def _list_answer(call: Call, found: ChatList) -> Answer:
    note_read(call.auth, call.user)
    following = next_url(call, found.cursor)
    return Answer(
        {"results": found.chats, "next": following, "seq": found.seq, "unread_chats": found.unread_chats}
    )


def _read_list(call: Call) -> ListRequest:
    query = inputs.ChatsQuery.parse(call.query_params)
    if "key" in query or "user" in query:
        raise Forbidden("Only an API key lists chats by key or user.", code="key_required")
    return ListRequest(call.user, **query)


_FREQUENT_LIST = Frequent(
    read=_read_list,
    service=chat_lists,
    answer=_list_answer,
    writes=False,
    unless=lambda call: call.by_key or "cursor" in call.query_params or "q" in call.query_params,
)


class ChatsView(CreatingView):
    @extend_schema(
        summary="List chats",
        operation_id="chats_list",
        parameters=[inputs.ChatsQuery],
        responses=page_of(
            ChatSerializer,
            seq=serializers.IntegerField(
                allow_null=True, help_text="Of the user's room. Null for an API key."
            ),
            unread_chats=serializers.IntegerField(
                allow_null=True, help_text="Chats with unread messages, muted and archived ones aside."
            ),
        ),
    )
    @allow(users=True, key=Scope.CHAT)
    @_FREQUENT_LIST.beside
    def get(self, request: Request) -> Response:
        """A user gets their own, the most recently active first. An API key gets any, the newest first."""
        if not self.by_key:
            call = call_of(request)
            return _list_answer(call, *chat_lists([_read_list(call)])).as_response()
        query = inputs.ChatsQuery.parse(request.query_params)
        own = [query.pop(name, None) for name in ("requests", "archived", "q")]
        if any(own):
            raise Forbidden("Only a user lists chats by requests, archived or q.", code="user_required")
        chats, cursor = chats_for_backend(**query)
        return Response(
            {"results": chats, "next": next_url(request, cursor), "seq": None, "unread_chats": None}
        )

    @extend_schema(
        summary="Start a chat, or find the pair's direct chat",
        request=inputs.NewChatSerializer,
        responses={200: ChatSerializer, 201: ChatSerializer},
    )
    @performs(actions.CREATE)
    def post(self, request: Request) -> Response:
        return self.perform()

    def describe(self, created_id: str) -> Json:
        return describe_chat(chat_for(self.actor, created_id), self.actor)


class ChatView(ChatApiView):
    @extend_schema(summary="Read a chat", responses=ChatSerializer)
    @allow(users=True, key=Scope.CHAT)
    def get(self, request: Request, chat_id: str) -> Response:
        return Response(self.note_shown(describe_chat(self.chat, self.actor)))

    @extend_schema(
        summary="Rename, mute, archive or freeze a chat",
        request=inputs.ChatChangeSerializer,
        responses=ChatSerializer,
    )
    @performs(actions.UPDATE)
    def patch(self, request: Request, chat_id: str) -> Response:
        return self.perform()

    @extend_schema(summary="Delete a chat, with its messages and files", responses={204: None})
    @performs(actions.DELETE_CHAT)
    def delete(self, request: Request, chat_id: str) -> Response:
        return self.perform()


class MembersView(ChatApiView):
    @extend_schema(
        summary="List the members, with their positions and presence",
        parameters=[PageQuery],
        responses=page_of(ChatMemberSerializer),
    )
    @allow(users=True, key=Scope.CHAT)
    def get(self, request: Request, chat_id: str) -> Response:
        members = self.chat.members.select_related("user")
        query = PageQuery.parse(request.query_params)
        rows, cursor = page(members, order=["-id"], limit=query["limit"], cursor=query.get("cursor"))
        return Response({"results": describe_members(rows, self.actor), "next": next_url(request, cursor)})

    @extend_schema(
        summary="Add and remove members",
        request=inputs.ChatMembersSerializer,
        responses=ChatMemberChangesSerializer,
    )
    @performs(actions.MEMBERS)
    def post(self, request: Request, chat_id: str) -> Response:
        return self.perform()


class MemberView(ChatApiView):
    @extend_schema(summary="Change a member's role", request=inputs.RoleSerializer, responses={204: None})
    @performs(actions.ROLE)
    def patch(self, request: Request, chat_id: str, user_id: str) -> Response:
        return self.perform(lambda: inputs.RoleSerializer.parse(request.data) | {"user_id": user_id})

    @extend_schema(summary="Remove a member", responses={204: None})
    @performs(actions.MEMBERS)
    def delete(self, request: Request, chat_id: str, user_id: str) -> Response:
        self.perform(lambda: {"remove": [user_id]})
        return Response(status=204)


class LeaveView(ChatApiView):
    @extend_schema(summary="Leave a group", request=None, responses={204: None})
    @performs(actions.LEAVE)
    def post(self, request: Request, chat_id: str) -> Response:
        return self.perform()


class AcceptView(ChatApiView):
    @extend_schema(summary="Accept a stranger's chat request", request=None, responses=ChatSerializer)
    @performs(actions.ACCEPT, idempotent=False)
    def post(self, request: Request, chat_id: str) -> Response:
        return self.perform()


class DeclineView(ChatApiView):
    @extend_schema(summary="Decline a stranger's chat request", request=None, responses={204: None})
    @performs(actions.DECLINE)
    def post(self, request: Request, chat_id: str) -> Response:
        return self.perform()


class ReadView(ChatApiView):
    @extend_schema(
        summary="Mark a chat read up to a message",
        request=inputs.ChatReadSerializer,
        responses=ChatSerializer,
    )
    @performs(actions.READ, idempotent=False)
    def post(self, request: Request, chat_id: str) -> Response:
        return self.perform()


class TypingView(ChatApiView):
    @extend_schema(
        summary="Say that you are typing, or have stopped",
        request=inputs.TypingSerializer,
        responses={204: None},
    )
    @performs(actions.TYPING, idempotent=False)
    def post(self, request: Request, chat_id: str) -> Response:
        return self.perform()
