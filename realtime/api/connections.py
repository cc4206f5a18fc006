from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ApiView, allow
from accounts.models import Scope
from accounts.selectors import user_by_id
from core.errors import NotFound
from realtime.api import serializers
from realtime.api.serializers import DisconnectedSerializer, DisconnectQuery
from realtime.services import directory


class ConnectionsView(ApiView):
    @extend_schema(
        summary="Count connections, by server and by user", responses=serializers.ConnectionsSerializer
    )
    @allow(key=Scope.CONNECTIONS)
    def get(self, request: Request) -> Response:
        return Response(directory.overview())


class ConnectionView(ApiView):
    @extend_schema(
        summary="Close one connection", parameters=[DisconnectQuery], responses={200: DisconnectedSerializer}
    )
    @allow(users=True, key=Scope.CONNECTIONS)
    def delete(self, request: Request, connection_id: str) -> Response:
        """Closes one socket. A user can close only their own."""
        user_id = None if self.by_key else self.user.id
        query = DisconnectQuery.parse(request.query_params)
        outcome = directory.disconnect(user_id=user_id, connection_id=connection_id, **query)
        if outcome["complete"] and not outcome["disconnected"]:
            raise NotFound("There is no such connection.")
        return Response(outcome)


class UserConnectionsView(ApiView):
    @extend_schema(summary="List a user's connections", responses=serializers.UserConnectionsSerializer)
    @allow(key=Scope.CONNECTIONS)
    def get(self, request: Request, user_id: str) -> Response:
        return Response(directory.connections_of(user_by_id(user_id).id))

    @extend_schema(
        summary="Close a user's connections",
        parameters=[DisconnectQuery],
        responses={200: DisconnectedSerializer},
    )
    @allow(key=Scope.CONNECTIONS)
    def delete(self, request: Request, user_id: str) -> Response:
        """Closes the user's sockets.

        Their tokens go on working. To end those too, use `DELETE /users/{id}/tokens`.
        """
        query = DisconnectQuery.parse(request.query_params)
        return Response(directory.disconnect(user_id=user_by_id(user_id).id, **query))
