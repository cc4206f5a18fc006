"""Finds and repairs unread counts that differ from the notifications that they count."""

from collections.abc import Collection

from accounts.models import User
from core.db import sql
from core.db.batches import batched, one_by_one
from core.db.transactions import atomic
from notifications import events

# This is one statement, so that both numbers are of one moment.
_MISCOUNTED = """
    SELECT id, kept, actual FROM (
        SELECT id,
               coalesce((SELECT unread_count FROM realtime_room WHERE user_id = person.id), 0) AS kept,
               (SELECT count(*) FROM notifications_notification
                WHERE user_id = person.id AND state = 'visible' AND read_at IS NULL) AS actual
        FROM accounts_user AS person WHERE id IN {ids}
    ) AS counted WHERE kept <> actual
"""
_MISCOUNTED_FOR_TENANTS = """
    SELECT user_id, tenant, sum(kept), sum(actual) FROM (
        SELECT user_id, tenant, unread_count AS kept, 0 AS actual FROM notifications_tenantinbox
        WHERE user_id IN {ids}
        UNION ALL
        SELECT user_id, tenant, 0, 1 FROM notifications_notification
        WHERE user_id IN {ids} AND tenant IS NOT NULL AND state = 'visible' AND read_at IS NULL
    ) AS counted GROUP BY user_id, tenant HAVING sum(kept) <> sum(actual)
"""


def miscounted(user_ids: Collection[str] | None = None) -> dict[str, tuple[int, int]]:
    """Returns the stored and the true count of each user who has a wrong one. None checks all users."""
    chosen = one_by_one(User.objects.values_list("id", flat=True)) if user_ids is None else user_ids
    wrong: dict[str, tuple[int, int]] = {}
    for batch in batched(chosen, 1000):
        wrong |= {user_id: (kept, actual) for user_id, _tenant, kept, actual in _wrong_for_tenants(batch)}
        wrong |= _wrong_in_all(batch)
    return wrong


def recount(user_ids: Collection[str] | None = None) -> dict[str, tuple[int, int]]:
    """Repairs what `miscounted` finds, tells the users' devices, and returns it."""
    repaired: dict[str, tuple[int, int]] = {}
    for batch in batched(miscounted(user_ids), 1000):
        repaired |= _repair(batch)
    return repaired


@atomic
def _repair(user_ids: list[str]) -> dict[str, tuple[int, int]]:
    events.lock(user_ids)
    wrong, in_all = miscounted(user_ids), _wrong_in_all(user_ids)
    tenants: dict[str, dict[str, int]] = {user_id: {} for user_id in wrong}
    for user_id, tenant, kept, actual in _wrong_for_tenants(user_ids):
        tenants[user_id][tenant] = actual - kept
    missing = {user_id: actual - kept for user_id, (kept, actual) in in_all.items()}
    events.emit(
        [
            events.Change(
                user_id, events.READ, {"ids": [], "groups": []}, missing.get(user_id, 0), tenants[user_id]
            )
            for user_id in wrong
        ]
    )
    return wrong


def _wrong_in_all(user_ids: Collection[str]) -> dict[str, tuple[int, int]]:
    source, ids = sql.column(user_ids)
    found = sql.fetch(_MISCOUNTED.format(ids=source), [ids])
    return {user_id: (kept, actual) for user_id, kept, actual in found}


def _wrong_for_tenants(user_ids: Collection[str]) -> list[tuple[str, str, int, int]]:
    source, ids = sql.column(user_ids)
    return sql.fetch(_MISCOUNTED_FOR_TENANTS.format(ids=source), [ids, ids])
