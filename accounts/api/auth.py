"""Logging in and out."""

from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.signals import user_logged_in
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ApiView, allow
from accounts.api.serializers import LoginSerializer, LogoutSerializer, RefreshSerializer, TokensSerializer
from accounts.auth import login_list, revocation, tokens
from accounts.logins import address_of
from core import security_log
from core.errors import Unauthenticated

_UNCACHED = {"Cache-Control": "no-store"}


def _logged_in(request: Request, issued: dict[str, str]) -> Response:
    until = datetime.now(UTC) + timedelta(seconds=settings.BELFRY_REFRESH_TOKEN_LIFETIME)
    login_list.remember(request, tokens.credential_in(issued["access"]), until=until)
    return Response(issued, headers=_UNCACHED)


class TokenView(ApiView):
    @extend_schema(summary="Log in with a password", request=LoginSerializer, responses=TokensSerializer)
    @allow(anyone=True)
    def post(self, request: Request) -> Response:
        body = LoginSerializer.parse(request.data)
        name = body.get("username") or body["email"]
        user = auth.authenticate(request._request, username=name, password=body["password"])
        if user is None:
            raise Unauthenticated("The name or the password is wrong.", code="wrong_password")
        user_logged_in.send(type(user), request=request._request, user=user)
        return _logged_in(request, tokens.issue_tokens(user))


class RefreshView(ApiView):
    @extend_schema(summary="Get new tokens", request=RefreshSerializer, responses=TokensSerializer)
    @allow(anyone=True)
    def post(self, request: Request) -> Response:
        try:
            fresh = tokens.refresh_tokens(RefreshSerializer.parse(request.data)["refresh"])
        except Unauthenticated as refusal:
            security_log.login_failed(way="refresh", reason=refusal.code, address=address_of(request))
            raise
        return _logged_in(request, fresh)


class LogoutView(ApiView):
    @extend_schema(
        summary="End this login and close its sockets", request=LogoutSerializer, responses={204: None}
    )
    @allow(users=True, idempotent=False)
    def post(self, request: Request) -> Response:
        if LogoutSerializer.parse(request.data)["everywhere"]:
            revocation.revoke_all(user_ids=[self.user.id])
        elif not self.by_proxy:  # A key that acts for the user has no login to end.
            revocation.log_out(credential=self.credential)
        if "Authorization" not in request.headers:
            request.session.flush()
        return Response(status=204)
