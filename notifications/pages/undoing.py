"""Undo for the inbox. An action's answer carries the signed steps that reverse it, so nothing is stored."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.core import signing
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from core.errors import Invalid
from notifications import services
from notifications.models import Notification, State

_MOST_UNDONE = 1000
_LIFETIME = timedelta(hours=1)
_SERVICES = {
    "read": services.mark_read,
    "unread": services.mark_unread,
    State.VISIBLE: services.unarchive,
    State.ARCHIVED: services.archive,
}


class Reversal(NamedTuple):
    back_to: str  # This is a state, "read", "unread" or "unmuted".
    keys: Sequence[str]
    until: str = ""


def reversals_of(action: str, rows: QuerySet[Notification]) -> list[Reversal]:
    """Notes how the rows are before an action changes them. Too many at once cannot be undone."""
    is_marking = action in {"read", "unread"}
    if is_marking:
        rows = rows.filter(read_at__isnull=action == "read")
    found = list(rows.values_list("id", "state", "due_at")[: _MOST_UNDONE + 1])
    if len(found) > _MOST_UNDONE:
        return []
    alike: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for notification_id, state, due_at in found:
        back_to = ("unread" if action == "read" else "read") if is_marking else state
        until = due_at.isoformat() if due_at and back_to == State.SNOOZED else ""
        alike[back_to, until].append(notification_id.hex)
    return [Reversal(back_to, keys, until) for (back_to, until), keys in alike.items()]


def token_for(user: User, reversals: Sequence[Reversal]) -> str:
    return signing.dumps(reversals, salt=_salt(user), compress=True) if reversals else ""


def undo(user: User, token: str) -> None:
    try:
        reversals = [
            Reversal(*reversal) for reversal in signing.loads(token, salt=_salt(user), max_age=_LIFETIME)
        ]
    except signing.BadSignature:
        raise Invalid(_("This can no longer be undone.")) from None
    for back_to, keys, until in reversals:
        if back_to == "unmuted":
            services.unmute(user=user, target=keys[0])
        elif back_to in _SERVICES:
            _SERVICES[back_to](user=user, ids=keys)
        elif until and (moment := datetime.fromisoformat(until)) > timezone.now():
            services.snooze(user=user, ids=keys, until=moment)
        else:  # Its snooze has ended meanwhile.
            services.unarchive(user=user, ids=keys)


def _salt(user: User) -> str:
    return f"inbox.undo:{user.id}"
