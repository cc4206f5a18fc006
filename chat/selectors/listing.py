"""Lists of chats, for many users at once or for a backend."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from accounts.models import User
from accounts.people.search import named_like
from chat.models import Chat, Member
from chat.selectors.describing import describe_chats, describe_for_backend
from chat.selectors.unread import CHAT_ORDER, chats_of, requests_to, unread_chat_counts
from core.api import paging
from core.db import sql
from core.text.folding import folded, search_words
from core.text.jsontext import Json
from realtime.names import user_room
from realtime.services.access import room_for, visible_pairs


class ListRequest(NamedTuple):
    user: User
    limit: int
    cursor: str | None = None
    requests: bool = False
    archived: bool = False
    tenant: str | None = None
    q: str | None = None


class ChatList(NamedTuple):
    chats: list[Json]
    cursor: str | None  # of the next page
    seq: int  # of the user's room
    unread_chats: int


def chat_lists(asked: Sequence[ListRequest]) -> list[ChatList]:
    """Each page takes one query, and the users share the other queries.

    The seqs are read first, so the events after them bring a list up to date.
    """
    users = {request.user.id: request.user for request in asked}
    heads = visible_pairs((user_id, user_room(user_id)) for user_id in users)
    seqs = {
        user_id: (heads.get((user_id, user_room(user_id))) or room_for(user, user_room(user_id))).seq
        for user_id, user in users.items()
    }
    pages = [page_of_chats(request) for request in asked]
    described = iter(describe_chats([view for views, _ in pages for view in views]))
    unread = {
        tenant: unread_chat_counts({request.user.id for request in asked if request.tenant == tenant}, tenant)
        for tenant in {request.tenant for request in asked}
    }
    return [
        ChatList(
            list(islice(described, len(views))),
            cursor,
            seqs[request.user.id],
            unread[request.tenant].get(request.user.id, 0),
        )
        for request, (views, cursor) in zip(asked, pages, strict=True)
    ]


def chats_named(user: User, query: str) -> QuerySet[Member]:
    """Returns the user's views of the chats with these words in their title, or else in a member's name."""
    return chats_of(user).filter(chat__in=sql.among(_ids_named(user, query), "uuid"))


def chats_for_backend(
    *,
    limit: int,
    cursor: str | None = None,
    key: str | None = None,
    tenant: str | None = None,
    user: str | None = None,
) -> tuple[list[Json], str | None]:
    """Returns a page of chats, the newest first, and the next cursor."""
    chats = Chat.objects.filter(being_deleted=False).select_related("room")
    # Each `exclude` repeats a partial index's condition, without which SQLite would not use it.
    if key:
        chats = chats.exclude(key="").filter(key=key)
    if tenant:
        chats = chats.exclude(tenant="").filter(tenant=tenant)
    if user:
        chats = chats.filter(members__user=user)
    found, following = paging.page(chats, order=["-id"], limit=limit, cursor=cursor)
    return [describe_for_backend(chat) for chat in found], following


def page_of_chats(request: ListRequest) -> tuple[list[Member], str | None]:
    """Returns a page of the user's chats or requests, the most recently active first, and the next cursor."""
    chat_ids = None if request.q is None else sql.among(_ids_named(request.user, request.q), "uuid")
    filters = (request.user, request.requests, request.archived, request.tenant, chat_ids)
    return paging.prepared_page(
        _listed, *filters, order=CHAT_ORDER, limit=request.limit, cursor=request.cursor
    )


def _listed(
    user: User, requests: bool, archived: bool, tenant: str | None, chat_ids: RawSQL | None
) -> QuerySet[Member]:
    listed = (requests_to(user) if requests else chats_of(user)).filter(archived=archived)
    if tenant is not None:
        listed = listed.filter(chat__tenant=tenant)
    return listed if chat_ids is None else listed.filter(chat__in=chat_ids)


def _ids_named(user: User, query: str) -> set[UUID]:
    if not (words := search_words(query)):
        return set()
    titles = {member.chat_id: folded(member.title) for member in user.chat_memberships.select_related("chat")}
    untitled = sql.among((chat_id for chat_id, title in titles.items() if not title), "uuid")
    others = Member.objects.filter(
        chat__in=untitled, user__in=User.objects.filter(named_like(query))
    ).exclude(user=user)
    titled = {chat_id for chat_id, title in titles.items() if all(word in title for word in words)}
    return titled.union(others.values_list("chat", flat=True))
