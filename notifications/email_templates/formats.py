"""Filters for dates and numbers, as the reader writes them. Null gives nothing."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, time
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any
from zoneinfo import ZoneInfo

from babel import Locale, dates, numbers
from dateutil import parser
from liquid import RenderContext
from liquid.builtin.filters import math
from liquid.exceptions import FilterArgumentError
from liquid.filter import num_arg, with_context
from liquid.stringify import to_liquid_string

from core.text import languages

_MAX_PLACES = 20
_HALF_UP = Context(prec=400, rounding=ROUND_HALF_UP)  # The largest float has 309 digits.
_NUMBER = re.compile(r"\s*[-+]?\d{1,100}(\.\d{1,100})?(e[-+]?\d{1,2})?\s*")
_DIRECTIVE = re.compile(r"%([-_0^:]?)([A-Za-z%])")
_NAMES = {"A": "EEEE", "a": "EEE", "B": "MMMM", "b": "MMM", "h": "MMM", "p": "a"}
# Many languages inflect a month that stands beside a day, and not one that stands alone.
_NAMES_WITHOUT_A_DAY = _NAMES | {"B": "LLLL", "b": "LLL", "h": "LLL"}


@with_context
def date(value: object, pattern: object = None, *, context: RenderContext) -> str:
    """What is no date stays as it is, as in Shopify's Liquid."""
    locale, written = _locale(context), to_liquid_string(pattern, False) or "%x"
    try:
        moment = _moment(value, ZoneInfo(_reader(context).get("timezone") or "UTC"))
    except (ValueError, OverflowError, OSError):
        return to_liquid_string(value, False)
    names = _NAMES if re.search("%[-_0]?[de]", written) else _NAMES_WITHOUT_A_DAY

    def fill(directive: re.Match[str]) -> str:
        flag, letter = directive.groups()
        match letter:
            case _ if letter in names:
                text = dates.format_datetime(moment, names[letter], locale=locale)
            case "P":
                text = dates.format_datetime(moment, "a", locale=locale).lower()
            case "c":
                text = f"{_day(moment, locale)}, {_time(moment, locale)}"
            case "x":
                text = _day(moment, locale)
            case "X":
                text = _time(moment, locale)
            case "s":  # The C library would take the time for the server's.
                text = str(int(moment.timestamp()))
            case "L":
                text = f"{moment.microsecond // 1000:03}"
            case "z" if flag == ":":
                text = dates.format_datetime(moment, "xxx", locale=locale)
            case _:
                text = moment.strftime(directive[0])
        return text.upper() if flag == "^" else text

    filled = _DIRECTIVE.sub(fill, written)
    return type(pattern)(filled) if isinstance(pattern, str) else filled  # A pattern with tags stays HTML.


@with_context
def money(value: object, currency: object = None, *, context: RenderContext) -> str:
    code = to_liquid_string(currency, False).upper()
    if (amount := _decimal(value)) is None or not code:
        return number(value, 2, context=context)
    amount = _rounded(amount, numbers.get_currency_precision(code))
    return numbers.format_currency(amount, code, locale=_locale(context))


@with_context
def number(value: object, places: object = None, *, context: RenderContext) -> str:
    """Without `places`, it keeps the decimals that the value has."""
    if (amount := _decimal(value)) is None:
        return to_liquid_string(value, False)
    locale = _locale(context)
    if _decimal(places) is None:
        return numbers.format_decimal(amount, locale=locale, decimal_quantization=False)
    digits = max(_places(places), 0)
    grouping = locale.decimal_formats[None].pattern.partition(".")[0]
    return numbers.format_decimal(_rounded(amount, digits), f"{grouping}.{'0' * digits}".rstrip("."), locale)


def round_(value: object, places: object = 0) -> int | float:
    """Python would round a half to the even number, and 2.675 down, since no float is exactly that."""
    amount, digits = num_arg(value, default=0), _places(places)
    rounded = _rounded(Decimal(str(amount)), digits)
    return float(rounded) if digits > 0 and isinstance(amount, float) else int(rounded)


def divided_by(value: object, divisor: object) -> Any:
    """In floats, 0.3 divided by 0.1 would be 2.9999999999999996."""
    left, right = num_arg(value, default=0), num_arg(divisor, default=0)
    if right and float in {type(left), type(right)}:
        return float(Decimal(str(left)) / Decimal(str(right)))
    return math.divided_by(left, right)


FILTERS: dict[str, Callable[..., object]] = {
    "date": date,
    "divided_by": divided_by,
    "money": money,
    "number": number,
    "round": round_,
}


def _reader(context: RenderContext) -> Any:
    return context.globals.get("user") or {}


def _locale(context: RenderContext) -> Locale:
    return languages.cldr_locale(_reader(context).get("locale") or "en")


def _moment(value: object, zone: ZoneInfo) -> datetime:
    """A value that names no zone is taken to be on the reader's clock, so a day stays that day."""
    if value in ("now", "today"):
        return datetime.now(zone)
    if (seconds := _decimal(value)) is not None:
        return datetime.fromtimestamp(float(seconds), UTC).astimezone(zone)
    if not isinstance(value, str):
        raise ValueError
    moment = None
    with suppress(ValueError):
        moment = datetime.fromisoformat(value)
    moment = moment or parser.parse(value, default=datetime.combine(datetime.now(zone), time()))
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


def _day(moment: datetime, locale: Locale) -> str:
    return dates.format_date(moment, "long", locale)


def _time(moment: datetime, locale: Locale) -> str:
    return dates.format_time(moment, "short", locale=locale)


def _decimal(value: object) -> Decimal | None:
    is_number = type(value) in {int, float} or (isinstance(value, str) and _NUMBER.fullmatch(value))
    return Decimal(str(value)) if is_number else None


def _places(given: object) -> int:
    if abs(places := int(_decimal(given) or 0)) > _MAX_PLACES:
        raise FilterArgumentError(f"a number has up to {_MAX_PLACES} decimal places", token=None)
    return places


def _rounded(amount: Decimal, places: int) -> Decimal:
    rounded = amount.quantize(Decimal(1).scaleb(-places), context=_HALF_UP)
    return rounded or abs(rounded)  # Nobody owes -0.00.
