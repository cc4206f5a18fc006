"""Decides when a daily or weekly digest goes out, by the clock on its reader's wall."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from notifications.models import EmailFrequency, Preference

# Quiet hours often end at the digest's own time, and what they held belongs in it.
GRACE = timedelta(seconds=30)


def due_at(preference: Preference, zone: str, waiting_since: datetime) -> datetime | None:
    """Returns None for a reader who takes no digest. A time that the clocks skip comes an hour late."""
    weekly = preference.email_frequency == EmailFrequency.WEEKLY
    if not weekly and preference.email_frequency != EmailFrequency.DAILY:
        return None
    local = (waiting_since - GRACE).astimezone(ZoneInfo(zone))
    days = (local.date() + timedelta(days=offset) for offset in range(8))
    moments = (
        datetime.combine(day, preference.digest_time, local.tzinfo).astimezone(UTC) + GRACE
        for day in days
        if not weekly or day.weekday() == preference.digest_weekday
    )
    return next(moment for moment in moments if moment > waiting_since)
