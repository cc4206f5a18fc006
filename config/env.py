"""Reads settings from the environment. A bad value stops start-up and names its variable.

Every read is also a declaration, from which docs/settings.md is made.
"""

import difflib
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

_CENTURY = 100 * 365 * 24 * 3600
_NEAR = 0.8  # This is how alike a name and a setting are when six letters have two of them swapped.
# Kubernetes and Docker's links set these for a service whose name begins with "belfry".
_SERVICE_VARIABLE = re.compile(r"\w+_(SERVICE_HOST|SERVICE_PORT(_\w+)?|PORT(_\d+_\w+)?)")


class BadSettingError(Exception):
    def __init__(self, name: str, problem: str) -> None:
        super().__init__(f"{name} {problem}")


@dataclass(frozen=True)
class Declaration:
    name: str
    default: object
    doc: str
    module: str


declared: dict[str, Declaration] = {}


class Reader:
    """This reads the variables of one settings module. An empty variable counts as unset."""

    def __init__(self, module: str) -> None:
        self.module = module

    def parsed(self, name: str, default: T, doc: str, parse: Callable[[str], T], expected: str) -> T:
        """Declares and reads a setting.

        `parse` raises ValueError for a bad value, which is not echoed, since it may hold a password.
        """
        declared[name] = Declaration(name, default, doc, self.module)
        raw = os.environ.get(name, "").strip()
        if not raw:
            return default
        try:
            return parse(raw)
        except ValueError:
            raise BadSettingError(name, f"must be {expected}.") from None

    def text(self, name: str, default: str, doc: str) -> str:
        return self.parsed(name, default, doc, str, "text")

    def matching(self, name: str, doc: str, pattern: str, expected: str) -> str:
        def parse(raw: str) -> str:
            if not re.fullmatch(pattern, raw, re.ASCII):
                raise ValueError(raw)
            return raw

        return self.parsed(name, "", doc, parse, expected)

    def items(self, name: str, default: list[str], doc: str) -> list[str]:
        return self.parsed(name, default, doc, split, "a list with commas between its items")

    def flag(self, name: str, default: bool, doc: str) -> bool:
        return self.parsed(name, default, doc, parse_flag, "true or false")

    def choice(self, name: str, default: str, doc: str, *, among: Sequence[str]) -> str:
        def parse(raw: str) -> str:
            return among[[option.lower() for option in among].index(raw.lower())]

        return self.parsed(name, default, doc, parse, f"one of {', '.join(among)}")

    def integer(self, name: str, default: int, doc: str, *, minimum: int = 1) -> int:
        def parse(raw: str) -> int:
            return int(_at_least(int(raw), minimum))

        return self.parsed(name, default, doc, parse, f"a whole number, at least {minimum}")

    def number(self, name: str, default: float, doc: str, *, minimum: float = 0.001) -> float:
        def parse(raw: str) -> float:
            return _at_least(float(raw), minimum)

        return self.parsed(name, default, doc, parse, f"a number, at least {minimum}")

    def seconds(self, name: str, default: float, doc: str, *, minimum: float = 0.01) -> float:
        def parse(raw: str) -> float:
            if float(raw) > _CENTURY:
                raise ValueError(raw)
            return _at_least(float(raw), minimum)

        return self.parsed(name, default, doc, parse, f"a number of seconds, from {minimum} to 100 years")


def refuse_near_misses() -> None:
    """Stops the start if a variable nearly spells a setting.

    A misspelt BELFRY_OUTBOUND would leave a staging system mailing real people.
    """
    by_stem = {name.removeprefix("BELFRY_"): name for name in declared if name.startswith("BELFRY_")}
    for name, value in os.environ.items():
        prefix, _, stem = name.upper().partition("_")
        if name in declared or not value.strip() or _SERVICE_VARIABLE.fullmatch(name):
            continue
        if not difflib.get_close_matches(prefix, ["BELFRY"], cutoff=_NEAR):
            continue
        near = [by_stem[match] for match in difflib.get_close_matches(stem, by_stem, n=1, cutoff=_NEAR)]
        meant = stem if stem in declared else next(iter(near), "")  # EMAIL_URL, for one, has no prefix.
        if meant and os.environ.get(meant) != value:  # A copy of the real one does no harm.
            raise BadSettingError(name, f"is not a setting. Did you mean {meant}? Correct it or unset it.")


def split(raw: str) -> list[str]:
    return [item.strip() for item in raw.split(",") if item.strip()]


def parse_flag(raw: str) -> bool:
    if raw.lower() in {"1", "true", "yes", "on"}:
        return True
    if raw.lower() in {"0", "false", "no", "off"}:
        return False
    raise ValueError(raw)


def _at_least(value: float, minimum: float) -> float:
    if not minimum <= value < 2**53:  # This refuses NaN too.
        raise ValueError(value)
    return value
