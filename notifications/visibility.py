"""A notification with `within` is for those who may see that room.

Every read asks, so a loss of access hides at once. `engine.losses` then removes the rows.
"""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db.models import BooleanField, Func, Q

from notifications.models import Notification
from realtime.services.access import admits, refused_pairs

# For a stored unread count: how many of those in it are hidden. It reads nothing unless a loss is pending.
_HIDDEN = f"""
    CASE WHEN EXISTS (SELECT 1 FROM notifications_accessloss) THEN (
        SELECT count(*) FROM notifications_notification AS hidden
        WHERE hidden.user_id = {{user}} AND hidden.within IS NOT NULL {{more}}
          AND hidden.state = 'visible' AND hidden.read_at IS NULL
          AND NOT {admits(user="hidden.user_id", room="hidden.within")}
    ) ELSE 0 END
"""


class _Admits(Func):
    output_field = BooleanField()

    def as_sql(self, compiler: Any, connection: Any, *args: Any, **kwargs: Any) -> Any:
        user, room = (compiler.compile(column)[0] for column in self.get_source_expressions())
        return admits(user=user, room=room), []


# For a queryset of notifications.
ALLOWED = Q(within=None) | Q(_Admits("user", "within"))


def hidden_unread(user: str, *, tenant: str = "") -> str:
    """Returns an SQL expression, from expressions for the user's id and the tenant."""
    return _HIDDEN.format(user=user, more=tenant and f"AND hidden.tenant = {tenant}")


def refused(pairs: Iterable[tuple[str, str]]) -> set[tuple[str, ...]]:
    """Returns those pairs of user id and room without access. With no pairs it costs no query."""
    return refused_pairs(asked) if (asked := set(pairs)) else set()


def lost_among(notifications: Iterable[Notification]) -> set[UUID]:
    places = {
        notification.id: (notification.user_id, notification.within)
        for notification in notifications
        if notification.within
    }
    shut = refused(places.values())
    return {key for key, place in places.items() if place in shut}
