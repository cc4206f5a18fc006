"""Light Markdown: emphasis, strike-through, code, quotes, lists and links. HTML and images stay text."""

import re
from itertools import count

import nh3
from django.utils.html import linebreaks
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

_RULES = "emphasis strikethrough backticks fence blockquote list link autolink linkify newline escape"

# Thousands of brackets, or of lines in nested quotes, take the parser a hundred times as long as prose does.
# Prose of the greatest length has a few hundred steps: about two for each mark or line outside code.
_MOST_STEPS = 2000
_MOST_LINES = 1000


class _TooIntricateError(Exception):
    pass


def _count_step(state: StateInline, silent: bool) -> bool:
    if next(state.env["steps"]) > _MOST_STEPS:
        raise _TooIntricateError
    return False


_markdown = MarkdownIt("zero", {"breaks": True, "linkify": True}).enable(_RULES.split())
_markdown.inline.ruler.before("text", "count_step", _count_step)
assert _markdown.linkify is not None
_markdown.linkify.set({"fuzzy_link": False})  # or `setup.py` would be a link to Paraguay
_TAG = re.compile("<[^>]*>")
# Most messages: one line of words, in which the parser would find nothing.
_PLAIN = re.compile(r"(?![\d -])(?!.*_)[\w ,.;!?'%()-]+(?<! )")


def to_html(content: str) -> str:
    return f"<p>{content}</p>" if _PLAIN.fullmatch(content) else _rendered(content)


def _rendered(content: str) -> str:
    html = _markdown.renderer.render(_parse(content), _markdown.options, {})
    if content.strip() and not _TAG.sub("", html).strip():
        html = linebreaks(content, autoescape=True)  # too intricate, or an answer such as "+" or "1."
    return nh3.clean(
        html,
        tags={"p", "br", "em", "strong", "s", "code", "pre", "blockquote", "ul", "ol", "li", "a"},
        attributes={"a": {"href"}, "ol": {"start"}},
        url_schemes={"http", "https", "mailto"},
        link_rel="noopener noreferrer nofollow ugc",
        set_tag_attribute_values={"a": {"target": "_blank"}},
    ).strip()


def prose_of(content: str) -> str:
    """The text outside code and bare links, where an @ can be a mention."""
    if not (blocks := _parse(content)):
        return content
    pieces = []
    for block in blocks:
        in_address = False
        for token in block.children or ():
            if token.type in {"link_open", "link_close"}:
                in_address = token.type == "link_open" and token.info == "auto"
            pieces.append(token.content if token.type == "text" and not in_address else " ")
        pieces.append(" ")
    return "".join(pieces)


def excerpt(content: str, length: int = 200) -> str:
    """One line of plain text, for a quote or an alert."""
    line = " ".join(content.split())
    return line if len(line) <= length else f"{line[: length - 1]}…"


def _parse(content: str) -> list[Token]:
    """Nothing, for a text that would take too long."""
    if len(content.splitlines()) > _MOST_LINES:
        return []
    try:
        return _markdown.parse(content, {"steps": count()})
    except _TooIntricateError:
        return []
