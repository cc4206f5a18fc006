"""Code fences, quotes and lists, as people type them in a chat."""

import re
from collections.abc import Callable, Sequence

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

Rule = Callable[[StateBlock, int, int, bool], bool]

_OPENING = re.compile(r"`{3,}|~{3,}")
_LANGUAGE = re.compile(r"[A-Za-z][A-Za-z0-9+#-]{0,19}")
_NO_QUOTE = re.compile(r">(?:[\d=:]|[_.]?<)")  # >5, >=, and faces such as >_<
_NO_LIST = re.compile(r"0\d|\+")
_SIGNED_NUMBER = re.compile(r"[-*]\s+[$€£¥(.]?\d")


def install(markdown: MarkdownIt) -> None:
    """`alt` repeats which blocks each may interrupt, since replacing a rule forgets that."""
    ruler, interrupted = markdown.block.ruler, ["paragraph", "blockquote", "list"]
    ruler.at("fence", _fence, {"alt": interrupted})
    ruler.at("blockquote", _unless(_NO_QUOTE, rules_block.blockquote), {"alt": interrupted})
    ruler.at("list", _unless(_NO_LIST, _list), {"alt": ["paragraph", "blockquote"]})


def keep_numbers(tokens: Sequence[Token]) -> None:
    """An item keeps the number that was typed, where a browser would count on."""
    expected: dict[int, int] = {}  # by depth
    for token in tokens:
        if token.type == "ordered_list_open":
            expected.pop(token.level + 1, None)
        elif token.type == "list_item_open" and token.info:
            if (number := int(token.info)) != expected.get(token.level, number):
                token.attrSet("value", number)
            expected[token.level] = number + 1


def _fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Code may begin on the opening line, and end on the closing one. Only a lone word names a language."""
    line = line_at(state, start)
    if not (opening := _OPENING.match(line)) or start + 1 >= end:
        return False
    marks, first = opening[0], line[opening.end() :]
    if marks in first or not rules_block.fence(state, start, end, True):
        return False
    if silent:
        return True
    last = start + 1
    while last + 1 < end and not line_at(state, last).endswith(marks) and not _has_left(state, last):
        last += 1
    rules_block.fence(state, start, last + 1, False)
    token = state.tokens[-1]
    ends_in_code = token.content.rstrip().endswith(marks)
    if ends_in_code:
        token.content = token.content.rstrip().rstrip(marks[0]) + "\n"
    token.info = first.strip()
    if token.info and (ends_in_code or not token.content.strip() or not _LANGUAGE.fullmatch(token.info)):
        token.info, token.content = "", f"{first}\n{token.content}"
    return True


def _list(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    return not _starts_with_sign(state, start, end) and rules_block.list_block(state, start, end, silent)


def _starts_with_sign(state: StateBlock, start: int, end: int) -> bool:
    """Tells the minus of `- 2`, or of a line beside a `+` line, from the bullets of `- 2 eggs`, `- milk`."""
    line = line_at(state, start)
    is_next_item = state.sCount[start] < state.blkIndent
    if is_next_item or not line.startswith(("-", "*")):
        return False
    before, after = (line_at(state, number) if 0 <= number < end else "" for number in (start - 1, start + 1))
    if line[0] == "-" and "+ " in {before[:2], after[:2]}:
        return True
    is_in_list = any(map(str.isalpha, line)) and after[:2] == line[:2]
    return bool(_SIGNED_NUMBER.match(line)) and not is_in_list


def _has_left(state: StateBlock, number: int) -> bool:
    """Tells whether that line is outside the list item that holds the fence."""
    return not state.isEmpty(number) and state.sCount[number] < state.blkIndent


def _unless(exception: re.Pattern[str], rule: Rule) -> Rule:
    def narrowed(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        return not exception.match(line_at(state, start)) and rule(state, start, end, silent)

    return narrowed


def line_at(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()
