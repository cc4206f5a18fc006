"""Adds to the users' admin what takes the apps above `accounts`: their sockets, and what reached them."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from accounts.admin import UserAdmin
from accounts.models import User
from core.errors import Invalid
from realtime.services import directory

# Each is a question to every server.
_MAX_DISCONNECTED = 50

admin.site.unregister(User)


@admin.register(User)
class PersonAdmin(UserAdmin):
    change_form_template = "admin/belfry/user_form.html"
    actions = ["disconnect", *UserAdmin.actions]

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        return [
            *self.list_display,
            *(["why"] if request.user.has_perm("notifications.view_delivery") else []),
        ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        """Leaves out the users who only stand for someone in the log."""
        return super().get_queryset(request).exclude(id__contains="/")

    @admin.display(description="Deliveries")
    def why(self, user: User) -> str:
        url = reverse("admin:timeline", query={"person": user.id})
        return format_html('<a href="{}">Why didn&rsquo;t they get it?</a>', url)

    @admin.action(description="Disconnect", permissions=["operate"])
    def disconnect(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        users = self.selected(queryset)
        self.protect_staff(request, [user.id for user in users])
        if len(users) > _MAX_DISCONNECTED:
            raise Invalid(f"Disconnect at most {_MAX_DISCONNECTED} users at a time.")
        for done, user in enumerate(users):
            if not directory.disconnect(user_id=user.id)["complete"]:
                warning = f"A server did not answer, so {user} and any after them may still be connected."
                self.message_user(request, warning, messages.WARNING)
                users = users[:done]
                break
        self.report(request, users, "Disconnected")
