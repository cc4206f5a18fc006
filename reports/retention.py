"""How reports, and the copies in them, come to an end."""

from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from core.db.batches import one_by_one
from reports.models import Report


def oldest_kept() -> datetime:
    return timezone.now() - timedelta(seconds=settings.BELFRY_REPORT_RETENTION)


def purge() -> None:
    """Deletes old reports. The time counts from a report's resolution, so an open one stays."""
    for report in one_by_one(Report.objects.filter(resolved_at__lt=oldest_kept())):
        forget_evidence(report)
        report.delete()


def forget_evidence(report: Report) -> None:
    """Leaves only that there was a report, and how it ended. A file goes before the row that leads to it."""
    for copy in report.files.all():
        copy.file.delete(save=False)
        copy.delete()
    report.context.all().delete()
    report.content = report.comment = report.note = ""
    if report.entity_type == "user":
        report.entity_id = ""
    report.save(update_fields=["content", "comment", "note", "entity_id"])
