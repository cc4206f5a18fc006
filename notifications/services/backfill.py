"""Old notifications, and the repair of counts. Nothing here alerts anybody."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from types import MappingProxyType
from typing import Any, NamedTuple
from uuid import UUID

from accounts.models import User
from core.db import sql
from core.db.batches import batched
from core.db.sql import among
from core.db.transactions import atomic
from notifications import catalog, drafts, events
from notifications.models import Notification, State
from notifications.retention import partitions

_COLUMNS: dict[str, sql.Kind] = {
    "id": "uuid",
    **dict.fromkeys(("user_id", "type", "actor_id", "entity_type", "entity_id", "entity_title"), "text"),
    **dict.fromkeys(("entity_url", "message", "state"), "text"),
    "data": "jsonb",
    "group": "uuid",
    "created_at": "timestamptz",
    "read_at": "timestamptz",
}
_INSERT = f"""
    INSERT INTO notifications_notification
        ({", ".join(f'"{name}"' for name in _COLUMNS)}, visible_at, seq, room, urgent)
    SELECT new.*, new.created_at, 0, '', false FROM {{new}} AS new
"""
# One statement, so that both numbers are of one moment.
_MISCOUNTED = """
    SELECT id, kept, actual FROM (
        SELECT id,
               coalesce((SELECT unread_count FROM notifications_inbox WHERE user_id = person.id), 0) AS kept,
               (SELECT count(*) FROM notifications_notification
                WHERE user_id = person.id AND state = 'visible' AND read_at IS NULL) AS actual
        FROM accounts_user AS person WHERE id IN {ids}
    ) AS counted WHERE kept <> actual
"""


class Imported(NamedTuple):
    """The caller has checked the lengths, and the link with `drafts.clean_url`."""

    id: UUID
    recipient: str
    type: str  # need not be defined
    created_at: datetime
    actor: str | None = None
    entity_type: str = ""
    entity_id: str | None = None
    entity_title: str = ""
    entity_url: str = ""
    message: str = ""  # shown in place of the type's wording; it may start with "{actor} "
    data: Mapping[str, Any] = MappingProxyType({})
    read_at: datetime | None = None
    archived: bool = False


def import_notifications(rows: Sequence[Imported]) -> int:
    """Passes over ids that exist and recipients that do not. Returns how many were new."""
    partitions.ensure({row.created_at for row in rows})
    return _insert(rows)


def miscounted(user_ids: Collection[str] | None = None) -> dict[str, tuple[int, int]]:
    """Those of the users, or of all, whose unread count is wrong: what is stored, and what is true."""
    chosen = User.objects.values_list("id", flat=True).iterator() if user_ids is None else user_ids
    wrong: dict[str, tuple[int, int]] = {}
    for batch in batched(chosen, 1000):
        source, ids = sql.column(batch)
        wrong |= {row[0]: (row[1], row[2]) for row in sql.fetch(_MISCOUNTED.format(ids=source), [ids])}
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
    wrong = miscounted(user_ids)
    events.emit(
        [
            events.Change(user_id, events.READ, {"ids": [], "groups": []}, actual - stored)
            for user_id, (stored, actual) in wrong.items()
        ]
    )
    return wrong


@atomic
def _insert(rows: Sequence[Imported]) -> int:
    known = set(
        User.objects.filter(id__in=among({row.recipient for row in rows})).values_list("id", flat=True)
    )
    events.lock(known)
    by_id = {row.id: row for row in reversed(rows) if row.recipient in known}
    present = set(Notification.objects.filter(id__in=among(by_id, "uuid")).values_list("id", flat=True))
    if not (new := [row for row in by_id.values() if row.id not in present]):
        return 0
    insert_imported(new)
    return len(new)


def insert_imported(new: Sequence[Imported]) -> None:
    """For a transaction that holds the recipients' rooms, and knows that the ids are new."""
    types = catalog.types_for(row.type for row in new)
    source, values = sql.table((_cells(row, types[row.type]) for row in new), **_COLUMNS)
    sql.execute(_INSERT.format(new=source), [values])
    events.add_unread(Counter(row.recipient for row in new if not (row.read_at or row.archived)))


def _cells(row: Imported, kind: catalog.Type) -> tuple[Any, ...]:
    entity_id = row.entity_id or None
    return (
        row.id,
        row.recipient,
        row.type,
        row.actor or None,
        row.entity_type,
        entity_id,
        row.entity_title,
        row.entity_url,
        row.message,
        State.ARCHIVED if row.archived else State.VISIBLE,
        dict(row.data),
        drafts.group_key(kind, row.entity_type, entity_id),
        row.created_at,
        row.read_at,
    )
