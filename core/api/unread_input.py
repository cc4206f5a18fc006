"""Refuses the input that a call would not read, since ignoring `?dry_run=true` would do the real thing.

What a call reads is taken from its `extend_schema`, so the OpenAPI file and this check cannot disagree.
"""

import re
from difflib import get_close_matches
from itertools import islice
from typing import Any, NamedTuple

from django.http import QueryDict
from rest_framework import serializers
from rest_framework.exceptions import UnsupportedMediaType
from rest_framework.request import Request
from rest_framework.views import APIView

from core.api.errors import MAX_FIELDS_NAMED, invalid
from core.errors import Invalid

_CACHE_BUSTER = "_"
_LONGEST_NAME = 100
_EMPTY_BODY = re.compile(rb"\s*(\{\s*\}\s*)?")
_NO_BODY = "This call takes no body."


class Declared(NamedTuple):
    parameters: dict[str, Any]  # These are serializer fields, by name.
    has_body: bool


_declared: dict[type, Declared] = {}


def refuse(view: APIView, request: Request) -> None:
    if (declared := declared_by(view, request.method or "")) is None:
        return
    if request.META.get("QUERY_STRING"):
        check_query(request.query_params, declared)
    if not declared.has_body and request.META.get("CONTENT_LENGTH"):
        _check_no_body(request)


def declared_by(view: APIView, method: str) -> Declared | None:
    """None is for a method that is not in the OpenAPI file, such as that of /metrics."""
    schema_class = getattr(getattr(view, method.lower()), "kwargs", {}).get("schema")
    if schema_class is None:
        return None
    if schema_class not in _declared:
        _declared[schema_class] = _read_schema(schema_class(), view, method)
    return _declared[schema_class]


def _read_schema(schema: Any, view: APIView, method: str) -> Declared:
    schema.view, schema.method = view, method
    queries = [query for query in schema.get_override_parameters() if isinstance(query, type)]
    parameters = {name: field for query in queries for name, field in query().fields.items()}
    return Declared(parameters, has_body=schema.get_request_serializer() is not None)


def check_query(query: QueryDict, declared: Declared) -> None:
    parameters = declared.parameters
    for name, values in query.lists():
        if name == _CACHE_BUSTER:
            continue
        if name not in parameters:
            shown = name[:_LONGEST_NAME]
            hint = "".join(f" Did you mean {guess}?" for guess in get_close_matches(shown, parameters, n=1))
            raise Invalid.field(shown or "url", f"This call has no such query parameter.{hint}")
        if "" in values:
            raise Invalid.field(name, "Give it a value, or leave it out.")
        if len(values) > 1 and not isinstance(parameters[name], serializers.ListField):
            raise Invalid.field(name, "Give it only once.")


def _check_no_body(request: Request) -> None:
    try:
        names = list(islice(request.data, MAX_FIELDS_NAMED))
    except UnsupportedMediaType:  # `curl -d '{}'` calls it a form.
        names = [] if _EMPTY_BODY.fullmatch(request.read()) else ["body"]
    if names:
        raise invalid({name: [_NO_BODY] for name in names})
