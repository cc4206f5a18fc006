"""Where a word ends, in scripts with spaces and without."""

import functools
import re
import unicodedata

# These ranges go in a character class. A word of these scripts may begin or end at any letter.
UNSPACED = (
    "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Tibetan, Myanmar, Khmer
    "\u3005-\u3007\u3040-\u30ff\u31f0-\u31ff\uff66-\uff9f"  # kana
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # Han
    "\u1100-\u11ff\u3130-\u318f\uac00-\ud7ff"  # Hangul has spaces, but none before a particle
)
_UNSPACED = re.compile(f"[{UNSPACED}]")


def is_mark(character: str) -> bool:
    """Returns whether it is an accent or a vowel sign, which belongs to the letter before it.

    `\\w` matches neither.
    """
    return unicodedata.category(character) in {"Mn", "Mc"} and not "\ufe00" <= character <= "\ufe0f"


@functools.lru_cache(maxsize=20_000)
def is_spaced(character: str) -> bool:
    """Returns whether the character is part of a word that only a space or punctuation can end.

    An empty string is not.
    """
    return bool(character) and (character.isalnum() or is_mark(character)) and not _UNSPACED.match(character)
