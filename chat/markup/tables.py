"""Tables, as GitHub writes them."""

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit

from chat.markup.blocks import line_at


def install(markdown: MarkdownIt) -> None:
    markdown.block.ruler.at("table", _table, {"alt": ["paragraph"]})


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The library would drop the cells of a row that is wider than the first, so that makes no table."""
    first_token = len(state.tokens)
    if not (is_table := rules_block.table(state, start, end, silent)) or silent:
        return is_table
    widths = [_width(line_at(state, number)) for number in range(start, state.line)]
    if max(widths) > widths[0]:
        del state.tokens[first_token:]
        state.line = start
        return False
    for token in state.tokens[first_token:]:
        if style := token.attrs.pop("style", None):  # A page's content policy may forbid styles.
            token.attrSet("align", str(style).removeprefix("text-align:"))
    return True


def _width(row: str) -> int:
    return len(escapedSplit(row.removeprefix("|").removesuffix("|")))
