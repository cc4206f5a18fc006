import json

from django.contrib import admin
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join

from core.admin import ReadOnlyAdmin
from notifications.models import TypeRevision


@admin.register(TypeRevision)
class TypeRevisionAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "created_at", "template", "changed"]
    fields = ["type", "number", "created_at", "changes", "definition"]
    search_fields = ["=type"]
    search_help_text = "The key of a type."

    def get_queryset(self, request: HttpRequest) -> QuerySet[TypeRevision]:
        before = TypeRevision.objects.filter(type=OuterRef("type"), number=OuterRef("number") - 1)
        return super().get_queryset(request).annotate(before=Subquery(before.values("definition")))

    @admin.display(description="Template")
    def template(self, revision: TypeRevision) -> str:
        return revision.definition["template"]

    @admin.display(description="Changed")
    def changed(self, revision: TypeRevision) -> str:
        return ", ".join(name for name, _, _ in _differences(revision))

    @admin.display(description="Changes")
    def changes(self, revision: TypeRevision) -> str:
        if not (differences := _differences(revision)):
            return "Nothing differs from an earlier revision."
        rows = format_html_join("", "<tr><th>{}</th><td>{}</td><td>{}</td></tr>", differences)
        return format_html("<table><tr><th>Field</th><th>Before</th><th>After</th></tr>{}</table>", rows)


def _differences(revision: TypeRevision) -> list[tuple[str, str, str]]:
    """Returns the name of each field that it changed, with the value before and after."""
    before = getattr(revision, "before", None) or revision.definition
    return [
        (name, json.dumps(before.get(name), ensure_ascii=False), json.dumps(value, ensure_ascii=False))
        for name, value in sorted(revision.definition.items())
        if name != "revision" and before.get(name) != value
    ]
