"""Taking a chat off one's list, until there is news in it."""

from collections.abc import Collection

from accounts.models import Block, User
from chat import events
from chat.models import Chat, Standing
from chat.selectors.access import member_of
from chat.services import announcing, guards
from core.db.sql import among
from core.db.transactions import atomic
from core.errors import Conflict
from notifications.transports import badges
from realtime.events import log


@atomic
def set_archived(*, user: User, chat: Chat, archived: bool) -> None:
    guards.lock(chat, [user.id])  # A message then comes wholly before or after this.
    member = member_of(chat, user)
    if member.archived == archived:
        return
    if member.standing != Standing.JOINED:
        raise Conflict("This chat is a request. Accept or decline it.", code="is_a_request")
    member.archived = archived
    member.save(update_fields=["archived"])
    log.append([events.updated(chat, user.id)])
    badges.may_have_fallen([user.id])


def bring_back(senders: Collection[tuple[Chat, str]]) -> None:
    """Takes chats, each with the id of someone who has just written in it. Call it under their locks."""
    for chat, sender_id in senders:
        blockers = Block.objects.filter(blocked=sender_id).values("blocker")
        woken = chat.members.filter(archived=True, muted=False).exclude(user__in=blockers)
        if user_ids := list(woken.values_list("user", flat=True)):
            chat.members.filter(user__in=among(user_ids)).update(archived=False)
            announcing.updated(chat, user_ids)
