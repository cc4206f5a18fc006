"""Delivered and read positions. They only move forward, and are written without the chat's lock."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models.functions import Greatest
from django.utils import timezone

from accounts.models import User
from chat import events
from chat.alerts import mentions
from chat.models import Chat, Member, Message, Standing
from chat.selectors.access import NoSuchMessage, member_of
from chat.services import receipts
from core.db import sql
from core.db.transactions import after_commit, atomic
from core.text.jsontext import Json
from notifications.models import Preference
from notifications.transports import badges
from realtime.events import log
from realtime.names import CHAT, id_of, kind_of, user_room
from realtime.registry import Ack

# An ack counts as far as the last message from someone else, so that acknowledging one's own message,
# an edit or a reaction costs neither a write nor a frame.
_DELIVER = """
    WITH reached AS MATERIALIZED (
        SELECT member.id, (
            SELECT seq FROM chat_message
            WHERE chat_id = member.chat_id AND seq > member.delivered_seq AND seq <= ack.seq
              AND sender_id <> member.user_id
            ORDER BY seq DESC LIMIT 1
        ) AS seq
        FROM {acks} AS ack
        JOIN chat_member AS member ON member.chat_id = ack.chat_id AND member.user_id = ack.user_id
        WHERE member.standing = 'joined'
        ORDER BY member.id
    )
    UPDATE chat_member SET delivered_seq = reached.seq, moved_at = %s
    FROM reached WHERE chat_member.id = reached.id AND chat_member.delivered_seq < reached.seq
    RETURNING chat_id
"""


@atomic
def mark_read(*, user: User, chat: Chat, message: Message) -> None:
    """Marks everything as read, up to and including the message."""
    if message.chat_id != chat.id:
        raise NoSuchMessage
    log.lock([user_room(user.id)])
    member, seq = member_of(chat, user), message.seq
    changes: Json = {}
    if seq > member.read_seq:
        changes["read_seq"] = seq
    if member.standing == Standing.JOINED:  # a request sends no receipts
        if seq > member.seen_seq and not Preference.objects.filter(user=user, read_receipts=False).exists():
            changes["seen_seq"] = seq
        if changes or seq > member.delivered_seq:
            changes |= {"delivered_seq": Greatest("delivered_seq", seq), "moved_at": timezone.now()}
    if not changes:
        return
    Member.objects.filter(id=member.id).update(**changes)
    if "read_seq" in changes:
        log.append([events.updated(chat, user.id)])
        badges.may_have_fallen([user.id])
        mentions.mark_read(user, chat, seq)
    after_commit(receipts.tell, [chat.id])


def record_acks(acks: Sequence[Ack]) -> None:
    highest: dict[tuple[str, str], int] = {}
    for ack in acks:
        if kind_of(ack.room) == CHAT:
            key = id_of(ack.room), ack.user_id
            highest[key] = max(ack.seq, highest.get(key, 0))
    if highest:
        _deliver([(chat_id, user_id, seq) for (chat_id, user_id), seq in highest.items()])


@atomic
def _deliver(acks: list[tuple[str, str, int]]) -> None:
    source, rows = sql.table(acks, chat_id="uuid", user_id="text", seq="bigint")
    if moved := sql.fetch(_DELIVER.format(acks=source), [rows, timezone.now()]):
        after_commit(receipts.tell, {UUID(str(chat_id)) for (chat_id,) in moved})
