"""Ending logins. Open sockets hear of it through `hooks.access_changing`."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.utils import timezone

from accounts import hooks
from accounts.auth.credentials import Credential
from accounts.models import EndedLogin, User, new_stamp
from core.db.batches import delete_in_batches
from core.db.transactions import atomic


@atomic
def revoke_all(*, user_ids: Collection[str]) -> None:
    """Ends every token, session and socket of these users."""
    hooks.access_changing(user_ids)
    User.objects.filter(id__in=user_ids).update(stamp=new_stamp(), revoked_at=timezone.now())
    hooks.revoked(hooks.Revoked.ALL_LOGINS, user_ids, None)


@atomic
def end_login(*, user_id: str, login_id: str, lasts_until: datetime | None = None) -> None:
    """Ends one session, or one pair of tokens with all that were refreshed from it."""
    hooks.access_changing([user_id])
    lifetimes = (settings.BELFRY_REFRESH_TOKEN_LIFETIME, settings.BELFRY_ACCESS_TOKEN_LIFETIME)
    longest = timezone.now() + timedelta(seconds=max(*lifetimes, settings.SESSION_COOKIE_AGE))
    ended = EndedLogin(id=login_id, expires_at=max(longest, lasts_until or longest))
    EndedLogin.objects.bulk_create([ended], ignore_conflicts=True)
    hooks.revoked(hooks.Revoked.LOGIN, [login_id], ended.expires_at.isoformat())


@atomic
def log_out(*, credential: Credential) -> None:
    """Ends the credential's login.

    A provider's session is not ended: with single sign-on, the same one may log the user in again.
    """
    lasts_until = datetime.fromtimestamp(credential.expires_at, UTC)
    end_login(user_id=credential.user_id, login_id=credential.login_id, lasts_until=lasts_until)
    if credential.session_id:
        hooks.session_left(credential.user_id, credential.session_id)


def forget_ended_logins() -> int:
    return delete_in_batches(EndedLogin.objects.filter(expires_at__lt=timezone.now()))


class RevokeOnPasswordChange:
    """Django tells its password validators of every change: by a page, the admin or `changepassword`."""

    def validate(self, password: str, user: User | None = None) -> None:
        pass

    def get_help_text(self) -> str:
        return "Changing it logs you out everywhere else."

    def password_changed(self, password: str, user: User) -> None:
        revoke_all(user_ids=[user.id])
        hooks.revoked(hooks.Revoked.PASSWORD, [user.id], None)
        user.refresh_from_db(fields=["stamp", "revoked_at"])
