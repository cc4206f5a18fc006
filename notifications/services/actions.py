"""A user's choice among a notification's actions."""

from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from core.db.transactions import atomic
from core.errors import Conflict, NotFound
from notifications import events, hooks
from notifications.engine.drafts import fingerprint
from notifications.engine.retract import retracted_among
from notifications.models import Notification, State
from notifications.selectors import notification_for
from notifications.transports import follow_ups


@atomic
def take_action(*, user: User, notification_id: UUID | str, action: str) -> Notification:
    """The first choice stands. The same again is harmless, and another raises Conflict."""
    events.lock([user.id])
    notification = notification_for(user, notification_id)
    if retracted_among([notification.id]):
        raise NotFound("There is no such notification.")
    if notification.action == action:
        return notification
    if not any(offered["id"] == action for offered in notification.content.actions):
        raise NotFound("This notification has no such action.", code="unknown_action")
    if notification.action:
        raise Conflict(_("Another choice has already been made."), code="action_taken")

    was_counted, was_read, now = notification.counts_as_unread, notification.read_at, timezone.now()
    notification.action, notification.acted_at, notification.read_at = action, now, was_read or now
    # Only a `dedupe_key` says that a later send is this same question. Any other must get its own answer.
    if notification.fingerprint == fingerprint(notification.content, dedupe_key=""):
        notification.fingerprint = None
    Notification.objects.filter(id=notification.id).update(
        action=action, acted_at=now, read_at=was_read or now, fingerprint=notification.fingerprint
    )
    if notification.state == State.VISIBLE:
        events.emit([events.about(events.UPDATED, notification, unread=-was_counted)])
    if not was_read:
        follow_ups.on_read([notification])
    hooks.acted(notification, action)
    return notification
