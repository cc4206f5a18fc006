"""Export and erasure. Each app registers what it holds about a user."""

import hashlib
from collections.abc import Callable, Iterable
from datetime import timedelta

from axes.models import AccessAttempt
from django.db.models import CASCADE, SET_NULL, ManyToOneRel
from django.utils import timezone

from accounts.auth.revocation import revoke_all
from accounts.models import Erasure, User
from core.api import idempotency
from core.db import sql
from core.db.batches import delete_in_batches, one_by_one, update_in_batches
from core.db.timeouts import without_timeout
from core.db.transactions import atomic
from core.http import thread_pools
from core.text.jsontext import Json

_PROFILE = (
    "id",
    "username",
    "display_name",
    "email",
    "phone",
    "avatar_url",
    "data",
    "timezone",
    "locale",
    "is_active",
    "created_at",
    "last_login",
)
_ABANDONED_AFTER = timedelta(minutes=1)

_exporters: dict[str, Callable[[User], object]] = {}
_own_exporters: dict[str, Callable[[User], object]] = {}
_erasers: list[Callable[[User], object]] = []


def add_export(
    section: str, export: Callable[[User], object], *, for_self: Callable[[User], object] | None = None
) -> None:
    """Adds a section to the export.

    `export` returns anything that can be written as JSON, with an iterator for each long list.

    `for_self` takes its place in the user's own download, if some of it is for the backend alone.
    """
    _exporters[section], _own_exporters[section] = export, for_self or export


def add_eraser(erase: Callable[[User], object]) -> None:
    """Adds a step to erasure. `erase` opens its own transactions, and must be safe to run twice.

    Higher apps go first, and the user's row last. By then the user is inactive and logged out.
    """
    _erasers.append(erase)


def sections_of(user: User, *, for_self: bool = False) -> Json:
    """Returns the export, with iterators that read the database as they go.

    A user's `data` is the backend's, and not for them.
    """
    exporters = _own_exporters if for_self else _exporters
    return {
        "user": {name: getattr(user, name) for name in _PROFILE if not (for_self and name == "data")},
        "blocks": one_by_one(user.blocks.values("blocked_id", "created_at")),
        "logins": one_by_one(user.logins.values("platform", "created_at", "expires_at")),
        **{section: export(user) for section, export in exporters.items()},
    }


def erase_user(*, user: User) -> None:
    thread_pools.move_to(thread_pools.ERASURES)
    _begin_erasure(user)
    _finish_erasure(user.id)


def finish_abandoned_erasures() -> None:
    """Completes the erasures whose process died."""
    abandoned = Erasure.objects.filter(
        unfinished_id__gt="", requested_at__lt=timezone.now() - _ABANDONED_AFTER
    )
    for user_id in abandoned.values_list("unfinished_id", flat=True):
        _finish_erasure(user_id)


def digest_of(user_id: str) -> str:
    """Returns the digest of an id, which is all that is kept of an erased user."""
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
            _delete_with_related(user)
        Erasure.objects.filter(digest=digest_of(user_id)).update(unfinished_id="")


def _delete_with_related(user: User) -> None:
    """Deletes the user's related rows in batches, and then the user.

    Django would load all their followers, reactions and the like, and delete them in one transaction.
    """
    for relation in User._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel):
            rows = relation.field.model._base_manager.filter(**{relation.field.name: user})
            if relation.on_delete is CASCADE:
                delete_in_batches(rows)
            elif relation.on_delete is SET_NULL:
                update_in_batches(rows, {relation.field.name: None})
    user.delete()
