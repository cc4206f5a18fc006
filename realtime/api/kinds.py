from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ApiView, allow
from accounts.models import Scope
from core.api import paging
from core.text.jsontext import Json
from realtime.api.serializers import RoomKindSerializer
from realtime.models import RoomKind
from realtime.services import kinds


def _describe(kind: RoomKind) -> Json:
    return {"kind": str(kind), **kinds.definition_of(kind)}


class KindsView(ApiView):
    @extend_schema(
        operation_id="room_kinds_list",
        summary="List room kinds",
        parameters=[paging.PageQuery],
        responses=paging.page_of(RoomKindSerializer),
    )
    @allow(key=Scope.ROOMS)
    def get(self, request: Request) -> Response:
        return paging.respond(request, RoomKind.objects.all(), _describe, order=["key"])


class KindView(ApiView):
    @extend_schema(summary="Read a room kind", responses=RoomKindSerializer)
    @allow(key=Scope.ROOMS)
    def get(self, request: Request, kind: str) -> Response:
        return Response(_describe(kinds.defined_kind(kind)))

    @extend_schema(
        summary="Define every room of a kind",
        request=RoomKindSerializer,
        responses={200: RoomKindSerializer, 201: RoomKindSerializer},
    )
    @allow(key=Scope.ROOMS)
    def put(self, request: Request, kind: str) -> Response:
        """Defines a kind of room.

        A room's own definition wins, and a deleted room stays closed until it is defined again.
        """
        body = RoomKindSerializer.parse(request.data)
        return Response({"kind": kind, **body}, status=201 if kinds.define_kind(kind=kind, **body) else 200)

    @extend_schema(summary="Delete a room kind", responses={204: None})
    @allow(key=Scope.ROOMS)
    def delete(self, request: Request, kind: str) -> Response:
        """Closes the kind's rooms, except those that have a definition of their own."""
        kinds.delete_kind(kind=kind)
        return Response(status=204)
