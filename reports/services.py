"""Making and resolving reports."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from django.utils import timezone

from accounts.models import User
from accounts.services import upsert_user
from chat.models import Attachment
from core.db.transactions import atomic
from core.errors import Conflict, Forbidden
from core.http import thread_pools
from core.throttling import limits, rates
from notifications.transports.webhooks import events as webhooks
from realtime.events import log
from realtime.names import user_room
from reports import evidence, retention
from reports.models import ContextLine, Outcome, Report, ReportedFile, ReportState

WEBHOOK = "report.created"


def create_report(
    *,
    reporter: User,
    entity: Mapping[str, str],
    reason: str,
    comment: str = "",
    found: evidence.Evidence | None = None,
) -> Report:
    """Makes a report. While a report is open, making the very same one again returns it.

    `found` is the evidence, if the caller has gathered it.
    """
    limits.spend(rates.reports(), reporter.id)
    found = found or evidence.gather(reporter, entity["type"], entity["id"])
    report = Report(
        reporter=reporter,
        entity_type=entity["type"],
        entity_id=entity["id"],
        reason=reason,
        comment=comment,
        author_id=found.author_id,
        content=found.content,
    )
    copies: list[ReportedFile] = []
    stored = None
    try:
        _copy(found.files, report, copies)
        stored = _store(report, found.context, copies)
        return stored
    finally:
        if stored is not report:
            for copy in copies:
                copy.file.delete(save=False)


def resolve_report(*, report: Report, outcome: str, note: str = "", staff: User | None = None) -> Report:
    """Resolves a report.

    Without `staff` it is a backend's doing. Resolving it the same way again changes nothing.
    """
    report = _resolve(report, outcome, note, staff)
    if report.author_erased:
        retention.forget_evidence(report)
    return report


def why_impossible(outcome: str, report: Report) -> str:
    """Says why Belfry could not do what the outcome claims, or returns an empty text.

    If it never knew the author, the outcome only records what the backend has done.
    """
    is_known = report.author_id or report.author_erased
    if outcome == Outcome.REMOVED and report.entity_type == "user" and is_known:
        return "A person cannot be removed. Suspend them, or erase them."
    if outcome == Outcome.SUSPENDED and report.author_erased:
        return "The author has been erased, so nobody can be suspended."
    return ""


def remove_reported(*, report: Report, staff: User | None) -> None:
    # Without an author, the reporter saw nothing under that id, and neither did whoever decides.
    if report.author_id:
        evidence.remove(report.entity_type, report.entity_id, staff=staff)


def _copy(attachments: Sequence[Attachment], report: Report, copies: list[ReportedFile]) -> None:
    """Adds to `copies` one by one, so that the caller can clean up after a failure."""
    for attachment in attachments:
        thread_pools.move_to(thread_pools.UPLOADS)
        copy = ReportedFile(
            report=report, name=attachment.name, content_type=attachment.content_type, size=attachment.size
        )
        with suppress(FileNotFoundError), attachment.file.open("rb") as original:
            copy.file.save(attachment.name, original, save=False)
            copies.append(copy)


@atomic
def _store(report: Report, context: Sequence[evidence.Line], copies: Sequence[ReportedFile]) -> Report:
    assert report.reporter_id is not None
    log.lock([user_room(report.reporter_id)])  # The lock makes a double click one report.
    same = ("reporter_id", "entity_type", "entity_id", "reason", "comment", "content", "state")
    if first := Report.objects.filter(**{name: getattr(report, name) for name in same}).first():
        return first
    report.save(force_insert=True)
    ContextLine.objects.bulk_create(ContextLine(report=report, **line._asdict()) for line in context)
    ReportedFile.objects.bulk_create(copies)
    webhooks.emit(WEBHOOK, [(report.reporter_id, {"id": str(report.id)})])
    return report


@atomic
def _resolve(report: Report, outcome: str, note: str, staff: User | None) -> Report:
    report = Report.objects.select_for_update().get(id=report.id)
    if report.state == ReportState.RESOLVED:
        if report.outcome != outcome:
            raise Conflict(f"This report is resolved already, as {report.outcome}.", code="already_resolved")
        return report
    if reason := why_impossible(outcome, report):
        raise Conflict(reason, code="impossible_outcome")
    if outcome == Outcome.REMOVED:
        remove_reported(report=report, staff=staff)
    if outcome == Outcome.SUSPENDED and (author := report.author):
        if (author.is_staff or author.is_superuser) and not (staff and staff.is_superuser):
            raise Forbidden("Only a superuser may suspend staff.", code="superuser_required")
        upsert_user(user_id=author.id, fields={"is_active": False})
    report.state, report.resolved_at = ReportState.RESOLVED, timezone.now()
    report.outcome, report.note = outcome, note
    report.save(update_fields=["state", "outcome", "note", "resolved_at"])
    return report
