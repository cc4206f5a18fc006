"""Changes to users and their blocks."""

import secrets
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError

from accounts import hooks
from accounts.auth.revocation import revoke_all
from accounts.models import Block, User
from accounts.people.acquaintances import visible_to
from accounts.personal_data.privacy import being_erased
from accounts.selectors import describe, users_by_id
from core.db.transactions import after_commit, atomic
from core.errors import Conflict, Invalid

Fields = Mapping[str, Any]

MAX_BLOCKS = 10_000

_ROLES = ("is_staff", "is_superuser")
_FOLDED = {"username": "folded_username", "display_name": "folded_name"}


class _Hashed(str):
    __slots__ = ()


def check_password_for(user: User, password: str, fields: Fields) -> None:
    """Raises a ValidationError if the password is weak, or like a name that `user` has with these fields."""
    names = {name: fields.get(name, getattr(user, name)) for name in ("username", "display_name", "email")}
    validate_password(password, User(**names))


def with_checked_password(user_id: str, fields: Fields) -> Fields:
    """Returns the fields of an API call with the password checked and hashed, ahead of any transaction."""
    if (password := fields.get("password")) and not isinstance(password, _Hashed):
        user = User.objects.filter(id=user_id).first() or User(username=user_id)
        try:
            check_password_for(user, password, fields)
        except ValidationError as error:
            raise Invalid.field("password", f"{' '.join(error.messages)} The user is {user_id}.") from None
    return _with_hashed_password(fields)


def _with_hashed_password(fields: Fields) -> Fields:
    """Hashing is slow, so it happens before any lock is taken."""
    if "password" not in fields or isinstance(fields["password"], _Hashed):
        return fields
    return {**fields, "password": _Hashed(make_password(fields["password"]))}


def upsert_user(*, user_id: str, fields: Fields) -> tuple[User, bool]:
    """Creates the user, or changes the fields given. Also returns whether it was new."""
    return upsert_each([(user_id, fields)])[0]


def upsert_each(changes: Sequence[tuple[str, Fields]]) -> list[tuple[User, bool]]:
    """Upserts users in turn. The changes share their queries until a user comes up a second time."""
    runs: list[dict[str, Fields]] = []
    for user_id, fields in changes:
        if not runs or user_id in runs[-1]:
            runs.append({})
        runs[-1][user_id] = fields
    results = []
    for run in runs:
        created, users = upsert_users(users=run), users_by_id(run)
        results += [(users[user_id], user_id in created) for user_id in run]
    return results


def upsert_users(*, users: Mapping[str, Fields]) -> set[str]:
    """Creates or changes the users, which are given by id, in one transaction.

    A `password` is plain text, or None for none. Returns the ids that were new.
    """
    users = {user_id: _with_hashed_password(fields) for user_id, fields in users.items()}
    try:
        return _upsert(users)
    except IntegrityError:
        # A concurrent call took a username. A second look names it, or finds that it was this same user.
        return _upsert(users)


@atomic
def block(*, blocker: User, blocked: User | str) -> None:
    """Takes a user or any id. An id that nobody has yet is blocked too."""
    blocked_id = blocked if isinstance(blocked, str) else blocked.id
    if blocker.id == blocked_id:
        raise Invalid("You cannot block yourself.", code="self_block")
    if blocker.blocks.exclude(blocked=blocked_id).count() >= MAX_BLOCKS:
        raise Conflict(f"You can block at most {MAX_BLOCKS} people.", code="too_many_blocks")
    # The block removes this person's notifications, which may be all that made them visible.
    was_visible = visible_to(blocker).filter(id=blocked_id).exists()
    person = User.objects.filter(id=blocked_id).first()
    then = {"was_visible": was_visible, "seen_as": person and describe(person)}
    if blocker.blocks.get_or_create(blocked_id=blocked_id, defaults=then)[1]:
        hooks.block_changed(blocker.id, blocked_id)


@atomic
def unblock(*, blocker: User, blocked_id: str) -> None:
    if Block.objects.filter(blocker=blocker, blocked=blocked_id).delete()[0]:
        hooks.block_changed(blocker.id, blocked_id)


@atomic
def _upsert(users: Mapping[str, Fields]) -> set[str]:
    if erasing := being_erased(users):
        raise Conflict(f"The user {erasing[0]} is being erased. Try again shortly.", code="being_erased")
    existing = users_by_id(users)

    def changing(name: str) -> list[str]:
        return [
            user_id
            for user_id, user in existing.items()
            if users[user_id].get(name, getattr(user, name)) != getattr(user, name)
        ]

    def losing(flag: str) -> list[str]:
        return [user_id for user_id in changing(flag) if getattr(existing[user_id], flag)]

    usernames = _usernames(users, existing)
    deactivated = losing("is_active")
    reactivated = [user_id for user_id in changing("is_active") if users[user_id]["is_active"]]
    logged_out = {*deactivated, *changing("password")}
    if affected := logged_out.union(*map(changing, _ROLES)):
        hooks.access_changing(affected)
    if logged_out:
        revoke_all(user_ids=logged_out)
    hooks.revoked(hooks.Revoked.DEACTIVATED, deactivated, None)
    hooks.revoked(hooks.Revoked.REACTIVATED, reactivated, None)
    hooks.revoked(hooks.Revoked.PASSWORD, changing("password"), None)
    hooks.revoked(hooks.Revoked.STAFF, losing("is_staff"), None)
    hooks.revoked(hooks.Revoked.SUPERUSER, losing("is_superuser"), None)
    if moved := changing("timezone"):
        hooks.timezone_changing({user_id: existing[user_id].timezone for user_id in moved})
        after_commit(hooks.timezone_changed, moved)
    if len(renamed := changing("username")) > 1:
        # Uniqueness is checked row by row, so names that change hands within one call are freed first.
        for user_id in renamed:
            User.objects.filter(id=user_id).update(username=secrets.token_hex(16))

    by_fields_given: defaultdict[frozenset[str], list[User]] = defaultdict(list)
    for user_id, fields in sorted(users.items()):
        values = {"password": UNUSABLE_PASSWORD_PREFIX, **fields, "username": usernames[user_id]}
        by_fields_given[frozenset(fields)].append(User(id=user_id, **values))
    for given, rows in by_fields_given.items():
        if given:
            changed = [*given, *(_FOLDED[name] for name in given if name in _FOLDED)]
            User.objects.bulk_create(rows, update_conflicts=True, unique_fields=["id"], update_fields=changed)
        else:
            User.objects.bulk_create(rows, ignore_conflicts=True)
    return set(users) - set(existing)


def _usernames(users: Mapping[str, Fields], existing: Mapping[str, User]) -> dict[str, str]:
    """Returns each user's name after the change. A new user without one is named by their id."""
    names = {user_id: user.username for user_id, user in existing.items()}
    names |= {user_id: fields["username"] for user_id, fields in users.items() if "username" in fields}
    unnamed = [user_id for user_id in users if user_id not in names]
    holders = User.objects.filter(username__in=[*names.values(), *unnamed]).values_list("id", "username")
    taken = {name for user_id, name in holders if user_id not in users}
    for name in names.values():
        if name in taken:
            problem = f"Another user is named {name}."
            raise Conflict(problem, code="username_taken", fields={"username": [problem]})
        taken.add(name)
    for user_id in unnamed:
        names[user_id] = f"{user_id}-{secrets.token_hex(4)}" if user_id in taken else user_id
    return names
