"""Puts every failure of the API into its one error shape."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import PermissionDenied, RequestDataTooBig
from django.http import Http404, HttpResponse
from rest_framework import exceptions

from core.errors import Forbidden, Invalid, NotFound, Problem, TooLarge
from core.http.responses import problem_json

MAX_FIELDS_NAMED = 50


def handle_exception(error: Exception, context: Any) -> HttpResponse | None:
    problem = _as_problem(error)
    return problem_json(problem) if problem else None


def invalid(detail: Any) -> Invalid:
    """Converts DRF's nested errors, with each field named by its path, as in `sends.3.entity.id`."""
    fields: dict[str, list[str]] = {}
    for name, message in _flatten(detail, ()):
        if name in fields or len(fields) < MAX_FIELDS_NAMED:
            fields.setdefault(name, []).append(message)
    name, messages = next(iter(fields.items()))
    return Invalid(f"{name}: {messages[0]}", fields=fields)


def _as_problem(error: Exception) -> Problem | None:
    match error:
        case Problem():
            return error
        case exceptions.ValidationError():
            return invalid(error.detail)
        case Http404():
            return NotFound()
        case PermissionDenied():
            return Forbidden()
        case RequestDataTooBig():
            return TooLarge("The body is too large.")
        case exceptions.APIException():
            problem = Problem(str(error.detail), code=error.default_code)
            problem.status = error.status_code
            return problem
    return None


def _flatten(detail: Any, path: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    if isinstance(detail, dict):
        for key, inner in detail.items():
            # "body" is DRF's name here for an error of the object itself, not of one of its fields.
            yield from _flatten(inner, path if key == "body" else (*path, str(key)))
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _flatten(inner, path if isinstance(inner, str) else (*path, str(index)))
    else:
        yield ".".join(path) or "body", str(detail)
