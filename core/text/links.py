"""Where an address in running text must end. The libraries that find addresses know only ASCII's rules."""

import functools
import re
import unicodedata
from itertools import pairwise

from linkify_it import LinkifyIt  # type: ignore[import-untyped]

from core.text.words import UNSPACED

# These also stand inside words, and so in the address of many a Wikipedia article: hyphens, the en dash,
# the apostrophe, middle dots, Hebrew's hyphen and abbreviation marks, and Tibetan's syllable mark.
_INSIDE_WORDS = "\u2010\u2011\u2013\u2019\xb7\u30fb\u05be\u05f3\u05f4\u0f0b"
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+", re.IGNORECASE)
_SCHEME = re.compile(r"https?:(?=//)", re.IGNORECASE)
# This matches a Latin host that runs into the next word, as in `example.com에서`.
# In `www.abc中文.com` the host goes on.
_RUN_ON_HOST = re.compile(
    rf"((?ai:(?:https?://|\bwww\.)[\w.-]{{1,253}}\.[a-z]{{2,63}}(?::\d{{1,5}})?))"
    rf"[{UNSPACED}](?![\w-]{{0,63}}\.\w)"
)


@functools.cache
def _boundary() -> re.Pattern[str]:
    """Matches a character that is part of no address."""
    characters = map(chr, range(0x80, 0x20000))
    punctuation = "".join(
        character
        for character in characters
        if unicodedata.category(character)[0] == "P" and character not in _INSIDE_WORDS
    )
    return re.compile(
        rf"(?![\0-\x7f\w])[{punctuation}]|[{_INSIDE_WORDS}](?!\w)"
        rf"|[,;!](?=[{UNSPACED}])|[?:](?!\S)|[{UNSPACED}](?=(?i:https?://|www\.))"
    )


def set_apart(text: str) -> str:
    """Puts a space in place of each character that is part of no address, so that all else keeps its
    position.
    """
    return _RUN_ON_HOST.sub(r"\1 ", _boundary().sub(" ", text))


def pieces_of(text: str) -> list[str]:
    """Returns the text, cut so that no web address touches anything else."""
    apart = set_apart(text)
    cuts = {0, len(text)}
    for index, (typed, kept) in enumerate(zip(text, apart, strict=True)):
        if typed != kept:
            cuts |= {index, index + 1}
    end = 0
    for scheme in _SCHEME.finditer(apart):
        if scheme.start() >= end and (rest := _finder().test_schema_at(apart, scheme[0], scheme.end())):
            end = scheme.end() + rest
            cuts |= {scheme.start(), end}
    return [text[start:end] for start, end in pairwise(sorted(cuts))]


@functools.cache
def _finder() -> LinkifyIt:
    return LinkifyIt()


def addresses_in(text: str) -> list[range]:
    """Returns the positions that web addresses take up, with any ASCII punctuation that follows them."""
    return [range(*found.span()) for found in _ADDRESS.finditer(set_apart(text))]
