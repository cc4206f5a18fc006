"""A user's proof of login, by token or by cookie, and the one check of whether it still holds."""

from collections.abc import Collection
from dataclasses import dataclass

from accounts.models import EndedLogin, User
from core.db import sql
from core.errors import Unauthenticated


@dataclass(frozen=True, slots=True)
class Credential:
    user_id: str
    login_id: str
    stamp: str
    expires_at: float  # seconds since the epoch


class BadToken(Unauthenticated):
    code = "invalid_token"
    message = "This token or key is not valid."


class TokenExpired(Unauthenticated):
    code = "token_expired"
    message = "This token has expired. Get a new one."


class Revoked(Unauthenticated):
    code = "revoked"
    message = "This login has been ended. Log in again."


_USER_FOR = """
    SELECT * FROM accounts_user
    WHERE id = %s AND stamp = %s AND is_active
      AND NOT EXISTS (SELECT 1 FROM accounts_endedlogin WHERE id = %s)
"""


def user_for(credential: Credential) -> User:
    """Reads the database every time, so that no cache can outlast a revocation."""
    if user := sql.first(User, _USER_FOR, [credential.user_id, credential.stamp, credential.login_id]):
        return user
    raise Revoked


def revoked_among(credentials: Collection[Credential]) -> set[Credential]:
    """The same check for many at once."""
    users = User.objects.filter(id__in={each.user_id for each in credentials}, is_active=True)
    stamps = dict(users.values_list("id", "stamp"))
    logins = EndedLogin.objects.filter(id__in={each.login_id for each in credentials})
    ended = set(logins.values_list("id", flat=True))
    return {each for each in credentials if stamps.get(each.user_id) != each.stamp or each.login_id in ended}
