from typing import Any

from django import forms
from django.contrib import admin
from django.db import transaction
from django.http import HttpRequest

from core.admin import LargeTableAdmin
from core.errors import Problem
from notifications import channels, services
from notifications.models import Channel, NotificationType


class TypeForm(forms.ModelForm):
    channels = forms.MultipleChoiceField(
        choices=channels.choices,
        required=False,
        initial=[Channel.IN_APP],
        widget=forms.CheckboxSelectMultiple,
        help_text="On unless the user says otherwise.",
    )

    def clean_translations(self) -> dict[str, str]:
        translations = self.cleaned_data["translations"] or {}
        if not isinstance(translations, dict):
            raise forms.ValidationError('Write it as {"de": "…"}.')
        return translations

    def clean(self) -> None:
        """Rehearses the change, so that the service's refusal appears on the form with the input kept."""
        super().clean()
        if self.errors:
            return
        try:
            with transaction.atomic():
                services.define_type(**{"key": self.instance.key, **self.cleaned_data})
                transaction.set_rollback(True)
        except Problem as problem:
            raise forms.ValidationError(problem.message) from None


@admin.register(NotificationType)
class NotificationTypeAdmin(LargeTableAdmin):
    form = TypeForm
    fields = ["key", "label", "template", "translations", "priority", "grouped", "channels"]
    list_display = ["key", "label", "template", "priority", "grouped"]
    search_fields = ["key", "label", "template"]
    ordering = ["key"]

    def get_readonly_fields(self, request: HttpRequest, obj: NotificationType | None = None) -> list[str]:
        return ["key"] if obj else []

    def save_model(self, request: HttpRequest, obj: NotificationType, form: Any, change: bool) -> None:
        services.define_type(**{"key": obj.key, **form.cleaned_data})

    def delete_model(self, request: HttpRequest, obj: NotificationType) -> None:
        services.delete_type(key=obj.key)
