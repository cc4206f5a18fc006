"""Reads a row's fields as ids, flags and text. An empty field gives None, and a wrong one raises BadRow."""

import json
import re
from decimal import Decimal
from typing import Any

from django.conf import settings

from core.errors import Invalid
from core.ids import clean_id
from core.text import jsontext
from core.text.jsontext import Json
from operations.imports.formats.records import BadRow, quoted
from operations.imports.formats.source import UNDECODABLE

_FLAGS = {
    **dict.fromkeys(["1", "1.0", "true", "t", "yes", "y", "on", "x", "wahr", "ja", "vrai", "oui"], True),
    **dict.fromkeys(["0", "0.0", "false", "f", "no", "n", "off", "falsch", "nein", "faux", "non"], False),
}
_ROUNDED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")
# Whole numbers as spreadsheets format them: 1,234 or 1.234 or 1 234; 12.0 or 12,00; 1e+05; full-width digits.
_FORMATTED_NUMBER = re.compile(
    r"(?P<digits>[1-9]\d{0,2}(?:[.,'\u2019\s]\d{3})+|\d+(?=[.,])|[\uff10-\uff19]+)(?:[.,]0+)?|\d(?:\.\d+)?e\+\d\d"
)
_FAILED_CELL = re.compile(r"NaN|-?Infinity|#[A-Z]+[!?]")
_SEPARATORS = re.compile(r"[,;|\n]")
_BREAKS = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029]")


def identifier(values: Json, name: str) -> str | None:
    value = values.get(name)
    return None if value is None else as_id(name, value)


def as_id(name: str, value: object) -> str:
    if isinstance(value, str):
        if "E+" in value and _ROUNDED_NUMBER.fullmatch(value):
            return _in_full(name, value)
        value = value.strip()
    elif isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)  # pandas writes a column of integers so when it has a gap.
    try:
        return clean_id(value)
    except ValueError as error:
        _check_storable(name, str(value))
        raise BadRow(f"{name}: {quoted(value)} is not an id. {error}") from None


def check_one_line(name: str, given: str) -> None:
    """Refuses a name that would make a new user or room, when it is more likely two cells run together."""
    if _BREAKS.search(given):
        raise BadRow(f"{name}: {quoted(given)} has a tab, a line break or a control character. Remove it.")


def spreadsheet_advice(given: str) -> str:
    """Returns advice for an id that a spreadsheet seems to have formatted, and nothing for any other."""
    if given.isascii() and given.isdigit():  # Most are, and the patterns are slow on digits.
        return ""
    if _FAILED_CELL.fullmatch(given):
        return f"{given} is what a spreadsheet writes for a value that it lacks. Fill in the cell."
    if not (found := _FORMATTED_NUMBER.fullmatch(given)):
        return ""
    plain = int(re.sub(r"\D", "", found["digits"]) if found["digits"] else Decimal(given))
    return f"Ids are text, so {given} is not {plain}. If a spreadsheet wrote it, export the column as text."


def identifiers(values: Json, name: str) -> list[str]:
    """Reads a JSON list, a PostgreSQL array, or text with commas, semicolons or bars between the ids."""
    value = values.get(name, [])
    if isinstance(value, str):
        text = value.strip()
        if text[:1] + text[-1:] in ("[]", "{}"):
            try:
                value = json.loads(f"[{text[1:-1]}]")
            except (ValueError, RecursionError):
                value = [part.strip(" '\"") for part in text[1:-1].split(",")]
        else:
            value = [part for part in _SEPARATORS.split(text) if part.strip()]
    return list(dict.fromkeys(as_id(name, item) for item in (value if isinstance(value, list) else [value])))


def flag(values: Json, name: str) -> bool | None:
    value = values.get(name)
    if value is None or isinstance(value, bool):
        return value
    found = _FLAGS.get(str(value).strip().lower())
    if found is None:
        raise BadRow(f"{name}: {quoted(value)} is neither yes nor no.")
    return found


def text(values: Json, name: str, *, longest: int | None = None) -> str | None:
    value = values.get(name)
    if value is None:
        return None
    if type(value) not in (str, int, float):
        raise BadRow(f"{name}: this must be text.")
    found = str(value).replace("\r\n", "\n")
    _check_storable(name, found)
    if longest and len(found) > longest:
        raise BadRow(f"{name}: this has {len(found):,} characters, and the limit is {longest:,}.")
    return found


def json_object(values: Json, name: str) -> Json | None:
    """Reads an object, or the text of one."""
    value: Any = values.get(name)
    if value is None:
        return None
    try:
        value = jsontext.loads(value) if isinstance(value, str) else value
        jsontext.check(value)
    except Invalid as problem:
        raise BadRow(f"{name}: {problem.message}") from None
    if value is None:
        return None
    if not isinstance(value, dict):
        raise BadRow(f"{name}: this must be a JSON object.")
    if len(jsontext.dumps(value)) > settings.BELFRY_MAX_DATA_BYTES:
        raise BadRow(f"{name}: this is larger than BELFRY_MAX_DATA_BYTES.")
    return value


def _in_full(name: str, written: str) -> str:
    """Writes out a number that is given with an exponent.

    1.2E+01 still has all its digits, and 1.2E+05 does not. A spreadsheet keeps 15 at most.
    """
    number = Decimal(written.replace(",", "."))
    if int(number.as_tuple().exponent) > 0 or number >= 10**15 or number != int(number):
        raise BadRow(f"{name}: a spreadsheet has rounded this id to {written}. Export the column as text.")
    return str(int(number))


def _check_storable(name: str, value: str) -> None:
    if not jsontext.is_storable(value):
        if UNDECODABLE in value:
            raise BadRow(f"{name}: this is in another encoding than the file. Retype it, or use --encoding.")
        raise BadRow(f"{name}: {jsontext.UNSTORABLE_TEXT}")
