"""Starting, renaming, muting and freezing chats."""

import hashlib
import json
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db import IntegrityError
from django.utils import timezone

from accounts.models import User
from accounts.selectors import either_blocks
from chat import events
from chat.models import MAX_TITLE_LENGTH, Chat, Kind, NoticeKind, Standing
from chat.selectors.access import member_of
from chat.services import announcing, guards, members, notices, strangers, titles
from core.db.transactions import atomic
from core.errors import Invalid
from core.ids import new_id
from core.text.jsontext import Json, dumps
from notifications.transports import badges
from realtime.events import log
from realtime.models import Visibility
from realtime.names import CHAT, user_room
from realtime.services.rooms import define_room


class Terms(NamedTuple):
    """What only a backend can give a new chat."""

    key: str = ""
    managed: bool = False
    data: Json | None = None
    tenant: str = ""


NO_TERMS = Terms()


def create_chat(
    *,
    creator: User,
    member_ids: Sequence[str],
    title: str = "",
    by_backend: bool = False,
    terms: Terms = NO_TERMS,
) -> tuple[Chat, bool]:
    """One other member and no title is the pair's direct chat. Also returns whether the chat is new."""
    guards.require_may_gather(None if by_backend else creator)
    try:
        return _create(creator, member_ids, title, by_backend, terms)
    except IntegrityError:
        if raced := chat_with_key(terms.key):  # its insert waited for the other call's commit
            return raced, False
        raise


def chat_with_key(key: str) -> Chat | None:
    return Chat.objects.exclude(key="").filter(key=key).first() if key else None


@atomic
def _create(
    creator: User, member_ids: Sequence[str], title: str, by_backend: bool, terms: Terms
) -> tuple[Chat, bool]:
    title = clean_title(title)
    user_ids = list(dict.fromkeys([creator.id, *member_ids]))
    is_group = title or terms.key or terms.managed
    if len(user_ids) == 1 and not is_group:
        raise Invalid.field("members", "Name someone else, or give a title to start a group.")
    pair = pair_of(user_ids, terms.tenant) if len(user_ids) == 2 and not is_group else ""
    members.check_size(len(user_ids), field="members")
    if pair:  # their own rooms make two people who start their chat at the same moment take turns
        log.lock([user_room(user_id) for user_id in user_ids])
    existing = Chat.objects.exclude(pair="").filter(pair=pair).first() if pair else None
    if existing is None:
        members.check_known(None if by_backend else creator, user_ids, field="members")
    if pair and either_blocks(*user_ids):
        raise guards.Blocked
    if existing:
        if not by_backend and member_of(existing, creator).standing != Standing.JOINED:
            strangers.accept(user=creator, chat=existing)  # they want it too
        return existing, False
    members.check_welcome(None if terms.managed else creator, user_ids)
    asked = set() if by_backend else strangers.who_must_be_asked(creator, user_ids)
    chat = new_chat(new_id(), title=title, pair=pair, created_at=timezone.now(), terms=terms)
    if title and not by_backend:
        Chat.objects.filter(id=chat.id).update(titled_by=creator)
    if not (pair or terms.managed):
        notices.record_start(chat, actor=None if by_backend else creator)
    members.admit(chat, user_ids, seq=0, owner_id=None if pair or terms.managed else creator.id)
    strangers.ask(chat, asked, asker=creator)
    announcing.added(chat, user_ids, seq=0)
    return chat, True


@atomic
def rename_chat(*, actor: User | None, chat: Chat, title: str) -> None:
    title = clean_title(title)
    guards.lock(chat)
    guards.require_owner(chat, actor)
    if actor:
        guards.require_voice(chat, actor)  # a title can say as much as a message
    if Chat.objects.filter(id=chat.id).exclude(title=title).exists():
        titles.set_title(chat, title, author=actor)
        announcing.updated(chat, chat.members.values_list("user", flat=True))
        notices.record(chat, NoticeKind.RENAMED, actor=actor, content=title)
    chat.title = title


@atomic
def govern_chat(*, chat: Chat, changes: Json) -> None:
    """Applies a backend's or an admin's change to `frozen` or `data`."""
    guards.lock(chat)
    chat.refresh_from_db(fields=list(changes))
    present = {name: getattr(chat, name) for name in changes}
    if json.dumps(present, sort_keys=True) != json.dumps(changes, sort_keys=True):  # in Python, 0 == False
        Chat.objects.filter(id=chat.id).update(**changes)
        announcing.updated(chat, chat.members.values_list("user", flat=True))


@atomic
def mute_chat(*, user: User, chat: Chat, muted: bool) -> None:
    log.lock([user_room(user.id)])
    member = member_of(chat, user)
    if member.muted != muted:
        member.muted = muted
        member.save(update_fields=["muted"])
        log.append([events.updated(chat, user.id)])
        badges.may_have_fallen([user.id])


def new_chat(chat_id: UUID, *, title: str, pair: str, created_at: datetime, terms: Terms = NO_TERMS) -> Chat:
    room = f"{CHAT}:{chat_id}"
    define_room(room=room, visibility=Visibility.MEMBERS)
    kind = Kind.DIRECT if pair else Kind.GROUP
    return Chat.objects.create(
        id=chat_id,
        room_id=room,
        kind=kind,
        title=title,
        pair=pair,
        created_at=created_at,
        active_at=created_at,
        **terms._asdict(),
    )


def pair_of(user_ids: Collection[str], tenant: str = "") -> str:
    """Two people have one direct chat in each tenant, and one in none."""
    return hashlib.sha256(dumps(sorted(user_ids) + ([tenant] if tenant else []))).hexdigest()


def clean_title(title: str) -> str:
    title = " ".join(title.split())
    if len(title) > MAX_TITLE_LENGTH:
        raise Invalid.field("title", f"At most {MAX_TITLE_LENGTH} characters.")
    return title
