"""Keeps an SMS in the GSM alphabet. With one other character, a segment holds 70 in place of 160."""

import string

_ALPHABET = frozenset(string.printable) - set("`\t\v") | set("£¥€¤§¡¿ÄÅÆÇÉÑÖØÜßàäåæèéìñòöøùüΓΔΘΛΞΠΣΦΨΩ")
_LOOK_ALIKES = str.maketrans(
    {
        **dict.fromkeys("“”„‟«»", '"'),
        **dict.fromkeys("‘’‚‛‹›", "'"),  # noqa: RUF001
        **dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-"),
        **dict.fromkeys("\t\u00a0\u2009\u202f", " "),
    }
)


def simplified(text: str) -> str:
    """Gives plain quotes, dashes and spaces. A text that needs Unicode anyway keeps its own."""
    plain = text.translate(_LOOK_ALIKES)
    return plain if _ALPHABET.issuperset(plain) else text
