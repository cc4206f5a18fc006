"""Old chats and messages. Nothing here is announced, alerted or unread, and a repeat changes nothing."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from chat.models import Chat, Message
from chat.services import chats, guards, indexing, members
from core.db import sql
from core.db.transactions import atomic
from realtime.events import log
from realtime.names import CHAT, user_room

# An old message's seq is its distance from this date, in microseconds: below every live message's, in date
# order across files, and never beyond what a JavaScript number holds exactly.
EARLIEST, _ORIGIN = datetime(1920, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)

_INSERT = """
    INSERT INTO chat_message (id, chat_id, sender_id, content, created_at, seq) SELECT * FROM {rows} AS new
"""
_LAST_OF_EACH_MOMENT = """
    SELECT moment.number, (
        SELECT seq FROM chat_message WHERE chat_id = moment.chat_id AND created_at = moment.at
          AND seq BETWEEN moment.seq AND moment.seq + 999999 ORDER BY seq DESC LIMIT 1
    ) FROM {rows} AS moment
    WHERE EXISTS (SELECT 1 FROM chat_message WHERE chat_id = moment.chat_id AND seq = moment.seq)
"""
_TAKEN = """
    SELECT wanted.number FROM {rows} AS wanted
    WHERE (SELECT true FROM chat_message WHERE chat_id = wanted.chat_id AND seq = wanted.seq)
"""


class OldMessage(NamedTuple):
    id: UUID
    chat_id: UUID
    sender_id: str
    content: str
    created_at: datetime  # from EARLIEST on, and not in the future


@atomic
def import_chat(*, chat_id: UUID, member_ids: Sequence[str], created_at: datetime, title: str = "") -> Chat:
    """Finds or makes the chat with this id. Two members and no title mean their direct chat, under any id.

    The users must exist. A new group's owner is the first of them.
    """
    member_ids = list(dict.fromkeys(member_ids))
    title = chats.clean_title(title)
    pair = chats.pair_of(member_ids) if len(member_ids) == 2 and not title else ""
    if pair:
        log.lock([user_room(user_id) for user_id in member_ids])
    chat = Chat.objects.filter(id=chat_id).first()
    if chat is None and pair:
        chat = Chat.objects.exclude(pair="").filter(pair=pair).first()
    if chat is None:
        members.check_size(len(member_ids), field="members")
        chat = chats.new_chat(chat_id, title=title, pair=pair, created_at=created_at)
        members.admit(chat, member_ids, seq=0, owner_id=None if pair else next(iter(member_ids), None))
    return chat


@atomic
def import_members(*, chat: Chat, member_ids: Collection[str]) -> None:
    """Adds those of these existing users who are not members."""
    seq = guards.lock(chat)
    present = set(chat.members.values_list("user", flat=True))
    if joining := [user_id for user_id in dict.fromkeys(member_ids) if user_id not in present]:
        guards.require_group(chat)
        members.check_size(len(present) + len(joining), field="members")
        members.admit(chat, joining, seq=seq)


@atomic
def import_messages(messages: Sequence[OldMessage]) -> int:
    """Returns how many ids were new. Any order will do; messages with the same time keep the order given."""
    log.lock({f"{CHAT}:{message.chat_id}" for message in messages})
    by_id = {message.id: message for message in messages}
    for stored in Message.objects.filter(id__in=list(by_id)).values_list("id", flat=True):
        del by_id[stored]
    new = sorted(by_id.values(), key=lambda message: message.created_at)
    if not new:
        return 0
    source, rows = sql.table(
        (
            (message.id, message.chat_id, message.sender_id, message.content, message.created_at, seq)
            for message, seq in zip(new, _numbers(new), strict=True)
        ),
        id="uuid",
        chat_id="uuid",
        sender_id="text",
        content="text",
        created_at="timestamptz",
        seq="bigint",
    )
    sql.execute(_INSERT.format(rows=source), [rows])
    indexing.add_all(
        [
            indexing.Entry(
                message.id, message.chat_id, message.created_at, indexing.searchable(message.content)
            )
            for message in new
        ]
    )
    source, rows = sql.table(
        {message.chat_id: message.created_at for message in new}.items(), id="uuid", at="timestamptz"
    )
    sql.execute(
        f"""UPDATE chat_chat SET active_at = latest.at FROM {source} AS latest
            WHERE chat_chat.id = latest.id AND active_at < latest.at""",
        [rows],
    )
    return len(new)


def _numbers(messages: Sequence[OldMessage]) -> list[int]:
    """Numbers messages that are in date order. Each gets its own microsecond, or the next that is free."""
    lowest = [(message.created_at - _ORIGIN) // _MICROSECOND for message in messages]
    moments = {
        (message.chat_id, message.created_at): number
        for number, message in reversed(list(enumerate(messages)))
    }
    source, rows = sql.table(
        ((number, chat_id, at, lowest[number]) for (chat_id, at), number in moments.items()),
        number="bigint",
        chat_id="uuid",
        at="timestamptz",
        seq="bigint",
    )
    for number, last in sql.fetch(_LAST_OF_EACH_MOMENT.format(rows=source), [rows]):
        lowest[number] = (last or lowest[number]) + 1
    while True:
        previous: dict[UUID, int] = {}
        for number, message in enumerate(messages):
            seq = max(lowest[number], previous.get(message.chat_id, lowest[number] - 1) + 1)
            lowest[number] = previous[message.chat_id] = seq
        source, rows = sql.table(
            ((number, message.chat_id, lowest[number]) for number, message in enumerate(messages)),
            number="bigint",
            chat_id="uuid",
            seq="bigint",
        )
        if not (taken := sql.fetch(_TAKEN.format(rows=source), [rows])):
            return lowest
        for (number,) in taken:
            lowest[number] += 1
