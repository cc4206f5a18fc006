from collections.abc import Collection
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ApiView, allow
from accounts.models import ApiKey, Scope
from core.api import paging
from core.errors import Forbidden
from notifications.transports.api.serializers import (
    CallQuery,
    ReplayedCallsSerializer,
    ReplayFailedSerializer,
    RotationSerializer,
    WebhookCallSerializer,
    WebhookCallWithPayloadSerializer,
    WebhookSerializer,
    WebhookWithSecretSerializer,
)
from notifications.transports.webhooks import private_text, sending, services
from notifications.transports.webhooks.services import call_of, webhook_by_id

_PRIVATE = {"Cache-Control": "no-store"}


def _require(request: Request, scopes: Collection[Scope]) -> None:
    key: object = request.auth
    assert isinstance(key, ApiKey)
    if missing := sorted(scope for scope in scopes if not key.allows(scope)):
        problem = f"This would reveal private text, for which this key lacks the scope {missing[0]}."
        raise Forbidden(problem, code="missing_scope")


class WebhooksView(ApiView):
    @extend_schema(
        summary="List webhooks",
        operation_id="webhooks_list",
        parameters=[paging.PageQuery],
        responses=paging.page_of(WebhookSerializer),
    )
    @allow(key=Scope.WEBHOOKS)
    def get(self, request: Request) -> Response:
        return paging.respond(request, services.own_webhooks(), WebhookSerializer.describe, order=["-id"])

    @extend_schema(
        summary="Add a webhook", request=WebhookSerializer, responses={201: WebhookWithSecretSerializer}
    )
    @allow(key=Scope.WEBHOOKS)
    def post(self, request: Request) -> Response:
        fields = WebhookSerializer.parse(request.data)
        _require(request, private := private_text.scopes_of(fields.get("events")))
        webhook = services.create_webhook(**fields)
        if private:
            self.note_read(webhook)
        return Response(WebhookWithSecretSerializer(webhook).data, status=201, headers=_PRIVATE)


class WebhookView(ApiView):
    @extend_schema(summary="Read a webhook", responses=WebhookSerializer)
    @allow(key=Scope.WEBHOOKS)
    def get(self, request: Request, webhook_id: UUID) -> Response:
        return Response(WebhookSerializer(webhook_by_id(webhook_id)).data)

    @extend_schema(
        summary="Change, enable or disable a webhook", request=WebhookSerializer, responses=WebhookSerializer
    )
    @allow(key=Scope.WEBHOOKS)
    def patch(self, request: Request, webhook_id: UUID) -> Response:
        webhook = webhook_by_id(webhook_id)
        fields = WebhookSerializer.parse(request.data, partial=True)
        _require(request, private := private_text.revealed_by_change(webhook, fields))
        webhook = services.change_webhook(webhook=webhook, fields=fields)
        if private:
            self.note_read(webhook)
        return Response(WebhookSerializer(webhook).data)

    @extend_schema(summary="Delete a webhook and its log", responses={204: None})
    @allow(key=Scope.WEBHOOKS)
    def delete(self, request: Request, webhook_id: UUID) -> Response:
        services.delete_webhook(webhook=webhook_by_id(webhook_id))
        return Response(status=204)


class RotateView(ApiView):
    @extend_schema(
        summary="Give a webhook a new secret",
        request=RotationSerializer,
        responses=WebhookWithSecretSerializer,
    )
    @allow(key=Scope.WEBHOOKS)
    def post(self, request: Request, webhook_id: UUID) -> Response:
        webhook = services.rotate_secret(
            webhook=webhook_by_id(webhook_id), **RotationSerializer.parse(request.data)
        )
        return Response(WebhookWithSecretSerializer(webhook).data, headers=_PRIVATE)


class WebhookTestView(ApiView):
    @extend_schema(summary="Send a webhook a test", request=None, responses={202: WebhookCallSerializer})
    @allow(key=Scope.WEBHOOKS)
    def post(self, request: Request, webhook_id: UUID) -> Response:
        return Response(
            WebhookCallSerializer(services.send_test(webhook=webhook_by_id(webhook_id))).data, status=202
        )


class ReplayFailedView(ApiView):
    @extend_schema(
        summary="Replay a webhook's failed calls",
        request=ReplayFailedSerializer,
        responses={202: ReplayedCallsSerializer},
    )
    @allow(key=Scope.WEBHOOKS)
    def post(self, request: Request, webhook_id: UUID) -> Response:
        webhook = webhook_by_id(webhook_id)
        _require(request, private := private_text.held_by(webhook))
        count = services.replay_failed(webhook=webhook, **ReplayFailedSerializer.parse(request.data))
        if private and count:
            self.note_read(webhook)
        return Response({"replayed": count}, status=202)


class CallsView(ApiView):
    @extend_schema(
        summary="Read a webhook's log",
        operation_id="webhooks_calls_list",
        parameters=[CallQuery],
        responses=paging.page_of(WebhookCallSerializer),
    )
    @allow(key=Scope.WEBHOOKS)
    def get(self, request: Request, webhook_id: UUID) -> Response:
        query = CallQuery.parse(request.query_params)
        filters = {name: query[name] for name in ("state", "event") if name in query}
        calls = webhook_by_id(webhook_id).calls.filter(**filters)
        return paging.respond(request, calls, WebhookCallSerializer.describe, order=["-id"])


class CallView(ApiView):
    @extend_schema(summary="Read one call, with its payload", responses=WebhookCallWithPayloadSerializer)
    @allow(key=Scope.WEBHOOKS)
    def get(self, request: Request, webhook_id: UUID, call_id: UUID) -> Response:
        call = call_of(webhook_by_id(webhook_id), call_id)
        if private := private_text.scopes_of([call.event]):
            _require(request, private)
            self.note_read(call)
        return Response({**WebhookCallSerializer(call).data, "payload": sending.payloads_of([call])[call.id]})


class ReplayCallView(ApiView):
    @extend_schema(summary="Replay one call", request=None, responses={202: ReplayedCallsSerializer})
    @allow(key=Scope.WEBHOOKS)
    def post(self, request: Request, webhook_id: UUID, call_id: UUID) -> Response:
        webhook = webhook_by_id(webhook_id)
        call = call_of(webhook, call_id)
        _require(request, private := private_text.scopes_of([call.event]))
        count = services.replay(webhook=webhook, calls=webhook.calls.filter(id=call.id))
        if private:
            self.note_read(call)
        return Response({"replayed": count}, status=202)
