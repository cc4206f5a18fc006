"""What a backend does: send, take back, and ask what happened."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ApiView, allow
from accounts.api.frequent import Call, frequent
from accounts.models import Scope
from core.api import paging
from core.api.answers import Answer
from core.errors import Invalid
from notifications import selectors, services
from notifications.api.serializers.sends import (
    BatchAcceptedSerializer,
    BatchSerializer,
    DeliveryQuery,
    DeliverySerializer,
    RetractionSerializer,
    SendDetailsSerializer,
    SendQuery,
    SendSerializer,
)
from notifications.api.submissions import SendsParser, check_scope, sets_passwords
from notifications.engine.accept import Submission
from notifications.models.emails import id_for_address
from notifications.selectors.channel_counts import channel_counts
from notifications.selectors.sends import describe_deliveries, sends_with
from notifications.services.sending import notify_each, parse_sends, submission
from notifications.transports.channels import not_sent
from notifications.transports.inbox import missing


class BatchView(ApiView):
    parser_classes = [SendsParser]

    @extend_schema(
        summary="Send many, all or nothing", request=BatchSerializer, responses={202: BatchAcceptedSerializer}
    )
    @allow(key=Scope.NOTIFICATIONS)
    @frequent(
        notify_each,
        answer=lambda call, ids: Answer({"ids": ids}, 202),
        unless=lambda call: sets_passwords(call.data.get("sends")),
    )
    @staticmethod
    def post(call: Call) -> Submission:
        if unknown := call.data.keys() - {"sends"}:
            raise Invalid.field(min(unknown), "There is no such field.")
        if not isinstance(sends := call.data.get("sends"), list):
            raise Invalid.field("sends", "Send a list of sends.")
        check_scope(call.auth, sends)
        return submission(parse_sends(sends), call.request_id)


class RetractView(ApiView):
    @extend_schema(
        summary="Take back the notifications about an entity, or with a cancel key",
        request=RetractionSerializer,
        responses={202: dict},
    )
    @allow(key=Scope.NOTIFICATIONS)
    def post(self, request: Request) -> Response:
        services.retract(**request.data)
        return Response({}, status=202)


class SendsView(ApiView):
    @extend_schema(
        summary="List sends",
        operation_id="sends_list",
        parameters=[SendQuery],
        responses=paging.page_of(SendSerializer),
    )
    @allow(key=Scope.NOTIFICATIONS)
    def get(self, request: Request) -> Response:
        query = SendQuery.parse(request.query_params)
        place = _place(query)
        sends, cursor = paging.page(sends_with(**query), order=["-number"], **place)
        return Response(
            {"results": [*map(selectors.describe_send, sends)], "next": paging.next_url(request, cursor)}
        )


class SendView(ApiView):
    @extend_schema(summary="Read a send's status and totals", responses=SendDetailsSerializer)
    @allow(key=Scope.NOTIFICATIONS)
    def get(self, request: Request, send_id: str) -> Response:
        send = selectors.send_by_id(send_id)
        details = {"channels": channel_counts(send), "missing": missing.in_send(send)}
        return Response(selectors.describe_send(send) | details)


class CancelView(ApiView):
    @extend_schema(summary="Cancel a send, even midway", request=None, responses=SendSerializer)
    @allow(key=Scope.NOTIFICATIONS)
    def post(self, request: Request, send_id: str) -> Response:
        return Response(selectors.describe_send(services.cancel_send(send_id=send_id)))


class ReplayView(ApiView):
    @extend_schema(summary="Try a failed send again", request=None, responses={202: SendSerializer})
    @allow(key=Scope.NOTIFICATIONS)
    def post(self, request: Request, send_id: str) -> Response:
        return Response(selectors.describe_send(services.replay_send(send_id=send_id)), status=202)


class DeliveriesView(ApiView):
    @extend_schema(
        summary="List what became of each recipient, by channel",
        parameters=[DeliveryQuery],
        responses=paging.page_of(DeliverySerializer),
    )
    @allow(key=Scope.NOTIFICATIONS)
    def get(self, request: Request) -> Response:
        query = DeliveryQuery.parse(request.query_params)
        place = _place(query)
        if "state" in query:
            query["outcome"] = query.pop("state")
        if "address" in query:
            if "user" in query:
                raise Invalid.field("address", "Give either this or user.")
            query["user"] = id_for_address(query.pop("address"))
        rows, cursor = paging.page(selectors.deliveries(**query), order=["-id"], **place)
        omitted = not_sent.explain(rows)
        results = [
            described | {"not_sent": omitted.get(row.id, {})}
            for row, described in zip(rows, describe_deliveries(rows), strict=True)
        ]
        return Response({"results": results, "next": paging.next_url(request, cursor)})


def _place(query: dict[str, Any]) -> dict[str, Any]:
    """Takes the paging out of a query, which leaves its filters."""
    return {"limit": query.pop("limit"), "cursor": query.pop("cursor", None)}
