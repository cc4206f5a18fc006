"""Tells the marks that format a text from the same characters in sums, paths, names and faces."""

import builtins
import re
import string
from itertools import accumulate

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from core.text.words import is_spaced

_PAIRED = {"em", "strong", "s"}
# What comes before or after a mark that is in the middle of something else.
_GLUE_BEFORE = {*"/\\.@=^>)]-"}
_GLUE_AFTER = re.compile(r"\d|[./\\]\w|[/\\]", re.ASCII)
# Only the word tells `__init__` from `__bold__`.
_MORE = "aenter aexit all author enter exit file future getattr main next proto pycache slots tests version"
_NAMES_IN_CODE = {*dir(type), *dir(int), *dir(dict), *dir(builtins), *map("__{}__".format, _MORE.split())}
_SNAKE_CASE = re.compile(r"[a-z0-9]+(?:_[a-z0-9]+)+")

_WORD = re.compile(r"\S+")
_ESCAPE = re.compile(r"\\[*_~`\[\]]|^\\[-+>#]|(?<=\d)\\[.)]$")
# The last is as in `build\_deps`. Inside a word these marks format nothing, so nobody needs to escape them.
_PATH_OR_FACE = re.compile(r"\b[A-Za-z]:\\|^\.{1,2}\\|\\\*\.\w|¯\\|^[^\\]*[\w%)]\\[_~]+\$?[^\W_]")


def install(markdown: MarkdownIt) -> None:
    markdown.inline.ruler.at("escape", _escape)


def restore_accidental(tokens: list[Token]) -> None:
    """Turns marks that were not meant to format back into text. The tokens are one paragraph's."""
    texts = ["\n" if token.tag == "br" else token.content for token in tokens]
    text, starts = "".join(texts), [0, *accumulate(map(len, texts))]
    opened: list[tuple[Token, int]] = []
    for token, start, end in zip(tokens, starts, starts[1:], strict=False):
        if token.tag in _PAIRED and token.nesting == 1:
            opened.append((token, start))
        elif token.tag in _PAIRED and opened:
            opening, first = opened.pop()
            if _is_accidental(token.markup, text[first - 1 : first], text[first:end], text[end : end + 2]):
                _as_text(opening, opening.markup)
                _as_text(token, token.markup)


def _is_accidental(mark: str, before: str, inside: str, after: str) -> bool:
    if not inside.strip(string.punctuation + " ") or f"{mark}{inside}{mark}" in _NAMES_IN_CODE:
        return True
    if mark == "__" and (_SNAKE_CASE.fullmatch(inside) or after.startswith(("(", " ="))):
        return True
    if mark in {"**", "~~"}:
        in_a_word = is_spaced(before) and is_spaced(after[:1])
        in_a_glob = inside[0] == inside[-1] == "/"
        return before == "\\" or in_a_glob or (in_a_word and not (before + inside + after[:1]).isalpha())
    return is_spaced(before) or before in _GLUE_BEFORE or inside[0] in "),/" or bool(_GLUE_AFTER.match(after))


def _as_text(token: Token, content: str) -> None:
    token.type, token.tag, token.nesting, token.content = "text", "", 0, content


def _escape(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "\\":
        return False
    known = state.env.setdefault("escapes", {})
    if state.src not in known:
        known[state.src] = _escapes_in(state.src)
    return state.pos in known[state.src] and rules_inline.escape(state, silent)


def _escapes_in(paragraph: str) -> set[int]:
    """A backslash escapes only a mark, and only in a word whose other backslashes do too."""
    positions: set[int] = set()
    for word in _WORD.finditer(paragraph):
        found = [word.start() + escape.start() for escape in _ESCAPE.finditer(word[0])]
        if len(found) == word[0].count("\\") and not _PATH_OR_FACE.search(word[0]):
            positions.update(found)
    return positions
