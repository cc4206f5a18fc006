from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from core.admin import ReadOnlyAdmin
from notifications.models import Content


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
        shared = [field.attname for field in Content._meta.fields if field.name not in {"id", *own}]
        shown = [name for name in shared if hasattr(self.model, name)] + own
        return ["offered_actions" if name == "actions" else name for name in shown]

    @admin.display(description="Actions")
    def offered_actions(self, row: Any) -> str:
        """Under its own name, Django would find the admin's actions."""
        return ", ".join(action["label"] for action in row.actions)
