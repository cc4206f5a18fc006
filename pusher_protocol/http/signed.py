"""Finds the app that has signed a call to Pusher's HTTP API."""

import hashlib
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import unquote_plus

from core import security_log
from core.errors import Problem, Unauthenticated
from core.throttling import limits, rates
from pusher_protocol import names, signatures
from pusher_protocol.models import App
from pusher_protocol.services import apps

CLOCK_TOLERANCE = 600

_MAX_PARAMETERS = 20
_KEY = re.compile(names.KEY_PATTERN)
_TIME = re.compile(r"[0-9]{1,12}(\.[0-9]{1,9})?")


@dataclass(slots=True, eq=False)
class Call:
    method: str
    path: str  # This is without the URL prefix, which is not signed.
    query: str
    body: bytes
    address: str
    app_id: str | None  # Python's library leaves it out of one path.
    params: dict[str, str] = field(default_factory=dict)
    app: App | None = None  # A call that waits for a lock is run again, but is admitted once.


def admit_all(calls: Sequence[Call]) -> dict[Call, Problem]:
    """Gives each call its app and its parameters, and returns the refusals."""
    calls = [call for call in calls if call.app is None]
    for call in calls:
        call.params = _parameters(call.query)
    keys = {key for call in calls if _KEY.fullmatch(key := call.params.get("auth_key", ""))}
    found = apps.by_keys(keys) if keys else {}
    refusals: dict[Call, Problem] = {}
    signed = []
    for call in calls:
        try:
            signed.append((call, _verified(call, found.get(call.params.get("auth_key", "")))))
        except Unauthenticated as refusal:
            security_log.login_failed(way="pusher", reason=refusal.code, address=call.address)
            refusals[call] = refusal
    limit = rates.key()
    excesses = limits.spend_each([(limit, f"pusher:{app.id}") for _, app in signed])
    for (call, app), excess in zip(signed, excesses, strict=True):
        if excess:
            refusals[call] = excess
        else:
            call.app = app
    return refusals


def _parameters(query: str) -> dict[str, str]:
    """Returns none if there are too many. Of a repeated one, the last is both checked and used."""
    pairs = [pair.partition("=") for pair in query.split("&", _MAX_PARAMETERS) if pair]
    if len(pairs) > _MAX_PARAMETERS:
        return {}
    if "%" in query or "+" in query:
        return {unquote_plus(name).lower(): unquote_plus(value) for name, _, value in pairs}
    return {name.lower(): value for name, _, value in pairs}


def _verified(call: Call, app: App | None) -> App:
    params = call.params
    if app is None or call.app_id not in (None, app.id):
        raise Unauthenticated("auth_key is not the key of this app.", code="invalid_key")
    pairs = "&".join(f"{name}={params[name]}" for name in sorted(params) if name != "auth_signature")
    text = f"{call.method}\n{call.path}\n{pairs}"
    if not signatures.matches(
        params.get("auth_signature"), signatures.sign(app, text.encode(errors="replace"))
    ):
        raise Unauthenticated(
            f"auth_signature is not the HMAC-SHA256 of {text[:1000]!a}.", code="bad_signature"
        )
    stamp = params.get("auth_timestamp", "")
    if not _TIME.fullmatch(stamp) or abs(float(stamp) - time.time()) > CLOCK_TOLERANCE:
        problem = (
            f"auth_timestamp must be within {CLOCK_TOLERANCE} s of this server's time, {time.time():.0f}."
        )
        raise Unauthenticated(problem, code="bad_timestamp")
    if params.get("auth_version") != "1.0":
        raise Unauthenticated("auth_version must be 1.0.", code="bad_signature")
    if (call.body or "body_md5" in params) and params.get("body_md5") != _md5(call.body):
        raise Unauthenticated("body_md5 is not the MD5 of the body.", code="bad_signature")
    return app


def _md5(body: bytes) -> str:
    return hashlib.md5(body, usedforsecurity=False).hexdigest()
