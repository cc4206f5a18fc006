"""Passwords and sessions."""

import secrets
import time
from importlib import import_module
from typing import Any

from axes.utils import reset as reset_attempts
from django.conf import settings
from django.contrib import auth
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.hashers import make_password
from django.contrib.sessions.backends import db
from django.contrib.sessions.backends.base import SessionBase
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from accounts.auth.credentials import Credential, Revoked, user_for
from accounts.auth.revocation import end_login
from accounts.models import User
from accounts.people.mentions import users_named
from accounts.selectors import users_with_email
from core import security_log
from core.db.batches import delete_in_batches
from core.db.transactions import atomic
from core.errors import RateLimited, Unauthenticated
from core.http import addresses
from core.http.responses import problem_response
from core.text.folding import caseless
from core.throttling import limits, rates

_LOGIN_ID = "login_id"
_MAX_SHARING = 3  # This many accounts are tried, of those with one email or with one name in different cases.


class Suspended(Unauthenticated):
    """Only someone who gave the right password is told this."""

    code = "suspended"
    message = "This account is suspended."


class NameOrEmailBackend(ModelBackend):
    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **extra: Any,
    ) -> User | None:
        if not username or password is None:
            return None
        if request is not None:
            limit_address(request)
        named = users_named(username, User.objects.exclude(password__startswith="!"))
        candidates = [user for user in named if user.username == username] or named[:_MAX_SHARING]
        if "@" in username:
            by_email = users_with_email(username).exclude(password__startswith="!")
            candidates += by_email.order_by("created_at")[:_MAX_SHARING]
        candidates = [user for user in candidates if user.has_usable_password()]
        if not candidates:
            # This takes as long as a wrong password, so names cannot be told by timing.
            make_password(password)
        for user in sorted(candidates, key=lambda user: not user.is_active):
            if not user.check_password(password):
                continue
            if user.is_active:
                return user
            address = address_of(request) if request else ""
            security_log.login_failed(way="password", reason=Suspended.code, address=address)
            raise Suspended
        return None


def address_of(request: HttpRequest) -> str:
    return str(request.META.get("REMOTE_ADDR", ""))


def address_for_limits(request: HttpRequest) -> str:
    return addresses.for_limits(address_of(request))


def limit_address(request: HttpRequest) -> None:
    limits.spend(rates.address(), address_for_limits(request))


def session_credential(session: SessionBase, user: User) -> Credential:
    login_id = session.get(_LOGIN_ID, "")
    return Credential(user.id, login_id, user.stamp, expires_at=time.time() + session.get_expiry_age())


def authenticate_session(session_key: str) -> tuple[User, Credential]:
    """Returns the user and the credential of a socket that brings the site's cookie."""
    request = HttpRequest()
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(session_key)
    user = auth.get_user(request)
    if not isinstance(user, User):
        raise Revoked
    credential = session_credential(request.session, user)
    return user_for(credential), credential


def forget_expired_sessions() -> None:
    store = import_module(settings.SESSION_ENGINE).SessionStore
    if issubclass(store, db.SessionStore):  # Its own way is one transaction for all of them.
        delete_in_batches(store.get_model_class().objects.filter(expire_date__lt=timezone.now()))
    store.clear_expired()


def on_logged_in(request: HttpRequest, **extra: Any) -> None:
    if auth.SESSION_KEY in request.session:  # A login for tokens starts no session.
        request.session.setdefault(_LOGIN_ID, secrets.token_hex(12))


@atomic
def on_logged_out(request: HttpRequest, user: User | None, **extra: Any) -> None:
    if user is not None and _LOGIN_ID in request.session:
        # Django deletes the session only later. A tab whose socket closes asks at once who is logged in.
        request.session.delete()
        end_login(user_id=user.id, login_id=request.session[_LOGIN_ID])


def on_login_failed(request: HttpRequest | None = None, **extra: Any) -> None:
    address = address_of(request) if request else ""
    security_log.login_failed(way="password", reason="wrong_password", address=address)


def attempted_name(request: HttpRequest, credentials: dict[str, str] | None) -> str:
    """Returns the name under which django-axes counts an attempt.

    Names match in any case, so a spelling must not get attempts of its own.
    """
    return _counted_as((credentials or {}).get("username") or request.POST.get("username", ""))


def attempted_from(request: HttpRequest) -> str | None:
    """Returns the address under which django-axes counts an attempt. It would never find an empty one."""
    return address_for_limits(request) or None


def end_lockouts(user: User) -> None:
    for name in filter(None, (user.username, user.email)):
        reset_attempts(username=_counted_as(name))


def _counted_as(name: str) -> str:
    return caseless(name)[:255]


def locked_out(request: HttpRequest, *context: Any) -> HttpResponse:
    message = "Too many wrong passwords. Wait a few minutes, then try again."
    problem = RateLimited(message, code="too_many_logins", retry_after=settings.BELFRY_LOGIN_PAUSE)
    return problem_response(request, problem)
