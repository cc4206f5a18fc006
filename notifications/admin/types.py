from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import NON_FIELD_ERRORS, PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import path
from django.views.decorators.http import require_POST

from accounts.pages.base import reader
from core.admin import LargeTableAdmin
from core.admin_forms import show_problem
from core.errors import Conflict, Problem
from core.ids import new_text_id
from notifications import catalog, channels, services
from notifications.admin.type_forms import EMAIL_PARTS, ExampleForm, TypeForm
from notifications.models import NotificationType, Priority
from notifications.services.types import original_of
from notifications.transports import previews

# The email is shown in a sandboxed frame, which inherits this page's policy.
_PREVIEW_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: https: http:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


@admin.register(NotificationType)
class NotificationTypeAdmin(LargeTableAdmin):
    form = TypeForm
    change_form_template = "admin/belfry/type.html"
    change_list_template = "admin/belfry/types.html"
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
            },
        ),
        ("Words", {"fields": ["template", "title", "grouped_template", "translations"]}),
        ("Its own email, in Liquid", {"fields": [f"email_{name}" for name in EMAIL_PARTS]}),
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
        if db_field.name in {"template", "title"}:  # A one-line input would drop their line breaks.
            kwargs["widget"] = forms.Textarea({"rows": 2, "cols": 80})
        if db_field.name in {"listed", "digest"}:
            kwargs["widget"] = widget = forms.NullBooleanSelect()
            widget.choices = [("unknown", "Default"), ("true", "Yes"), ("false", "No")]
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def get_readonly_fields(self, request: HttpRequest, obj: NotificationType | None = None) -> list[str]:
        return ["key"] if obj else []

    def save_model(self, request: HttpRequest, obj: NotificationType, form: Any, change: bool) -> None:
        if form.has_changed():
            form.store()

    def delete_model(self, request: HttpRequest, obj: NotificationType) -> None:
        services.delete_type(key=obj.key)

    def get_queryset(self, request: HttpRequest) -> QuerySet[NotificationType]:
        """The built-in types have a list of their own, since most of them have no row."""
        return super().get_queryset(request).exclude(key__in=catalog.BUILT_IN)

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        if object_id in catalog.BUILT_IN:
            unchanged = NotificationType(key=object_id, revision=0, **original_of(object_id))
            return NotificationType.objects.filter(key=object_id).first() or unchanged
        return super().get_object(request, object_id, from_field)

    def has_delete_permission(self, request: HttpRequest, obj: NotificationType | None = None) -> bool:
        return super().has_delete_permission(request, obj) and not (obj and obj.revision == 0)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        labels = channels.labels()
        built_in = [
            {
                **{name: getattr(declared, name) for name in ("key", "label", "revision")},
                "priority": Priority(declared.priority).label,
                "channels": [labels[name] for name in channels.in_order(declared.channels)],
            }
            for declared in catalog.defined_among(catalog.BUILT_IN).values()
        ]
        built_in.sort(key=lambda declared: declared["key"])
        return super().changelist_view(request, {"built_in": built_in, **(extra_context or {})})

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any) -> Any:
        key = context["original"] and context["original"].key
        if key != catalog.MESSAGE:  # Chat words its own alerts.
            example = {"send": {"message": "Back at noon"}} if key == catalog.SYSTEM else {}
            context["example"] = ExampleForm(request.POST or None, initial=example)
        if key in catalog.BUILT_IN:
            context["is_built_in"] = True

        response = super().render_change_form(request, context, *args, **kwargs)
        response["Content-Security-Policy"] = _PREVIEW_POLICY
        return response

    def get_urls(self) -> list[Any]:
        view = self.admin_site.admin_view(require_POST(self.preview_view))
        return [path("-/preview/", view, name="notifications_notificationtype_preview"), *super().get_urls()]

    def preview_view(self, request: HttpRequest) -> HttpResponse:
        """Answers the page's script with the type as its form now has it, or with the errors by field."""
        key, test = request.GET.get("key", ""), request.POST.get("test", "")
        may_edit = self.has_change_permission(request) if key else self.has_add_permission(request)
        if not (may_edit or (key and self.has_view_permission(request))) or (
            test and not self.has_change_permission(request)
        ):
            raise PermissionDenied
        if (stored := self.get_object(request, key) if key else None) is None and key:
            raise Http404
        form = (
            self.get_form(request, stored, change=bool(key))(request.POST, instance=stored)
            if may_edit
            else None
        )
        example, html, message = ExampleForm(request.POST), "", ""
        try:
            if example.is_valid() and (form is None or form.is_valid()):
                made = _rehearse(request, form.key if form else key, form, example)
                html = render_to_string("admin/belfry/type_preview.html", {"preview": made.describe()})
                message = _send_test(request, test, made, form, example) if form and test else ""
        except Problem as problem:
            if html or not problem.fields:
                message = problem.message
            elif form and problem.code == "template_error":
                show_problem(form, problem)
            else:
                example.add_error("locale" if "locale" in problem.fields else "send", problem.message)
        errors = {example.add_prefix(name): [*map(str, said)] for name, said in example.errors.items()}
        errors |= {name: [*map(str, said)] for name, said in form.errors.items()} if form else {}
        if errors:
            message = " ".join(
                errors.pop(NON_FIELD_ERRORS, ["Correct the marked fields to see the preview."])
            )
        return JsonResponse({"html": html, "message": message, "errors": errors})


def _rehearse(
    request: HttpRequest, key: str, form: TypeForm | None, example: ExampleForm
) -> previews.Preview:
    send, locale = example.cleaned_data["send"], example.cleaned_data["locale"] or None
    with transaction.atomic():
        if form and form.has_changed():
            form.store()
        made = previews.preview(key, locale=locale, recipients=[request.user.pk], **send)
        transaction.set_rollback(True)
    return made


def _send_test(
    request: HttpRequest, test: str, made: previews.Preview, form: TypeForm, example: ExampleForm
) -> str:
    me = reader(request)
    if test == "email":
        previews.send_test(made, to=made.reader)
        return f"The email has gone to {me.email}."
    if form.has_changed():
        raise Conflict("Save the type first. A notification is worded by the saved type.")
    own = {"type": form.key, "recipients": [me.id], "dedupe_key": new_text_id()}
    services.notify(**example.cleaned_data["send"] | own)
    return "It is on its way. Your preferences and the type's timing apply."
