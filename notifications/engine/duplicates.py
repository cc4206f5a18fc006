"""Finds the recent notifications that a chunk's sends would repeat.

A large send keeps its fingerprint once, in its own row. The notifications of a small one each carry it,
since the same words may go to a million users in as many sends. One look-up for each send tells whether
either exists. Only then are its recipients looked up.
"""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from core.db import sql
from notifications.engine import drafts
from notifications.models import Send, State
from notifications.retention.partitions import month_of

LARGE_SEND = 100  # It has at least this many recipients.

_CLOCK_SKEW = timedelta(hours=1)  # Two workers' clocks differ by far less.

# Notifications are read in subqueries, since for a join PostgreSQL would read all of a partition that it has
# no statistics on yet. These bounds spare it the other months. As subqueries, they let it keep its plan.
_IN_THESE_MONTHS = "old.created_at >= (SELECT %s) AND old.created_at < (SELECT %s)"
# This gives '' if any notification carries the fingerprint, and the type of each large send that has it.
_SEEN = f"""
    WITH asked AS {{asked}}
    SELECT position, '' FROM asked WHERE (
        SELECT user_id FROM notifications_notification AS old
        WHERE old.fingerprint = asked.fingerprint AND {_IN_THESE_MONTHS} ORDER BY user_id LIMIT 1
    ) IS NOT NULL
    UNION SELECT position, (SELECT type FROM notifications_content WHERE id = send.id)
    FROM asked JOIN notifications_send AS send ON send.fingerprint = asked.fingerprint
    WHERE send.id <> asked.send_id AND (send.finished_at IS NULL OR send.finished_at > asked.since)
"""
_EARLIER = f"""
    WITH found AS MATERIALIZED (
        SELECT position, user_id, (
            SELECT CAST(id AS text) || ' ' || state FROM notifications_notification AS old
            WHERE old.user_id = asked.user_id AND old.created_at > asked.since AND {_IN_THESE_MONTHS}
              AND {{matching}} LIMIT 1
        ) AS earlier FROM {{asked}} AS asked
    ) SELECT * FROM found WHERE earlier IS NOT NULL
"""
_CARRYING_IT = "old.fingerprint = asked.fingerprint"
# One that was answered carries its own fingerprint for as long as it can have duplicates.
_FROM_A_LARGE_SEND = f"""
    old.state IN {tuple(State.values)} AND old.type = asked.type AND old.visible_at > asked.since
    AND old.action IS NULL
    AND (SELECT fingerprint FROM notifications_send WHERE id = old.content_id) = asked.fingerprint
"""


class Search(NamedTuple):
    send_id: UUID
    fingerprint: UUID
    since: datetime
    user_ids: Sequence[str]


class Earlier(NamedTuple):
    id: str
    state: str


def keep_fingerprint_once(send: Send, recipients: int) -> None:
    """Gives a large send its fingerprint, unsaved. With actions, each notification needs one of its own."""
    if recipients >= LARGE_SEND and not (send.fingerprint or send.content.actions):
        send.fingerprint = drafts.fingerprint(send.content, send.dedupe_key)


def find(searches: Sequence[Search], now: datetime) -> list[dict[str, Earlier]]:
    """Returns, for each search, the notification that each of its users has already."""
    found: list[dict[str, Earlier]] = [{} for _ in searches]
    if not (
        asked := {n: search for n, search in enumerate(searches) if search.since < now and search.user_ids}
    ):
        return found
    # An exact bound would make the first look-up read past all the older notifications with a fingerprint.
    earliest = month_of(min(search.since for search in asked.values()))
    months = earliest if sql.is_postgresql() else datetime.fromtimestamp(0, UTC), now + _CLOCK_SKEW
    source, rows = sql.table(
        ((n, search.send_id, search.fingerprint, search.since) for n, search in asked.items()),
        position="bigint",
        send_id="uuid",
        fingerprint="uuid",
        since="timestamptz",
    )
    seen = sql.fetch(_SEEN.format(asked=source), [rows, *months])

    def look_up(wanted: Iterable[tuple[int, str]], matching: str) -> None:
        users = [
            (n, user_id, type_key, asked[n].fingerprint, asked[n].since)
            for n, type_key in wanted
            for user_id in asked[n].user_ids
        ]
        if not users:
            return
        source, rows = sql.table(
            users, position="bigint", user_id="text", type="text", fingerprint="uuid", since="timestamptz"
        )
        query = _EARLIER.format(asked=source, matching=matching)
        for n, user_id, text in sql.fetch(query, [*months, rows]):
            key, state = text.split()
            found[n][user_id] = Earlier(str(UUID(key)), state)

    look_up((row for row in seen if row[1]), _FROM_A_LARGE_SEND)
    look_up((row for row in seen if not row[1]), _CARRYING_IT)
    return found
