from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest

from accounts.models import ApiKey
from core.admin import PRIVATE_READ, ReadOnlyAdmin
from operations import refused_calls
from operations.models import Heartbeat, ImportedChat, ImportedRow, RefusedCall, Revocation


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


@admin.register(RefusedCall)
class RefusedCallAdmin(ReadOnlyAdmin):
    list_display = ["last_at", "call", "status", "code", "field_names", "made_with", "count", "request_id"]
    list_filter = ["status"]
    search_fields = ["=request_id", "route", "code", "field_names", "caller"]
    search_help_text = f"Search the latest {refused_calls.KEPT} by a route, a code, a field or a request id."
    ordering = ["-last_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[RefusedCall]:
        names = ApiKey.objects.filter(prefix=OuterRef("caller")).values("name")[:1]
        return super().get_queryset(request).annotate(key_name=Subquery(names))

    def call(self, refused: RefusedCall) -> str:
        return f"{refused.method} {refused.route}"

    def made_with(self, refused: RefusedCall) -> str:
        name = getattr(refused, "key_name", None)
        return f"the key {name}" if name else refused.caller


@admin.register(Revocation)
class RevocationAdmin(ReadOnlyAdmin):
    list_display = ["created_at", "kind", "is_written"]
    search_fields = ["=kind"]


@admin.register(Heartbeat)
class HeartbeatAdmin(ReadOnlyAdmin):
    search_fields = ["=id"]


@admin.register(ImportedRow, ImportedChat)
class ImportedAdmin(ReadOnlyAdmin):
    search_fields = ["=digest"]
