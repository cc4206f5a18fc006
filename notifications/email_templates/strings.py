"""Filters for text and HTML, and the rule by which a value is escaped exactly once.

In HTML, Liquid takes a template's own strings and its captures for Markup, and escapes what is joined to them
at once. A later filter would then count, cut or escape the escapes. So Markup without tags is turned back
into text before each filter, and is escaped when it is written.
"""

import html
import re
from collections.abc import Callable
from typing import Any

import nh3
from django.utils.text import Truncator
from liquid import Environment, Markup
from liquid.builtin.filters import array, string
from liquid.filter import flatten, int_arg, with_environment
from liquid.stringify import to_liquid_string

from notifications.email_templates import plain_text

_TAG = re.compile("<[A-Za-z/!]")
_ENTITY = re.compile(r"&#?\w{1,32};")  # Without the semicolon, the "&copy=1" of an address would be one.
_SEARCHING = {f"{verb}{which}" for verb in ("remove", "replace") for which in ("", "_first", "_last")}
_JOINING = {"append", "prepend"}
_ON_TEXT = {"capitalize", "downcase", "escape", "upcase", "url_encode"} | _SEARCHING | _JOINING
_ON_LISTS = {"compact", "concat", "map", "reject", "reverse", "sort", "sort_natural", "uniq", "where"}
_HIDDEN = {"script", "style", "title"}
_SAFE_ATTRIBUTES = {
    "a": {"href", "title"},
    "img": {"alt", "height", "src", "width"},
    "ol": {"start"},
    **{cell: {"colspan", "rowspan"} for cell in ("td", "th")},
}


def as_text(name: str, value: object, args: tuple[object, ...]) -> tuple[object, tuple[object, ...]]:
    """Returns the value and the arguments as the filter with this name should get them."""
    if name in _ON_TEXT:  # Python would write None and True.
        value, args = _string(value), tuple(map(_string, args))
    if name in _ON_LISTS and value is None:  # Liquid would take it for a list of one.
        value = []
    if name in {"default", "join"} or has_tags(value):
        return value, args
    # What is searched for is meant letter by letter.
    sought = 1 if name in _SEARCHING or name == "split" else 0
    if name.startswith("replace") and any(map(has_tags, args[1:])) and not has_tags(args[0]):
        return Markup.escape(_text(value)), (Markup.escape(str(args[0])), *args[1:])
    return _text(value), (*(str(arg) if arg else arg for arg in args[:sought]), *map(_text, args[sought:]))


def unescape(markup: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), markup)


def has_tags(value: object) -> bool:
    return isinstance(value, Markup) and bool(_TAG.search(value))


def is_slow_to_parse(markup: str) -> bool:
    """Tags that are never closed, and the attributes of one tag, take a parser quadratic time."""
    return markup.count("<") > 8000 or any(
        tag.count(" ") > 2000 for tag in re.findall(r"<[A-Za-z][^>]*", re.sub(r"[\s/\"']", " ", markup))
    )


@with_environment
def sanitize(value: object, *, environment: Environment) -> str:
    """In a subject or a text part, it gives what a reader of that HTML would see."""
    safe = nh3.clean(_string(value), attributes=_SAFE_ATTRIBUTES, clean_content_tags=_HIDDEN)
    return Markup(safe) if environment.autoescape else plain_text.of(safe)


def strip_html(value: object) -> str:
    return html.unescape(nh3.clean(_string(value), tags=set(), clean_content_tags=_HIDDEN))


def truncate(value: object, length: object = 50, end: object = "...") -> str:
    text, most, ending = _string(value), int_arg(length, 50), _string(end)
    if has_tags(text):
        return Markup(Truncator(text).chars(most, _truncation(ending), html=True))
    return text if len(text) <= most else text[: max(most - len(ending), 0)] + ending


def truncatewords(value: object, count: object = 15, end: object = "...") -> str:
    text, most, ending = _string(value), max(int_arg(count, 15), 1), _string(end)
    if has_tags(text):
        return Markup(Truncator(text).words(most, _truncation(ending), html=True))
    return text if len(words := text.split()) <= most else " ".join(words[:most]) + ending


def squish(value: object) -> str:
    return Markup(string.squish(value)) if has_tags(value) else string.squish(_string(value))


@with_environment
def join(value: object, separator: object = " ", *, environment: Environment) -> Any:
    items = flatten(value) if isinstance(value, list | tuple | range) else [value]
    return array.join([*map(_string, items)], _string(separator), environment=environment)


def concat(value: object, more: object) -> Any:
    return array.concat(value, more or [])


FILTERS: dict[str, Callable[..., object]] = {
    function.__name__: function
    for function in (concat, join, sanitize, squish, strip_html, truncate, truncatewords)
}


def _string(value: object) -> str:
    return to_liquid_string(value, False)


def _truncation(ending: str) -> str:
    return "%(truncated_text)s" + html.escape(ending).replace("%", "%%")


def _text(value: object) -> object:
    if not isinstance(value, Markup) or has_tags(value):
        return value
    return unescape(str(value))
