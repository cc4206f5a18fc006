"""How long a snooze or a pause may last."""

from datetime import datetime, time, timedelta

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

LABELS = {"hour": _("For an hour"), "morning": _("Until the morning"), "week": _("For a week")}

_MORNING = time(8)


def end_of(span: str) -> datetime:
    """A morning is the next one in the active time zone."""
    now = timezone.now()
    if span != "morning":
        return now + (timedelta(hours=1) if span == "hour" else timedelta(weeks=1))
    local = timezone.localtime(now)
    return datetime.combine(local.date() + timedelta(days=local.time() >= _MORNING), _MORNING, local.tzinfo)
