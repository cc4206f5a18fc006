"""Ties Belfry's tokens to a browser's login, so that logging out ends them, their sockets and their push.

Push outlives a session that expires or is replaced, and Django sends no signal for either. So a cookie also
remembers the login: its user carries it on in their next session, and anyone else who logs in there ends it.
"""

import json
import secrets
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.http import HttpRequest, JsonResponse
from django.utils.crypto import salted_hmac

from belfry_client import Belfry, BelfryError, operations
from belfry_client.django import outbox
from belfry_client.django.flushing import entries

_LOGIN = "belfry_login"  # This name is used in the session, and as a cookie.
_COOKIE_AGE = 400 * 24 * 3600  # This is the most that browsers allow.


def answer_with_token(request: HttpRequest, belfry: Belfry, user_id: str) -> JsonResponse:
    for name in _names(request, user_id):
        try:
            access = belfry.users.token(user_id, session=name).access
            break
        except BelfryError as error:
            if error.code != "session_ended":
                raise
    login, session = {"user_id": user_id, "session": name}, getattr(request, "session", {})
    if session.get(_LOGIN) != login:
        session[_LOGIN] = login
    response = JsonResponse({"access": access})
    response.set_signed_cookie(
        _LOGIN,
        json.dumps(login),
        max_age=_COOKIE_AGE,
        domain=settings.SESSION_COOKIE_DOMAIN,
        path=settings.SESSION_COOKIE_PATH,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite=settings.SESSION_COOKIE_SAMESITE,
    )
    return response


def on_logged_in(request: HttpRequest | None, **extra: Any) -> None:
    """Makes the session's key unique. With signed cookies, two logins in one second would share theirs."""
    if (session := getattr(request, "session", None)) is not None:
        session.setdefault("belfry_nonce", secrets.token_hex(8))


def on_logged_out(request: HttpRequest | None, **extra: Any) -> None:
    """Ends the browser's session in Belfry.

    It goes through the outbox, so a logout neither waits for Belfry nor is lost while Belfry is down.
    """
    if request and (login := _remembered(request)):
        outbox.end_session(**login)


def _remembered(request: HttpRequest) -> dict[str, str] | None:
    in_session = getattr(request, "session", {}).get(_LOGIN)
    return in_session or json.loads(request.get_signed_cookie(_LOGIN, None) or "null")


def _names(request: HttpRequest, user_id: str) -> Iterator[str]:
    """Yields the names that this login may have in Belfry, best first.

    Belfry refuses a name that has been ended.
    """
    earlier = _remembered(request)
    if earlier and earlier["user_id"] != user_id:
        outbox.end_session(**earlier)
    elif earlier and not _is_ending(earlier["session"]):
        yield earlier["session"]
    if key := getattr(getattr(request, "session", None), "session_key", None):
        # It is derived, so that the first requests of two tabs agree.
        derived = salted_hmac(_LOGIN, key, algorithm="sha256").hexdigest()
        if not _is_ending(derived):
            yield derived
    yield secrets.token_hex(32)


def _is_ending(name: str) -> bool:
    return entries().filter(call=operations.USERS_REVOKE_TOKENS.name, body__contains=name).exists()
