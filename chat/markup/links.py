"""What becomes a link, and where it ends."""

import re
from typing import Any

from linkify_it import LinkifyIt  # type: ignore[import-untyped]
from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline

from core.text import links

_TARGET = re.compile(r"https?://[^/?#]|mailto:.|/", re.IGNORECASE)
_NO_LABEL = re.compile(r"\[\s*\]")


class LinkingMarkdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Any other would hide what was typed, as in `handlers[0](event)`."""
        return bool(_TARGET.match(url))

    def normalizeLinkText(self, link: str) -> str:
        """An address is shown as it was typed, and not decoded."""
        return link


class _Finder(LinkifyIt):
    def test(self, text: str) -> Any:
        return super().test(links.set_apart(text))

    def match(self, text: str) -> Any:
        return super().match(links.set_apart(text))


def install(markdown: MarkdownIt) -> None:
    markdown.linkify = _Finder(options={"fuzzy_link": False})  # or `setup.py` would be a link to Paraguay
    markdown.inline.ruler.at("link", _link)
    markdown.inline.ruler.at("linkify", _address)


def _address(state: StateInline, silent: bool) -> bool:
    """Runs the library's rule for bare addresses on a copy of the paragraph, where each ends at a space."""
    if not (paragraph := state.src).startswith("://", state.pos):
        return False
    copies = state.env.setdefault("set_apart", {})
    if paragraph not in copies:
        copies[paragraph] = links.set_apart(paragraph)
    state.src = copies[paragraph]
    is_found = rules_inline.linkify(state, silent)
    state.src = paragraph
    return is_found


def _link(state: StateInline, silent: bool) -> bool:
    """Reads `[label](address)` as a link only when it has both parts."""
    start = state.pos
    if _NO_LABEL.match(state.src, start) or not rules_inline.link(state, True):
        return False
    end, state.pos = state.pos, start
    target = state.src[start:end].rpartition("](")[2]
    return bool(_TARGET.match(target.lstrip().removeprefix("<"))) and rules_inline.link(state, silent)
