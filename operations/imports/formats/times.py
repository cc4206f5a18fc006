"""Dates as programs and spreadsheets write them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from decimal import Decimal
from typing import NamedTuple

from operations.imports.formats.records import BadFile, BadRow, quoted

ORDERS = ("dmy", "mdy", "ymd")

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_NUMBER = re.compile(r"\d{1,19}(?:[.,]\d{1,20})?", re.ASCII)
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:|$)|\d{8}T\d{4}", re.ASCII)
_NUMERIC_DATE = re.compile(r"(\d{1,4})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d{1,2})(?!\d)\.?", re.ASCII)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_MONTH = r"(?P<month>[a-z]{3,9})\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_NAMED_DATES = [
    re.compile(rf"{_DAY}[-/ ]?{_MONTH},?[-/ ]?{_YEAR}(?![\d:])"),
    re.compile(rf"{_MONTH}[- ]{_DAY},?[- ]{_YEAR}(?![\d:])"),
    re.compile(rf"(?P<year>\d{{4}})[-/ ]{_MONTH}[-/ ]{_DAY}"),
]
_CLOCK = re.compile(
    r"(?:,? (?:at )?|t)(?P<hour>\d\d?)"
    r"(?:[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?:[.,](?P<part>\d+))?)?)?"
    r" ?(?:(?P<half>[ap])\.?m\.?)? ?(?P<utc>z|utc|gmt)?"
    r" ?(?:(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>[0-5]\d))?)?(?: utc)?"
)
_UNIX_START = datetime(1970, 1, 1, tzinfo=UTC)
_SHEET_START = datetime(1899, 12, 30)  # noqa: DTZ001
_SHEET_DAYS = (25_569, 100_000)  # from 1970
_FORMS = "Write it like 2025-04-03T14:30:00Z."


class _Date(NamedTuple):
    year: int
    month: int
    day: int
    rest: str  # the text after it


class Times:
    """Reads one file's times. It must `observe` them all first, since any may tell the day from the month."""

    def __init__(self, *, order: str | None = None, zone: tzinfo | None = None) -> None:
        self.order = order
        self.notes: list[str] = []
        self._zone = zone
        self._assumed_utc = False
        self._evidence: dict[str, str] = {}
        # A day ahead allows for a time zone that the file does not name.
        self._latest = datetime.now(UTC) + timedelta(days=1)

    def observe(self, line: int, value: object) -> None:
        if self.order or not isinstance(value, str) or value[4:5] == "-" == value[7:8]:
            return
        if (found := _NUMERIC_DATE.match(_tidied(value))) and len(found[1]) <= 2:
            first, second = int(found[1]), int(found[3])
            if len(found[4]) < 4 and found[2] == "-":
                shows = "nothing"  # 25-04-03 may well start with its year
            elif not (0 < min(first, second) <= 12 and max(first, second) <= 31):
                return
            else:
                shows = (
                    "dmy"
                    if first > 12
                    else "mdy"
                    if second > 12
                    else "either"
                    if first == second
                    else "doubt"
                )
            self._evidence.setdefault(shows, f"{quoted(value)} on line {line}")

    def settle(self) -> None:
        seen = self._evidence
        shown = [order for order in ORDERS if order in seen]
        advice = "Add --date-order dmy if the day comes first, or --date-order mdy if the month does."
        if "nothing" in seen:
            raise BadFile(f"The date {seen['nothing']} is ambiguous. Add --date-order dmy, mdy or ymd.")
        if len(shown) > 1:
            raise BadFile(f"The dates {seen['dmy']} and {seen['mdy']} are in different orders. {advice}")
        if shown:
            self.order = shown[0]
            self.notes.append(f"Dates are read as --date-order {self.order}, because of {seen[self.order]}.")
        elif "doubt" in seen:
            raise BadFile(f"The date {seen['doubt']} is ambiguous. {advice}")

    def read(self, name: str, value: object) -> datetime:
        try:
            moment = self._parse(value)
            if moment.tzinfo is None:
                moment = moment.replace(tzinfo=self._zone or self._assume_utc())
            moment = moment.astimezone(UTC)
        except (ValueError, OverflowError):
            raise BadRow(f"{name}: {quoted(value)} is not a date. {_FORMS}") from None
        if not _UNIX_START < moment <= self._latest:
            when = "in the future" if moment > self._latest else "before 1970"
            raise BadRow(f"{name}: {quoted(value)} is {when}.")
        return moment

    def _assume_utc(self) -> tzinfo:
        if not self._assumed_utc:
            self._assumed_utc = True
            self.notes.append("Times without a zone are read as UTC. --timezone names another.")
        return UTC

    def _parse(self, value: object) -> datetime:
        if type(value) not in (str, int, float):
            raise ValueError(value)
        text = str(value)
        if _ISO.match(text):
            with suppress(ValueError):
                return datetime.fromisoformat(text)
        text = _tidied(text)
        if _NUMBER.fullmatch(text):
            return _from_number(text)
        date = self._date(text)
        if (year := date.year) < 100:
            year += 2000 if year < 70 else 1900
        return _at_time(datetime(year, date.month, date.day), date.rest)  # noqa: DTZ001

    def _date(self, text: str) -> _Date:
        if found := _NUMERIC_DATE.match(text):
            order = "ymd" if len(found[1]) == 4 else self.order or "dmy"
            if len(found[1]) == 3 or len(found[4 if order != "ymd" else 1]) == 1:
                raise ValueError(text)
            parts = dict(zip(order, map(int, found.group(1, 3, 4)), strict=True))
            return _Date(parts["y"], parts["m"], parts["d"], rest=text[found.end() :])
        for pattern in _NAMED_DATES:
            if found := pattern.match(text):
                month = [name.startswith(found["month"]) for name in _MONTHS].index(True) + 1
                return _Date(int(found["year"]), month, int(found["day"]), rest=text[found.end() :])
        raise ValueError(text)


def _tidied(text: str) -> str:
    return _WEEKDAY.sub("", " ".join(text.lower().split()))


def _from_number(text: str) -> datetime:
    """The forms lie so far apart, for any date since 1973, that the size tells which one it is."""
    if len(text) in (8, 14) and text.isdigit() and text.startswith(("19", "20")):
        return datetime.strptime(text.ljust(14, "0"), "%Y%m%d%H%M%S")  # noqa: DTZ007
    number = Decimal(text.replace(",", "."))
    if _SHEET_DAYS[0] <= number < _SHEET_DAYS[1]:
        return _SHEET_START + timedelta(seconds=round(number * 86400))
    for per_second in (1, 10**3, 10**6, 10**9):
        if 10**8 <= number / per_second < 10**11:
            return _UNIX_START + timedelta(microseconds=int(number * 10**6 / per_second))
    raise ValueError(text)


def _at_time(day: datetime, text: str) -> datetime:
    if not text:
        return day
    clock = _CLOCK.fullmatch(text)
    if not clock or not (clock["minute"] or clock["half"]):
        raise ValueError(text)
    hour = int(clock["hour"])
    if clock["half"]:
        if hour > 12:
            raise ValueError(text)
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    zone = UTC if clock["utc"] else None
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        zone = timezone(-offset if clock["sign"] == "-" else offset)
    return day.replace(
        hour=hour,
        minute=int(clock["minute"] or 0),
        second=int(clock["second"] or 0),
        microsecond=int((clock["part"] or "")[:6].ljust(6, "0")),
        tzinfo=zone,
    )
