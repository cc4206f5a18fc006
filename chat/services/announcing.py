"""Tells each member's own devices of a change to a chat. In a large chat, a worker tells most of them."""

from collections.abc import Iterable

from django.conf import settings
from django.utils import timezone

from accounts.models import Block, User
from chat import events
from chat.models import Chat, Member, Standing
from chat.services import titles
from core.background import bulk
from core.db.sql import among
from core.text.jsontext import Json
from notifications.events import lock_free
from notifications.transports import badges
from realtime.events import log
from realtime.names import user_room


def added(chat: Chat, user_ids: Iterable[str], *, seq: int) -> None:
    _begin(chat, "added", user_ids, seq=seq)


def updated(chat: Chat, user_ids: Iterable[str]) -> None:
    _begin(chat, "updated", user_ids)


def removed(chat: Chat, user_ids: Iterable[str]) -> None:
    _begin(chat, "removed", user_ids)


def on_block_changed(blocker_id: str, blocked_id: str) -> None:
    """The blocker's devices hear of the block, of the chats that they share, and of any requests."""
    log.lock([user_room(blocker_id)])
    blocked = Block.objects.filter(blocker=blocker_id, blocked=blocked_id).exists()
    retitled = [] if blocked else titles.on_unblocked(blocker_id, blocked_id)
    mine = Member.objects.filter(user=blocker_id).select_related("chat").order_by("-chat__active_at")
    shared = mine.filter(standing=Standing.JOINED, chat__members__user=blocked_id)[
        : settings.BELFRY_CHUNK_SIZE
    ]
    asked = mine.filter(standing=Standing.ASKED, asked_by=blocked_id)[: settings.BELFRY_CHUNK_SIZE]
    changed = dict.fromkeys([*(member.chat for member in shared), *retitled])
    log.append(
        [
            events.block_changed(blocker_id, blocked_id, blocked=blocked),
            *(events.updated(chat, blocker_id) for chat in changed),
            *((events.removed if blocked else events.requested)(member.chat, blocker_id) for member in asked),
        ]
    )
    badges.may_have_fallen([blocker_id])


def _begin(chat: Chat, news: str, user_ids: Iterable[str], *, seq: int = 0) -> None:
    state = {"chat_id": chat.id, "news": news, "user_ids": list(user_ids), "seq": seq, "at": timezone.now()}
    _tell_some.begin(chat.room_id, state, wait=0)


@bulk.kind("announce_chat")
def _tell_some(state: Json) -> Json | None:
    """Someone whom a later change has overtaken is passed over, since that change tells them."""
    chat, size, seq = Chat.objects.get(id=state["chat_id"]), settings.BELFRY_CHUNK_SIZE, state["seq"]
    user_ids = list(User.objects.filter(id__in=among(state["user_ids"][:size])).values_list("id", flat=True))
    log.lock([chat.room_id])
    if len(user_ids) > settings.BELFRY_FIRST_PART_SIZE:
        busy = lock_free(user_ids).busy
        user_ids = [user_id for user_id in user_ids if user_id not in busy]
    else:
        busy = set()
        log.lock([*map(user_room, user_ids)])
    members = chat.members.filter(user__in=among(user_ids)).values_list("user", flat=True)
    if state["news"] == "removed":
        badges.may_have_fallen(user_ids)
        log.append([events.removed(chat, user_id) for user_id in sorted(set(user_ids).difference(members))])
    elif state["news"] == "added":
        new = members.filter(joined_at__lte=state["at"]).values_list("user", "standing")
        log.append(
            [
                events.added(chat, user_id, seq)
                if standing == Standing.JOINED
                else events.requested(chat, user_id)
                for user_id, standing in new
            ]
        )
    else:
        log.append([events.updated(chat, user_id) for user_id in members])
    return state | {"user_ids": rest} if (rest := [*state["user_ids"][size:], *busy]) else None
