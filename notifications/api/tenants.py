"""A backend's workspaces, and how a client should look in one."""

from django.conf import settings
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ApiView, allow
from accounts.models import Scope
from core.text import languages
from notifications import selectors, services
from notifications.api.serializers.inbox import TenantQuery
from notifications.api.serializers.preferences import AppearanceSerializer, TenantSerializer


class AppearanceView(ApiView):
    @extend_schema(
        summary="Read your language, and a tenant's branding",
        parameters=[TenantQuery],
        responses=AppearanceSerializer,
    )
    @allow(users=True)
    def get(self, request: Request) -> Response:
        """`tenant` is null until that tenant has sent you something."""
        tenant = selectors.tenant_for(self.user, TenantQuery.parse(request.query_params).get("tenant"))
        locale = self.user.locale
        words: dict[str, str] = {}
        for language in reversed(languages.closest(locale, settings.ELEMENT_WORDS)):
            words |= settings.ELEMENT_WORDS[language]
        return Response(
            {
                "locale": languages.for_html(locale),
                "direction": languages.direction(locale),
                "words": words,
                "tenant": tenant and selectors.describe_branding(tenant),
            }
        )


class TenantView(ApiView):
    @extend_schema(summary="Read a tenant", responses=TenantSerializer)
    @allow(key=Scope.NOTIFICATIONS)
    def get(self, request: Request, tenant_id: str) -> Response:
        return Response(selectors.describe_tenant(selectors.tenant_by_id(tenant_id)))

    @extend_schema(
        summary="Describe a tenant, or change the fields given",
        request=TenantSerializer,
        responses={200: TenantSerializer, 201: TenantSerializer},
    )
    @allow(key=Scope.NOTIFICATIONS)
    def put(self, request: Request, tenant_id: str) -> Response:
        tenant, created = services.define_tenant(tenant_id=tenant_id, **TenantSerializer.parse(request.data))
        return Response(selectors.describe_tenant(tenant), status=201 if created else 200)

    @extend_schema(summary="Delete a tenant's branding and defaults", responses={204: None})
    @allow(key=Scope.NOTIFICATIONS)
    def delete(self, request: Request, tenant_id: str) -> Response:
        services.delete_tenant(tenant_id=tenant_id)
        return Response(status=204)
