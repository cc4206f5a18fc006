"""Makes the text that a reader of some HTML sees, with inscriptis."""

import re
from collections.abc import Callable, Mapping
from xml.etree.ElementTree import Element, TreeBuilder

from inscriptis import Inscriptis
from inscriptis.css_profiles import STRICT_CSS_PROFILE
from inscriptis.html_properties import Display
from inscriptis.model.config import ParserConfig
from inscriptis.model.html_element import HtmlElement
from lxml import etree

from notifications.email_templates.limits import limit

_MAX_ELEMENTS = 20_000
_MAX_OPEN = 2000  # For each stray end tag, the parser looks through all those that are open.
_MAX_LENGTH = 1_000_000  # Nested lists indent each line.
_MAX_DEPTH = 200  # Deeper tags only give their text, since inscriptis recurses.
# Emails are laid out with tables, which inscriptis would draw as columns hundreds of characters wide.
_READ_AS = {
    **dict.fromkeys(("td", "th"), "span"),
    **dict.fromkeys(("caption", "center", "dd", "details", "dt", "section", "summary", "tr"), "div"),
    **dict.fromkeys(("blockquote", "hr"), "p"),
    "table": "dl",
    "template": "script",
}
_CONFIG = ParserConfig(css=STRICT_CSS_PROFILE | {"dl": HtmlElement(display=Display.block, margin_before=1)})
_HIDDEN = re.compile(r"(?<![\w-])(display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_KEEPS_LINES = re.compile(r"white-space\s*:\s*pre", re.IGNORECASE)
_INVISIBLE = re.compile("[\u00ad\u034f\u200b\ufeff]")


def of(html: str, link: Callable[[str], str] = " ({})".format) -> str:
    """`link` gives what follows the words of a link, from its address."""
    parser = etree.HTMLParser(target=_Simplifier(link), huge_tree=True)
    parser.feed(html or " ")
    text = Inscriptis(parser.close(), _CONFIG).get_text()
    limit(len(text), _MAX_LENGTH, "its text part is too long")
    lines = (line.rstrip() for line in _INVISIBLE.sub("", text).replace("\xa0", " ").split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")


class _Simplifier:
    """Builds a tree without styles from the parser's events. Links and pictures become words."""

    def __init__(self, link: Callable[[str], str]) -> None:
        self._link, self._tree, self._count = link, TreeBuilder(), 0
        self._open: list[tuple[str, str]] = []  # Each has its tag, and the text that follows it.
        self._for_layout = [False]  # It says of each open table whether its rows are paragraphs.
        self._tree.start("body", {})

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._count += 1
        limit(self._count, _MAX_ELEMENTS, "it has too many tags to make a text part from")
        limit(len(self._open), _MAX_OPEN, "its tags are nested too deeply to make a text part from")
        style, name = attributes.get("style", ""), _READ_AS.get(tag, tag)
        if tag == "table":
            self._for_layout.append(attributes.get("role") == "presentation")
        elif tag == "tr" and self._for_layout[-1]:
            name = "p"
        kept = {"style": "white-space: pre"} if _KEEPS_LINES.search(style) else {}
        if "hidden" in attributes or _HIDDEN.search(style):
            kept = {"style": "display: none"}
        address = attributes.get("href") if tag == "a" else None
        self._open.append((name, self._link(address) if address else " " if tag in {"td", "th"} else ""))
        if len(self._open) <= _MAX_DEPTH:
            self._tree.start(name, kept)
        if tag == "img" and attributes.get("alt"):
            self._tree.data(f" {attributes['alt']} ")

    def end(self, tag: str) -> None:
        name, suffix = self._open.pop()
        self._tree.data(suffix)
        if tag == "table":
            self._for_layout.pop()
        if len(self._open) < _MAX_DEPTH:
            self._tree.end(name)

    def data(self, text: str) -> None:
        self._tree.data(text)

    def close(self) -> Element:
        while self._open:
            self.end("")
        return self._tree.end("body")
