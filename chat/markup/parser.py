"""CommonMark, less whatever would lose or change what someone typed."""

from collections.abc import Sequence
from itertools import count
from typing import Any

from markdown_it.common.utils import escapeHtml
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from chat.markup import blocks, indentation, links, marks, tables

_RULES = "emphasis strikethrough backticks fence blockquote list link autolink linkify newline escape"

# Thousands of brackets, or of lines in nested quotes, take the parser a hundred times as long as prose does.
# Prose of the greatest length has a few hundred steps: about two for each mark or line outside code.
_MOST_STEPS = 2000
_MOST_LINES = 1000
_GREATEST_LENGTH = 10_000  # A rich text may be longer, and has both limits again for each such length.


class _TooIntricateError(Exception):
    pass


def parse(content: str, *, rich: bool = False) -> list[Token]:
    """Returns no tokens for a text that must be shown as it is."""
    lengths = 1 + len(content) // _GREATEST_LENGTH if rich else 1
    if len(content.splitlines()) > _MOST_LINES * lengths:
        return []
    try:
        tokens = (_rich if rich else _markdown).parse(content, {"steps": count(_MOST_STEPS * lengths, -1)})
    except _TooIntricateError:
        return []
    if any(map(_loses_text, tokens)) or not any(token.content.strip() for token in tokens):
        return []  # such as the answers "+" and "1."
    blocks.keep_numbers(tokens)
    for token in tokens:
        marks.restore_accidental(token.children or [])
    return tokens


def render(tokens: Sequence[Token]) -> str:
    return str(_markdown.renderer.render(tokens, _markdown.options, {}))


def _loses_text(token: Token) -> bool:
    """The parser drops what is nested too deeply, and a browser the first digit of `07.`."""
    if token.nesting == 1 and token.level + 1 >= _markdown.options["maxNesting"]:
        return True
    return token.type == "list_item_open" and token.info[:-1].startswith("0")


def _count_step(state: StateInline, silent: bool) -> bool:
    if next(state.env["steps"]) < 0:
        raise _TooIntricateError
    return False


def _render_fence(renderer: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    language, code = escapeHtml(tokens[at].info), escapeHtml(tokens[at].content)
    caption = f"<p><small>{language}</small></p>\n" if language else ""
    return f"{caption}<pre><code>{code}</code></pre>\n"


def _new_parser() -> links.LinkingMarkdown:
    markdown = links.LinkingMarkdown("zero", {"breaks": True, "linkify": True})
    markdown.enable(_RULES.split())
    markdown.use(blocks.install).use(indentation.install).use(links.install).use(marks.install)
    markdown.inline.ruler.before("text", "count_step", _count_step)
    markdown.add_render_rule("fence", _render_fence)
    return markdown


_markdown = _new_parser()
_rich = _new_parser().enable(["heading", "table"]).use(tables.install)
