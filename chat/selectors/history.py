"""Pages of a chat's messages, in either direction or around one."""

from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from django.db.models import QuerySet

from accounts.models import User
from chat.models import Chat, Message
from chat.selectors.access import NoSuchMessage, member_of, message_for
from chat.selectors.describing import describe_messages
from chat.selectors.notices import notices_by_id
from chat.selectors.unread import messages_seen_by
from core.errors import Invalid
from core.text.jsontext import Json
from realtime.services.access import defined_room, room_for

UNREAD = "unread"


@dataclass(frozen=True)
class Page:
    messages: list[Json]  # newest first
    seq: int  # the room's events after this one bring the page up to date
    older: int | None  # the `before` of the next page, if there is one
    newer: int | None  # the `after` of the previous one


def history(
    *,
    user: User | None,
    chat: Chat,
    limit: int = 50,
    before: int | None = None,
    after: int | None = None,
    around: str | None = None,
    notices: bool = False,
) -> Page:
    """Returns the latest messages, or those before or after a seq, or around a message's id or UNREAD.

    A backend, with no user, also gets those that a member has deleted for themselves.
    """
    head = (room_for(user, chat.room_id) if user else defined_room(chat.room_id)).seq
    messages = messages_seen_by(user) if user else Message.objects.all()
    sources: list[QuerySet[Any]] = [messages.filter(chat=chat).values("seq", "id")]
    if notices:
        sources.append(chat.notices.values("seq", "id", "kind"))

    def nearest(order: str, count: int, **side: int) -> list[Json]:
        found = [
            row for rows in sources for row in rows.filter(seq__lte=head, **side).order_by(order)[:count]
        ]
        return sorted(found, key=itemgetter("seq"), reverse=order == "-seq")[:count]

    # The page is taken from both sides of a cut, below which lie the older messages.
    if around is not None:
        cut, most_older, most_newer = _seq_of(around, user, chat), limit, limit
    elif after is not None:
        cut, most_older, most_newer = after + 1, 0, limit
    else:
        cut, most_older, most_newer = head + 1 if before is None else before, limit, 0
    older = nearest("-seq", most_older + 1, seq__lt=cut)
    newer = nearest("seq", most_newer + 1, seq__gte=cut) if cut <= head else []
    newer_count = min(len(newer), most_newer, limit - min(len(older), most_older, limit // 2))
    older_count = min(len(older), most_older, limit - newer_count)
    shown = [*reversed(newer[:newer_count]), *older[:older_count]]
    lines = describe_messages([row["id"] for row in shown if "kind" not in row], user)
    lines += notices_by_id([row["id"] for row in shown if "kind" in row], user).values()
    return Page(
        messages=sorted(lines, key=itemgetter("seq"), reverse=True),
        seq=head,
        older=(shown[-1]["seq"] if shown else cut) if len(older) > older_count else None,
        newer=(shown[0]["seq"] if shown else cut - 1) if len(newer) > newer_count else None,
    )


def _seq_of(around: str, user: User | None, chat: Chat) -> int:
    if around == UNREAD:
        if user is None:
            raise Invalid.field("around", "Nothing is unread for an API key. Give a message's id.")
        return member_of(chat, user).read_seq + 1
    message = message_for(user, around)
    if message.chat_id != chat.id:
        raise NoSuchMessage
    return message.seq
