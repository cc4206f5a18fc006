"""Belfry's own user tokens."""

import functools
import hashlib
import secrets
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from rest_framework_simplejwt.exceptions import ExpiredTokenError, TokenError
from rest_framework_simplejwt.tokens import AccessToken, RefreshToken, Token

from accounts.auth import outside_tokens
from accounts.auth.credentials import BadToken, Credential, TokenExpired, user_for, users_for
from accounts.models import EndedLogin, User
from accounts.selectors import UnknownUser, users_by_id
from core.db.sql import among
from core.errors import Conflict, Problem, Unauthenticated


class Wanted(NamedTuple):
    user_id: str
    session: str


def issue_tokens(user: User, *, login_id: str | None = None) -> dict[str, str]:
    if not user.is_active:
        raise Conflict("This user is not active. Activate them first.", code="inactive_user")
    refresh = RefreshToken.for_user(user)
    refresh["sid"] = login_id or secrets.token_hex(12)
    refresh["stamp"] = user.stamp
    return {"access": str(refresh.access_token), "refresh": str(refresh)}


def issue_for_each(wanted: Sequence[Wanted]) -> list[dict[str, str] | Problem]:
    """All tokens for one session of the adopter's product are one login, and so end together."""
    users = users_by_id({user_id for user_id, _ in wanted})
    login_ids = {
        (user_id, session): login_id_of(users[user_id], session)
        for user_id, session in wanted
        if session and user_id in users
    }
    ended = set()
    if login_ids:
        ended = set(EndedLogin.objects.filter(id__in=among(login_ids.values())).values_list("id", flat=True))

    def issue(user_id: str, session: str) -> dict[str, str] | Problem:
        if user_id not in users:
            return UnknownUser()
        if (login_id := login_ids.get((user_id, session))) in ended:
            return Conflict("This session has been ended. Give each login a new one.", code="session_ended")
        try:
            return issue_tokens(users[user_id], login_id=login_id)
        except Problem as problem:
            return problem

    return [issue(user_id, session) for user_id, session in wanted]


def login_id_of(user: User, session: str) -> str:
    """Returns the id of the session's login. It is a digest, because a token's holder can read it."""
    return hashlib.sha256(f"{user.id}/{session}".encode()).hexdigest()


def refresh_tokens(refresh: str) -> dict[str, str]:
    credential = _read(RefreshToken, refresh)
    return issue_tokens(user_for(credential), login_id=credential.login_id)


def authenticate_token(access: str) -> tuple[User, Credential]:
    """Checks a token from REST or from a socket. It raises BadToken, TokenExpired or Revoked.

    An adopter's token may need their keys fetched, which blocks, and raises Unavailable when it fails.
    """
    if outside_tokens.is_outside(access):
        return outside_tokens.authenticate(access)
    credential = _read(AccessToken, access)
    return user_for(credential), credential


def valid_among(given: Collection[str]) -> dict[str, tuple[User, Credential]]:
    """Checks many of Belfry's own tokens. Any other token, and any that is refused, is left out."""
    credentials = {}
    for access in given:
        with suppress(Unauthenticated):
            if not outside_tokens.is_outside(access):
                credentials[access] = _read(AccessToken, access)
    users = users_for(credentials.values()) if credentials else {}
    return {
        access: (users[credential], credential)
        for access, credential in credentials.items()
        if credential in users
    }


def credential_in(access: str) -> Credential:
    """Reads a credential, for a caller that checks it against the database itself with `users_for`."""
    if outside_tokens.is_outside(access):
        return outside_tokens.authenticate(access)[1]
    return _read(AccessToken, access)


def _read(kind: type[Token], encoded: str) -> Credential:
    credential = _signed(kind, encoded)  # type: ignore[arg-type]
    if credential.expires_at <= time.time():  # The leeway is only for a token that seems too new.
        raise TokenExpired
    return credential


@functools.lru_cache(maxsize=4096)
def _signed(kind: type[Token], encoded: str) -> Credential:
    """A signature that was good stays good. Expiry and revocation are checked each time."""
    try:
        token = kind(encoded)  # type: ignore[arg-type]
        return Credential(
            user_id=token["sub"], login_id=token["sid"], stamp=token["stamp"], expires_at=token["exp"]
        )
    except ExpiredTokenError:
        raise TokenExpired from None
    except (TokenError, KeyError, UnicodeError):
        raise BadToken from None
