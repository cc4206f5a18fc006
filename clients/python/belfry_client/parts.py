"""A bulk call that is larger than the server takes goes in parts."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from pydantic_core import to_json

from belfry_client.base import Json

_MOST = {"bytes": 3_500_000, "passwords": 20}
_SUMMED = frozenset({"created", "updated"})


class Part(NamedTuple):
    fields: Json
    offsets: Mapping[str, int]  # This is how many items of each list earlier parts had.


def split(fields: Json, limits: Mapping[str, int]) -> Iterator[Part]:
    """Yields at least one part. A field that is not split goes into every part."""
    lists = {name: fields[name] for name in limits if isinstance(fields.get(name), list)}
    offsets = dict.fromkeys(lists, 0)
    while True:
        taken = {name: _fitting(items[offsets[name] :][: limits[name]]) for name, items in lists.items()}
        yield Part(fields | taken, offsets)
        offsets = {name: offsets[name] + len(taken[name]) for name in lists}
        if all(offsets[name] == len(items) for name, items in lists.items()):
            return


def joined(earlier: Any, later: Any) -> Any:
    if earlier is not None:
        for name, value in earlier:
            if isinstance(value, list) or name in _SUMMED:
                setattr(later, name, value + getattr(later, name))
    return later


def in_the_whole(path: str, part: Part) -> str:
    """Translates the path of an error in a part.

    `sends.3.type` of the second part is `sends.1003.type` of the caller's list.
    """
    return re.sub(r"^(\w+)\.(\d+)", lambda it: f"{it[1]}.{int(it[2]) + part.offsets.get(it[1], 0)}", path)


def _fitting(items: list[Any]) -> list[Any]:
    used: Counter[str] = Counter()
    for count, item in enumerate(items):
        used["bytes"] += len(to_json(item))
        if isinstance(item, dict):
            used["passwords"] += bool(item.get("password"))
        if count and any(used[name] > most for name, most in _MOST.items()):
            return items[:count]
    return items
