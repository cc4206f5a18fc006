"""Parses and runs Liquid, within the limits, and notes the variables that have no value."""

import functools
import re
from collections.abc import Callable, Iterator
from typing import Any, TextIO

from liquid import BoundTemplate, Environment, RenderContext, is_undefined
from liquid.ast import BlockNode
from liquid.builtin.expressions import FilteredExpression, LoopExpression, Path
from liquid.builtin.expressions.primitive import RangeLiteral
from liquid.exceptions import LiquidError, ResourceLimitError
from liquid.filter import flatten

from core.text.jsontext import Json
from notifications.email_templates import formats, strings
from notifications.email_templates.limits import MAX_ITERATIONS, MAX_OUTPUT_BYTES, Budget, limit

_MAX_LIQUID_LENGTH = 50_000  # Only what is between the marks takes long to parse.
_MAX_FILTER_CALLS = 20_000
_MAX_NUMBER = 10**30

# One call of these could outgrow every limit before it returns. Each entry says whether a call would.
_OUTGROWS: dict[str, Callable[..., bool]] = {
    "replace": lambda value, old, new="", *_: str(value).count(old) * len(new) > MAX_OUTPUT_BYTES,
    "join": lambda value, separator="", *_: _length(value) * len(separator) > MAX_OUTPUT_BYTES,
    "date": lambda value, pattern="", *_: len(str(value)) + len(pattern) > 1000,
    **dict.fromkeys(("sanitize", "strip_html"), lambda value, *_: strings.is_slow_to_parse(str(value))),
    **dict.fromkeys(
        ("truncate", "truncatewords"),
        lambda value, *_: strings.has_tags(value) and value.count("<") * len(value) > 20_000_000,
    ),
}
_MARKS = {
    "{{": (r"\{\{", r"\}\}"),
    "{%": (r"\{%", r"%\}"),
    **{tag: (rf"\{{%-?\s*{tag}\s*-?%\}}", rf"\{{%-?\s*end{tag}\s*-?%\}}") for tag in ("raw", "doc")},
}


class TemplateError(ValueError):
    """Its text may quote the template or its values, so it is for the template's author and for no log."""

    path = ""  # It is subject, html or text.


class Context(RenderContext):
    iterations = calls = 0

    def __init__(self, template: BoundTemplate, values: Json, budget: Budget) -> None:
        super().__init__(template, globals=values)
        self.budget = budget
        self.missing: set[str] = set()

    def raise_for_loop_limit(self, length: int = 1) -> None:
        """Liquid's own limit is for each loop, and would let any number of them follow one another."""
        self.iterations += length
        limit(self.iterations, MAX_ITERATIONS, "loops run too often")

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
            limit(self.calls, _MAX_FILTER_CALLS, "filters run too often")
            value, args = strings.as_text(name, value, args)
            if name in _OUTGROWS and _OUTGROWS[name](value, *map(str, [*args, *options.values()])):
                raise ResourceLimitError(f"a value is too long for {name}", token=None)
            result = function(value, *args, **options)
            limit(_length(result), MAX_ITERATIONS, "a list is too long")
            if isinstance(result, int):
                limit(abs(result), _MAX_NUMBER, "a number is too large")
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
        limit(found.stop - found.start, MAX_ITERATIONS, "a range is too long")
        return found


class _Needed(Path):
    """A variable that leaves a gap in the email if it has no value."""

    __slots__ = ()

    def evaluate(self, context: Any) -> object:
        value = super().evaluate(context)
        if value is None or is_undefined(value):
            context.missing.add(str(self))
        return value


class _Environment(Environment):
    output_stream_limit = MAX_OUTPUT_BYTES
    local_namespace_limit = 5 * MAX_OUTPUT_BYTES


@functools.cache
def _environment(*, escaping: bool) -> Environment:
    environment = _Environment(autoescape=escaping)
    del environment.tags["include"], environment.tags["render"], environment.filters["safe"]
    environment.filters.update(formats.FILTERS | strings.FILTERS)
    return environment


@functools.lru_cache(maxsize=200)
def parse(source: str, *, escaping: bool) -> BoundTemplate:
    environment = _environment(escaping=escaping)
    _refuse_slow_marks(source)
    try:
        template = environment.from_string(source)
        for piece in _walk(template.nodes, RenderContext(template)):
            if type(piece) in {RangeLiteral, BlockNode}:
                piece.__class__ = _Range if isinstance(piece, RangeLiteral) else _Block
            for variable in _needed_by(piece):
                variable.__class__ = _Needed
            for applied in getattr(piece, "filters", None) or ():
                if applied.name not in environment.filters:
                    raise LiquidError(f"there is no filter {applied.name}", token=applied.token)
    except (LiquidError, RecursionError) as error:
        raise explained(error, source) from None
    return template


def _needed_by(piece: object) -> list[Any]:
    """A template that tests a variable, or gives it a default, expects that it may have no value."""
    used: list[object] = []
    if isinstance(piece, LoopExpression):
        used = [piece.iterable]
    elif isinstance(piece, FilteredExpression):
        filters = piece.filters or []
        defaults = [place for place, applied in enumerate(filters) if applied.name == "default"]
        used = [] if defaults else [piece.left]
        used += [given for applied in filters[max(defaults, default=0) :] for given in applied.children()]
    return [variable for variable in used if type(variable) is Path]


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
    if sum(map(len, re.findall(r"(?s)\{\{.*?\}\}|\{%.*?%\}", source))) > _MAX_LIQUID_LENGTH:
        raise TemplateError(
            f"It passes a limit: its Liquid tags have over {_MAX_LIQUID_LENGTH:,} characters."
        )


def _walk(nodes: Any, context: RenderContext) -> Iterator[Any]:
    """Yields every node and every expression."""
    for node in nodes:
        yield node
        waiting = list(node.expressions())
        while waiting:
            yield (expression := waiting.pop())
            waiting += expression.children()
        yield from _walk(node.children(context), context)


def explained(error: Exception, source: str) -> TemplateError:
    if isinstance(error, TemplateError):
        return error
    if not isinstance(error, LiquidError):
        return TemplateError(f"It could not be rendered ({type(error).__name__}).")
    at = error.token.start_index if error.token else None
    if at is None and isinstance(error, ResourceLimitError):
        return TemplateError(f"It passes a limit: {error.message}.")
    line = (source[:at] if at is not None and at >= 0 else source.rstrip()).count("\n") + 1
    return TemplateError(f"On line {line}: {error.message}.")


def _length(value: object) -> int:
    return len(flatten(value)) if isinstance(value, list | tuple | range) else 1
