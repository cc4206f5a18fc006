from datetime import UTC, datetime, timedelta
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.admin.options import get_content_type_for_model
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils import timezone

from core.admin import PRIVATE_READ, LargeTableAdmin, ReadOnlyAdmin
from core.admin_forms import show_problem
from core.backends.redis import RedisDownError
from core.db.transactions import atomic
from core.errors import Problem
from core.http import repeated_forms
from core.text.jsontext import Json
from pusher_protocol.api.serializers import PusherAppSerializer
from pusher_protocol.models import MAX_EVENT_BYTES, App, CachedEvent, Occupant
from pusher_protocol.services import apps, console, occupancy, sockets, triggers

_CHANNELS_SHOWN = 200
_LOG_AGAIN_AFTER = timedelta(minutes=1)  # An open console fetches itself every second.
_GENERATED = "Leave it empty for a new one, or give your existing app's."


class AppForm(forms.ModelForm):
    """The API's serializer checks the values, so that both have one set of rules."""

    id = forms.CharField(required=False, help_text=f"Digits. {_GENERATED}")
    key = forms.CharField(required=False, help_text=f"Clients connect with it. {_GENERATED}")
    new_secret = forms.CharField(
        required=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        label="Secret",
        help_text="Empty keeps it, or gives a new app one. A new key or secret closes all sockets.",
    )
    origin_lines = forms.CharField(
        required=False,
        widget=forms.Textarea(attrs={"rows": 3}),
        label="Origins",
        help_text="One on each line, such as https://example.com. With none, any page may connect.",
    )
    webhook_url = forms.CharField(
        required=False, label="Webhook URL", widget=forms.TextInput(attrs={"class": "vURLField"})
    )

    class Meta:
        help_texts = {
            "client_events": "Subscribers of private and presence channels may send events to one another.",
            "history": "Seconds for which missed events can be recovered. 0 for none.",
            "max_event_bytes": f"Up to {MAX_EVENT_BYTES}.",
        }

    _FIELDS = {"new_secret": "secret", "origin_lines": "origins"}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["origin_lines"] = "\n".join(self.instance.origins)
        self.initial["webhook_url"] = self.instance.webhook_url
        self.given: Json = {}
        if self.instance.pk and "key" in self.fields:
            self.fields["key"].required, self.fields["key"].help_text = True, "Clients connect with it."

    def clean(self) -> None:
        given = {self._FIELDS.get(name, name): self.cleaned_data.get(name) for name in self.changed_data}
        if "origins" in given:
            given["origins"] = (given["origins"] or "").split()
        try:
            self.given = {} if self.errors else PusherAppSerializer.parse(given, partial=True)
            apps.check_webhook_url(self.given.get("webhook_url"))
        except Problem as problem:
            show_problem(self, problem, {theirs: name for name, theirs in self._FIELDS.items()})


class TriggerForm(forms.Form):
    channel = forms.CharField()
    name = forms.CharField(label="Event")
    data = forms.CharField(widget=forms.Textarea(attrs={"rows": 3}), initial="{}", strip=False)  # type: ignore[assignment]


@admin.register(App)
class AppAdmin(LargeTableAdmin):
    form = AppForm
    change_form_template = "admin/belfry/pusher_app.html"
    list_display = ["name", "id", "key", "client_events", "history", "created_at"]
    search_fields = ["=id", "=key", "name"]
    ordering = ["name"]
    actions = ["enable_webhook", "remove"]

    def get_fields(self, request: HttpRequest, obj: App | None = None) -> list[Any]:
        options = ["client_events", "history", "max_event_bytes"]
        if obj and not self.has_change_permission(request, obj):
            return ["name", "id", "key", *options, "origins", "webhook_state"]
        state = ["webhook_state"] if obj else []
        return ["name", "id", "key", "new_secret", *options, "origin_lines", "webhook_url", *state]

    def get_readonly_fields(self, request: HttpRequest, obj: App | None = None) -> list[str]:
        return ["id", "webhook_state"] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: App | None = None) -> bool:
        return False

    def has_remove_permission(self, request: HttpRequest) -> bool:
        return super().has_delete_permission(request)

    def offers(self, action: str, row: App) -> bool:
        return action != "enable_webhook" or bool(row.webhook and not row.webhook.enabled)

    def webhook_state(self, app: App) -> str:
        if app.webhook is None:
            return "No webhook"
        if not app.webhook.enabled:
            return f"Disabled ({app.webhook.disabled_reason or 'by a restore'})"
        return "Failing" if app.webhook.failing_since else "Enabled"

    def save_model(self, request: HttpRequest, obj: App, form: AppForm, change: bool) -> None:
        saved = apps.change_app(app_id=obj.id, fields=form.given) if change else apps.create_app(**form.given)
        obj.pk = saved.pk
        obj.refresh_from_db()

    def response_add(self, request: HttpRequest, obj: App, post_url_continue: Any = None) -> HttpResponse:
        return repeated_forms.shown_once(
            self._page(request, obj, "pusher_secret", "New Pusher app"),
            then=reverse("admin:pusher_protocol_app_changelist"),
            note="That was done already, and a secret is shown only once. If you missed it, set another.",
        )

    @admin.action(description="Enable the webhook again", permissions=["operate"])
    def enable_webhook(self, request: HttpRequest, queryset: QuerySet[App]) -> None:
        chosen = self.selected(queryset.filter(webhook__isnull=False))
        for app in chosen:
            apps.change_app(app_id=app.id, fields={"webhook_url": app.webhook_url})
        self.report(request, chosen, "Webhook enabled")

    @admin.action(description="Delete", permissions=["remove"])
    def remove(self, request: HttpRequest, queryset: QuerySet[App]) -> None:
        chosen = self.selected(queryset)
        self.confirm(request, chosen, "Their sockets will be closed, and their events deleted.")
        for app in chosen:
            apps.delete_app(app_id=app.id)
        self.report(request, chosen, "Deleted")

    def get_urls(self) -> list[URLPattern]:
        pages = {"channels": self.channels_view, "console": self.console_view}
        own = [
            path(
                f"<str:object_id>/{name}/",
                self.admin_site.admin_view(view),
                name=f"pusher_protocol_app_{name}",
            )
            for name, view in pages.items()
        ]
        return own + super().get_urls()

    def channels_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        app = get_object_or_404(App, id=object_id)
        connected = sockets.of_app(app)
        for socket in connected.newest:
            socket["connected_at"] = datetime.fromtimestamp(socket["connected_at"], UTC)
        try:
            channels = sorted(occupancy.occupied(app).items(), key=lambda channel: -channel[1].sockets)
        except RedisDownError:
            channels, connected = [], connected._replace(complete=False)
        shown = {"channels": channels[:_CHANNELS_SHOWN], "channel_count": len(channels), "sockets": connected}
        return self._page(request, app, "pusher_channels", "Channels and connections", **shown)

    def console_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        """It shows what the app's users are sent, so it needs the permission to change the app."""
        if not self.has_change_permission(request):
            raise PermissionDenied
        app = get_object_or_404(App, id=object_id)
        console.keep_open(app)
        form = TriggerForm(request.POST if request.method == "POST" else None)
        if form.is_valid():
            try:
                atomic(triggers.publish_lists)([[triggers.read(app, form.cleaned_data)]])
            except Problem as problem:
                show_problem(form, problem)
            else:
                self.report(request, [app], "Event triggered")
                return HttpResponseRedirect(request.path)
        logged = LogEntry.objects.filter(
            user=str(request.user.pk),
            content_type=get_content_type_for_model(app),
            object_id=app.id,
            change_message=PRIVATE_READ,
            action_time__gt=timezone.now() - _LOG_AGAIN_AFTER,
        )
        if not logged.exists():
            self.log_private_read(request, [app])
        return self._page(request, app, "pusher_console", "Console", form=form, lines=console.latest(app))

    def _page(
        self, request: HttpRequest, app: App, template: str, title: str, **shown: Any
    ) -> TemplateResponse:
        context = {
            **self.admin_site.each_context(request),
            "opts": self.opts,
            "title": title,
            "pusher_app": app,
        }
        return TemplateResponse(request, f"admin/belfry/{template}.html", context | shown)


@admin.register(CachedEvent)
class CachedEventAdmin(ReadOnlyAdmin):
    private = True
    list_display = ["room", "seq", "expires_at"]
    search_fields = ["=room", "room"]


@admin.register(Occupant)
class OccupantAdmin(ReadOnlyAdmin):
    list_display = ["id", "app", "channel", "member", "missing_since"]
    search_fields = ["=app", "channel", "member"]
