from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from core.admin import LargeTableAdmin
from core.admin_forms import RehearsedForm
from core.text.jsontext import Json
from notifications import services
from notifications.models import Category, NotificationType


class CategoryForm(RehearsedForm):
    def clean_translations(self) -> Json:
        return self.cleaned_data["translations"] or {}

    def store(self) -> object:
        return services.define_category(**{"key": self.instance.key} | self.cleaned_data)


@admin.register(Category)
class CategoryAdmin(LargeTableAdmin):
    form = CategoryForm
    list_display = ["key", "label"]
    search_fields = ["key", "label"]
    ordering = ["key"]

    def get_readonly_fields(self, request: HttpRequest, obj: Category | None = None) -> list[str]:
        return ["key", "types"] if obj else []

    @admin.display(description="Types")
    def types(self, category: Category) -> str:
        members = NotificationType.objects.filter(category=category.key).order_by("key")
        return ", ".join(members.values_list("key", flat=True)) or "No type names this category."

    def save_model(self, request: HttpRequest, obj: Category, form: Any, change: bool) -> None:
        form.store()

    def delete_model(self, request: HttpRequest, obj: Category) -> None:
        services.delete_category(key=obj.key)
