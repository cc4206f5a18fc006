"""An @mention of a member is a `mention` notification. It holds none of the message's text."""

from collections.abc import Sequence
from typing import NamedTuple

from django.conf import settings

from accounts.models import User
from accounts.people.mentions import has_sign, users_mentioned
from chat import markup
from chat.alerts.content import link_to
from chat.models import Chat, Message, Standing
from notifications import services
from notifications.models import Notification
from notifications.models.inbox import State

TYPE = "mention"
_ENTITY = "message"


def members_named(content: str, message: Message) -> list[str]:
    if not has_sign(content):
        return []
    members = User.objects.filter(chat_memberships__chat=message.chat_id)
    named = [user.id for user in users_mentioned(markup.prose_of(content), members)]
    return [user_id for user_id in named if user_id != message.sender_id][: settings.BELFRY_CHAT_MAX_MENTIONS]


class Edit(NamedTuple):
    """Whom an edit's text mentions and the one before did not, and the other way round."""

    added: list[str]
    dropped: list[str]


def compare(message: Message, content: str) -> Edit:
    before, after = members_named(message.content, message), members_named(content, message)
    return Edit(
        [user_id for user_id in after if user_id not in before],
        [user_id for user_id in before if user_id not in after],
    )


def notify(message: Message, user_ids: Sequence[str]) -> None:
    joined = message.chat.members.filter(user__in=user_ids, standing=Standing.JOINED)
    if recipients := list(joined.values_list("user", flat=True)):
        title = {"title": message.chat.title} if message.chat.title else {}
        services.notify(
            type=TYPE,
            actor=message.sender_id,
            entity={"type": _ENTITY, "id": str(message.id), "url": link_to(message), **title},
            data={"chat_id": str(message.chat_id), "seq": message.seq},
            recipients=recipients,
            within=message.chat.room_id,
        )


def retract(message: Message) -> None:
    """In the transaction that deletes the message."""
    if any(map(has_sign, message.revisions.values_list("content", flat=True))):
        # This waits for a worker that is notifying right now, whose send is then taken back too.
        message.alert_jobs.filter(is_mention=True).delete()
        services.retract(entity={"type": _ENTITY, "id": str(message.id)}, type=TYPE)


def withdraw(message: Message, user_ids: Sequence[str]) -> None:
    """In the transaction that ends its mention of these users. The locks wait for a worker, as above."""
    if not (user_ids and (has_sign(message.content) or message.edited_at)):
        return
    for job in message.alert_jobs.filter(is_mention=True).select_for_update():
        job.mentioned = [user_id for user_id in job.mentioned if user_id not in user_ids]
        job.save(update_fields=["mentioned"])
    services.retract(entity={"type": _ENTITY, "id": str(message.id)}, type=TYPE, recipients=user_ids)


def mark_read(user: User, chat: Chat, seq: int) -> None:
    """A mention that has been read in its chat need not be read again in the inbox, or emailed."""
    unread = Notification.objects.filter(user=user, state=State.VISIBLE, type=TYPE, read_at=None)
    seen = unread.filter(
        content__entity_type=_ENTITY, content__data__chat_id=str(chat.id), content__data__seq__lte=seq
    )
    if ids := list(seen.values_list("id", flat=True)):
        services.mark_read(user=user, ids=ids)
