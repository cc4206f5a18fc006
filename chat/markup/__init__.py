"""Light Markdown: emphasis, strike-through, code, quotes, lists and links. HTML and images stay text.

A text that is `rich`, as an API key's is, may also have headings and tables.
"""

import re

import nh3
from django.utils.html import linebreaks
from markdown_it.token import Token

from chat.markup.parser import parse, render

# Most messages: one line of words, in which the parser would find nothing.
_PLAIN = re.compile(r"(?![\d -])(?!.*_)[\w ,.;!?'%()-]+(?<! )")
_RICH_TAG = re.compile(r"<(?:h[1-6]|table)>")
_TAGS = {"p", "br", "em", "strong", "s", "small", "code", "pre", "blockquote", "ul", "ol", "li", "a"}
_RICH_TAGS = {"h1", "h2", "h3", "h4", "h5", "h6", "table", "thead", "tbody", "tr", "th", "td"}


def to_html(content: str, *, rich: bool = False) -> str:
    return f"<p>{content}</p>" if _PLAIN.fullmatch(content) else _rendered(content, rich)


def is_rich(html: str) -> bool:
    """Tells from a message's HTML whether its text has to be read as `rich`."""
    return bool(_RICH_TAG.search(html))


def to_text(content: str, *, rich: bool = False) -> str:
    """Returns what a reader sees, without the marks that format it."""
    if _PLAIN.fullmatch(content) or not (blocks := parse(content, rich=rich)):
        return content
    return "".join(map(_text_of, blocks)).strip()


def prose_of(content: str) -> str:
    """Returns the text outside code and bare links, where an @ can be a mention."""
    if not (blocks := parse(content)):
        return content
    pieces = []
    for block in blocks:
        in_address = False
        for token in block.children or ():
            if token.type in {"link_open", "link_close"}:
                in_address = token.type == "link_open" and token.info == "auto"
            pieces.append(token.content if token.type == "text" and not in_address else "\n")
        pieces.append("\n")
    return "".join(pieces)


def preview(content: str, length: int = 200, *, rich: bool = False) -> str:
    """Returns one line of plain text, for wherever a message is quoted."""
    return excerpt(to_text(content, rich=rich), length)


def excerpt(text: str, length: int = 200) -> str:
    line = " ".join(text.split())
    return line if len(line) <= length else f"{line[: length - 1]}…"


def _rendered(content: str, rich: bool) -> str:
    blocks = parse(content, rich=rich)
    return nh3.clean(
        render(blocks) if blocks or not content.strip() else linebreaks(content, autoescape=True),
        tags=_TAGS | _RICH_TAGS,
        attributes={
            "a": {"href", "title"},
            "ol": {"start"},
            "li": {"value"},
            "th": {"align"},
            "td": {"align"},
        },
        url_schemes={"http", "https", "mailto"},
        link_rel="noopener noreferrer nofollow ugc",
        set_tag_attribute_values={"a": {"target": "_blank"}},
    ).strip()


def _text_of(token: Token) -> str:
    match token.type:
        case "inline":
            return "".join(map(_text_of, token.children or ())) + "\n"
        case "softbreak" | "hardbreak":
            return "\n"
        case "list_item_open":
            return f"{token.info}{token.markup} " if token.info else "• "
        case "fence":
            return f"{token.info}\n{token.content}".strip("\n") + "\n"
    return token.content
