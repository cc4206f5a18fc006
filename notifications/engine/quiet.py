"""Quiet hours follow the clock on the user's wall, whatever that does at night."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from notifications.models import Preference, Reason

_MINUTE = timedelta(minutes=1)


def hold(preference: Preference, zone: str, now: datetime) -> tuple[str, datetime | None]:
    """Returns why nothing may arrive now and until when, or else "" and None."""
    start, end = preference.quiet_hours_start, preference.quiet_hours_end
    if (pause := preference.paused_until) and pause > now:
        return Reason.PAUSED, quiet_ends(start, end, zone, pause) or pause
    until = quiet_ends(start, end, zone, now)
    return Reason.QUIET_HOURS if until else "", until


def quiet_ends(start: time | None, end: time | None, zone: str, now: datetime) -> datetime | None:
    """Returns None if it is not quiet now."""
    if start is None or end is None:
        return None
    local = now.astimezone(ZoneInfo(zone))
    clock = local.time()
    if not (start <= clock < end if start <= end else clock >= start or clock < end):
        return None
    wall = datetime.combine(local.date() + timedelta(days=clock >= end), end)
    first, second = (wall.replace(tzinfo=local.tzinfo, fold=fold).astimezone(UTC) for fold in (0, 1))
    if first <= second:  # The time comes once, or twice when the clocks go back.
        return first if first > now else second
    # The clocks jump over it, somewhere between these two.
    while second.astimezone(local.tzinfo).replace(tzinfo=None) < wall:
        second += _MINUTE
    return second
