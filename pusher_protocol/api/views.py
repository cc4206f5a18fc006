from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ApiView, allow
from accounts.models import Scope
from core.api import paging
from pusher_protocol.api.serializers import PusherAppSerializer, PusherAppWithSecretSerializer
from pusher_protocol.models import App
from pusher_protocol.services import apps


class AppsView(ApiView):
    @extend_schema(
        summary="List Pusher apps",
        operation_id="pusher_apps_list",
        parameters=[paging.PageQuery],
        responses=paging.page_of(PusherAppSerializer),
    )
    @allow(key=Scope.ROOMS)
    def get(self, request: Request) -> Response:
        rows = App.objects.select_related("webhook")
        return paging.respond(request, rows, PusherAppSerializer.describe, order=["id"])

    @extend_schema(
        summary="Make a Pusher app",
        request=PusherAppSerializer,
        responses={201: PusherAppWithSecretSerializer},
    )
    @allow(key=Scope.ROOMS)
    def post(self, request: Request) -> Response:
        """Makes an app that Pusher's own libraries can use. Give `id`, `key` and `secret` to keep yours."""
        app = apps.create_app(**PusherAppSerializer.parse(request.data))
        shown = PusherAppWithSecretSerializer.describe(app)
        return Response(shown, status=201, headers={"Cache-Control": "no-store"})


class AppView(ApiView):
    @extend_schema(summary="Read a Pusher app", responses=PusherAppSerializer)
    @allow(key=Scope.ROOMS)
    def get(self, request: Request, app_id: str) -> Response:
        return Response(PusherAppSerializer.describe(apps.app_by_id(app_id)))

    @extend_schema(summary="Change a Pusher app", request=PusherAppSerializer, responses=PusherAppSerializer)
    @allow(key=Scope.ROOMS)
    def patch(self, request: Request, app_id: str) -> Response:
        """A new key or secret closes the app's sockets, and empties its history and its cache channels."""
        app = apps.change_app(app_id=app_id, fields=PusherAppSerializer.parse(request.data, partial=True))
        return Response(PusherAppSerializer.describe(app))

    @extend_schema(summary="Delete a Pusher app and its events", responses={204: None})
    @allow(key=Scope.ROOMS)
    def delete(self, request: Request, app_id: str) -> Response:
        apps.delete_app(app_id=app_id)
        return Response(status=204)
