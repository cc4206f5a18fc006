"""An @mention of a member is a `mention` notification. It holds none of the message's text."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from django.conf import settings

from accounts.models import User
from accounts.people.mentions import has_sign, mentions_in, possible_names
from chat import markup
from chat.alerts.content import link_to
from chat.models import Chat, Member, Message, Standing
from core.db import sql
from notifications import services
from notifications.models import Notification
from notifications.models.inbox import State

TYPE = "mention"
_ENTITY = "message"


def members_named(texts: Sequence[tuple[str, UUID, str | None]]) -> list[list[str]]:
    """Takes texts, each with its chat's and its sender's id. Returns the members whom each mentions."""
    prose = {
        place: markup.prose_of(content) for place, (content, _, _) in enumerate(texts) if has_sign(content)
    }
    names = {place: found for place, text in prose.items() if (found := possible_names(text))}
    named: list[list[str]] = [[] for _ in texts]
    if not names:
        return named
    members = Member.objects.select_related("user").filter(
        chat__in={texts[place][1] for place in names},
        user__folded_username__in=sql.among(set().union(*names.values())),
    )
    for place, own_names in names.items():
        _, chat_id, sender_id = texts[place]
        alike = [
            member.user
            for member in members
            if member.chat_id == chat_id and member.user.folded_username in own_names
        ]
        user_ids = dict.fromkeys(mention.user.id for mention in mentions_in(prose[place], alike))
        named[place] = [user_id for user_id in user_ids if user_id != sender_id]
    return [user_ids[: settings.BELFRY_CHAT_MAX_MENTIONS] for user_ids in named]


class Edit(NamedTuple):
    """The users whose mention an edit adds, and those whose mention it drops."""

    added: list[str]
    dropped: list[str]


def compare(message: Message, content: str) -> Edit:
    before, after = members_named(
        [(text, message.chat_id, message.sender_id) for text in (message.content, content)]
    )
    return Edit(
        [user_id for user_id in after if user_id not in before],
        [user_id for user_id in before if user_id not in after],
    )


def notify(message: Message, user_ids: Sequence[str]) -> None:
    chat = message.chat
    by_title = defaultdict(list)
    for member in chat.members.filter(user__in=user_ids, standing=Standing.JOINED):
        by_title[member.title].append(member.user_id)
    entity = {"type": _ENTITY, "id": str(message.id), "url": link_to(message)}
    for title, recipients in by_title.items():
        services.notify(
            type=TYPE,
            actor=message.sender_id,
            entity=entity | {"title": title} if title else entity,
            data={"chat_id": str(chat.id), "seq": message.seq},
            recipients=recipients,
            within=chat.room_id,
            tenant=chat.tenant or None,
        )


def retract(message: Message) -> None:
    """Takes back the message's mentions, in the transaction that deletes it."""
    if any(map(has_sign, message.revisions.values_list("content", flat=True))):
        # This waits for a worker that is notifying right now, whose send is then taken back too.
        message.alert_jobs.filter(is_mention=True).delete()
        services.retract(entity={"type": _ENTITY, "id": str(message.id)}, type=TYPE)


def withdraw(message: Message, user_ids: Sequence[str]) -> None:
    """Takes back the mention of these users. Its locks wait for a worker that is notifying right now."""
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
