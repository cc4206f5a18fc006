"""Light Markdown: emphasis, strike-through, code, quotes, lists and links. HTML and images stay text."""

import re

import nh3
from django.utils.html import linebreaks
from markdown_it import MarkdownIt

_RULES = "emphasis strikethrough backticks fence blockquote list link autolink linkify newline escape"

_markdown = MarkdownIt("zero", {"breaks": True, "linkify": True}).enable(_RULES.split())
assert _markdown.linkify is not None
_markdown.linkify.set({"fuzzy_link": False})  # or `setup.py` would be a link to Paraguay
_TAG = re.compile("<[^>]*>")


def to_html(content: str) -> str:
    html = _markdown.render(content)
    if content.strip() and not _TAG.sub("", html).strip():
        html = linebreaks(content, autoescape=True)  # "+" or "1." is an answer, not an empty list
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
    pieces = []
    for block in _markdown.parse(content):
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
