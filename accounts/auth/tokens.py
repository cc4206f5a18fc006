"""Belfry's own user tokens."""

import hashlib
import secrets
import time
from collections.abc import Collection
from contextlib import suppress

from rest_framework_simplejwt.exceptions import ExpiredTokenError, TokenError
from rest_framework_simplejwt.tokens import AccessToken, RefreshToken, Token

from accounts.auth import outside_tokens
from accounts.auth.credentials import BadToken, Credential, TokenExpired, user_for, users_for
from accounts.models import EndedLogin, User
from core.errors import Conflict, Unauthenticated


def issue_tokens(user: User, *, login_id: str | None = None) -> dict[str, str]:
    if not user.is_active:
        raise Conflict("This user is not active. Activate them first.", code="inactive_user")
    refresh = RefreshToken.for_user(user)
    refresh["sid"] = login_id or secrets.token_hex(12)
    refresh["stamp"] = user.stamp
    return {"access": str(refresh.access_token), "refresh": str(refresh)}


def issue_for_session(user: User, session: str) -> dict[str, str]:
    """All tokens for one session of the adopter's product are one login, and so end together."""
    login_id = login_id_of(user, session)
    if EndedLogin.objects.filter(id=login_id).exists():
        raise Conflict("This session has been ended. Give each login a new one.", code="session_ended")
    return issue_tokens(user, login_id=login_id)


def login_id_of(user: User, session: str) -> str:
    """It is a digest, because a token's holder can read it."""
    return hashlib.sha256(f"{user.id}/{session}".encode()).hexdigest()


def refresh_tokens(refresh: str) -> dict[str, str]:
    credential = _read(RefreshToken, refresh)
    return issue_tokens(user_for(credential), login_id=credential.login_id)


def authenticate_token(access: str) -> tuple[User, Credential]:
    """For REST and sockets alike. Raises BadToken, TokenExpired or Revoked.

    An adopter's token may need their keys fetched, which blocks, and raises Unavailable when it fails.
    """
    if outside_tokens.is_outside(access):
        return outside_tokens.authenticate(access)
    credential = _read(AccessToken, access)
    return user_for(credential), credential


def valid_among(given: Collection[str]) -> dict[str, tuple[User, Credential]]:
    """The same for many of Belfry's own tokens. Any other, and any that is refused, is left out."""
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
    """For a caller that checks it against the database itself, with `users_for`."""
    if outside_tokens.is_outside(access):
        return outside_tokens.authenticate(access)[1]
    return _read(AccessToken, access)


def _read(kind: type[Token], encoded: str) -> Credential:
    try:
        token = kind(encoded)  # type: ignore[arg-type]
        credential = Credential(
            user_id=token["sub"], login_id=token["sid"], stamp=token["stamp"], expires_at=token["exp"]
        )
    except ExpiredTokenError:
        raise TokenExpired from None
    except (TokenError, KeyError, UnicodeError):
        raise BadToken from None
    if credential.expires_at <= time.time():  # the leeway is only for a token that seems too new
        raise TokenExpired
    return credential
