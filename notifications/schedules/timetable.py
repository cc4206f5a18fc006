"""When a schedule's local times come, in each zone."""

import functools
from bisect import bisect_right
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from notifications.models import Schedule
from notifications.schedules import recurrence

SHOWN = 5  # A schedule tells this many of its coming times.
MAX_PASSED = 20_000  # Going through as many takes about a tenth of a second.

_WIDEST_OFFSET = timedelta(hours=15)  # No zone is this far from UTC.

_zone = functools.cache(ZoneInfo)  # ZoneInfo itself keeps only eight.


class TooFarBack(Exception):
    pass


def moment_of(local: datetime, zone: str) -> datetime:
    """A time that comes twice is the first. One that the clocks skip is as much later as they jump."""
    return local.replace(tzinfo=_zone(zone)).astimezone(UTC)


def rule_of(schedule: Schedule) -> recurrence.Rule:
    return recurrence.parse(schedule.rule, None if schedule.is_by_recipient else _zone(schedule.timezone))


class Timetable:
    """A schedule's times from shortly before `until`, and a few that are still to come everywhere."""

    def __init__(self, schedule: Schedule, until: datetime, *, most: int | None = None) -> None:
        """Raises TooFarBack if it has to go through more than `most` times."""
        self._schedule, self._until = schedule, until
        self._times: list[datetime] = []
        beyond, to_come = until.replace(tzinfo=None) + _WIDEST_OFFSET, 0
        for local in rule_of(schedule).times(datetime.fromisoformat(schedule.anchor), schedule.passed):
            self._times.append(local)
            if (to_come := to_come + (local > beyond)) == SHOWN:
                break
            if len(self._times) == most:
                raise TooFarBack

    def latest(self, zone: str) -> datetime | None:
        """Returns the latest time that has come in this zone."""
        count = self._count_passed(zone)
        return self._times[count - 1] if count else None

    def was_waiting(self, local: datetime, zone: str) -> bool:
        """Returns whether that time was still to come in this zone when the schedule was last checked."""
        return moment_of(local, zone) > self._schedule.checked_at

    def move_on(self, zones: Collection[str]) -> None:
        """Records that all up to `until` is dealt with, and when to look again for people in these zones.

        It does not save the schedule.
        """
        schedule = self._schedule
        counts = {zone: count for zone in zones if (count := self._count_passed(zone)) < len(self._times)}
        first = min(counts.values(), default=len(self._times))
        schedule.upcoming = [local.isoformat() for local in self._times[first : first + SHOWN]]
        schedule.due_at = min((moment_of(self._times[n], zone) for zone, n in counts.items()), default=None)
        schedule.checked_at, schedule.checking_until, schedule.reached = self._until, None, ""
        if over := bisect_right(self._times, self._until.replace(tzinfo=None) - _WIDEST_OFFSET):
            schedule.anchor, schedule.passed = self._times[over - 1].isoformat(), schedule.passed + over - 1

    def _count_passed(self, zone: str) -> int:
        return bisect_right(self._times, self._until, key=lambda local: moment_of(local, zone))
