from dataclasses import asdict

import orjson
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from accounts.api.base import ApiView, allow
from accounts.api.frequent import Call, frequent
from accounts.api.serializers import PersonSerializer
from accounts.models import Scope
from accounts.selectors import describe, user_by_id
from core.api import paging
from core.api.answers import Answer
from core.errors import Forbidden, Invalid
from core.text.jsontext import Json
from realtime.api import serializers
from realtime.events import replay
from realtime.events.frames import for_reader
from realtime.models import Room
from realtime.names import ADMIN, CHAT, RESERVED_KINDS, ROOM_RULE, USER, is_room, kind_of
from realtime.registry import Span
from realtime.services import access, rooms
from realtime.services.events import Publication, publish_lists
from realtime.services.joining import is_own


def callers_room(name: str, *, field: str = "name") -> str:
    """Checks that the room is of one of the caller's own kinds, and not one that Belfry manages."""
    if not is_room(name):
        raise Invalid.field(field, ROOM_RULE)
    if kind_of(name) in RESERVED_KINDS:
        raise Invalid.field(field, f"Belfry manages {kind_of(name)} rooms itself.", code="reserved_kind")
    return name


def _describe(room: Room) -> Json:
    rules = room if room.visibility or room.parent_id else room.root or room  # It may follow its kind.
    return {
        "name": room.key,
        "visibility": rules.visibility or None,
        "parent": room.parent_id,
        "viewers": rules.viewers,
        "client_events": rules.client_events,
        "audience": room.audience or None,
        "seq": room.seq,
        "member_count": room.member_count,
    }


def _last_seq_for_key(name: str) -> int:
    if kind_of(name) in {USER, CHAT}:
        raise Forbidden(f"A key cannot read {kind_of(name)} rooms this way.", code="reserved_kind")
    if kind_of(name) == ADMIN and is_room(name):
        return head.seq if (head := replay.head_of(name)) else 0
    return access.defined_room(name).seq


class RoomView(ApiView):
    @extend_schema(summary="Read a room", responses=serializers.RoomSerializer)
    @allow(key=Scope.ROOMS)
    def get(self, request: Request, name: str) -> Response:
        return Response(_describe(access.defined_room(callers_room(name))))

    @extend_schema(
        summary="Define a room, or change who may see it",
        request=serializers.RoomSerializer,
        responses={200: serializers.RoomSerializer, 201: serializers.RoomSerializer},
    )
    @allow(key=Scope.ROOMS)
    def put(self, request: Request, name: str) -> Response:
        body = serializers.RoomSerializer.parse(request.data)
        parent = callers_room(body["parent"], field="parent") if body.get("parent") else None
        created = rooms.define_room(
            room=callers_room(name),
            visibility=body.get("visibility") or "",
            parent=parent,
            viewers=body["viewers"],
            client_events=body["client_events"],
            audience=body["audience"] or "",
        )
        return Response(_describe(access.defined_room(name)), status=201 if created else 200)

    @extend_schema(summary="Delete a room, the rooms under it, and their events", responses={204: None})
    @allow(key=Scope.ROOMS)
    def delete(self, request: Request, name: str) -> Response:
        rooms.delete_room(room=callers_room(name))
        return Response(status=204)


class MembersView(ApiView):
    @extend_schema(
        summary="List a room's members",
        parameters=[paging.PageQuery],
        responses=paging.page_of(PersonSerializer),
    )
    @allow(key=Scope.ROOMS)
    def get(self, request: Request, name: str) -> Response:
        rows = access.defined_room(callers_room(name)).memberships.select_related("user")
        return paging.respond(request, rows, lambda member: describe(member.user), order=["-id"])

    @extend_schema(
        summary="Add and remove members",
        request=serializers.MemberChangesSerializer,
        responses=serializers.MembersChangedSerializer,
    )
    @allow(key=Scope.ROOMS)
    def post(self, request: Request, name: str) -> Response:
        body = serializers.MemberChangesSerializer.parse(request.data)
        return Response(asdict(rooms.change_members(room=callers_room(name), **body)))


class UserRoomsView(ApiView):
    @extend_schema(
        summary="List the rooms that a user is a member of",
        parameters=[paging.PageQuery],
        responses=paging.page_of(serializers.RoomSerializer),
    )
    @allow(key=Scope.ROOMS)
    def get(self, request: Request, user_id: str) -> Response:
        """Lists the user's rooms by name. The rooms of the user's chats are among them."""
        rows = access.defined_memberships(user_by_id(user_id)).select_related("room__root")
        return paging.respond(request, rows, lambda member: _describe(member.room), order=["room_id"])


class EventsView(ApiView):
    @extend_schema(
        summary="List a room's stored events",
        parameters=[serializers.EventsQuery],
        responses=serializers.StoredEventsSerializer,
    )
    @allow(users=True, key=Scope.ROOMS)
    def get(self, request: Request, name: str) -> Response:
        """Lists the stored events oldest first, as a socket would get them.

        A key cannot read `user:` or `chat:` rooms.
        """
        query = serializers.EventsQuery.parse(request.query_params)
        last = _last_seq_for_key(name) if self.by_key else access.room_for(self.user, name).seq
        found = replay.read_remaining(Span(name, query["after"], last), limit=query["limit"])
        reader = "" if self.by_key else self.user.id
        events = [
            {**orjson.loads(for_reader(item.frame or b"", reader)), "created_at": at} for item, at in found
        ]
        if events and is_own(name):
            self.note_read(self.user)
        start, reached = (events[0]["seq"] - 1, events[-1]["seq"]) if events else (last, last)
        following = replace_query_param(request.build_absolute_uri(), "after", reached)
        return Response(
            {
                "results": events,
                "next": following if reached < last else None,
                "seq": last,
                "missed": max(0, start - query["after"]),
            }
        )

    @extend_schema(
        summary="Publish an event",
        request=serializers.RoomEventSerializer,
        responses=serializers.PublishedSerializer,
    )
    @allow(key=Scope.ROOMS)
    @frequent(publish_lists, answer=lambda call, seqs: Answer({"seq": seqs[0]}))
    @staticmethod
    def post(call: Call, name: str) -> list[Publication]:
        return [Publication(name, **serializers.RoomEventSerializer.parse(call.data))]


class EventBatchView(ApiView):
    @extend_schema(
        summary="Publish many events, all or nothing",
        request=serializers.EventBatchSerializer,
        responses=serializers.PublishedBatchSerializer,
    )
    @allow(key=Scope.ROOMS)
    @frequent(publish_lists, answer=lambda call, seqs: Answer({"seqs": seqs}))
    @staticmethod
    def post(call: Call) -> list[Publication]:
        events = serializers.EventBatchSerializer.parse(call.data)["events"]
        return [Publication(**fields, place=f"events.{number}.") for number, fields in enumerate(events)]
