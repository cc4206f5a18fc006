from dataclasses import asdict

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ApiView, allow
from accounts.api.serializers import PersonSerializer
from accounts.models import Scope
from accounts.selectors import describe
from core.api import paging
from core.errors import Invalid
from core.jsontext import Json
from realtime.api import serializers
from realtime.names import RESERVED_KINDS, clean_room, kind_of
from realtime.services import access, rooms


def callers_room(name: str, *, field: str = "name") -> str:
    """A room of the caller's own kinds, as opposed to those that Belfry manages."""
    try:
        clean_room(name)
    except ValueError as error:
        raise Invalid.field(field, str(error)) from None
    if kind_of(name) in RESERVED_KINDS:
        raise Invalid.field(field, f"Belfry manages {kind_of(name)} rooms itself.", code="reserved_kind")
    return name


def _describe(name: str) -> Json:
    room = access.defined_room(name)
    return {
        "name": room.key,
        "visibility": room.visibility or None,
        "parent": room.parent_id,
        "seq": room.seq,
        "member_count": room.member_count,
    }


class RoomView(ApiView):
    @extend_schema(summary="Read a room", responses=serializers.RoomSerializer)
    @allow(key=Scope.ROOMS)
    def get(self, request: Request, name: str) -> Response:
        return Response(_describe(callers_room(name)))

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
            room=callers_room(name), visibility=body.get("visibility") or "", parent=parent
        )
        return Response(_describe(name), status=201 if created else 200)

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
        query = paging.PageQuery.parse(request.query_params)
        rows = access.defined_room(callers_room(name)).memberships.select_related("user")
        members, cursor = paging.page(rows, order=["-id"], limit=query["limit"], cursor=query.get("cursor"))
        return Response(
            {"results": [describe(each.user) for each in members], "next": paging.next_url(request, cursor)}
        )

    @extend_schema(
        summary="Add and remove members",
        request=serializers.MemberChangesSerializer,
        responses=serializers.MembersChangedSerializer,
    )
    @allow(key=Scope.ROOMS)
    def post(self, request: Request, name: str) -> Response:
        body = serializers.MemberChangesSerializer.parse(request.data)
        return Response(asdict(rooms.change_members(room=callers_room(name), **body)))


class EventsView(ApiView):
    @extend_schema(
        summary="Publish an event",
        request=serializers.RoomEventSerializer,
        responses=serializers.PublishedSerializer,
    )
    @allow(key=Scope.ROOMS)
    def post(self, request: Request, name: str) -> Response:
        return Response(
            {"seq": rooms.publish_event(room=name, **serializers.RoomEventSerializer.parse(request.data))}
        )
