"""Stores how far each user's devices have confirmed their own room."""

from collections.abc import Sequence

from core.db import sql
from core.db.transactions import atomic
from realtime.names import user_room
from realtime.registry import Ack


def acknowledge(acks: Sequence[Ack]) -> None:
    positions: dict[str, int] = {}
    for user_id, room, seq in acks:
        if room == user_room(user_id):
            positions[user_id] = max(seq, positions.get(user_id, 0))
    if positions:
        _raise_positions(positions)


@atomic
def _raise_positions(positions: dict[str, int]) -> None:
    source, rows = sql.table(positions.items(), user_id="text", seq="bigint")
    sql.defer(
        f"""INSERT INTO notifications_acknowledgement AS known (user_id, seq)
            SELECT user_id, seq FROM {source} AS new JOIN accounts_user ON id = user_id
            WHERE true ORDER BY user_id
            ON CONFLICT (user_id) DO UPDATE SET seq = excluded.seq WHERE known.seq < excluded.seq""",
        [rows],
    )
