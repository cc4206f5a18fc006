"""A type's own email, in Liquid. It sees only the values that it is given, and its work is bounded."""

import functools
import re
import time
from collections.abc import Callable, Iterator, Mapping
from html.parser import HTMLParser
from io import StringIO
from typing import Any, NamedTuple, TextIO

from liquid import BoundTemplate, Environment, RenderContext
from liquid.ast import BlockNode
from liquid.builtin.expressions.primitive import RangeLiteral
from liquid.exceptions import LiquidError, ResourceLimitError
from liquid.filter import flatten
from liquid.output import LimitedStringIO

from core.text.jsontext import Json

MAX_SUBJECT_LENGTH = 500
MAX_BODY_LENGTH = 50_000
MAX_OUTPUT_BYTES = 200_000
MAX_ITERATIONS = 5000  # This counts all loops together, and is the longest list too.
MAX_SECONDS = 0.5  # This is the thread's own CPU time, so a busy machine fails no email.
_MAX_FILTER_CALLS = 20_000
_MAX_CHARACTERS_MADE = 20_000_000  # Filters and captures together make no more, which bounds the memory.
_MAX_NUMBER = 10**30

# One call of these could outgrow every limit before it returns. Each entry says whether a call would.
_OUTGROWS: dict[str, Callable[..., bool]] = {
    "replace": lambda value, old, new="", *_: str(value).count(old) * len(new) > MAX_OUTPUT_BYTES,
    "join": lambda value, separator="", *_: _length(value) * len(separator) > MAX_OUTPUT_BYTES,
    "date": lambda value, pattern="", *_: len(str(value)) + len(pattern) > 1000,
    "strip_html": lambda value, *_: str(value).count("<") * len(str(value)) > 10_000_000,
}
_MARKS = {
    "{{": (r"\{\{", r"\}\}"),
    "{%": (r"\{%", r"%\}"),
    **{tag: (rf"\{{%-?\s*{tag}\s*-?%\}}", rf"\{{%-?\s*end{tag}\s*-?%\}}") for tag in ("raw", "doc")},
}


class TemplateError(ValueError):
    """Its text may quote the template or its values, so it is for the template's author and for no log."""

    path = ""  # It is subject, html or text.


class Letter(NamedTuple):
    subject: str
    html: str
    text: str


def check(source: str) -> None:
    """Raises TemplateError, which gives the line."""
    _parse(source, escaping=True)


def render(email: Mapping[str, str], values: Json) -> Letter:
    """Raises TemplateError. An email without a `text` gets one that is made from its HTML."""
    sources = {name: email.get(name, "") for name in Letter._fields}
    templates = {name: _parse(source, escaping=name == "html") for name, source in sources.items()}
    budget, parts = _Budget(), dict[str, str]()
    for name, source in sources.items():
        try:
            output = LimitedStringIO(MAX_OUTPUT_BYTES)
            templates[name].render_with_context(_Context(templates[name], values, budget), output)
            parts[name] = output.getvalue() if source or name != "text" else _as_text(parts["html"], budget)
        except Exception as error:  # A filter may raise anything at a value that it did not expect.
            failure = _explained(error, source)
            failure.path = name if source else "html"
            raise failure from None
    return Letter(**parts)


class _Budget:
    """Limits the time and the memory of all the parts of one email together."""

    def __init__(self) -> None:
        self._deadline, self._made = time.thread_time() + MAX_SECONDS, 0

    def spend(self, value: object = None) -> None:
        size = _size(value)
        self._made += size
        _limit(size, MAX_OUTPUT_BYTES, "a value is too long")
        _limit(self._made, _MAX_CHARACTERS_MADE, "its values are too long")
        _limit(time.thread_time(), self._deadline, "it takes too long")


class _Context(RenderContext):
    iterations = calls = 0

    def __init__(self, template: BoundTemplate, values: Json, budget: _Budget) -> None:
        super().__init__(template, globals=values)
        self.budget = budget

    def raise_for_loop_limit(self, length: int = 1) -> None:
        """Liquid's own limit is for each loop, and would let any number of them follow one another."""
        self.iterations += length
        _limit(self.iterations, MAX_ITERATIONS, "loops run too often")

    def get(self, path: list[object], **options: Any) -> object:
        self.budget.spend()
        return super().get(path, **options)

    def assign(self, key: str, val: Any) -> None:
        self.budget.spend(val)
        super().assign(key, val)

    def filter(self, name: str, token: Any) -> Callable[..., object]:
        function = super().filter(name, token)

        def bounded(value: object, *args: object, **options: object) -> object:
            self.calls += 1
            _limit(self.calls, _MAX_FILTER_CALLS, "filters run too often")
            if name in _OUTGROWS and _OUTGROWS[name](value, *map(str, [*args, *options.values()])):
                raise ResourceLimitError(f"a value is too long for {name}", token=None)
            result = function(value, *args, **options)
            _limit(_length(result), MAX_ITERATIONS, "a list is too long")
            if isinstance(result, int):
                _limit(abs(result), _MAX_NUMBER, "a number is too large")
            self.budget.spend(result)
            return result

        return bounded


class _Block(BlockNode):
    __slots__ = ()

    def render_to_output(self, context: Any, buffer: TextIO) -> int:
        """Looks at the clock in every turn of a loop, even of one that reads no value and writes nothing."""
        context.budget.spend()
        return super().render_to_output(context, buffer)


class _Range(RangeLiteral):
    __slots__ = ()

    def evaluate(self, context: RenderContext) -> range:
        found = super().evaluate(context)
        _limit(found.stop - found.start, MAX_ITERATIONS, "a range is too long")
        return found


class _Environment(Environment):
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
    _refuse_slow_marks(source)
    try:
        template = environment.from_string(source)
        for piece in _walk(template.nodes, RenderContext(template)):
            if type(piece) in {RangeLiteral, BlockNode}:
                piece.__class__ = _Range if isinstance(piece, RangeLiteral) else _Block
            for applied in getattr(piece, "filters", None) or ():
                if applied.name not in environment.filters:
                    raise LiquidError(f"there is no filter {applied.name}", token=applied.token)
    except (LiquidError, RecursionError) as error:
        raise _explained(error, source) from None
    return template


def _refuse_slow_marks(source: str) -> None:
    """Liquid's lexer takes minutes over marks that are never closed, or that end in very many spaces."""
    problems = {"a tag ends in too many spaces": re.search(r"\s{200}-?[%}]\}", source)}
    for name, (opening, closing) in _MARKS.items():
        closed_until = max((found.start() for found in re.finditer(closing, source)), default=0)
        problems[f"{name} is never closed"] = re.compile(opening).search(source, closed_until)
    for problem, found in problems.items():
        if found:
            line = source.count("\n", 0, found.start()) + 1
            raise TemplateError(f"On line {line}: {problem}.")


def _walk(nodes: Any, context: RenderContext) -> Iterator[Any]:
    """Yields every node and every expression."""
    for node in nodes:
        yield node
        waiting = list(node.expressions())
        while waiting:
            yield (expression := waiting.pop())
            waiting += expression.children()
        yield from _walk(node.children(context), context)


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


def _limit(amount: float, most: float, problem: str) -> None:
    if amount > most:
        raise ResourceLimitError(problem, token=None)


def _size(value: object) -> int:
    """Returns about how many characters the value prints as. Lists share their items, and each use counts."""
    size, waiting = 0, [value]
    while waiting and size <= MAX_OUTPUT_BYTES:
        item = waiting.pop()
        size += len(item) if isinstance(item, str) else 1
        if isinstance(item, dict | list | tuple):
            waiting += item.items() if isinstance(item, dict) else item
    return size


def _length(value: object) -> int:
    return len(flatten(value)) if isinstance(value, list | tuple | range) else 1


class _Text(HTMLParser):
    _BLOCKS = frozenset({"br", "div", "h1", "h2", "h3", "h4", "hr", "li", "p", "table", "tr"})
    _UNSHOWN = frozenset({"script", "style", "title"})

    def __init__(self, budget: _Budget) -> None:
        super().__init__()
        self._budget = budget
        self.text, self._link, self._shown = StringIO(), "", True

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._shown = tag not in self._UNSHOWN
        self._link = (dict(attrs).get("href") or "") if tag == "a" else self._link
        self.text.write("\n" if tag in self._BLOCKS else " " if tag in {"td", "th"} else "")

    def handle_endtag(self, tag: str) -> None:
        self._shown = True
        if tag == "a" and self._link:
            self.text.write(f" ({self._link})")
            self._link = ""
        elif tag in self._BLOCKS - {"br", "li", "tr"}:
            self.text.write("\n")

    def handle_data(self, data: str) -> None:
        self._budget.spend()  # Tags that are never closed take the parser quadratic time.
        self.text.write(re.sub(r"\s+", " ", data) if self._shown else "")


def _as_text(html: str, budget: _Budget) -> str:
    reader = _Text(budget)
    reader.feed(html)
    reader.close()
    lines = (" ".join(line.split()) for line in reader.text.getvalue().split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
