"""Is the source of the alerts that are about notifications."""

from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID

from django.utils import timezone

from core.db.sql import among
from notifications import visibility
from notifications.engine.retract import retracted_among
from notifications.models import Acknowledgement, Notification, Reason, State
from notifications.transports.base import Notice
from notifications.transports.inbox.notice_writer import NoticeWriter
from notifications.transports.models import Alert


def describe(alerts: Sequence[Alert]) -> list[Notice | str]:
    found, ended = load([row.ref for alert in alerts for row in (*alert.earlier, alert)])
    positions = Acknowledgement.objects.filter(user__in={alert.user.id for alert in alerts})
    acknowledged = dict(positions.values_list("user", "seq"))
    writer = NoticeWriter(found.values())

    def answer(alert: Alert) -> Notice | str:
        notification = found.get(alert.ref)
        if notification is None:
            return "removed"
        if notification.id in ended:
            return ended[notification.id]
        if notification.read_at and not alert.required:
            return "read"
        if notification.state in {State.ARCHIVED, State.SNOOZED} and not alert.required:
            return notification.state
        has_arrived = 0 < alert.seq <= acknowledged.get(alert.user.id, 0)
        earlier = [found[row.ref] for row in alert.earlier if row.ref in found]
        batch = [*(row for row in earlier if row.id not in ended), notification]
        notice = writer.write(notification, alert.user, batch if len(batch) > 1 else ())
        return replace(notice, acknowledged=has_arrived)

    return [answer(alert) for alert in alerts]


def load(ids: Sequence[str]) -> tuple[dict[str, Notification], dict[UUID, str]]:
    """Returns the notifications, and the reason for each one that is about to be removed.

    Retractions are read first: one that finishes in between has then removed its rows.
    """
    ended = dict.fromkeys(retracted_among([UUID(text) for text in ids]), Reason.RETRACTED.value)
    found = list(Notification.objects.select_related("content").filter(id__in=among(ids, "uuid")))
    now = timezone.now()
    ended |= {row.id: Reason.RETRACTED.value for row in found if row.content.has_expired(now)}
    ended |= dict.fromkeys(visibility.lost_among(found), Reason.NO_ACCESS.value)
    return {str(notification.id): notification for notification in found}, ended
