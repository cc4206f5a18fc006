from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from core.admin import LargeTableAdmin
from core.admin_forms import RehearsedForm
from core.text.jsontext import Json
from notifications import services
from notifications.models import Tenant


class TenantForm(RehearsedForm):
    def clean_channels(self) -> Json:
        return self._matrix("channels")

    def clean_categories(self) -> Json:
        return self._matrix("categories")

    def _matrix(self, name: str) -> Json:
        matrix = self.cleaned_data[name] or {}
        rows = matrix.values() if isinstance(matrix, dict) else [None]
        if not all(
            isinstance(row, dict) and all(isinstance(on, bool) for on in row.values()) for row in rows
        ):
            raise forms.ValidationError('Write it as {"like": {"push": true}}.')
        return matrix

    def store(self) -> object:
        given = self.changes
        return services.define_tenant(tenant_id=given.pop("id", self.instance.id), **given)


@admin.register(Tenant)
class TenantAdmin(LargeTableAdmin):
    form = TenantForm
    fields = [
        "id",
        "name",
        "logo_url",
        "accent",
        "link_base_url",
        "email_from",
        "email_reply_to",
        "channels",
        "categories",
    ]
    list_display = ["id", "name", "link_base_url"]
    search_fields = ["=id", "name"]
    ordering = ["id"]

    def get_readonly_fields(self, request: HttpRequest, obj: Tenant | None = None) -> list[str]:
        return ["id"] if obj else []

    def save_model(self, request: HttpRequest, obj: Tenant, form: Any, change: bool) -> None:
        form.store()

    def delete_model(self, request: HttpRequest, obj: Tenant) -> None:
        services.delete_tenant(tenant_id=obj.id)
