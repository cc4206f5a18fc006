"""Keeps the indentation of a paragraph, which Markdown would drop. Pasted code needs no fence."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

_SHALLOW, _DEEP = 2, 4  # columns
_SIGN_OF_CODE = re.compile(r"[{}]|;$| = |\w\(.*\)|</\w", re.MULTILINE)
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)


def install(markdown: MarkdownIt) -> None:
    markdown.block.ruler.before("paragraph", "indented", _indented)


def _indented(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Inside a list or a quote, indentation only shows what belongs to it."""
    if state.level or (after := _end_of_indented(state, start, end)) is None:
        return False
    text = state.getLines(start, after, 0, False).rstrip()
    if max(state.sCount[start:after]) >= _DEEP or _SIGN_OF_CODE.search(text):
        state.push("fence", "code", 0).content = f"{text}\n"
    else:  # It is prose, whose links, mentions and emphasis must still work.
        state.push("paragraph_open", "p", 1)
        inline = state.push("inline", "", 0)
        inline.content, inline.children = _INDENT.sub(lambda indent: "\xa0" * len(indent[0]), text), []
        state.push("paragraph_close", "p", -1)
    state.line = after
    return True


def _end_of_indented(state: StateBlock, start: int, end: int) -> int | None:
    """Returns the line after this paragraph, or None if it has no indentation to keep.

    Once a line is indented, so that this may be code, neither a blank line nor a `-` ends the indented lines.
    """
    interrupters = state.md.block.ruler.getRules("paragraph")
    last, is_indented = start, False
    for number in range(start + 1, end):
        if state.isEmpty(number):
            continue
        has_indent = state.sCount[number] >= _SHALLOW
        goes_on = has_indent and (is_indented or state.sCount[start] >= _DEEP)
        if not goes_on and (
            number > last + 1 or any(rule(state, number, end, True) for rule in interrupters)
        ):
            break
        last, is_indented = number, is_indented or has_indent
    return last + 1 if is_indented or state.sCount[start] >= (_DEEP if last == start else _SHALLOW) else None
