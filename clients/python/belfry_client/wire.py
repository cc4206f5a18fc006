"""Turns a method's arguments into a request, and the response into its result."""

import functools
import keyword
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote

import httpx
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_jsonable_python

from belfry_client.base import Json, Operation
from belfry_client.errors import BelfryError, not_from_belfry


@functools.cache
def adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def path_of(operation: Operation, ids: Sequence[object]) -> str:
    """Returns the path of a call.

    An id never reaches beyond its own segment, where it would make this another call.
    """
    if wrong := [
        given_id for given_id in ids if given_id is None or not str(given_id) or "/" in str(given_id)
    ]:
        problem = f"{wrong[0]!r} is not an id. An id is not empty, and has no /."
        raise BelfryError(problem, status=400, code="invalid")
    return operation.path.format(*(quote(str(given_id), safe=":").replace(".", "%2E") for given_id in ids))


def given(operation: Operation, fields: Mapping[str, Any]) -> Json:
    kept = {name: value for name, value in fields.items() if value is not None or name in operation.nullable}
    return kept if operation.is_upload else _with_wire_names(to_jsonable_python(kept))


def placed(operation: Operation, fields: Json) -> Json:
    """Returns the fields as keywords of `httpx.Client.build_request`."""
    if operation.body is None:
        return {"params": fields}
    in_query = operation.query.__annotations__ if operation.query else ()
    query = {name: value for name, value in fields.items() if name in in_query}
    body = {name: value for name, value in fields.items() if name not in in_query}
    return {"params": query, "files" if operation.is_upload else "json": body}


def result_of(operation: Operation, response: httpx.Response) -> Any:
    shape = operation.answers.get(response.status_code, ...)
    if shape is bytes:
        return response.content
    if shape is ...:
        raise not_from_belfry(response)
    try:
        return shape and adapter(shape).validate_json(response.content)
    except ValidationError as error:
        raise not_from_belfry(response) from error


def _with_wire_names(fields: Json) -> Json:
    """Renames `except_` to `except`, in a send, a batch or a schedule, and `from_` in an `email`."""
    named = {
        name[:-1] if name.endswith("_") and keyword.iskeyword(name[:-1]) else name: value
        for name, value in fields.items()
    }
    if isinstance(sends := named.get("sends"), list):
        named["sends"] = [_with_wire_names(send) if isinstance(send, dict) else send for send in sends]
    for name in ("send", "email"):
        if isinstance(named.get(name), dict):
            named[name] = _with_wire_names(named[name])
    return named
