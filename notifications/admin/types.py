from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.utils import unquote
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import path

from accounts.pages.base import reader
from core.admin import LargeTableAdmin, ReadOnlyAdmin
from core.errors import Problem
from core.ids import new_text_id
from core.text.jsontext import Json
from notifications import catalog, channels, services
from notifications.engine.drafts import AUDIENCES
from notifications.models import Channel, NotificationType, Throttle
from notifications.transports import previews

_EMAIL_PARTS = ("subject", "html", "text", "from", "reply_to")
# The email is shown in a sandboxed frame, which inherits this page's policy.
_PREVIEW_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: https: http:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def _liquid(label: str, rows: int, help_text: str = "") -> forms.CharField:
    widget = forms.Textarea({"rows": rows, "cols": 80})
    return forms.CharField(label=label, required=False, widget=widget, help_text=help_text)


class RehearsedForm(forms.ModelForm):
    def store(self) -> object:
        raise NotImplementedError

    def clean(self) -> None:
        """Rehearses the change, so that the service's refusal appears on the form with the input kept."""
        super().clean()
        if self.errors:
            return
        try:
            with transaction.atomic():
                self.store()
                transaction.set_rollback(True)
        except Problem as problem:
            raise forms.ValidationError(problem.message) from None


class TypeForm(RehearsedForm):
    channels = forms.MultipleChoiceField(
        choices=channels.choices,
        required=False,
        initial=[Channel.IN_APP],
        widget=forms.CheckboxSelectMultiple,
        help_text="On unless the user says otherwise. Until you change these, writing an email adds Email.",
    )
    email_subject = _liquid("Subject", 1)
    email_html = _liquid("HTML", 12, "Such as: Thank you, {{ user.display_name }}.")
    email_text = _liquid("Text", 6, "If empty, it is made from the HTML.")
    email_from = forms.CharField(
        label="Sender", required=False, help_text="Plain text, such as: Billing <billing@example.com>"
    )
    email_reply_to = forms.CharField(label="Reply-To", required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.update(
            {f"email_{name}": template for name, template in (self.instance.email or {}).items()}
        )
        self._lists_channels = bool(self.instance.key) and self.instance.channels is not None
        if self.instance.key and self.instance.channels is None:
            self.initial["channels"] = [*catalog.types_for([self.instance.key])[self.instance.key].channels]

    def clean_translations(self) -> Json:
        return self.cleaned_data["translations"] or {}

    def clean_delays(self) -> Json:
        return self.cleaned_data["delays"] or {}

    def store(self) -> object:
        given = {"key": self.instance.key} | {
            name: None if value == "" else value for name, value in self.cleaned_data.items()
        }
        if not self._lists_channels and "channels" not in self.changed_data:
            given["channels"] = None
        email = {name: given.pop(f"email_{name}") for name in _EMAIL_PARTS}
        return services.define_type(**given, email=email if any(email.values()) else None)


class PreviewForm(forms.Form):
    send = forms.JSONField(
        required=False,
        initial={"entity": {"type": "post", "id": "42", "title": "An example"}, "data": {}},
        widget=forms.Textarea({"rows": 6, "cols": 80}),
        help_text="The fields of a send, without its type and audience. It is shown as you would get it.",
    )
    locale = forms.CharField(required=False, help_text="Such as pt-BR. If empty, your own.")

    def clean_send(self) -> Json:
        if not isinstance(send := self.cleaned_data["send"] or {}, dict):
            raise forms.ValidationError("Write it as a JSON object.")
        return {name: value for name, value in send.items() if name not in {"type", "locale", *AUDIENCES}}


@admin.register(NotificationType)
class NotificationTypeAdmin(LargeTableAdmin):
    form = TypeForm
    change_form_template = "admin/belfry/type.html"
    fieldsets = [
        (
            None,
            {
                "fields": [
                    "key",
                    "label",
                    "category",
                    "listed",
                    "priority",
                    "grouped",
                    "channels",
                    "required",
                ],
                "description": "To change a built-in type, add one with its key. Deleting that restores it.",
            },
        ),
        ("Words", {"fields": ["template", "title", "grouped_template", "translations"]}),
        ("Its own email, in Liquid", {"fields": [f"email_{name}" for name in _EMAIL_PARTS]}),
        (
            "Timing",
            {"fields": ["dedupe_window", "delays", "batch_window", "batch_key", "throttle", "digest"]},
        ),
    ]
    list_display = ["key", "label", "category", "template", "priority", "grouped", "required", "revision"]
    search_fields = ["key", "label", "category", "template"]
    ordering = ["key"]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.get_internal_type() == "JSONField":
            kwargs["widget"] = forms.Textarea(
                {"rows": 6 if db_field.name == "translations" else 2, "cols": 80}
            )
        if db_field.name in {"listed", "digest"}:
            kwargs["widget"] = widget = forms.NullBooleanSelect()
            widget.choices = [("unknown", "Default"), ("true", "Yes"), ("false", "No")]
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def get_readonly_fields(self, request: HttpRequest, obj: NotificationType | None = None) -> list[str]:
        return ["key"] if obj else []

    def save_model(self, request: HttpRequest, obj: NotificationType, form: Any, change: bool) -> None:
        form.store()

    def delete_model(self, request: HttpRequest, obj: NotificationType) -> None:
        services.delete_type(key=obj.key)

    def get_urls(self) -> list[Any]:
        view = self.admin_site.admin_view(self.preview_view)
        return [
            path("<str:key>/preview/", view, name="notifications_notificationtype_preview"),
            *super().get_urls(),
        ]

    def preview_view(self, request: HttpRequest, key: str) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        key, form, shown = unquote(key), PreviewForm(request.POST if request.method == "POST" else None), None
        try:
            if form.is_valid():
                shown = self._try_out(request, key, **form.cleaned_data)
        except Problem as problem:
            form.add_error(None, problem.message)
        context = {
            "title": f"Preview of {key}",
            "form": form,
            "preview": shown,
            "may_send": self.has_change_permission(request),
        }
        response = TemplateResponse(
            request, "admin/belfry/type_preview.html", self.admin_site.each_context(request) | context
        )
        response["Content-Security-Policy"] = _PREVIEW_POLICY
        return response

    def _try_out(self, request: HttpRequest, key: str, *, send: Json, locale: str) -> Json:
        me = reader(request)
        made = previews.preview(key, locale=locale or None, recipients=[me.id], **send)
        if request.POST.keys() & {"email", "inbox"} and not self.has_change_permission(request):
            raise PermissionDenied
        if "email" in request.POST:
            previews.send_test(made, to=made.reader)
            messages.success(request, f"The email has gone to {me.email}.")
        elif "inbox" in request.POST:
            services.notify(**send | {"type": key, "recipients": [me.id], "dedupe_key": new_text_id()})
            messages.success(request, "It is on its way. Your preferences and the type's timing apply.")
        return made.describe()


@admin.register(Throttle)
class ThrottleAdmin(ReadOnlyAdmin):
    list_display = ["id", "user", "type", "expires_at"]
    search_fields = ["=user", "type"]
