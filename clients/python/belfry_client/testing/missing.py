"""Finds the `data` that a type's templates name, but that a send lacks."""

import re
from typing import Any

from belfry_client.base import Json

_PLACEHOLDER = re.compile(r"\{(data(?:\.[\w-]+)+)\}")
_OUTPUT = re.compile(r"\{\{-?\s*(data(?:\.\w+)+)\s*(\|[^}]*)?-?\}\}")
_TAGS = re.compile(r"\{%.*%\}", re.DOTALL)
_DEFAULT = re.compile(r"\|\s*default\b")
_WORKED_OUT = {"size", "first", "last"}  # Liquid gives these for a list or a text.


def names(send: Json, declared: Json) -> list[str]:
    """It runs no Liquid, so it passes over all that stands between an email's first tag and its last."""
    template, data = declared.get("template") or "", send.get("data")
    words = [
        "" if send.get("title") else declared.get("title") or "",
        "" if send.get("message") and "{message}" not in template else template,
    ]
    lacking = {name for name in _PLACEHOLDER.findall(" ".join(words)) if _reach(data, name) in (None, "")}
    for part in ("subject", "html", "text"):
        source = _TAGS.sub("", (declared.get("email") or {}).get(part) or "")
        lacking |= {
            name
            for name, filters in _OUTPUT.findall(source)
            if _reach(data, name) is None
            and not _DEFAULT.search(filters)
            and not _WORKED_OUT & {*name.split(".")}
        }
    return sorted(lacking)


def _reach(value: Any, name: str) -> Any:
    for step in name.split(".")[1:]:
        if isinstance(value, list):
            value = {str(index): item for index, item in enumerate(value)}
        value = value.get(step) if isinstance(value, dict) else None
    return value
