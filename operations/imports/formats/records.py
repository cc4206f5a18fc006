"""Defines what the readers produce, and the two ways in which input can be wrong."""

import functools
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from core.errors import Invalid
from core.text.jsontext import Json

# A rejects file adds this column, and every importer passes over it.
REASON = "rejected_because"


class BadFile(Invalid):
    """The file as a whole cannot be read, or its meaning is in doubt."""

    code = "bad_file"


class BadRow(Exception):
    """One row cannot be imported. The message names the field and, if need be, the value."""


@dataclass(slots=True)
class Record:
    line: int
    values: Json  # These are keyed by our names for the fields, without the empty ones.
    # This is as the file has it: a table's cells, a JSON value, or the text of a line that is not JSON.
    raw: Any
    problem: str = ""


@dataclass(frozen=True)
class Layout:
    """Lists the fields of one kind of file."""

    required: Sequence[str]
    optional: Sequence[str] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)
    foreign: Sequence[str] = ()  # These are other products' fields, from which ours are worked out.
    times: Sequence[str] = ()
    prose: Sequence[str] = ()  # These are people's own words, kept as they are.
    translate: Callable[[Json], Json] | None = None  # This is for JSON rows in the shape of another product.

    @functools.cached_property
    def _by_spelling(self) -> dict[str, str]:
        own = {name: name for name in (*self.required, *self.optional, *self.foreign, REASON)}
        return {_folded(spelling): name for spelling, name in {**self.aliases, **own}.items()}

    def fields_for(self, headings: Sequence[str]) -> list[str | None]:
        """Returns the field under each heading. An alias gives way to the field's own name."""
        folded = [_folded(heading) for heading in headings]
        names = [self._by_spelling.get(spelling) for spelling in folded]
        return [
            None if name and _folded(name) != spelling and _folded(name) in folded else name
            for spelling, name in zip(folded, names, strict=True)
        ]


def repeated(names: Sequence[str | None]) -> str | None:
    return next((name for name in names if name and names.count(name) > 1), None)


def quoted(value: object) -> str:
    """Quotes a value for a message, briefly and with nothing that a terminal would obey."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:59]}…"


def _folded(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading).casefold()
