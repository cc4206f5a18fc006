"""Export and erasure. Each app registers what it holds about a user."""

import hashlib
from collections.abc import Callable, Iterable
from datetime import timedelta

from axes.models import AccessAttempt
from django.utils import timezone

from accounts.models import Erasure, User
from accounts.revocation import revoke_all
from core.api import idempotency
from core.db import sql
from core.db.timeouts import without_timeout
from core.db.transactions import atomic
from core.jsontext import Json

_PROFILE = (
    "id",
    "username",
    "display_name",
    "email",
    "timezone",
    "locale",
    "is_active",
    "created_at",
    "last_login",
)
_ABANDONED_AFTER = timedelta(minutes=1)

_exporters: dict[str, Callable[[User], object]] = {}
_erasers: list[Callable[[User], object]] = []


def add_export(section: str, export: Callable[[User], object]) -> None:
    """`export` returns anything that can be written as JSON."""
    _exporters[section] = export


def add_eraser(erase: Callable[[User], object]) -> None:
    """`erase` opens its own transactions and bears being run twice.

    Higher apps go first, and the user's row last. By then the user is inactive and logged out.
    """
    _erasers.append(erase)


def export_user(*, user: User) -> Json:
    with without_timeout():
        return {
            "user": {name: getattr(user, name) for name in _PROFILE},
            "blocks": list(user.blocks.values("blocked_id", "created_at")),
            **{section: export(user) for section, export in _exporters.items()},
        }


def erase_user(*, user: User) -> None:
    _begin_erasure(user)
    _finish_erasure(user.id)


def finish_abandoned_erasures() -> None:
    """Completes those whose process died."""
    abandoned = Erasure.objects.filter(
        unfinished_id__gt="", requested_at__lt=timezone.now() - _ABANDONED_AFTER
    )
    for user_id in abandoned.values_list("unfinished_id", flat=True):
        _finish_erasure(user_id)


def digest_of(user_id: str) -> str:
    """All that is kept of an erased user."""
    return hashlib.sha256(user_id.encode()).hexdigest()


def erased_among(user_ids: Iterable[str]) -> set[str]:
    by_digest = {digest_of(user_id): user_id for user_id in user_ids}
    source, digests = sql.column(by_digest)
    found = sql.fetch(f"SELECT digest FROM accounts_erasure WHERE digest IN {source}", [digests])
    return {by_digest[digest] for (digest,) in found}


def being_erased(user_ids: Iterable[str]) -> list[str]:
    return list(
        Erasure.objects.filter(unfinished_id__in=list(user_ids)).values_list("unfinished_id", flat=True)
    )


@atomic
def _begin_erasure(user: User) -> None:
    revoke_all(user_ids=[user.id])
    User.objects.filter(id=user.id).update(is_active=False)
    Erasure(digest=digest_of(user.id), unfinished_id=user.id).save()


def _finish_erasure(user_id: str) -> None:
    with without_timeout():
        if user := User.objects.filter(id=user_id).first():
            for erase in _erasers:
                erase(user)
            idempotency.forget_user(user_id)
            AccessAttempt.objects.filter(username__in=[user.username.lower(), user.email.lower()]).delete()
            user.delete()
        Erasure.objects.filter(digest=digest_of(user_id)).update(unfinished_id="")
