"""Who is calling. `request.auth` is an ApiKey for a backend, and a Credential for a user.

A key that names a user in `On-Behalf-Of` counts as that user, with a Proxy for a Credential.
"""

import time
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from django.contrib.auth.models import AnonymousUser
from rest_framework.authentication import BaseAuthentication, SessionAuthentication
from rest_framework.request import Request

from accounts import logins
from accounts.auth import keys, tokens
from accounts.auth.credentials import BadToken, Credential, UserChanged
from accounts.models import ApiKey, Scope, User
from accounts.selectors import user_by_id
from core import security_log
from core.errors import Forbidden, Invalid, Unauthenticated
from core.ids import clean_id

ON_BEHALF_OF = "On-Behalf-Of"
# A cookie changes under an open page, so the page says whose it is.
EXPECTED_USER = "Belfry-User"


@dataclass(frozen=True, slots=True)
class Proxy(Credential):
    key_id: str = field(kw_only=True)


def bearer_token(header: str) -> str:
    scheme, _, token = header.strip().partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise BadToken("Write the header as `Authorization: Bearer …`.")
    return token.strip()


def _needs_key() -> Forbidden:
    return Forbidden(f"{ON_BEHALF_OF} needs an API key.", code="key_required")


def _on_behalf_of(named: str, key: object) -> tuple[User, Proxy]:
    if not isinstance(key, ApiKey):
        raise _needs_key()
    if not key.allows(Scope.TOKENS):
        raise Forbidden(f"{ON_BEHALF_OF} needs a key with the scope {Scope.TOKENS}.", code="missing_scope")
    try:
        user = user_by_id(clean_id(unquote(named.encode("ascii"), errors="strict")))
    except ValueError:
        raise Invalid.field(ON_BEHALF_OF, "Give a user's id, percent-encoded as UTF-8.") from None
    if not user.is_active:
        raise Forbidden("This user is deactivated.", code="inactive_user")
    return user, Proxy(user.id, "", user.stamp, time.time(), key_id=str(key.id))


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        found = self._bearer(request)
        if (named := request.headers.get(ON_BEHALF_OF)) is None or found is None:
            return found
        return _on_behalf_of(named, found[1])

    def _bearer(self, request: Request) -> tuple[Any, Any] | None:
        header = request.META.get("HTTP_AUTHORIZATION")
        if not header:
            return None
        try:
            secret = bearer_token(header)
            if secret.startswith(keys.PREFIX):
                return AnonymousUser(), keys.authenticate_key(secret)
            return tokens.authenticate_token(secret)
        except Unauthenticated as refusal:
            logins.limit_address(request)
            security_log.login_failed(way="rest", reason=refusal.code, address=logins.address_of(request))
            raise


class CookieAuthentication(SessionAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        found = super().authenticate(request)
        if found and ON_BEHALF_OF in request.headers:
            raise _needs_key()
        if found and (named := request.headers.get(EXPECTED_USER)) and unquote(named) != found[0].pk:
            raise UserChanged
        return (found[0], logins.session_credential(request.session, found[0])) if found else None
