from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.timezone import localtime

from accounts.pages.base import wants_fragment
from core.admin import ReadOnlyAdmin
from core.charts import bars
from core.errors import Conflict, Problem
from notifications import channels, selectors, services
from notifications.admin.broadcast import BroadcastForm
from notifications.admin.contents import WithContentAdmin
from notifications.models import (
    AddressRecipient,
    Delivery,
    Send,
    SendStatus,
)
from notifications.models.emails import id_for_address
from notifications.selectors.channel_counts import channel_counts
from notifications.transports.inbox import missing

_COUNTS = ["online", "offline", "deduplicated", "skipped", "held", "failed"]


@admin.register(Send)
class SendAdmin(WithContentAdmin):
    private = True
    change_form_template = "admin/belfry/send.html"
    list_display = ["id", "type", "audience", "state", "progress", "failed", "created_at", "send_at"]
    list_filter = ["status", "priority"]
    exclude = [
        *_COUNTS,
        "total",
        "status",
        "reason",
        "recipients",
        "reached",
        "left_out",
        "withdrawn",
        "lane",
        "due_at",
        "finished_at",
    ]
    search_fields = [
        "=id",
        "=content__actor",
        "=content__entity_id",
        "content__type",
        "content__room",
        "=content__tenant",
        "=content__cancel_key",
        "=schedule",
        "request_id",
    ]
    actions = ["cancel", "replay"]

    @admin.display(ordering="content__type")
    def type(self, send: Send) -> str:
        return send.content.type

    def audience(self, send: Send) -> str:
        if send.by_zone:
            return f"those of {send.content.room or 'a schedule'} whose time had come"
        return "everyone" if send.everyone else send.content.room or "listed recipients"

    @admin.display(description="Status")
    def state(self, send: Send) -> str:
        return "Scheduled" if send.is_scheduled else send.get_status_display()

    @admin.display(description="Reached")
    def progress(self, send: Send) -> str | None:
        return f"{send.created} of {send.total}" if send.has_total and not send.is_scheduled else None

    def offers(self, action: str, row: Send) -> bool:
        if action == "replay":
            return row.status == SendStatus.FAILED
        return row.status not in {SendStatus.DONE, SendStatus.CANCELLED}

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("notifications.add_send")

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any) -> Any:
        send = context["original"]
        context["bars"] = bars({name: getattr(send, name) for name in _COUNTS}, whole=send.total)
        labels = channels.labels()
        context["by_channel"] = {
            labels.get(name, name): states for name, states in channel_counts(send).items()
        }
        # Its progress is asked for each second. That shows no text, and so is not logged.
        if wants_fragment(request):
            return TemplateResponse(request, "admin/belfry/send_progress.html", context)
        context["missing"] = missing.in_send(send)
        return super().render_change_form(request, context, *args, **kwargs)

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form, preview = BroadcastForm(request.POST if request.method == "POST" else None), None
        try:
            if form.is_valid() and request.POST.get("send") == form.digest:
                send = selectors.send_by_id(services.notify(**form.send))
                self.log_addition(request, send, "Broadcast")
                if self.has_view_permission(request):
                    return redirect("admin:notifications_send_change", send.pk)
                when = (
                    f"is scheduled for {localtime(send.first_due_at):%Y-%m-%d %H:%M %Z}"
                    if send.is_scheduled
                    else "is on its way"
                )
                self.message_user(request, f"The broadcast {when}.")
                return redirect("admin:index")
            preview = form.preview() if form.is_valid() else None
        except Problem as problem:
            form.add_error(None, problem.message)
        context = {**self.admin_site.each_context(request), "form": form, "preview": preview}
        return TemplateResponse(request, "admin/belfry/broadcast.html", context | {"title": "Broadcast"})

    @admin.action(description="Cancel", permissions=["operate"])
    def cancel(self, request: HttpRequest, queryset: QuerySet[Send]) -> HttpResponse | None:
        unfinished = self.selected(queryset.exclude(status__in=[SendStatus.DONE, SendStatus.CANCELLED]))
        if not unfinished:
            raise Conflict("There is nothing to cancel: that is done, or already cancelled.")
        self.confirm(request, unfinished, "Nobody else will get these. It cannot be undone.")
        self.report(request, [services.cancel_send(send_id=send.id) for send in unfinished], "Cancelled")
        return self.back_to(unfinished)

    @admin.action(description="Replay if failed", permissions=["operate"])
    def replay(self, request: HttpRequest, queryset: QuerySet[Send]) -> HttpResponse | None:
        failed = self.selected(queryset.filter(status=SendStatus.FAILED))
        if not failed:
            raise Conflict("There is nothing to replay: only a failed send can be.")
        self.report(request, [services.replay_send(send_id=send.id) for send in failed], "Replayed")
        return self.back_to(failed)

    def back_to(self, sends: list[Send]) -> HttpResponse | None:
        return redirect("admin:notifications_send_change", sends[0].pk) if len(sends) == 1 else None


class ChannelFilter(admin.SimpleListFilter):
    """Django's own would read the whole table for its choices."""

    title = parameter_name = "channel"

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, Any]]:
        return channels.choices()

    def queryset(self, request: HttpRequest, queryset: QuerySet[Delivery]) -> QuerySet[Delivery]:
        return queryset.filter(channel=self.value()) if self.value() else queryset


@admin.register(Delivery)
class DeliveryAdmin(ReadOnlyAdmin):
    list_display = ["id", "recipient", "type", "channel", "outcome", "reason", "attempts", "created_at"]
    list_filter = ["state", ChannelFilter]
    search_fields = ["=user", "=send", "=notification", "reason"]
    search_help_text = "A user, an email address, the id of a send or a notification, or a reason."

    def get_queryset(self, request: HttpRequest) -> QuerySet[Delivery]:
        """The filters come again later. Given here, they let the selector choose the table and the index."""
        chosen = {"state": request.GET.get("state__exact"), "channel": request.GET.get("channel")}
        named = AddressRecipient.objects.filter(send=OuterRef("send"), recipient_id=OuterRef("user"))
        return selectors.deliveries(
            **{name: value for name, value in chosen.items() if value and "q" not in request.GET}
        ).annotate(address=Subquery(named.values("address")))

    def _exactly(self, name: str, term: str) -> Q:
        found = super()._exactly(name, term)
        return found | Q(user=id_for_address(term)) if name == "user" and "@" in term else found

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        fields = super().get_fields(request, obj)
        return ["recipient" if name == "user" and obj and obj.address else name for name in fields]

    def recipient(self, delivery: Any) -> str:
        return str(delivery.address or delivery.user_id)

    def outcome(self, delivery: Any) -> str:
        return str(delivery.outcome)
