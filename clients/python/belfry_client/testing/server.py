"""Takes a request as the server would: who may call, whether the input fits, and `Idempotency-Key`."""

import json
import re
import threading
from collections.abc import Collection
from typing import Any, NamedTuple
from urllib.parse import unquote

import httpx
from pydantic import ValidationError

from belfry_client import operations
from belfry_client.base import Json, Operation
from belfry_client.errors import BelfryError
from belfry_client.testing.blanks import blank
from belfry_client.testing.emails import MAX_ATTACHED_BYTES
from belfry_client.testing.state import State, invalid
from belfry_client.wire import adapter

KEY = "fake-key"

_MAX_BODY_BYTES = 4 * 1024 * 1024
_ATTACHED = re.compile(rb'"content"\s*:\s*"[\w+/=\\]*"')
# Paths with fewer ids come first, so that /users/bulk is not taken for a user.
_ROUTES = sorted(
    (operation for operation in vars(operations).values() if isinstance(operation, Operation)),
    key=lambda operation: operation.path.count("{}"),
)


class Call(NamedTuple):
    name: str
    ids: list[str]
    fields: Json
    user: str | None


class FakeServer:
    def __init__(self, link_schemes: Collection[str]) -> None:
        self.state = State(link_schemes)
        self.calls: list[Call] = []
        self._answered: dict[object, tuple[Json, int, Any]] = {}
        self._lock = threading.Lock()

    def answer(self, request: httpx.Request) -> httpx.Response:
        try:
            with self._lock:
                status, body = self._take(request)
        except BelfryError as error:
            refusal = {"code": error.code, "message": error.message, "fields": error.fields}
            return httpx.Response(error.status or 500, json={"error": refusal})
        return httpx.Response(status, content=body if isinstance(body, bytes) else json.dumps(body))

    def _take(self, request: httpx.Request) -> tuple[int, Any]:
        operation, ids = _route(request)
        user = self._caller(operation, request)
        call = Call(operation.name, ids, _checked(operation, request), user)
        key = (user, request.url.path, request.headers.get("Idempotency-Key") or object())
        if key not in self._answered:
            status = max(operation.answers)
            handler = getattr(self.state, operation.name.replace(".", "_"), None)
            known = handler(user, *ids, **call.fields) if handler else {}
            status = known.pop("_status", status)
            self._answered[key] = call.fields, status, blank(operation.answers[status], known)
            self.calls.append(call)
        fields, status, body = self._answered[key]
        if fields != call.fields:
            raise BelfryError("This key was used with another body.", status=409, code="idempotency_conflict")
        return status, body

    def _caller(self, operation: Operation, request: httpx.Request) -> str | None:
        user = unquote(request.headers["On-Behalf-Of"]) if "On-Behalf-Of" in request.headers else None
        if user is not None:
            self.state.users_get(None, user)
            if "user" not in operation.callers:
                raise BelfryError("This call needs an API key.", status=403, code="key_required")
        elif operation.callers == ("user",):
            raise BelfryError("This call is made as a user.", status=403, code="user_required")
        return user


def _route(request: httpx.Request) -> tuple[Operation, list[str]]:
    path = request.url.path.partition("/api/v1")[2]
    for route in _ROUTES:
        if route.method == request.method and (
            ids := re.fullmatch(route.path.replace("{}", "([^/]+)"), path)
        ):
            return route, list(ids.groups())
    raise AssertionError(f"The client has no call {request.method} {path}.")


def _checked(operation: Operation, request: httpx.Request) -> Json:
    """Returns the fields as they were sent."""
    query: Json = dict(request.url.params)
    _check_query(operation, request)
    if operation.body is None or operation.is_upload:
        return query
    attached = _ATTACHED.findall(request.content) if operation.name.startswith("notifications.send") else []
    if len(request.content) - min(sum(map(len, attached)), MAX_ATTACHED_BYTES * 3 // 2) > _MAX_BODY_BYTES:
        raise BelfryError("The body is too large.", status=413, code="too_large")
    body = json.loads(request.content)
    try:
        adapter(operation.body).validate_json(request.content, strict=True, extra="forbid")
    except ValidationError as error:
        first = error.errors()[0]
        raise invalid(_path_in(body, first["loc"], first["type"] == "missing"), first["msg"]) from None
    _check_storable(body, "")
    return query | body


def _check_query(operation: Operation, request: httpx.Request) -> None:
    for name, value in request.url.params.multi_items():
        if name not in (operation.query.__annotations__ if operation.query else ()):
            raise invalid(name, "This call has no such query parameter.")
        if not value:
            raise invalid(name, "Give it a value, or leave it out.")


def _path_in(value: Any, location: tuple[int | str, ...], is_missing: bool) -> str:
    """Returns the path of an error, without the names that pydantic adds for the members of a union."""
    steps = []
    for step in location:
        if step in (
            range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
        ):
            value = value[step]
            steps.append(step)
    return ".".join(map(str, [*steps, *location[-1:] * is_missing]))


def _check_storable(value: Any, path: str) -> None:
    if isinstance(value, str) and "\0" in value:
        raise invalid(path, "Text cannot hold NUL.")
    if isinstance(value, dict | list):
        for name, inner in value.items() if isinstance(value, dict) else enumerate(value):
            _check_storable(inner, f"{path}.{name}".lstrip("."))
