from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.db.models import QuerySet
from django.http import HttpRequest

from core.admin import PRIVATE_READ, ReadOnlyAdmin
from operations.models import Heartbeat, ImportedChat, ImportedRow, Revocation


class KindFilter(admin.SimpleListFilter):
    title = parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        return [("read", "Reads of private content")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[LogEntry]) -> QuerySet[LogEntry]:
        return queryset.filter(change_message=PRIVATE_READ) if self.value() else queryset


@admin.register(LogEntry)
class StaffLogAdmin(ReadOnlyAdmin):
    list_display = ["action_time", "user", "content_type", "object_repr", "what"]
    list_filter = [KindFilter]
    search_fields = ["=user", "object_id", "object_repr"]

    def what(self, entry: LogEntry) -> str:
        return entry.get_change_message()


@admin.register(Revocation)
class RevocationAdmin(ReadOnlyAdmin):
    list_display = ["created_at", "kind", "is_written"]
    search_fields = ["=kind"]


@admin.register(Heartbeat)
class HeartbeatAdmin(ReadOnlyAdmin):
    search_fields = ["=id"]


@admin.register(ImportedRow)
class ImportedRowAdmin(ReadOnlyAdmin):
    search_fields = ["=digest"]


@admin.register(ImportedChat)
class ImportedChatAdmin(ReadOnlyAdmin):
    search_fields = ["=digest"]
