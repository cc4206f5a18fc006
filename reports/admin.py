"""The moderators' queue. Staff never see the reports that are about themselves."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path

from accounts.models import User
from core.admin import ReadOnlyAdmin
from core.errors import Conflict, Invalid
from reports import evidence, selectors, services
from reports.models import MAX_COMMENT_LENGTH, ContextLine, Outcome, Report, ReportedFile, ReportState

# These are what each action does. The report records the last.
_OUTCOMES = {
    "dismiss": (Outcome.DISMISSED,),
    "remove": (Outcome.REMOVED,),
    "suspend": (Outcome.SUSPENDED,),
    "remove_and_suspend": (Outcome.REMOVED, Outcome.SUSPENDED),
}


@admin.register(Report)
class ReportAdmin(ReadOnlyAdmin):
    private = True
    change_form_template = "admin/belfry/report.html"
    list_display = ["created_at", "entity_type", "reason", "author", "reporter", "state", "outcome"]
    list_filter = ["state", "reason"]
    fields = ["reporter", "author", "entity_type", "entity_id", "created_at", "state", "outcome", "note"]
    search_fields = ["=id", "=author", "=entity_id"]
    search_help_text = "The person who was reported, or the id of a report or of what it is about."
    ordering = ["state", "pk"]  # Open reports come first, and of those the longest waiting.
    actions = ["dismiss", "remove", "suspend", "remove_and_suspend"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        return selectors.reports_for(request.user.pk)

    def offers(self, action: str, row: Report) -> bool:
        return row.state == ReportState.OPEN and not _why_not(action, row)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.file_view)
        return [path("files/<uuid:file_id>/", view, name="reports_report_file"), *super().get_urls()]

    def file_view(self, request: HttpRequest, file_id: str) -> FileResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        files = ReportedFile.objects.filter(report__in=self.get_queryset(request), id=file_id)
        self.log_private_read(request, list(files))
        return selectors.download(files, file_id)

    @admin.action(description="Dismiss", permissions=["operate"])
    def dismiss(self, request: HttpRequest, queryset: QuerySet[Report]) -> HttpResponse:
        return self._resolve(request, queryset, "dismiss", "Dismissed", "Nothing else changes.")

    @admin.action(description="Remove what was reported", permissions=["operate"])
    def remove(self, request: HttpRequest, queryset: QuerySet[Report]) -> HttpResponse:
        warning = "The messages, posts and comments are deleted for everyone. This cannot be undone."
        return self._resolve(request, queryset, "remove", "Removed", warning)

    @admin.action(description="Suspend the author", permissions=["operate"])
    def suspend(self, request: HttpRequest, queryset: QuerySet[Report]) -> HttpResponse:
        warning = "The authors are logged out and deactivated, until someone activates them under Users."
        return self._resolve(request, queryset, "suspend", "Suspended", warning)

    @admin.action(description="Remove and suspend", permissions=["operate"])
    def remove_and_suspend(self, request: HttpRequest, queryset: QuerySet[Report]) -> HttpResponse:
        warning = "What was reported is deleted for everyone, and its authors are deactivated."
        return self._resolve(request, queryset, "remove_and_suspend", "Removed and suspended", warning)

    def _resolve(
        self, request: HttpRequest, queryset: QuerySet[Report], action: str, done: str, warning: str
    ) -> HttpResponse:
        assert isinstance(request.user, User)
        if not (chosen := self.selected(queryset.filter(state=ReportState.OPEN))):
            raise Conflict("That is resolved already.")
        for report in chosen:
            if reason := _why_not(action, report):
                raise Conflict(f"{reason} No report was resolved.")
        self.confirm(request, chosen, warning, note_length=MAX_COMMENT_LENGTH)
        if len(note := request.POST.get("note", "").strip()) > MAX_COMMENT_LENGTH:
            raise Invalid(f"A note has at most {MAX_COMMENT_LENGTH} characters.")
        outcome, resolved = _OUTCOMES[action][-1], []
        try:
            for report in chosen:
                resolved.append(
                    services.resolve_report(report=report, outcome=outcome, note=note, staff=request.user)
                )
                if action == "remove_and_suspend":
                    services.remove_reported(report=report, staff=request.user)
        finally:
            if resolved:  # This includes those before one that was refused.
                self.report(request, resolved, done)
        return redirect("admin:reports_report_changelist")


def _why_not(action: str, report: Report) -> str:
    """Says why the action would not do what its name promises, or returns an empty text."""
    outcomes = _OUTCOMES.get(action, ())
    for outcome in outcomes:
        if reason := services.why_impossible(outcome, report):
            return reason
    is_known = report.author_id or report.author_erased
    if Outcome.REMOVED in outcomes and not (is_known and report.entity_type in evidence.REMOVABLE):
        return "Belfry does not hold what was reported. Remove it in your product, and dismiss the report."
    if Outcome.SUSPENDED in outcomes and not is_known:
        return "Belfry does not know the author, so nobody can be suspended."
    return ""


class PartOfReportAdmin(ReadOnlyAdmin):
    private = True
    list_display = ["id", "report_id"]
    search_fields = ["=report"]
    exclude = ["file"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).filter(report__in=selectors.reports_for(request.user.pk))


admin.site.register([ContextLine, ReportedFile], PartOfReportAdmin)
