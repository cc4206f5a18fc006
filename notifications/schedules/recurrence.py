"""The local times that an RFC 5545 rule gives. dateutil works them out, and this bounds what that costs."""

import calendar
import functools
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, time, tzinfo
from itertools import takewhile
from typing import NamedTuple

from dateutil.rrule import rrule, rrulestr

# A rule ends if it gives no time for this many years. Every kind of year comes round within 28.
HORIZON = 30

_FREQUENCIES = ("YEARLY", "MONTHLY", "WEEKLY", "DAILY", "HOURLY")
_WEEKDAY = "MO|TU|WE|TH|FR|SA|SU"
_DAY = re.compile(rf"([+-]?[1-9][0-9]?)?(?:{_WEEKDAY})")
_UNTIL = re.compile(r"[0-9]{8}(T[0-9]{6}Z?)?")


class _Numbers(NamedTuple):
    least: int  # If it is negative, the numbers count from either end, and 0 is none of them.
    most: int
    at_once: int


_NUMBERS = {
    "INTERVAL": _Numbers(1, 1000, 1),
    "COUNT": _Numbers(1, 1_000_000, 1),
    "BYSECOND": _Numbers(0, 59, 1),
    "BYMINUTE": _Numbers(0, 59, 1),
    "BYHOUR": _Numbers(0, 23, 24),
    "BYMONTHDAY": _Numbers(-31, 31, 62),
    "BYYEARDAY": _Numbers(-366, 366, 100),
    "BYWEEKNO": _Numbers(-53, 53, 106),
    "BYMONTH": _Numbers(1, 12, 12),
    "BYSETPOS": _Numbers(-366, 366, 12),
}


class Rule(NamedTuple):
    pattern: str  # It is the rule without COUNT and UNTIL, or empty for a single time.
    most: int | None = None
    until: datetime | None = None

    def times(self, anchor: datetime, passed: int = 0) -> Iterator[datetime]:
        """Yields the times from `anchor` on. That is the start, or the time that follows `passed` others."""
        for number, local in enumerate(
            _times(self.pattern, anchor) if self.pattern else [anchor], passed + 1
        ):
            if self.until and local > self.until:
                return
            yield local
            if number == self.most:
                return


def parse(text: str, zone: tzinfo | None) -> Rule:
    """Raises ValueError. `zone` is None if each recipient has their own."""
    if not text:
        return Rule("")
    parts: dict[str, str] = {}
    for part in text.strip().upper().removeprefix("RRULE:").removesuffix(";").split(";"):
        name, _, value = part.partition("=")
        if name in parts:
            raise ValueError(f"{name} is given twice.")
        _check_part(name, value)
        parts[name] = value
    _check_together(parts)
    most, until = parts.pop("COUNT", None), parts.pop("UNTIL", None)
    pattern = ";".join(f"{name}={value}" for name, value in parts.items())
    return Rule(pattern, int(most) if most else None, _until(until, zone) if until else None)


def _check_part(name: str, value: str) -> None:
    if name in _NUMBERS:
        _check_numbers(name, value.split(","))
    elif name == "FREQ":
        if value not in _FREQUENCIES:
            raise ValueError(f"A rule is hourly at most. FREQ is one of {', '.join(_FREQUENCIES)}.")
    elif name == "BYDAY":
        if not all(map(_DAY.fullmatch, value.split(","))):
            raise ValueError("BYDAY takes days such as MO,WE, or numbered days such as 1MO,-1FR.")
    elif name == "WKST":
        if not re.fullmatch(_WEEKDAY, value):
            raise ValueError("WKST takes a day, such as MO.")
    elif name == "UNTIL":
        if not _UNTIL.fullmatch(value):
            raise ValueError("Write UNTIL as 20301231 or 20301231T090000.")
    else:
        raise ValueError("Give one RRULE, such as FREQ=WEEKLY;BYDAY=MO. Its first time goes in `start`.")


def _check_numbers(name: str, values: list[str]) -> None:
    least, most, at_once = _NUMBERS[name]
    if len(values) > at_once:
        why = "A rule is hourly at most, so " if name in {"BYMINUTE", "BYSECOND"} else ""
        raise ValueError(f"{why}{name} takes {'one value' if at_once == 1 else f'up to {at_once} values'}.")
    for value in values:
        is_in_range = re.fullmatch(r"[+-]?[0-9]{1,7}", value) and least <= int(value) <= most
        if not is_in_range or (least and not int(value)):
            raise ValueError(f"{name} takes numbers from {least} to {most}{', but not 0' * (least < 0)}.")


def _check_together(parts: dict[str, str]) -> None:
    """Refuses what RFC 5545 forbids, and what dateutil would ignore or get wrong."""
    if "FREQ" not in parts:
        raise ValueError("A rule needs FREQ, as in FREQ=WEEKLY;BYDAY=MO.")
    if {"COUNT", "UNTIL"} <= parts.keys():
        raise ValueError("Give either COUNT or UNTIL.")
    is_by_month_or_year = parts["FREQ"] in {"MONTHLY", "YEARLY"}
    if "BYSETPOS" in parts and not is_by_month_or_year:
        raise ValueError("BYSETPOS needs FREQ=MONTHLY or FREQ=YEARLY.")
    numbers = [day[:-2] for day in parts.get("BYDAY", "").split(",")]
    if any(numbers):
        if not (is_by_month_or_year and all(numbers)):
            raise ValueError("In BYDAY, number all days or none. Numbers need FREQ=MONTHLY or FREQ=YEARLY.")
        most = 53 if parts["FREQ"] == "YEARLY" and "BYMONTH" not in parts else 5
        if any(abs(int(number)) > most for number in numbers):
            raise ValueError(f"A number in BYDAY is at most {most} here.")


def _until(value: str, zone: tzinfo | None) -> datetime:
    try:
        until = datetime.fromisoformat(value)
        if until.tzinfo and zone:
            return until.astimezone(zone).replace(tzinfo=None)
    except (ValueError, OverflowError):
        raise ValueError("UNTIL is no valid date.") from None
    if until.tzinfo is UTC:
        raise ValueError("In each recipient's zone, UNTIL is a local time too. Leave out its Z.")
    return until if "T" in value else datetime.combine(until, time.max)


def _times(pattern: str, anchor: datetime) -> Iterator[datetime]:
    """Each time keeps the rule's rhythm, so the search for later ones can start from it."""
    local = None
    for local in _within_horizon(pattern, anchor):
        yield local
    while local and local.year > anchor.year:
        anchor = local
        for local in _within_horizon(pattern, anchor):
            if local > anchor:
                yield local


def _within_horizon(pattern: str, anchor: datetime) -> Iterator[datetime]:
    """dateutil searches until the year 9999 for a time that never comes, which takes many seconds.

    So it is asked about years shortly before that one, which have the same calendar.
    """
    shift = _twin_of(anchor.year) - anchor.year
    # It raises ValueError for hours that an interval never meets, and on running into the year 10000.
    with suppress(ValueError):
        rule = rrulestr(pattern, dtstart=anchor.replace(year=anchor.year + shift))
        assert isinstance(rule, rrule)
        for local in takewhile(lambda local: local.year - shift <= anchor.year + HORIZON, rule):
            yield local.replace(year=local.year - shift)


@functools.cache
def _twin_of(year: int) -> int:
    """Returns the latest year from which the calendar runs as it does from this one, up to the horizon."""

    def calendar_from(first: int) -> list[tuple[int, bool]]:
        years = range(first - 1, first + HORIZON + 2)  # A week's number depends on the years beside it.
        return [(calendar.weekday(year, 1, 1), calendar.isleap(year)) for year in years]

    wanted = calendar_from(year)
    return next(twin for twin in range(9998 - HORIZON, 0, -1) if calendar_from(twin) == wanted)
