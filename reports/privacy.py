"""A user's export holds the reports that they made, and never those about them."""

from collections.abc import Iterator
from typing import Any

from accounts.models import User
from core.db.batches import delete_in_batches, one_by_one, update_in_batches
from reports import retention
from reports.models import ContextLine, Report, ReportState


def export(user: User) -> Iterator[Any]:
    return one_by_one(
        user.reports.values("id", "entity_type", "entity_id", "reason", "comment", "created_at")
    )


def erase(user: User) -> None:
    """Removes the user from reports.

    An open report keeps its copy for now, or deleting the account would delete the evidence.
    """
    update_in_batches(user.reports.all(), {"reporter": None, "comment": ""})
    about_them = Report.objects.filter(author=user)
    update_in_batches(about_them.filter(author_erased=False), {"author_erased": True})
    for report in one_by_one(about_them.filter(state=ReportState.RESOLVED)):
        retention.forget_evidence(report)
    delete_in_batches(ContextLine.objects.filter(author=user).exclude(report__author=user))
