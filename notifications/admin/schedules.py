from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode

from core.admin import ReadOnlyAdmin
from notifications.models import Schedule, ScheduleRecipient
from notifications.models.schedules import EVERYONE
from notifications.schedules import services


@admin.register(Schedule)
class ScheduleAdmin(ReadOnlyAdmin):
    private = True
    list_display = ["key", "type", "recipients", "rule", "timezone", "next", "error"]
    fields = ["key", "send", "recipients", "start", "rule", "timezone", "next_times", "error", "sends"]
    search_fields = ["=key", "=actor_id", "=audience", "key"]
    search_help_text = "A key, a room, or the id of an actor."
    ordering = ["key"]

    def type(self, schedule: Schedule) -> str:
        return schedule.send["type"]

    @admin.display(description="Audience")
    def recipients(self, schedule: Schedule) -> str:
        return "everyone" if schedule.audience == EVERYONE else schedule.audience or f"{schedule.size} listed"

    def next(self, schedule: Schedule) -> str:
        return schedule.upcoming[0].replace("T", " ") if schedule.upcoming else "It has ended."

    def next_times(self, schedule: Schedule) -> str:
        return ", ".join(schedule.upcoming).replace("T", " ") or "It has ended."

    def sends(self, schedule: Schedule) -> str:
        path = reverse("admin:notifications_send_changelist")
        return format_html('<a href="{}?{}">What it has sent</a>', path, urlencode({"q": schedule.key}))

    def has_delete_permission(self, request: HttpRequest, obj: Schedule | None = None) -> bool:
        return request.user.has_perm("notifications.delete_schedule")

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would load and list every recipient."""
        return [str(schedule) for schedule in objs], {"schedules": len(objs)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Schedule) -> None:
        services.delete_schedule(key=obj.key)

    def response_delete(self, request: HttpRequest, obj_display: str, obj_id: Any) -> HttpResponse:
        """Django would send those who cannot change a schedule, which is everyone, to the dashboard."""
        response = super().response_delete(request, obj_display, obj_id)
        may_list = self.has_view_permission(request)
        return redirect("admin:notifications_schedule_changelist") if may_list else response


@admin.register(ScheduleRecipient)
class ScheduleRecipientAdmin(ReadOnlyAdmin):
    list_display = ["recipient_id", "schedule", "left_out", "last"]
    search_fields = ["=recipient_id", "=schedule__key"]
    search_help_text = "The id of a user, or the key of a schedule."
