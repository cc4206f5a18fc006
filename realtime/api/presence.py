from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ApiView, allow
from accounts.models import Scope
from core.api import paging
from core.http import thread_pools
from realtime.api.serializers import PresenceQuery, PresenceSerializer
from realtime.services import access, directory, presence

_MANY = 1000
_PAGE = paging.page_of(PresenceSerializer)


class PresenceView(ApiView):
    @extend_schema(summary="Whether these users are online", parameters=[PresenceQuery], responses=_PAGE)
    @allow(users=True, key=Scope.CONNECTIONS)
    def get(self, request: Request) -> Response:
        """Lists who is online.

        A user learns only of those who share a members-only room with them, and do not hide.
        """
        user_ids = PresenceQuery.parse({"user": request.query_params.getlist("user")})["user"]
        found = presence.presence_of(user_ids, viewer=None if self.by_key else self.user)
        return Response({"results": found, "next": None})


class RoomPresenceView(ApiView):
    @extend_schema(summary="List who is present in a room", parameters=[paging.PageQuery], responses=_PAGE)
    @allow(users=True, key=Scope.ROOMS)
    def get(self, request: Request, name: str) -> Response:
        """Lists the members with a socket, and anyone who has joined it.

        A user sees those they may know about.
        """
        query = paging.PageQuery.parse(request.query_params)
        viewer = None if self.by_key else self.user
        if viewer:
            access.room_for(viewer, name)
        thread_pools.move_to(
            thread_pools.BULK
            if access.audience_of(name)[_MANY : _MANY + 1].exists()
            else thread_pools.OTHER_SERVERS
        )
        members = list(access.audience_of(name).values_list("user", flat=True))
        present = sorted(presence.connected_among(members) | directory.users_in(name))
        shown = presence.presence_of(
            [user_id for user_id in present if user_id > query.get("cursor", "")], viewer=viewer
        )
        page = shown[: query["limit"]]
        cursor = page[-1]["user_id"] if len(shown) > len(page) else None
        return Response({"results": page, "next": paging.next_url(request, cursor)})
