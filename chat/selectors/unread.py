"""What each member has of a chat: its latest message, and how many are unread."""

import functools
from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db.models import Count, Exists, F, OuterRef, QuerySet, Subquery
from django.db.models.expressions import RawSQL
from django.db.models.functions import Coalesce

from accounts.models import Block, User
from chat.models import Chat, HiddenMessage, Member, Message, Standing
from chat.selectors.access import NoSuchChat
from core.db import prepared, sql

CHAT_ORDER = ("-active_at", "-id")


def messages_seen_by(user: User | OuterRef) -> QuerySet[Message]:
    """Returns all messages but those that the user has hidden. The caller narrows them to one chat."""
    hidden = HiddenMessage.objects.filter(user=user, message=OuterRef("id"))  # type: ignore[misc]
    return Message.objects.filter(~Exists(hidden))


def unread_messages() -> QuerySet[Message]:
    """Returns a subquery for a query of members. What a blocked person wrote is never unread."""
    blocked = Block.objects.filter(blocker=OuterRef(OuterRef("user")), blocked=OuterRef("sender"))
    return (
        messages_seen_by(OuterRef(OuterRef("user")))
        .filter(~Exists(blocked), chat=OuterRef("chat"), seq__gt=OuterRef("read_seq"), deleted_at=None)
        .exclude(sender=OuterRef("user"))
    )


@functools.cache
def _views() -> QuerySet[Member]:
    """Returns members, each with their view of the chat, for `describe_chats`. Callers must filter it.

    It is one statement, so the count and the preview are as of the room's `seq`. It is built once, because
    that takes longer than running it.
    """
    latest = messages_seen_by(OuterRef(OuterRef("user"))).filter(chat=OuterRef("chat")).order_by("-seq")
    count = unread_messages().values("chat").annotate(count=Count("*")).values("count")
    return Member.objects.select_related("chat__room").annotate(
        active_at=F("chat__active_at"),
        unread_count=Coalesce(Subquery(count), 0),
        last_message_id=Subquery(latest.values("id")[:1]),
        blocks_anyone=Exists(Block.objects.filter(blocker=OuterRef("user"))),
    )


def views_of(user_ids: Collection[str], chat_ids: Collection[UUID | str]) -> list[Member]:
    """Returns the view that each of these users has of each of these chats, if they are in it."""
    return prepared.fetch(_views_of, sql.among(user_ids), sql.among(chat_ids, "uuid"))


def view_of(user: User, chat: Chat) -> Member:
    if not (views := views_of([user.id], [chat.id])):
        raise NoSuchChat
    return views[0]


def chats_of(user: User) -> QuerySet[Member]:
    """Returns the user's views of the chats that they have joined, archived or not."""
    return _views().filter(user=user, standing=Standing.JOINED)


def requests_to(user: User) -> QuerySet[Member]:
    """Returns the user's views of strangers' requests. Blocking whoever asked takes theirs off the list."""
    blocked = Block.objects.filter(blocker=user).values("blocked")
    return _views().filter(user=user, standing=Standing.ASKED).exclude(asked_by__in=blocked)


def unread_chat_count(user: User) -> int:
    """Counts the user's chats that are neither muted nor archived, and have something unread."""
    return unread_chat_counts([user.id]).get(user.id, 0)


def unread_chat_counts(user_ids: Collection[str], tenant: str | None = None) -> dict[str, int]:
    return dict(prepared.tuples(_unread_chat_counts, sql.among(user_ids), tenant))


def _views_of(user_ids: RawSQL, chat_ids: RawSQL) -> QuerySet[Member]:
    return _views().filter(user__in=user_ids, chat__in=chat_ids)


def _unread_chat_counts(user_ids: RawSQL, tenant: str | None) -> QuerySet[Member, Any]:
    behind = Member.objects.filter(
        standing=Standing.JOINED, muted=False, archived=False, read_seq__lt=F("chat__room__seq")
    )
    if tenant is not None:
        behind = behind.filter(chat__tenant=tenant)
    # PostgreSQL would turn an EXISTS into a join, and might read every message for it.
    newest = Subquery(unread_messages().order_by("-seq").values("seq")[:1])
    unread = behind.alias(newest=newest).filter(user__in=user_ids, newest__isnull=False)
    return unread.values_list("user").annotate(Count("id"))
