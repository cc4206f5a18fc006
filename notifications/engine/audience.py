"""A send's recipients, a part at a time."""

from contextlib import suppress

from django.db.models import QuerySet

from accounts.models import User
from notifications.models import RecipientPage, Send
from realtime.access import NoSuchRoom, audience_of


def take(send: Send, limit: int) -> tuple[list[str], bool]:
    """Its next recipients, and whether they are the last. It moves `send` past them, without saving it."""
    if send.everyone or send.room:
        found = list(_remaining(send)[: limit + 1])
        taken = found[:limit]
        send.reached = taken[-1] if taken else send.reached
        return taken, len(found) <= limit
    if not send.recipients and send.processed < send.total:
        page = RecipientPage.objects.filter(send=send).earliest("id")
        send.recipients = page.user_ids
        page.delete()
    taken, send.recipients = send.recipients[:limit], send.recipients[limit:]
    return taken, send.processed + len(taken) >= send.total


def count_remaining(send: Send) -> int:
    return _remaining(send).count() if send.everyone or send.room else send.total - send.processed


def _remaining(send: Send) -> QuerySet[User, str]:
    if send.everyone:
        return User.objects.filter(id__gt=send.reached).order_by("id").values_list("id", flat=True)
    with suppress(NoSuchRoom):  # it was deleted after the send was accepted
        members = audience_of(send.room).filter(user__id__gt=send.reached)
        return members.order_by("user_id").values_list("user_id", flat=True)  # type: ignore[return-value]
    return User.objects.none().values_list("id", flat=True)
