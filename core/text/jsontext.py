"""JSON in and out. Whatever `loads` accepts can be stored in either database and sent again."""

import json
import math
import re
from collections.abc import Iterable
from typing import Any

import orjson
from django.conf import settings
from django.utils.functional import Promise

from core.errors import Invalid

Json = dict[str, Any]

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_CONTAINERS = (dict, list)
_LEAST, _GREATEST = -(2**63), 2**64 - 1
UNSTORABLE_TEXT = "Text may not hold NUL or half of a surrogate pair."


def dumps(value: object) -> bytes:
    """Encodes JSON. Times come out as ISO 8601 with a Z, and UUIDs as strings."""
    try:
        return orjson.dumps(value, default=_plain, option=orjson.OPT_UTC_Z)
    except orjson.JSONEncodeError:
        return orjson.dumps(_with_floats_restored(value), default=_plain, option=orjson.OPT_UTC_Z)


def loads(raw: str | bytes) -> Any:
    value = parse(raw)
    check(value)
    return value


def parse(raw: str | bytes) -> Any:
    """Parses JSON.

    Unlike orjson, the standard parser lets through what `check` then refuses with the field's name.
    """
    try:
        return json.loads(raw.decode("utf-8-sig") if isinstance(raw, bytes) else raw)
    except RecursionError:
        raise Invalid(_too_deep(), code="invalid_json") from None
    except ValueError as error:
        raise Invalid(f"This is not valid JSON in UTF-8: {error}", code="invalid_json") from None


def is_storable(text: str) -> bool:
    return "\x00" not in text if text.isascii() else _UNSTORABLE.search(text) is None


def check(value: object, path: tuple[str | int, ...] = ()) -> None:
    """Raises Invalid, naming the place, for what cannot be stored."""
    if fault := _fault_among([(0, value)], settings.BELFRY_MAX_JSON_DEPTH - len(path)):
        problem, steps = fault
        place = (*path, *reversed(steps[:-1]))
        raise _invalid(place[:1] if problem == _too_deep() else place, problem)


def _fault_among(items: Iterable[tuple[Any, Any]], levels: int) -> tuple[str, list[str | int]] | None:
    """Returns the first problem, and the way to it from the inside out.

    Callers choose the input, so it is lean.
    """
    for key, item in items:
        if isinstance(item, str):
            if not is_storable(item):
                return UNSTORABLE_TEXT, [key]
        elif isinstance(item, _CONTAINERS):
            if levels <= 0:
                return _too_deep(), [key]
            if item and (fault := _fault_inside(item, levels - 1)):
                return fault[0], [*fault[1], key]
        elif isinstance(item, int):
            if not _LEAST <= item <= _GREATEST:
                return "This number does not fit in 64 bits. Send it as a string.", [key]
        elif isinstance(item, float) and not math.isfinite(item):
            return "A number must be finite.", [key]
    return None


def _fault_inside(container: Json | list[Any], levels: int) -> tuple[str, list[str | int]] | None:
    if isinstance(container, list):
        return _fault_among(enumerate(container), levels)
    if not is_storable("".join(map(str, container))):
        return UNSTORABLE_TEXT, []
    return _fault_among(container.items(), levels)


def _is_too_long(value: object) -> bool:
    return isinstance(value, int) and not _LEAST <= value <= _GREATEST


def _with_floats_restored(value: Any) -> Any:
    """Turns huge integers back into floats.

    PostgreSQL's jsonb gives 1e300 back as a whole number of 301 digits.
    """
    if isinstance(value, dict):
        return {key: _with_floats_restored(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_with_floats_restored(item) for item in value]
    return float(value) if _is_too_long(value) else value


def _invalid(path: tuple[str | int, ...], problem: str) -> Invalid:
    return Invalid.field(".".join(map(str, path)) or "body", problem)


def _too_deep() -> str:
    return f"JSON may be nested at most {settings.BELFRY_MAX_JSON_DEPTH} deep."


def _plain(value: object) -> object:
    if isinstance(value, tuple):  # a named one
        return list(value)
    if isinstance(value, Promise):
        return str(value)
    raise TypeError(f"{type(value).__name__} cannot be written as JSON")
