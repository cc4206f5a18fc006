"""Light Markdown: emphasis, strike-through, code, quotes, lists and links. HTML and images stay text."""

import re

import nh3
from django.utils.html import linebreaks
from markdown_it.token import Token

from chat.markup.parser import parse, render

# Most messages: one line of words, in which the parser would find nothing.
_PLAIN = re.compile(r"(?![\d -])(?!.*_)[\w ,.;!?'%()-]+(?<! )")


def to_html(content: str) -> str:
    return f"<p>{content}</p>" if _PLAIN.fullmatch(content) else _rendered(content)


def to_text(content: str) -> str:
    """Returns what a reader sees, without the marks that format it."""
    if _PLAIN.fullmatch(content) or not (blocks := parse(content)):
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


def preview(content: str, length: int = 200) -> str:
    """Returns one line of plain text, for wherever a message is quoted."""
    return excerpt(to_text(content), length)


def excerpt(text: str, length: int = 200) -> str:
    line = " ".join(text.split())
    return line if len(line) <= length else f"{line[: length - 1]}…"


def _rendered(content: str) -> str:
    blocks = parse(content)
    return nh3.clean(
        render(blocks) if blocks or not content.strip() else linebreaks(content, autoescape=True),
        tags={"p", "br", "em", "strong", "s", "small", "code", "pre", "blockquote", "ul", "ol", "li", "a"},
        attributes={"a": {"href", "title"}, "ol": {"start"}, "li": {"value"}},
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
