import functools
from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.db.models import Field, QuerySet
from django.http import HttpRequest

from core.admin import ReadOnlyAdmin
from notifications.models import Content, Notification, Send


@admin.register(Content)
class ContentAdmin(ReadOnlyAdmin):
    private = True
    list_display = ["id", "type", "actor_id", "entity_key"]
    exclude = ["send"]
    search_fields = ["=id", "=actor", "=entity_id", "type"]


class WithContentAdmin(ReadOnlyAdmin):
    """A row's page shows its content's fields as if they were its own."""

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).select_related("content")

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        own = [name for name in super().get_fields(request, obj) if name != "content"]
        shared = [field for field in Content._meta.fields if field.name not in {"id", *own}]
        return [*(_of_content(field) for field in shared if field.related_model is not self.model), *own]

    @admin.display(description="Entity")
    def entity_key(self, row: Notification | Send) -> str:
        return row.content.entity_key


@functools.cache
def _of_content(field: "Field[Any, Any]") -> Callable[[Notification | Send], Any]:
    @admin.display(description=field.verbose_name)
    def show(row: Notification | Send) -> Any:
        if field.name == "actions":
            return ", ".join(action["label"] for action in row.content.actions)
        return getattr(row.content, field.attname)

    show.__name__ = field.name
    return show
