"""The base of every REST view: who may call, how often, with what input, and `Idempotency-Key`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar

from django.db.models import Model
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.api.authentication import ON_BEHALF_OF, Proxy
from accounts.auth import body_limits
from accounts.auth.credentials import Credential
from accounts.logins import limit_address
from accounts.models import ApiKey, Scope, User
from accounts.personal_data import audit
from core.api import idempotency, unread_input
from core.errors import Forbidden, Unauthenticated
from core.throttling import limits, rates

Handler = TypeVar("Handler", bound=Callable[..., Any])

# The ASGI scope has this key if a frequent call was handed on after it had counted against its limits.
PAID = "belfry.paid"


@dataclass(frozen=True)
class Access:
    users: bool
    key: Scope | None
    anyone: bool
    idempotent: bool


class Caller(NamedTuple):
    name: str
    limit: limits.Limit
    payer: str  # The key or the user whose limit the call counts against.


def allow(
    *, users: bool = False, key: Scope | None = None, anyone: bool = False, idempotent: bool = True
) -> Callable[[Handler], Handler]:
    """Says who may call a method: users, API keys with a scope, or anyone. Without it, nobody may.

    `idempotent=False` ignores Idempotency-Key, for a POST whose answer must be fresh or must not be stored.
    """

    def mark(handler: Handler) -> Handler:
        handler.access = Access(users, key, anyone, idempotent and not anyone)  # type: ignore[attr-defined]
        return handler

    return mark


class ApiView(APIView):
    metadata_class = None

    @property
    def user(self) -> User:
        """Returns the calling user, in a method that only users may call, or when `by_key` is false."""
        assert isinstance(self.request.user, User)
        return self.request.user

    @property
    def credential(self) -> Credential:
        auth: object = self.request.auth
        assert isinstance(auth, Credential)
        return auth

    @property
    def by_key(self) -> bool:
        return isinstance(self.request.auth, ApiKey)

    @property
    def by_proxy(self) -> bool:
        """Returns whether a key acts for the user.

        The user has then received nothing, and has no login in the call.
        """
        return isinstance(self.request.auth, Proxy)

    @property
    def has_paid(self) -> bool:
        return PAID in getattr(self.request, "scope", ())

    def note_read(self, *rows: Model) -> None:
        note_read(self.request.auth, *rows)

    def access_for(self, method: str) -> Access | None:
        return getattr(getattr(self, method.lower(), None), "access", None)

    def perform_authentication(self, request: Request) -> None:
        """Does nothing.

        `initial` authenticates, so that a stale header does not get in the way of logging in.
        """

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        access = self.access_for(request.method or "")
        if access is None:
            self.http_method_not_allowed(request)
        elif access.anyone:
            limit_address(request)
            if body_limits.is_large(request):
                raise body_limits.needs_login()
            unread_input.refuse(self, request)
        else:
            caller = permit(request.auth, access)
            if not self.has_paid:
                self._pay(caller)
            unread_input.refuse(self, request)
            if request.method == "POST" and access.idempotent and idempotency.HEADER in request.headers:
                self.post: Any = partial(_post_once, self.post, caller.name)

    def _pay(self, caller: Caller) -> None:
        if self.by_key or self.by_proxy:
            limits.spend(caller.limit, caller.payer)
        else:
            body_limits.spend_for_user(self.request, caller.payer)


def note_read(auth: object, *rows: Model) -> None:
    """Puts a key's read of private words on record, also when it acts for a user."""
    if isinstance(auth, Proxy) and rows:
        audit.log_private_read(ApiKey.objects.get(id=auth.key_id), rows)
    elif isinstance(auth, ApiKey):
        audit.log_private_read(auth, rows)


def permit(auth: object, access: Access) -> Caller:
    """Raises unless this key or user may make the call."""
    if isinstance(auth, ApiKey):
        if access.key is None:
            raise Forbidden(
                "This call is made as a user. Send a user token, not an API key.", code="user_required"
            )
        if not auth.allows(access.key):
            raise Forbidden(f"This key lacks the scope {access.key}.", code="missing_scope")
        key_id = str(auth.id)
        return Caller(f"key:{key_id}", rates.key(), key_id)
    if isinstance(auth, Proxy):
        if not access.users:
            raise Forbidden(
                f"This call is not made as a user. Leave out {ON_BEHALF_OF}.", code="key_required"
            )
        return Caller(f"user:{auth.user_id}", rates.key(), auth.key_id)
    if isinstance(auth, Credential):
        if not access.users:
            raise Forbidden("This call needs an API key.", code="key_required")
        return Caller(f"user:{auth.user_id}", rates.user(), auth.user_id)
    raise Unauthenticated


def _post_once(post: Callable[..., Response], caller: str, request: Request, **kwargs: Any) -> Response:
    auth: object = request.auth
    claim = idempotency.claim_for(
        request.headers[idempotency.HEADER],
        caller=caller,
        via=auth.key_id if isinstance(auth, Proxy) else "",
        path=request.path_info,
        body=request.data,
    )
    return idempotency.answer_once(claim, partial(post, request, **kwargs))
