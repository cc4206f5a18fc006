"""The answer to `GET /chats`, for many users at once."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from accounts.models import User
from chat.selectors.describing import describe_chats
from chat.selectors.unread import page_of_chats, unread_chat_counts
from core.text.jsontext import Json
from realtime.names import user_room
from realtime.services.access import room_for, visible_pairs


class ListRequest(NamedTuple):
    user: User
    requests: bool
    limit: int
    cursor: str | None = None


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
    pages = [page_of_chats(**request._asdict()) for request in asked]
    described = iter(describe_chats([view for views, _ in pages for view in views]))
    unread = unread_chat_counts(users)
    return [
        ChatList(list(islice(described, len(views))), cursor, seqs[user.id], unread.get(user.id, 0))
        for (user, *_), (views, cursor) in zip(asked, pages, strict=True)
    ]
