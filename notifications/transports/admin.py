import json
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse

from accounts.models import Scope
from core.admin import LargeTableAdmin, ReadOnlyAdmin
from core.background.isolation import isolating
from core.errors import Forbidden, Problem
from core.http import repeated_forms
from core.text.jsontext import dumps, loads
from notifications.models.emails import id_for_address
from notifications.transports import devices, suppressions
from notifications.transports.models import (
    Alert,
    AlertQuerySet,
    Device,
    ProviderPause,
    Receipt,
    Suppression,
    VapidKey,
    Webhook,
    WebhookCall,
)
from notifications.transports.providers.webpush import vapid
from notifications.transports.queue import account_faults, outcomes
from notifications.transports.webhooks import private_text, sending, services
from notifications.transports.webhooks.events import EVENTS, scope_of

_PERMISSIONS = {Scope.CHAT: "chat.view_message", Scope.REPORTS: "reports.view_report"}


class WebhookForm(forms.ModelForm):
    events = forms.MultipleChoiceField(
        choices=[(event, event) for event in EVENTS],
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With none ticked it gets all, later ones included, except those of messages and reports.",
    )

    def clean_events(self) -> list[str] | None:
        return self.cleaned_data["events"] or None

    def clean_url(self) -> str:
        try:
            if "url" in self.changed_data:
                services.check_url(self.cleaned_data["url"])
        except Problem as problem:
            raise forms.ValidationError(problem.message.removeprefix("url: ")) from None
        return self.cleaned_data["url"]


def _require(request: HttpRequest, scopes: set[Scope]) -> None:
    for scope in scopes:
        if not request.user.has_perm(_PERMISSIONS[scope]):
            raise Forbidden(f"This reveals private text, so it needs the permission {_PERMISSIONS[scope]}.")


def _permission_to_read(event: str) -> str | None:
    """Returns the permission that the text in an event's payload needs, if it has any."""
    if scope := scope_of(event):
        return _PERMISSIONS[scope]
    return "notifications.view_notification" if event.startswith("notification.") else None


@admin.register(Webhook)
class WebhookAdmin(LargeTableAdmin):
    form = WebhookForm
    fields = ["url", "description", "events", "enabled", "disabled_reason", "failing_since", "paused_until"]
    readonly_fields = ["disabled_reason", "failing_since", "paused_until"]
    list_display = ["url", "description", "enabled", "disabled_reason", "failing_since"]
    search_fields = ["=id", "url", "description"]
    actions = ["send_test", "replay_failed", "rotate_secret"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Webhook]:
        return super().get_queryset(request) & services.own_webhooks()

    def save_model(self, request: HttpRequest, obj: Webhook, form: Any, change: bool) -> None:
        if change:
            fields = {name: form.cleaned_data[name] for name in form.changed_data}
            webhook = services.webhook_by_id(obj.id)
            _require(request, private := private_text.revealed_by_change(webhook, fields))
            services.change_webhook(webhook=webhook, fields=fields)
        else:
            _require(request, private := private_text.scopes_of(obj.events))
            obj.pk = services.create_webhook(**form.cleaned_data).pk
            obj.refresh_from_db()
        if private:
            self.log_private_read(request, [obj])

    def delete_model(self, request: HttpRequest, obj: Webhook) -> None:
        services.delete_webhook(webhook=obj)

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: Any = None) -> HttpResponse:
        return self._secrets(request, [obj])

    @admin.action(description="Send a test", permissions=["operate"])
    def send_test(self, request: HttpRequest, queryset: QuerySet[Webhook]) -> None:
        webhooks = self.selected(queryset)
        for webhook in webhooks:
            services.send_test(webhook=webhook)
        self.report(request, webhooks, "Test queued; its outcome is under Webhook calls")

    @admin.action(description="Replay failed calls", permissions=["operate"])
    def replay_failed(self, request: HttpRequest, queryset: QuerySet[Webhook]) -> None:
        webhooks = self.selected(queryset)
        count = sum(services.replay_failed(webhook=webhook) for webhook in webhooks)
        self.report(request, webhooks, f"Replayed {count} failed")

    @admin.action(description="Rotate the secret", permissions=["operate"])
    def rotate_secret(self, request: HttpRequest, queryset: QuerySet[Webhook]) -> HttpResponse:
        webhooks = self.selected(queryset)
        warning = "The old secret signs too for BELFRY_WEBHOOK_SECRET_OVERLAP, and then stops working."
        self.confirm(request, webhooks, warning)
        rotated = [services.rotate_secret(webhook=webhook) for webhook in webhooks]
        self.report(request, rotated, "Secret rotated")
        return self._secrets(request, rotated)

    def _secrets(self, request: HttpRequest, webhooks: list[Webhook]) -> HttpResponse:
        context = {**self.admin_site.each_context(request), "title": "Webhook secret", "webhooks": webhooks}
        return repeated_forms.shown_once(
            TemplateResponse(request, "transports/admin_secrets.html", context),
            then=reverse("admin:transports_webhook_changelist"),
            note="That was done already, and a secret is shown only once. If you missed it, rotate it.",
        )


@admin.register(WebhookCall)
class WebhookCallAdmin(ReadOnlyAdmin):
    change_form_template = "admin/belfry/webhook_call.html"
    list_display = ["id", "webhook", "event", "state", "reason", "attempts", "created_at", "due_at"]
    list_filter = ["state", "webhook"]
    list_select_related = ["webhook"]
    search_fields = ["=id", "=user_id", "=webhook", "event"]
    actions = ["replay"]

    def get_exclude(self, request: HttpRequest, obj: WebhookCall | None = None) -> list[str]:
        """A call of another protocol stores its whole event. A report's call names its reporter."""
        if obj and scope_of(obj.event) == Scope.REPORTS:
            return ["user_id"]
        return ["ref"] if obj and not services.own_webhooks().filter(id=obj.webhook_id).exists() else []

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        """A search for a user does not tell that they reported someone."""
        queryset = queryset.exclude(event__startswith="report.", user_id=search_term.strip())
        return super().get_search_results(request, queryset, search_term)

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any) -> Any:
        call = context["original"]
        is_foreign = "ref" in self.get_exclude(request, call)
        needed = "pusher_protocol.change_app" if is_foreign else _permission_to_read(call.event)
        if needed and not request.user.has_perm(needed):
            context["needed"] = needed
        else:
            [payload] = isolating(lambda calls: [*sending.payloads_of(calls).values()], [call])
            if isinstance(payload, Exception):
                context["fault"] = type(payload).__name__
            elif payload:
                if (
                    scope_of(call.event) == Scope.REPORTS
                    and (payload["data"]["author"] or {}).get("id") == request.user.pk
                ):
                    raise PermissionDenied  # Staff never see the reports that are about themselves.
                shown = call.ref if is_foreign else loads(dumps(payload))
                context.update(payload=json.dumps(shown, indent=2, ensure_ascii=False), is_foreign=is_foreign)
                if needed:
                    self.log_private_read(request, [call])
        return super().render_change_form(request, context, *args, **kwargs)

    @admin.action(description="Replay", permissions=["operate"])
    def replay(self, request: HttpRequest, queryset: QuerySet[WebhookCall]) -> None:
        calls = self.selected(queryset)
        chosen = WebhookCall.objects.filter(id__in=[call.id for call in calls])
        for webhook in Webhook.objects.filter(id__in={call.webhook_id for call in calls}):
            services.replay(webhook=webhook, calls=chosen)
        self.report(request, calls, "Replayed")


@admin.register(Device)
class DeviceAdmin(ReadOnlyAdmin):
    list_display = ["id", "user", "provider", "name", "registered_at"]
    fields = ["user", "transport", "provider", "name", "created_at", "registered_at"]
    search_fields = ["=id", "=user"]
    actions = ["remove"]

    @admin.action(description="Remove", permissions=["operate"])
    def remove(self, request: HttpRequest, queryset: QuerySet[Device]) -> None:
        chosen = self.selected(queryset.select_related("user"))
        self.confirm(request, chosen, "These get nothing more, unless they register again.")
        self.protect_staff(request, [device.user_id for device in chosen])
        for device in chosen:
            devices.remove_device(user=device.user, device_id=device.id)
        self.report(request, chosen, "Removed")


@admin.register(Alert)
class AlertAdmin(ReadOnlyAdmin):
    list_display = ["id", "user_id", "provider", "type", "rank", "attempts", "error", "due_at", "sent_at"]
    search_fields = ["=user_id"]
    actions = ["replay"]

    @admin.action(description="Replay", permissions=["operate"])
    def replay(self, request: HttpRequest, queryset: AlertQuerySet) -> None:
        alerts = self.selected(queryset.failed())
        outcomes.replay(Alert.objects.filter(id__in=[alert.id for alert in alerts]))
        self.report(request, alerts, "Replayed")


@admin.register(ProviderPause)
class ProviderPauseAdmin(ReadOnlyAdmin):
    list_display = ["provider", "until", "reason"]
    search_fields = ["provider"]
    actions = ["resume"]

    @admin.action(description="Resume at once", permissions=["operate"])
    def resume(self, request: HttpRequest, queryset: QuerySet[ProviderPause]) -> None:
        self.report(request, pauses := self.selected(queryset), "Resumed")
        account_faults.resume([pause.provider for pause in pauses])


class SuppressionForm(forms.ModelForm):
    def clean_address(self) -> str:
        try:
            return suppressions.clean(self.cleaned_data["address"])
        except Problem as problem:
            raise forms.ValidationError(problem.message.removeprefix("address: ")) from None


@admin.register(Suppression)
class SuppressionAdmin(LargeTableAdmin):
    form = SuppressionForm
    list_display = ["address", "reason", "created_at"]
    list_filter = ["reason"]
    ordering = ["address"]
    search_fields = ["=address", "address"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return ["address", "reason", "created_at"] if obj else ["address", "reason"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["address", "created_at"] if obj else []

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        """A whole address also finds the hash that an erasure has left of it."""
        if (erased := queryset.filter(address=id_for_address(search_term))).exists():
            return erased, False
        return super().get_search_results(request, queryset, search_term)

    def delete_model(self, request: HttpRequest, obj: Suppression) -> None:
        suppressions.lift(address=obj.address)


@admin.register(Receipt)
class ReceiptAdmin(ReadOnlyAdmin):
    list_display = ["created_at", "user_id", "channel", "verdict", "reason", "code", "due_at"]
    ordering = ["-created_at"]
    search_fields = ["=user_id"]


@admin.register(VapidKey)
class VapidKeyAdmin(ReadOnlyAdmin):
    list_display = ["id", "public_key"]
    fields = ["id", "public_key"]
    search_fields = ["=id"]

    def public_key(self, key: VapidKey) -> str:
        return vapid.public_key(key.private_pem)
