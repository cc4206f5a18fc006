"""Keeps the API's latest refusals for the admin.

A refusal is only counted in memory, and a thread stores the counts. So no call waits for the database,
and a flood of refusals costs one small transaction in each interval. An error's message is never kept,
since it may quote what was sent.
"""

import hashlib
import re
import threading
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils import timezone

from accounts.auth import keys
from core.background import schedule
from core.db.transactions import atomic
from core.errors import Invalid
from core.http import request_id as request_ids
from core.http.middleware import Respond
from core.text.jsontext import loads
from operations.logs import route_of
from operations.models import RefusedCall

KEPT = 500
MAX_WAITING = 50  # A process notes this many kinds of refusal in one interval, and drops any others.

_INTERVAL = 2
API_PATHS = ("/api/", "/apps/")
_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
_FIELDS_NAMED = 5
_NAME = re.compile(r"[a-z][A-Za-z_]{0,31}")
_KEY = re.compile(rf"{keys.PREFIX}[0-9a-f]{{8}}")


class _Refusal(NamedTuple):
    method: str
    route: str
    status: int
    code: str
    field_names: str
    caller: str


class _Tally(NamedTuple):
    times: int
    request_id: str
    last_at: datetime


_lock = threading.Lock()
_waiting: dict[_Refusal, _Tally] = {}


def middleware(respond: Respond) -> Respond:
    def note_refusals(request: HttpRequest) -> HttpResponseBase:
        response = respond(request)
        if response.status_code >= 400 and request.path_info.startswith(API_PATHS):
            body = None
            with suppress(Invalid):
                body = loads(response.content) if isinstance(response, HttpResponse) else None
            authorization = request.headers.get("Authorization", "")
            note(request.method or "", route_of(request), response.status_code, body, authorization)
        return response

    return note_refusals


def note(method: str, route: str, status: int, body: Any, authorization: str, request_id: str = "") -> None:
    """Counts one refusal. `route` is a URL pattern, since a path may hold a name or a token."""
    error = body.get("error") if isinstance(body, dict) else None
    error = error if isinstance(error, dict) else {}
    refusal = _Refusal(
        method if method in _METHODS else "(other)",
        route[:200],
        status,
        str(error.get("code", ""))[:64],
        _field_names(error.get("fields") or {}),
        "a Pusher client" if route.startswith("/apps/") else _caller(authorization),
    )
    with _lock:
        if (before := _waiting.get(refusal)) or len(_waiting) < MAX_WAITING:
            times = before.times + 1 if before else 1
            _waiting[refusal] = _Tally(times, request_id or request_ids.current(), timezone.now())


def start() -> None:
    schedule.start_job(schedule.Job("refused_calls", _INTERVAL, store), threading.Event())


def store() -> None:
    with _lock:
        noted = dict(_waiting)
        _waiting.clear()
    if noted:
        _store(noted)


@atomic
def _store(noted: Mapping[_Refusal, _Tally]) -> None:
    by_digest = sorted((_digest(refusal), refusal) for refusal in noted)  # This orders the locks.
    RefusedCall.objects.bulk_create(
        [RefusedCall(digest=digest, **refusal._asdict()) for digest, refusal in by_digest],
        ignore_conflicts=True,
    )
    for digest, refusal in by_digest:
        times, request_id, last_at = noted[refusal]
        row = RefusedCall.objects.filter(digest=digest)
        row.update(count=F("count") + times, request_id=request_id, last_at=last_at)
    RefusedCall.objects.exclude(pk__in=RefusedCall.objects.order_by("-last_at").values("pk")[:KEPT]).delete()


def _digest(refusal: _Refusal) -> str:
    return hashlib.sha256(repr(refusal).encode()).hexdigest()[:32]


def _field_names(fields: Mapping[str, Any]) -> str:
    """A part of a path that does not look like a field's name, such as an index or an address, becomes *."""
    paths = (
        ".".join(part if _NAME.fullmatch(part) else "*" for part in name.split(".")[:6])
        for name in list(fields)[:_FIELDS_NAMED]
    )
    return ", ".join(dict.fromkeys(paths))[:400]


def _caller(authorization: str) -> str:
    """Of a key it keeps the first characters, which the list of keys shows too."""
    if key := _KEY.search(authorization):
        return key[0]
    return "a user's token" if authorization else "no key or token"
