"""The logins that a user sees, and can end one by one."""

from datetime import datetime

from django.contrib.sessions.models import Session
from django.db.models import Exists, F, OuterRef, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from accounts.auth import revocation
from accounts.auth.credentials import Credential
from accounts.models import EndedLogin, Login, User
from core.db.batches import delete_in_batches
from core.db.transactions import atomic
from core.errors import NotFound
from core.text.jsontext import Json

ORDER = ("-created_at", "-id")

# Browsers claim each other's names, so the most specific is tried first.
_BROWSERS = {"Edg/": "Edge", "OPR/": "Opera", "Firefox": "Firefox", "Chrome": "Chrome", "Safari": "Safari"}
_SYSTEMS = {"Android": "Android", "like Mac": "iOS", "Mac": "macOS", "Windows": "Windows", "Linux": "Linux"}


def valid_logins() -> QuerySet[Login]:
    ended = EndedLogin.objects.filter(id=OuterRef("id"))
    return Login.objects.filter(~Exists(ended), stamp=F("user__stamp"), expires_at__gt=timezone.now())


def logins_of(user: User) -> QuerySet[Login]:
    return valid_logins().filter(user=user)


def describe_login(login: Login, current: Credential) -> Json:
    return {
        "id": login.id,
        "platform": login.platform or None,
        "created_at": login.created_at,
        "current": current.login_id == login.id,
    }


def remember(request: HttpRequest, credential: Credential, *, until: datetime, session_key: str = "") -> None:
    """Records a login when it begins or is renewed, from the request that its device made."""
    login = Login(
        id=credential.login_id,
        user_id=credential.user_id,
        stamp=credential.stamp,
        session_key=session_key,
        platform=_platform(request.headers.get("User-Agent", "")),
        expires_at=until,
    )
    renewed = ["stamp", "session_key", "platform", "expires_at"]
    Login.objects.bulk_create([login], update_conflicts=True, unique_fields=["id"], update_fields=renewed)


@atomic
def end(*, user: User, login_id: str) -> None:
    """Ends one login. Its sockets close, and its push devices get nothing more."""
    login = user.logins.filter(id=login_id).first()
    if login is None:
        raise NotFound("There is no such login.", code="login_not_found")
    revocation.end_login(user_id=user.id, login_id=login.id, lasts_until=login.expires_at)
    Session.objects.filter(session_key=login.session_key).delete()


def forget_expired() -> int:
    return delete_in_batches(Login.objects.filter(expires_at__lt=timezone.now()))


def _platform(user_agent: str) -> str:
    """Returns the browser and the system, such as "Firefox, Linux"."""
    found = (
        next((names[mark] for mark in names if mark in user_agent), "") for names in (_BROWSERS, _SYSTEMS)
    )
    return ", ".join(filter(None, found))
