"""A user's choices, and the types that they choose among."""

from django.utils import translation
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ApiView, allow
from accounts.models import Scope
from core.api import paging
from core.errors import NotFound
from core.text.languages import language_for
from notifications import catalog, selectors, services
from notifications.api.serializers.inbox import TenantQuery
from notifications.api.serializers.preferences import (
    KnownTypeSerializer,
    MuteSerializer,
    PreferencesSerializer,
    PreviewSerializer,
    ToPreviewSerializer,
    TypeSerializer,
)
from notifications.transports import previews


class PreferencesView(ApiView):
    @extend_schema(summary="Read the preferences", parameters=[TenantQuery], responses=PreferencesSerializer)
    @allow(users=True)
    def get(self, request: Request) -> Response:
        return Response(selectors.describe_preferences(self.user, **TenantQuery.parse(request.query_params)))

    @extend_schema(
        summary="Change the preferences given",
        parameters=[TenantQuery],
        request=PreferencesSerializer,
        responses=PreferencesSerializer,
    )
    @allow(users=True)
    def patch(self, request: Request) -> Response:
        changes = PreferencesSerializer.parse(request.data, partial=True)
        if tenant := TenantQuery.parse(request.query_params).get("tenant"):
            services.update_tenant_preferences(user=self.user, tenant=tenant, changes=changes)
        else:
            services.update_preferences(user=self.user, changes=changes)
        return Response(selectors.describe_preferences(self.user, tenant=tenant))


class MutesView(ApiView):
    @extend_schema(
        summary="List muted entities and rooms",
        parameters=[paging.PageQuery],
        responses=paging.page_of(MuteSerializer),
    )
    @allow(users=True)
    def get(self, request: Request) -> Response:
        return paging.respond(request, selectors.mutes_of(self.user), selectors.describe_mute, order=["-id"])

    @extend_schema(summary="Mute an entity or a room", request=MuteSerializer, responses=MuteSerializer)
    @allow(users=True)
    def post(self, request: Request) -> Response:
        return Response(
            selectors.describe_mute(services.mute(user=self.user, **MuteSerializer.parse(request.data)))
        )


class MuteView(ApiView):
    @extend_schema(summary="Unmute", responses={204: None})
    @allow(users=True)
    def delete(self, request: Request, target: str) -> Response:
        services.unmute(user=self.user, target=target)
        return Response(status=204)


class TypesView(ApiView):
    @extend_schema(
        summary="List all types", operation_id="types_list", responses=paging.page_of(KnownTypeSerializer)
    )
    @allow(users=True, key=Scope.NOTIFICATIONS)
    def get(self, request: Request) -> Response:
        if self.by_key:
            results = selectors.describe_types(catalog.all_types())
        else:
            with translation.override(language_for(self.user.locale)):
                results = selectors.describe_types_to_user(self.user.locale)
        return Response({"results": results, "next": None})


class TypeView(ApiView):
    @extend_schema(summary="Read a type", responses=KnownTypeSerializer)
    @allow(key=Scope.NOTIFICATIONS)
    def get(self, request: Request, key: str) -> Response:
        if not (found := catalog.defined_among([key])):
            raise NotFound("There is no such type.", code="unknown_type")
        return Response(selectors.describe_type(found[key]))

    @extend_schema(
        summary="Add or replace a type, or change a built-in one",
        request=TypeSerializer,
        responses={200: KnownTypeSerializer, 201: KnownTypeSerializer},
    )
    @allow(key=Scope.NOTIFICATIONS)
    def put(self, request: Request, key: str) -> Response:
        _, created = services.define_type(key=key, **TypeSerializer.parse(request.data))
        return Response(
            selectors.describe_type(catalog.types_for([key])[key]), status=201 if created else 200
        )

    @extend_schema(summary="Delete a type, or restore a built-in one", responses={204: None})
    @allow(key=Scope.NOTIFICATIONS)
    def delete(self, request: Request, key: str) -> Response:
        services.delete_type(key=key)
        return Response(status=204)


class PreviewView(ApiView):
    @extend_schema(
        summary="Show what a send of this type would say",
        request=ToPreviewSerializer,
        responses=PreviewSerializer,
    )
    @allow(key=Scope.NOTIFICATIONS, idempotent=False)
    def post(self, request: Request, key: str) -> Response:
        return Response(previews.preview(key, **request.data).describe())
