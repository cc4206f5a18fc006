"""Who is calling. `request.auth` is an ApiKey for a backend, and a Credential for a user."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from rest_framework.authentication import BaseAuthentication, SessionAuthentication
from rest_framework.request import Request

from accounts import keys, logins, tokens
from accounts.credentials import BadToken
from core import security_log
from core.errors import Unauthenticated


def bearer_token(header: str) -> str:
    scheme, _, token = header.strip().partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise BadToken("Write the header as `Authorization: Bearer …`.")
    return token.strip()


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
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
        return (found[0], logins.session_credential(request.session, found[0])) if found else None
