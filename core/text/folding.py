"""The forms in which texts are compared. Python makes them, because each database folds in its own way.

`folded` is stored. After a change to it, add a migration that indexes users and messages again.
"""

import functools
import re
import unicodedata
from collections.abc import Iterator

# Marks that people often leave out. The vowel signs of Indic scripts and Thai, and the voicing marks of
# kana, make another word, so they are not here.
_OPTIONAL = re.compile(
    "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff"  # the accents of Latin, Greek and Cyrillic
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # Hebrew points
    "\u0640\u064b-\u065f\u0670"  # Arabic vowels, and the stroke that stretches a word
    "\ufe00-\ufe0f\U000e0100-\U000e01ef\ufffe\uffff]"  # variation selectors, and non-characters
)
# These are letters that Unicode does not take apart, and those that keyboards type for one another.
_ALIKE = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "æ": "ae", "œ": "oe"}
    | {"\u2019": "'", "\u06cc": "\u064a", "\u06a9": "\u0643"}  # the apostrophe; Persian yeh and kaf
)
_TURKISH_I = str.maketrans("\u0130\u0131", "ii")
# Composing takes quadratic time in a run of marks, so a run that no language has is broken up meanwhile.
_LONG_RUN, _BREAK = re.compile(r"[^\w\s]{30}"), "\u034f"


def caseless(text: str) -> str:
    """Returns the text without differences of case or width, and without invisible characters."""
    return text.lower() if text.isascii() else _composed("".join(map(_caseless, text)))


def folded(text: str) -> str:
    """Does what `caseless` does, and also removes accents."""
    return text.lower() if text.isascii() else _composed("".join(map(_folded, text)))


def search_words(query: str) -> list[str]:
    """Returns the query's words. A text matches when its folded form holds each of them."""
    return list(dict.fromkeys(folded(query).split()))


def matches_in(text: str, query: str) -> Iterator[tuple[int, int]]:
    """Returns where the query's words start and end in the text as it was written."""
    if not (words := sorted("".join(map(_folded, query)).split(), key=len, reverse=True)):
        return
    pieces = list(map(_folded, text))
    origins = [at for at, piece in enumerate(pieces) for _ in piece] + [len(text)]
    done = 0
    for found in re.finditer("|".join(map(re.escape, words)), "".join(pieces)):
        start = max(origins[found.start()], done)
        end = max(origins[found.end() - 1] + 1, origins[found.end()])
        if start < end:
            yield start, (done := end)


@functools.lru_cache(maxsize=20_000)
def _caseless(character: str) -> str:
    if unicodedata.category(character) == "Cf":
        return ""
    return unicodedata.normalize("NFKD", character.translate(_TURKISH_I)).casefold()


@functools.lru_cache(maxsize=20_000)
def _folded(character: str) -> str:
    return _OPTIONAL.sub("", _caseless(character)).translate(_ALIKE)


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", _LONG_RUN.sub(rf"\g<0>{_BREAK}", text)).replace(_BREAK, "")
