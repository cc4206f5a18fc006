"""What users do in their inbox. Each returns the unread count that follows.

They take notifications by `ids`, and `groups` by their keys. An id that is gone, or is another user's,
is passed over: so a repeat is harmless, and an id reveals nothing. A group stands for the members that one
list shows, which are those in `state`: deleting it from the inbox must spare what is held or archived.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime
from uuid import UUID

from django.utils import timezone

from accounts.models import User
from core.errors import Invalid
from notifications.models import State
from notifications.services import inbox_changes
from notifications.services.inbox_changes import InboxChange

Keys = Collection[UUID | str]


def mark_read(*, user: User, ids: Keys = (), groups: Keys = (), state: str = State.VISIBLE) -> int:
    return _change("read", user, ids, groups, state)


def mark_all_read(
    *, user: User, up_to_seq: int | None = None, tenant: str | None = None, types: Sequence[str] = ()
) -> int:
    """With the `seq` of the list that the user was looking at, it spares what has arrived since."""
    return inbox_changes.make(
        InboxChange("read", user.id, everything=True, up_to_seq=up_to_seq, tenant=tenant, types=types)
    )


def mark_unread(*, user: User, ids: Keys = (), groups: Keys = (), state: str = State.VISIBLE) -> int:
    return _change("unread", user, ids, groups, state)


def mark_seen(
    *,
    user: User,
    ids: Keys | None = None,
    groups: Keys = (),
    state: str = State.VISIBLE,
    up_to_seq: int | None = None,
    tenant: str | None = None,
) -> int:
    """Seen is "was on the screen": it leaves the unread count alone. Without ids or groups, it covers all."""
    if ids is None and not groups:
        return inbox_changes.make(
            InboxChange("seen", user.id, everything=True, up_to_seq=up_to_seq, tenant=tenant)
        )
    return _change("seen", user, ids or (), groups, state)


def archive(*, user: User, ids: Keys = (), groups: Keys = (), state: str = State.VISIBLE) -> int:
    return _change("archive", user, ids, groups, state)


def snooze(
    *, user: User, until: datetime, ids: Keys = (), groups: Keys = (), state: str = State.VISIBLE
) -> int:
    """They come back then, unread and at the top."""
    if until <= timezone.now():
        raise Invalid.field("until", "Choose a time in the future.")
    return _change("snooze", user, ids, groups, state, until=until.isoformat())


def unarchive(*, user: User, ids: Keys = (), groups: Keys = (), state: str = State.ARCHIVED) -> int:
    """Brings archived and snoozed notifications back to their old place."""
    return _change("unarchive", user, ids, groups, state)


def delete(*, user: User, ids: Keys = (), groups: Keys = (), state: str = State.VISIBLE) -> int:
    return _change("delete", user, ids, groups, state)


def _change(action: str, user: User, ids: Keys, groups: Keys, state: str, *, until: str | None = None) -> int:
    change = InboxChange(action, user.id, groups=[*map(str, _uuids(groups))], state=state, until=until)
    return inbox_changes.make(change, ids=_uuids(ids))


def _uuids(keys: Keys) -> list[UUID]:
    valid = []
    for key in keys:
        with suppress(ValueError):
            valid.append(UUID(str(key)))
    return valid
