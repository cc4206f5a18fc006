"""The addresses that get no email."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ApiView, allow
from accounts.models import Scope
from core.api import paging
from core.api.fields import Shape, Text
from notifications.transports import suppressions
from notifications.transports.models import Suppression


class SuppressionSerializer(Shape):
    address = Text(read_only=True, help_text="In lower case, with its domain in ASCII.")
    reason = serializers.ChoiceField(
        Suppression.Reason.choices,
        default=Suppression.Reason.MANUAL.value,
        help_text="After `complained` and `unsubscribed`, required email still goes.",
    )
    created_at = serializers.DateTimeField(read_only=True)


class SuppressionsView(ApiView):
    @extend_schema(
        operation_id="suppressions_list",
        summary="List the suppressed addresses",
        parameters=[paging.PageQuery],
        responses=paging.page_of(SuppressionSerializer),
    )
    @allow(key=Scope.USERS)
    def get(self, request: Request) -> Response:
        return paging.respond(request, suppressions.listed(), suppressions.describe, order=["address"])


class SuppressionView(ApiView):
    @extend_schema(summary="Read why an address is suppressed", responses=SuppressionSerializer)
    @allow(key=Scope.USERS)
    def get(self, request: Request, address: str) -> Response:
        return Response(suppressions.describe(suppressions.suppression_of(address)))

    @extend_schema(
        summary="Stop email to an address",
        request=SuppressionSerializer,
        responses={200: SuppressionSerializer, 201: SuppressionSerializer},
    )
    @allow(key=Scope.USERS)
    def put(self, request: Request, address: str) -> Response:
        suppression, created = suppressions.suppress(
            address=address, **SuppressionSerializer.parse(request.data)
        )
        return Response(suppressions.describe(suppression), status=201 if created else 200)

    @extend_schema(summary="Let email go to an address again", responses={204: None})
    @allow(key=Scope.USERS)
    def delete(self, request: Request, address: str) -> Response:
        suppressions.lift(address=address)
        return Response(status=204)
