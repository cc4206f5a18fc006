"""A user's proof of login, by token or by cookie, and the one check of whether it still holds."""

from collections.abc import Collection
from dataclasses import dataclass

from accounts.models import User
from core.db import sql
from core.errors import Unauthenticated


@dataclass(frozen=True, slots=True)
class Credential:
    user_id: str
    login_id: str
    stamp: str
    expires_at: float  # This is in seconds since the epoch.
    # This names the session at the adopter's provider, where one session gives out many tokens.
    session_id: str = ""


class BadToken(Unauthenticated):
    code = "invalid_token"
    message = "This token or key is not valid."


class TokenExpired(Unauthenticated):
    code = "token_expired"
    message = "This token has expired. Get a new one."


class Revoked(Unauthenticated):
    code = "revoked"
    message = "This login has been ended. Log in again."


class UserChanged(Unauthenticated):
    code = "user_changed"
    message = "Another user has logged in since this page was loaded."


_HOLDS = """
    accounts_user.id = {user_id} AND accounts_user.stamp = {stamp} AND is_active
    AND NOT EXISTS (SELECT 1 FROM accounts_endedlogin AS ended WHERE ended.id = {login_id})
"""
# Every request makes the single lookup, so it takes plain parameters and joins nothing.
_USER_FOR = "SELECT {columns} FROM accounts_user WHERE" + _HOLDS.format(
    user_id="%s", stamp="%s", login_id="%s"
)
_USERS_FOR = "SELECT {{columns}}, asked.login_id FROM {asked} AS asked JOIN accounts_user ON" + (
    _HOLDS.format(user_id="asked.user_id", stamp="asked.stamp", login_id="asked.login_id")
)


def user_for(credential: Credential) -> User:
    """Returns the credential's user.

    It reads the database every time, so that no cache can outlast a revocation.
    """
    if user := sql.first(User, _USER_FOR, [credential.user_id, credential.stamp, credential.login_id]):
        return user
    raise Revoked


def users_for(credentials: Collection[Credential]) -> dict[Credential, User]:
    """Does what `user_for` does, for many credentials at once. Those that are revoked are left out."""
    source, rows = sql.table(
        {(credential.user_id, credential.stamp, credential.login_id) for credential in credentials},
        user_id="text",
        stamp="text",
        login_id="text",
    )
    holding = sql.annotated(User, _USERS_FOR.format(asked=source), [rows])
    found = {(user.id, user.stamp, login_id): user for user, login_id in holding}
    return {
        credential: user
        for credential in credentials
        if (user := found.get((credential.user_id, credential.stamp, credential.login_id)))
    }


def revoked_among(credentials: Collection[Credential]) -> set[Credential]:
    return set(credentials).difference(users_for(credentials))
