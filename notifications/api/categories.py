"""The names under which people choose for several types at once."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ApiView, allow
from accounts.models import Scope
from core.api import paging
from core.api.fields import Shape, Text
from notifications import categories, definitions, selectors, services
from notifications.api.serializers.fields import unchecked


class CategorySerializer(Shape):
    key = Text(read_only=True)

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | unchecked(definitions.CATEGORY)


class CategoriesView(ApiView):
    @extend_schema(
        summary="List all categories",
        operation_id="categories_list",
        responses=paging.page_of(CategorySerializer),
    )
    @allow(users=True, key=Scope.NOTIFICATIONS)
    def get(self, request: Request) -> Response:
        """A user gets each `label` in their own language."""
        locale = "" if self.by_key else self.user.locale
        found = categories.all_categories().values()
        results = [selectors.describe_category(category, locale=locale) for category in found]
        return Response({"results": results, "next": None})


class CategoryView(ApiView):
    @extend_schema(summary="Read a category", responses=CategorySerializer)
    @allow(key=Scope.NOTIFICATIONS)
    def get(self, request: Request, key: str) -> Response:
        return Response(selectors.describe_category(selectors.category_by_key(key)))

    @extend_schema(
        summary="Give a category its label and translations",
        request=CategorySerializer,
        responses={200: CategorySerializer, 201: CategorySerializer},
    )
    @allow(key=Scope.NOTIFICATIONS)
    def put(self, request: Request, key: str) -> Response:
        category, created = services.define_category(key=key, **CategorySerializer.parse(request.data))
        return Response(selectors.describe_category(category), status=201 if created else 200)

    @extend_schema(summary="Delete a category's label and translations", responses={204: None})
    @allow(key=Scope.NOTIFICATIONS)
    def delete(self, request: Request, key: str) -> Response:
        services.delete_category(key=key)
        return Response(status=204)
