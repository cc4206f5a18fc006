"""Reports as backends and staff read them. Users read none."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.http import FileResponse
from django.urls import reverse

from accounts.models import User
from accounts.selectors import describe
from chat.selectors.access import as_uuid
from core.errors import NotFound
from core.http import downloads
from core.text.jsontext import Json
from reports.models import Report, ReportedFile
from reports.retention import oldest_kept


def reports() -> QuerySet[Report]:
    return Report.objects.exclude(resolved_at__lt=oldest_kept())


def reports_for(staff_id: object) -> QuerySet[Report]:
    """Returns the reports that a staff member may see, which leaves out those about themselves."""
    return reports().exclude(author__in=[staff_id])


def in_full() -> QuerySet[Report]:
    return reports().select_related("reporter", "author").prefetch_related("context__author", "files")


def report_by_id(report_id: object) -> Report:
    report = in_full().filter(id__in=[as_uuid(report_id)]).first()
    if report is None:
        raise NotFound("There is no such report.", code="report_not_found")
    return report


def download(files: QuerySet[ReportedFile], file_id: object) -> FileResponse:
    copy = files.filter(id__in=[as_uuid(file_id)]).first()
    if copy is None:
        raise NotFound("There is no such file.", code="attachment_not_found")
    return downloads.inert(copy.file, name=copy.name, content_type=copy.content_type)


def describe_report(report: Report) -> Json:
    return {
        "id": str(report.id),
        "reporter": _person(report.reporter),
        "entity": {"type": report.entity_type, "id": report.entity_id or None},
        "reason": report.reason,
        "comment": report.comment,
        "author": _person(report.author),
        "content": report.content or None,
        "context": [
            {
                "author": _person(line.author),
                "content": line.content,
                "written_at": line.written_at,
                "is_earlier_version": line.is_earlier_version,
            }
            for line in report.context.all()
        ],
        "attachments": [
            {
                "name": copy.name,
                "size": copy.size,
                "content_type": copy.content_type,
                "url": reverse("report-file", args=[report.id, copy.id]),
            }
            for copy in report.files.all()
        ],
        "state": report.state,
        "outcome": report.outcome or None,
        "note": report.note,
        "created_at": report.created_at,
        "resolved_at": report.resolved_at,
    }


def describe_webhooks(refs: Sequence[Json]) -> list[Json | None]:
    found = {
        str(report.id): describe_report(report)
        for report in in_full().filter(id__in=[ref["id"] for ref in refs])
    }
    return [found.get(ref["id"]) for ref in refs]


def _person(user: User | None) -> Json | None:
    return describe(user) if user else None
