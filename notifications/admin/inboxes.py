from collections.abc import Callable

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.models import User
from core.admin import ReadOnlyAdmin
from notifications import services
from notifications.admin.contents import WithContentAdmin
from notifications.models import Inbox, Notification


@admin.register(Notification)
class NotificationAdmin(WithContentAdmin):
    private = True
    list_display = ["id", "user_id", "type", "actor_id", "entity_key", "state", "created_at", "read_at"]
    list_filter = ["state"]
    search_fields = ["=id", "=user", "=content__entity_id", "=tenant", "type"]
    search_help_text = "A recipient, the id of a notification or an entity, a tenant, or a type."
    actions = ["mark_read", "mark_unread", "remove"]

    @admin.action(description="Mark as read", permissions=["operate"])
    def mark_read(self, request: HttpRequest, queryset: QuerySet[Notification]) -> None:
        self._for_each_user(request, self.selected(queryset), services.mark_read, "Marked as read")

    @admin.action(description="Mark as unread", permissions=["operate"])
    def mark_unread(self, request: HttpRequest, queryset: QuerySet[Notification]) -> None:
        self._for_each_user(request, self.selected(queryset), services.mark_unread, "Marked as unread")

    @admin.action(description="Delete", permissions=["operate"])
    def remove(self, request: HttpRequest, queryset: QuerySet[Notification]) -> None:
        chosen = self.selected(queryset)
        self.confirm(request, chosen, "These will leave their inboxes for good.")
        self._for_each_user(request, chosen, services.delete, "Deleted")

    def _for_each_user(
        self, request: HttpRequest, chosen: list[Notification], change: Callable[..., int], done: str
    ) -> None:
        self.protect_staff(request, {notification.user_id for notification in chosen})
        for user in User.objects.filter(id__in={notification.user_id for notification in chosen}):
            change(
                user=user, ids=[notification.id for notification in chosen if notification.user_id == user.id]
            )
        self.report(request, chosen, done)


@admin.register(Inbox)
class InboxAdmin(ReadOnlyAdmin):
    list_display = ["user", "unread_count"]
    search_fields = ["=user"]
    actions = ["recount"]

    @admin.action(description="Recount", permissions=["operate"])
    def recount(self, request: HttpRequest, queryset: QuerySet[Inbox]) -> None:
        chosen = self.selected(queryset)
        services.recount([inbox.user_id for inbox in chosen])
        self.report(request, chosen, "Recounted")
