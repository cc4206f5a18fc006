"""What transports may want to know. Each runs in the change's transaction, with the users' rooms locked."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from core.hooks import Hook
from notifications import catalog
from notifications.models import Content, Notification


class NewNotification(NamedTuple):
    """A notification that has become visible, or would have if in-app were on. Its row exists either way."""

    user_id: str
    notification_id: UUID
    send_id: UUID | None
    type: str
    channels: frozenset[str]  # those that the user allows for it
    online: bool
    seq: int | None  # of its event in the user's room; None if in-app is off
    released: bool  # it was held, and the quiet has ended
    urgent: bool
    kind: catalog.Type | None = None
    content: Content | None = None


# Once for each chunk. A duplicate, and the end of a snooze, alert nobody.
alerted: Hook[[Sequence[NewNotification]], object] = Hook()

# Its user has chosen one of its actions, whose id comes with it.
acted: Hook[[Notification, str], object] = Hook()
