"""A type's own email, in Liquid. It sees only the values that it is given, and its work is bounded."""

import functools
import re
from collections.abc import Callable, Iterator, Mapping, Sized
from html.parser import HTMLParser
from io import StringIO
from typing import Any, NamedTuple

from liquid import BoundTemplate, Environment, RenderContext
from liquid.builtin.expressions.primitive import RangeLiteral
from liquid.exceptions import LiquidError, ResourceLimitError

from core.text.jsontext import Json

MAX_SUBJECT_LENGTH = 500
MAX_BODY_LENGTH = 50_000
MAX_OUTPUT_BYTES = 200_000
MAX_ITERATIONS = 5000  # of all loops together
_MAX_FILTER_CALLS = 20_000
_MAX_NUMBER = 10**30
# These may repeat an argument for each character or item of their input.
_MULTIPLYING = {"replace", "join"}


class TemplateError(ValueError):
    """Its text may quote the template or its values, so it is for the template's author and for no log."""

    path = ""  # subject, html or text


class Letter(NamedTuple):
    subject: str
    html: str
    text: str


def check(source: str) -> None:
    """Raises TemplateError, which gives the line."""
    _parse(source, escaping=True)


def render(email: Mapping[str, str], values: Json) -> Letter:
    """Without a `text`, that is made from the HTML."""

    def part(name: str) -> str:
        try:
            return _parse(email[name], escaping=name == "html").render(**values)
        except Exception as error:  # a filter may raise anything at a value that it did not expect
            failure = _explained(error, email[name])
            failure.path = name
            raise failure from None

    subject, html = part("subject"), part("html")
    return Letter(subject, html, part("text") if email.get("text") else _as_text(html))


class _Context(RenderContext):
    iterations = calls = 0

    def raise_for_loop_limit(self, length: int = 1) -> None:
        """Liquid's own limit is for each loop, and would let any number of them follow one another."""
        self.iterations += length
        _limit(self.iterations, MAX_ITERATIONS, "loops run too often")

    def filter(self, name: str, token: Any) -> Callable[..., object]:
        function = super().filter(name, token)

        def bounded(value: object, *args: object, **options: object) -> object:
            self.calls += 1
            _limit(self.calls, _MAX_FILTER_CALLS, "filters run too often")
            if name in _MULTIPLYING and args:
                _limit(_size(value) * _size(args[-1]), 100 * MAX_OUTPUT_BYTES, "a value is too long")
            result = function(value, *args, **options)
            _limit(_size(result), MAX_OUTPUT_BYTES, "a value is too long")
            if isinstance(result, int):
                _limit(abs(result), _MAX_NUMBER, "a number is too large")
            return result

        return bounded


class _Range(RangeLiteral):
    __slots__ = ()

    def evaluate(self, context: RenderContext) -> range:
        found = super().evaluate(context)
        _limit(found.stop - found.start, MAX_ITERATIONS, "a range is too long")
        return found


class _Template(BoundTemplate):
    context_class = _Context


class _Environment(Environment):
    template_class = _Template
    output_stream_limit = MAX_OUTPUT_BYTES
    local_namespace_limit = 5 * MAX_OUTPUT_BYTES


@functools.cache
def _environment(*, escaping: bool) -> Environment:
    environment = _Environment(autoescape=escaping)
    del environment.tags["include"], environment.tags["render"], environment.filters["safe"]
    return environment


@functools.lru_cache(maxsize=200)
def _parse(source: str, *, escaping: bool) -> BoundTemplate:
    environment = _environment(escaping=escaping)
    try:
        template = environment.from_string(source)
        for expression in _expressions(template.nodes, RenderContext(template)):
            if isinstance(expression, RangeLiteral):
                expression.__class__ = _Range
            for applied in getattr(expression, "filters", None) or ():
                if applied.name not in environment.filters:
                    raise LiquidError(f"there is no filter {applied.name}", token=applied.token)
    except (LiquidError, RecursionError) as error:
        raise _explained(error, source) from None
    return template


def _expressions(nodes: Any, context: RenderContext) -> Iterator[Any]:
    for node in nodes:
        waiting = list(node.expressions())
        while waiting:
            yield (expression := waiting.pop())
            waiting += expression.children()
        yield from _expressions(node.children(context), context)


def _explained(error: Exception, source: str) -> TemplateError:
    if isinstance(error, TemplateError):
        return error
    if not isinstance(error, LiquidError):
        return TemplateError(f"It could not be rendered ({type(error).__name__}).")
    at = error.token.start_index if error.token else None
    if at is None and isinstance(error, ResourceLimitError):
        return TemplateError(f"It passes a limit: {error.message}.")
    line = (source[:at] if at is not None and at >= 0 else source.rstrip()).count("\n") + 1
    return TemplateError(f"On line {line}: {error.message}.")


def _limit(amount: int, most: int, problem: str) -> None:
    if amount > most:
        raise ResourceLimitError(problem, token=None)


def _size(value: object) -> int:
    if isinstance(value, list):
        return len(value) + sum(len(item) for item in value if isinstance(item, str))
    return len(value) if isinstance(value, Sized) else 1


class _Text(HTMLParser):
    _BLOCKS = frozenset({"br", "div", "h1", "h2", "h3", "h4", "hr", "li", "p", "table", "tr"})
    _UNSHOWN = frozenset({"script", "style", "title"})

    def __init__(self) -> None:
        super().__init__()
        self.text, self._link, self._shown = StringIO(), "", True

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._shown = tag not in self._UNSHOWN
        self._link = (dict(attrs).get("href") or "") if tag == "a" else self._link
        self.text.write("\n" if tag in self._BLOCKS else " " if tag in {"td", "th"} else "")

    def handle_endtag(self, tag: str) -> None:
        self._shown = True
        if tag == "a" and self._link:
            self.text.write(f" ({self._link})")
        elif tag in self._BLOCKS - {"br", "li", "tr"}:
            self.text.write("\n")

    def handle_data(self, data: str) -> None:
        self.text.write(re.sub(r"\s+", " ", data) if self._shown else "")


def _as_text(html: str) -> str:
    reader = _Text()
    reader.feed(html)
    reader.close()
    lines = (" ".join(line.split()) for line in reader.text.getvalue().split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
