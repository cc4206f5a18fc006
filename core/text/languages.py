"""A user's `locale` may be any language. This finds what fits it best, by the Unicode CLDR's data."""

import functools
import re
from collections.abc import Collection
from contextlib import suppress

import langcodes
from babel import Locale, UnknownLocaleError
from django.conf import settings

TAG = re.compile(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*")
PLURAL_CATEGORIES = ("zero", "one", "two", "few", "many", "other")

# The CLDR puts the regions of a language up to 5 apart, and a dialect 8 from its language. From 10 upwards
# it offers other languages that a reader may know, such as Russian for Ukrainian.
_MAX_DISTANCE = 9


def normal(tag: str) -> str:
    return tag.replace("_", "-").lower()


def is_known(tag: str) -> bool:
    """Returns whether the tag names a language. `jp` and `cz` are not known, since those are countries."""
    return bool(TAG.fullmatch(tag)) and _cldr_tag(tag) != "und"


def accepted(header: str) -> list[str]:
    """Returns the tags in the first 100 characters of an Accept-Language header, the most wanted first."""
    weights = re.findall(r"([A-Za-z][\w-]+)(?: *; *q=([01](?:\.\d+)?))?", header[:100])
    return [tag for tag, _ in sorted(weights, key=lambda pair: -float(pair[1] or 1))]


def closest(tag: str, offered: Collection[str]) -> tuple[str, ...]:
    """Returns those of the offered tags that a reader of `tag` can use, the best first."""
    return _closest(tag, tuple(offered))


def language_for(*tags: str) -> str:
    """Returns the catalogue of Belfry's own words for the first of the tags that has one."""
    offered = [code for code, _ in settings.LANGUAGES]
    return next((code for tag in tags for code in closest(tag, offered)), settings.LANGUAGE_CODE)


def plural_category(tag: str, number: int) -> str:
    return cldr_locale(tag).plural_form(number)


def direction(tag: str) -> str:
    """Returns the value for HTML's `dir`."""
    return cldr_locale(tag).text_direction


def for_html(tag: str) -> str:
    return tag.replace("_", "-")


@functools.lru_cache(maxsize=4096)
def _closest(tag: str, offered: tuple[str, ...]) -> tuple[str, ...]:
    def distance(other: str) -> int:
        return (
            -1 if normal(other) == normal(tag) else langcodes.tag_distance(_cldr_tag(tag), _cldr_tag(other))
        )

    # Untranslated words are in the default language, so `en` does not get a translation into `en-GB`.
    limit = min(_MAX_DISTANCE, max(0, distance(settings.LANGUAGE_CODE)))
    # A bare language serves all its readers, whatever their script: `zh-TW` can use `zh`.
    language = normal(tag).partition("-")[0]
    usable = [other for other in offered if distance(other) <= limit or normal(other) == language]
    return tuple(sorted(usable, key=lambda other: (distance(other), len(other))))


@functools.lru_cache(maxsize=1024)
def _cldr_tag(tag: str) -> str:
    """Drops what the CLDR does not know. langcodes refuses some tags, and keeps all others in memory."""
    subtags = normal(tag).split("-")[:3]
    for length in range(len(subtags), 0, -1):
        with suppress(UnknownLocaleError, ValueError):
            return str(Locale.parse("_".join(subtags[:length])))
    return subtags[0] if subtags[0] in Locale("en").languages else "und"


@functools.lru_cache(maxsize=1024)
def cldr_locale(tag: str) -> Locale:
    with suppress(UnknownLocaleError, ValueError):
        return Locale.parse(_cldr_tag(tag))
    return Locale("en")
