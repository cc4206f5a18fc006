"""Reads dates as programs and spreadsheets write them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from decimal import Decimal

from dateutil import parser

from operations.imports.formats.records import BadFile, BadRow, quoted

ORDERS = ("dmy", "mdy", "ymd")

_MAX_LENGTH = 100
_NUMBER = re.compile(r"\d{1,19}(?:[.,]\d{1,20})?", re.ASCII)
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:|$)|\d{8}T\d{4}", re.ASCII)
# dateutil would swap the day and the month of such a date to make it fit. A weekday may come first.
_NUMERIC_DATE = re.compile(
    r"(?:[a-z]+\.?,? )?(\d{4}|\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d?)(?!\d)\.?", re.ASCII
)
# dateutil would read GMT+2 as two hours behind, and 14.30 as no time of day.
_NAME_BY_OFFSET = re.compile(r"(?:utc|gmt)(?= ?[+-])|(?<=[+-]\d{4}) utc|(?<=[+-]\d\d:\d\d) utc")
_DOTTED_CLOCK = re.compile(r"(?<=[ t])\d\d?\.\d\d(?:\.\d\d)?(?!\d)")
_CLOCK = re.compile(r"(?<![\d:+-])\d\d?(?::\d\d| ?[ap]\.?m)")
_UNIX_START = datetime(1970, 1, 1, tzinfo=UTC)
_SHEET_START = datetime(1899, 12, 30)  # noqa: DTZ001
_SHEET_DAYS = (25_569, 100_000)  # from 1970
_FORMS = "Write it like 2025-04-03T14:30:00Z."


class _Words(parser.parserinfo):
    """dateutil gets lower case, so it refuses names such as CST, which stand for several zones."""

    UTCZONE = ["utc", "gmt", "z"]
    # A weekday is passed over, or it would stand in for a missing day.
    WEEKDAYS = []
    JUMP = parser.parserinfo.JUMP + [
        day[:end] for _, day in parser.parserinfo.WEEKDAYS for end in range(3, 10)
    ]


_WORDS = _Words()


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
                shows = "nothing"  # 25-04-03 may well start with its year.
            elif first == second or not (0 < min(first, second) <= 12 and max(first, second) <= 31):
                return
            else:
                shows = "dmy" if first > 12 else "mdy" if second > 12 else "doubt"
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
        except (ValueError, ArithmeticError):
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
        if _ISO.match(text):  # dateutil takes thirty times as long.
            with suppress(ValueError):
                return datetime.fromisoformat(text.replace(" UTC", "Z"))
        if len(text := _tidied(text)) > _MAX_LENGTH:
            raise ValueError(text)
        if _NUMBER.fullmatch(text):
            return _from_number(text)
        if found := _NUMERIC_DATE.match(text):
            order = "ymd" if len(found[1]) == 4 else self.order or "dmy"
            year, month, day = (found.group(1, 3, 4)[order.index(part)] for part in "ymd")
            if len(year) == 1:
                raise ValueError(text)
            date = datetime(_WORDS.convertyear(int(year), len(year) == 4), int(month), int(day))  # noqa: DTZ001
            return _from_words(f"{date:%Y-%m-%d}{text[found.end() :]}")
        # Without the name of its month, dateutil would guess the order.
        if not any(map(_WORDS.month, re.findall("[a-z]+", text))):
            raise ValueError(text)
        return _from_words(text)


def _tidied(text: str) -> str:
    return " ".join(text.lower().split())


def _from_number(text: str) -> datetime:
    """Reads a Unix time or a spreadsheet's day number.

    The forms lie so far apart, for any date since 1973, that the size tells which one it is.
    """
    if len(text) in (8, 14) and text.isdigit() and text.startswith(("19", "20")):
        return datetime.strptime(text.ljust(14, "0"), "%Y%m%d%H%M%S")  # noqa: DTZ007
    number = Decimal(text.replace(",", "."))
    if _SHEET_DAYS[0] <= number < _SHEET_DAYS[1]:
        return _SHEET_START + timedelta(seconds=round(number * 86400))
    for per_second in (1, 10**3, 10**6, 10**9):
        if 10**8 <= number / per_second < 10**11:
            return _UNIX_START + timedelta(microseconds=int(number * 10**6 / per_second))
    raise ValueError(text)


def _from_words(text: str) -> datetime:
    text = _DOTTED_CLOCK.sub(lambda clock: clock[0].replace(".", ":"), _NAME_BY_OFFSET.sub("", text))
    moment = parser.parse(text, _WORDS, default=datetime(1, 1, 1))  # noqa: DTZ001
    # dateutil takes any stray number for a time of day, and the last of several.
    if len(_CLOCK.findall(text)) not in ((1,) if moment.hour else (0, 1)):
        raise ValueError(text)
    # A part that is missing comes from the default, so another default gives another date.
    may_lack_part = 1 in (moment.year, moment.month, moment.day)
    if may_lack_part and moment != parser.parse(text, _WORDS, default=datetime(4, 3, 9)):  # noqa: DTZ001
        raise ValueError(text)
    return moment
