"""Adds to the OpenAPI file what every call shares: who may call, the error shape and Idempotency-Key."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers

from accounts.api.authentication import ON_BEHALF_OF
from accounts.api.base import Access, ApiView
from core.api import idempotency

_SCHEMES = {
    "apiKey": "A backend's key, from `belfry apikey create`.",
    "userToken": "A user's access token, from `POST /users/{id}/tokens` or `POST /auth/token`.",
}


class ErrorDetailSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    message = serializers.CharField()
    fields = serializers.DictField(  # type: ignore[assignment]
        child=serializers.ListField(child=serializers.CharField()), required=False
    )


class ErrorSerializer(serializers.Serializer[Any]):
    error = ErrorDetailSerializer()


class Schema(AutoSchema):
    def get_auth(self) -> list[dict[str, Any]]:
        access = self._access()
        names = [name for name, allowed in zip(_SCHEMES, (access.key, access.users), strict=True) if allowed]
        for name in names:
            scheme = {"type": "http", "scheme": "bearer", "description": _SCHEMES[name]}
            self.registry.register_on_missing(
                ResolvedComponent(name, ResolvedComponent.SECURITY_SCHEMA, scheme, name)
            )
        return [{name: []} for name in names] or [{}]

    def get_override_parameters(self) -> list[Any]:
        access, headers = self._access(), {}
        if self.method == "POST" and access.idempotent:
            headers[idempotency.HEADER] = "A repeat with the same key and body returns the first success."
        if access.users:
            headers[ON_BEHALF_OF] = "With a key that has the scope `tokens`: a user's id, percent-encoded."
        return [
            OpenApiParameter(name, str, OpenApiParameter.HEADER, description=about)
            for name, about in headers.items()
        ]

    def get_request_serializer(self) -> Any:
        """A call takes no body unless its `extend_schema` names one."""
        return None

    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        if operation is not None:
            error = {"application/json": {"schema": self.resolve_serializer(ErrorSerializer, "response").ref}}
            operation["responses"]["4XX"] = {"description": "Refused. 429 has Retry-After.", "content": error}
            operation["responses"]["503"] = {"description": "Try again after Retry-After.", "content": error}
            if scope := self._access().key:
                about = f"An API key needs the scope `{scope}`."
                operation["description"] = f"{operation.get('description', '')}\n\n{about}".strip()
        return operation

    def _access(self) -> Access:
        assert isinstance(self.view, ApiView)
        access = self.view.access_for(self.method)
        assert access is not None, f"{type(self.view).__name__}.{self.method.lower()} lacks @allow"
        return access
