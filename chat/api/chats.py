"""Chats and their members."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import allow, note_read
from accounts.api.frequent import Call, frequent
from accounts.models import Scope
from chat import actions, selectors
from chat.api import inputs
from chat.api.base import ChatApiView, CreatingView, performs
from chat.api.outputs import ChatMemberChangesSerializer, ChatMemberSerializer, ChatSerializer
from chat.selectors.describing import describe_chat, describe_members
from chat.selectors.listing import ChatList, ListRequest, chat_lists
from core.api.answers import Answer
from core.api.paging import PageQuery, next_url, page, page_of
from core.text.jsontext import Json


def _list_answer(call: Call, found: ChatList) -> Answer:
    note_read(call.auth, call.user)
    following = next_url(call, found.cursor)
    return Answer(
        {"results": found.chats, "next": following, "seq": found.seq, "unread_chats": found.unread_chats}
    )


class ChatsView(CreatingView):
    @extend_schema(
        summary="List your chats, the most recently active first",
        operation_id="chats_list",
        parameters=[inputs.ChatsQuery],
        responses=page_of(
            ChatSerializer,
            seq=serializers.IntegerField(help_text="Of the user's room."),
            unread_chats=serializers.IntegerField(help_text="Chats with unread messages, muted ones aside."),
        ),
    )
    @allow(users=True)
    @frequent(
        chat_lists, answer=_list_answer, writes=False, unless=lambda call: "cursor" in call.query_params
    )
    @staticmethod
    def get(call: Call) -> ListRequest:
        return ListRequest(call.user, **inputs.ChatsQuery.parse(call.query_params))

    @extend_schema(
        summary="Start a chat, or find the pair's direct chat",
        request=inputs.NewChatSerializer,
        responses={200: ChatSerializer, 201: ChatSerializer},
    )
    @performs(actions.CREATE)
    def post(self, request: Request) -> Response:
        return self.answer(self.perform())

    def describe(self, created_id: str) -> Json:
        return describe_chat(selectors.chat_for(self.actor, created_id), self.actor)


class ChatView(ChatApiView):
    @extend_schema(summary="Read a chat", responses=ChatSerializer)
    @allow(users=True, key=Scope.CHAT)
    def get(self, request: Request, chat_id: str) -> Response:
        return Response(self.note_shown(describe_chat(self.chat, self.actor)))

    @extend_schema(
        summary="Rename, mute or freeze a chat", request=inputs.ChatChangeSerializer, responses=ChatSerializer
    )
    @performs(actions.UPDATE)
    def patch(self, request: Request, chat_id: str) -> Response:
        return Response(self.perform().shown)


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
        return Response(self.perform().shown)


class MemberView(ChatApiView):
    @extend_schema(summary="Change a member's role", request=inputs.RoleSerializer, responses={204: None})
    @performs(actions.ROLE)
    def patch(self, request: Request, chat_id: str, user_id: str) -> Response:
        self.perform(lambda: inputs.RoleSerializer.parse(request.data) | {"user_id": user_id})
        return Response(status=204)

    @extend_schema(summary="Remove a member", responses={204: None})
    @performs(actions.MEMBERS)
    def delete(self, request: Request, chat_id: str, user_id: str) -> Response:
        self.perform(lambda: {"remove": [user_id]})
        return Response(status=204)


class LeaveView(ChatApiView):
    @extend_schema(summary="Leave a group", request=None, responses={204: None})
    @performs(actions.LEAVE)
    def post(self, request: Request, chat_id: str) -> Response:
        self.perform(dict)
        return Response(status=204)


class AcceptView(ChatApiView):
    @extend_schema(summary="Accept a stranger's chat request", request=None, responses=ChatSerializer)
    @performs(actions.ACCEPT, idempotent=False)
    def post(self, request: Request, chat_id: str) -> Response:
        return Response(self.perform(dict).shown)


class DeclineView(ChatApiView):
    @extend_schema(summary="Decline a stranger's chat request", request=None, responses={204: None})
    @performs(actions.DECLINE)
    def post(self, request: Request, chat_id: str) -> Response:
        self.perform(dict)
        return Response(status=204)


class ReadView(ChatApiView):
    @extend_schema(
        summary="Mark a chat read up to a message",
        request=inputs.ChatReadSerializer,
        responses=ChatSerializer,
    )
    @performs(actions.READ, idempotent=False)
    def post(self, request: Request, chat_id: str) -> Response:
        return Response(self.perform().shown)


class TypingView(ChatApiView):
    @extend_schema(
        summary="Say that you are typing, or have stopped",
        request=inputs.TypingSerializer,
        responses={204: None},
    )
    @performs(actions.TYPING, idempotent=False)
    def post(self, request: Request, chat_id: str) -> Response:
        self.perform()
        return Response(status=204)
