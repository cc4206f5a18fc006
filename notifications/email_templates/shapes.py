"""Makes an email's links absolute, and its text part, without parsing its HTML for each reader.

Parsing takes many times as long as rendering does. But the readers of a mailing get the same HTML apart from
a few short values. So those are written as numbered slots. What remains is the email's shape, which is parsed
once, and whose slots are then filled for each reader.
"""

import functools
import html
import re
from collections.abc import Callable, Sequence

from liquid import Markup

from notifications.email_templates import plain_text, strings
from notifications.email_templates.limits import MAX_OUTPUT_BYTES, Budget, Output, limit

# Unicode keeps these characters for a program's own use. A slot is a number between one of them and the last.
_VALUE, _LINK, _END = "\ufdd0", "\ufdd1", "\ufdd2"
_SLOT = re.compile(f"([{_VALUE}{_LINK}])([0-9]+){_END}")
# A value with tags, line breaks or a style that hides would change the text around it, and gets no slot.
_SIMPLE = re.compile(r"""(?!none$|hidden$|.*display ?:)[^\s<>"']++(?: [^\s<>"']++)*+""")
# This also finds tags in comments, where the buttons and backgrounds for Outlook are.
_TAG = re.compile(r"""<[A-Za-z](?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+>""")
_ATTRIBUTE = re.compile(r"""(?<=[\s"'])([\w:-]++)\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]++)""")
_LINKING = {"background", "href", "poster", "src"}
_IN_STYLE = re.compile(
    r"""(url\((?:['"]|&quot;|&#x27;|&#39;)?+)([^()'"]+?)(?=(?:['"]|&quot;|&#x27;|&#39;)?\))"""
)
_SCHEME = re.compile("([A-Za-z][A-Za-z0-9+.-]*):")
_SCRIPTS = {"javascript", "vbscript"}
_MAX_GROWTH = 5 * MAX_OUTPUT_BYTES  # The links of one email together have no more characters.


class Recorder(Output):
    """Takes a template's output. Liquid writes each value as Markup, and the template's own HTML as a str."""

    def __init__(self, source: str) -> None:
        super().__init__(source)
        self.values: list[str] = []

    def write(self, text: str) -> int:
        is_value, text = isinstance(text, Markup), str(text)
        for reserved in (_VALUE, _LINK, _END):
            text = text.replace(reserved, "")
        if not (is_value and _SIMPLE.fullmatch(text)):
            return super().write(text)
        slot = f"{_VALUE}{len(self.values)}{_END}"
        self.values.append(text)
        self.size += len(text.encode()) - len(slot.encode())
        return super().write(slot)


class Page:
    """One reader's HTML."""

    def __init__(self, recorded: Recorder, absolute: Callable[[str], str], budget: Budget) -> None:
        self._shape, self._values = _shape(recorded.getvalue()), recorded.values
        written = [_fill(link, self._values) for link in self._shape.links]
        checked = {}
        for link in dict.fromkeys(written):
            budget.spend()
            checked[link] = _checked(link, absolute)
        self._links = [checked[link] for link in written]
        limit(sum(map(len, self._links)), _MAX_GROWTH, "its links are too long")

    def html(self) -> str:
        return _fill(self._shape.html, self._values, self._links)

    def text(self) -> str:
        pieces = self._shape.text
        written = [pieces[0]]
        for kind, number, rest in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
            if kind == _VALUE:
                written.append(strings.unescape(self._values[int(number)]))
            else:
                written.append(
                    _after_words(strings.unescape(self._links[int(number)]), "".join(written[-5:]))
                )
            written.append(rest)
        return "".join(written)


class _Shape:
    """Its texts are split at the slots: a piece, a slot's kind, its number, the next piece, and so on."""

    def __init__(self, skeleton: str) -> None:
        self.links: list[list[str]] = []
        self._skeleton = _TAG.sub(lambda tag: _ATTRIBUTE.sub(self._with_slots, tag[0]), skeleton)
        self.html = _SLOT.split(self._skeleton)

    @functools.cached_property
    def text(self) -> list[str]:
        return _SLOT.split(plain_text.of(self._skeleton, lambda link: link if link[0] == _LINK else ""))

    def _with_slots(self, attribute: re.Match[str]) -> str:
        name, value = attribute.groups()
        if name.lower() in _LINKING:
            link = value[1:-1] if value[0] in "\"'" else value
            return f'{name}="{self._slot(link)}"'
        if name.lower() == "style":
            return _IN_STYLE.sub(lambda found: found[1] + self._slot(found[2]), attribute[0])
        return attribute[0]

    def _slot(self, link: str) -> str:
        self.links.append(_SLOT.split(link.replace('"', "&quot;")))
        return f"{_LINK}{len(self.links) - 1}{_END}"


_shape = functools.lru_cache(maxsize=32)(_Shape)


def _fill(pieces: list[str], values: Sequence[str], links: Sequence[str] = ()) -> str:
    written = [pieces[0]]
    for kind, number, rest in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        written += (values if kind == _VALUE else links)[int(number)], rest
    return "".join(written)


def _checked(written: str, absolute: Callable[[str], str]) -> str:
    """Takes a link as it stands in HTML, and returns it so."""
    if written.startswith(("https://", "http://", "#")):
        return written
    link = re.sub(r"[\x00-\x1f]", "", strings.unescape(written)).strip()
    if scheme := _SCHEME.match(link):
        return "" if scheme[1].lower() in _SCRIPTS else written
    return html.escape(absolute(link)) if link else ""


def _after_words(link: str, words: str) -> str:
    """A link's address follows its words, unless they are the address."""
    shown = link.removeprefix("mailto:").removeprefix("tel:")
    if link.startswith("#") or words.rstrip().endswith(shown):
        return ""
    return f" ({shown})" if words[-1:].strip() else f"({shown})"
