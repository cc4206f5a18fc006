"""Finds out who a socket belongs to: by the token in `auth`, by a header, or by the site's cookie."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from django.conf import settings
from django.http import parse_cookie
from django.http.request import split_domain_port, validate_host
from rest_framework import serializers

from accounts import logins
from accounts.api.authentication import bearer_token
from accounts.auth import outside_tokens, tokens
from accounts.auth.credentials import BadToken, Credential, Revoked, TokenExpired, user_for
from core import security_log
from core.api.fields import Flag, Text
from core.errors import Unauthenticated
from core.http import addresses
from core.text.jsontext import Json
from realtime.api.fields import Cursors
from realtime.gateway import closes
from realtime.gateway.closes import Close
from realtime.gateway.shapes import FrameData
from realtime.services.joining import GuestsOff

DEVICES = ("desktop", "mobile", "tablet", "other")
_MAX_TOKEN_LENGTH = 32 * 1024


class BadOrigin(Unauthenticated):
    code = "bad_origin"


class Auth(FrameData):
    token = Text(required=False, allow_null=True, allow_blank=True, max_length=_MAX_TOKEN_LENGTH)
    guest = Flag(required=False, allow_null=True)
    cursors = Cursors(required=False, allow_null=True)
    epoch = Text(required=False, allow_null=True, allow_blank=True)
    device = serializers.CharField(required=False, allow_null=True, allow_blank=True)
    platform = serializers.CharField(required=False, allow_null=True, allow_blank=True)
    replaces = Text(required=False, allow_null=True, allow_blank=True, max_length=100)


@dataclass(frozen=True, slots=True)
class Handshake:
    """This holds what is worth keeping of the HTTP request."""

    address: str
    authorization: str
    session_key: str
    same_origin: bool
    device: str
    platform: str

    @classmethod
    def of(cls, scope: Json) -> "Handshake":
        headers = {name.lower(): value.decode("latin-1") for name, value in scope["headers"]}
        agent = headers.get(b"user-agent", "")
        return cls(
            address=addresses.in_scope(scope),
            authorization=headers.get(b"authorization", ""),
            session_key=parse_cookie(headers.get(b"cookie", "")).get(settings.SESSION_COOKIE_NAME, ""),
            same_origin=_same_origin(headers.get(b"origin", ""), headers.get(b"host", "")),
            device=_first_in(agent, iPad="tablet", Tablet="tablet", Mobi="mobile", Mozilla="desktop")
            or "other",
            platform=_first_in(
                agent,
                iPhone="iOS",
                iPad="iOS",
                Android="Android",
                Windows="Windows",
                Mac="macOS",
                Linux="Linux",
            ),
        )

    @property
    def address_for_limits(self) -> str:
        return addresses.for_limits(self.address)

    def is_outside(self, token: str | None) -> bool:
        return outside_tokens.is_outside(token or self.authorization.strip().rpartition(" ")[2])

    def credential(self, token: str | None) -> Credential:
        """Returns the socket's credential. Whether it has been revoked is for the caller to ask."""
        if token or self.authorization:
            return tokens.credential_in(token or bearer_token(self.authorization))
        if not self.session_key:
            raise BadToken
        # A browser sends the cookie whichever site opens the socket.
        if not self.same_origin:
            raise BadOrigin
        return logins.authenticate_session(self.session_key)[1]

    def authenticate(self, token: str | None) -> Credential:
        try:
            credential = self.credential(token)
            user_for(credential)
        except Unauthenticated as refusal:
            self.note_failure(refusal)
            raise
        return credential

    def note_failure(self, refusal: Unauthenticated) -> None:
        security_log.login_failed(way="socket", reason=refusal.code, address=self.address)


def close_for(refusal: Unauthenticated) -> Close:
    kinds = {
        TokenExpired: closes.EXPIRED,
        Revoked: closes.REVOKED,
        BadOrigin: closes.BAD_ORIGIN,
        GuestsOff: closes.GUESTS_OFF,
    }
    return next((why for kind, why in kinds.items() if isinstance(refusal, kind)), closes.BAD_TOKEN)


def _same_origin(origin: str, host: str) -> bool:
    try:
        matches = bool(host) and urlsplit(origin).netloc.lower() == host.lower()
    except ValueError:
        return False
    return matches and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)


def _first_in(agent: str, **names: str) -> str:
    return next((name for mark, name in names.items() if mark in agent), "")
