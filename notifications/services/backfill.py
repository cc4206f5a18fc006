"""Old notifications, and the repair of counts. Nothing here alerts anybody."""

import functools
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from types import MappingProxyType
from typing import Any, NamedTuple
from uuid import UUID

from accounts.models import User
from core.db import sql
from core.db.batches import batched, one_by_one
from core.db.transactions import atomic
from core.ids import rising_ids
from core.jsontext import Json, dumps
from notifications import catalog, events
from notifications.engine import drafts, losses
from notifications.models import Content, Notification, State
from notifications.models.content import PASSED_ON
from realtime.services import kinds

_ARCHIVED, _VISIBLE = State.ARCHIVED.value, State.VISIBLE.value

# One statement, so that both numbers are of one moment.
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


class Imported(NamedTuple):
    """The caller has checked the lengths, and the link with `inputs.clean_url`."""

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
    passed_on: Mapping[str, Any] = MappingProxyType({})  # such fields of Content, besides `data`
    action: str | None = None  # the one that was chosen
    acted_at: datetime | None = None
    cancel_key: str | None = None

    @property
    def tenant(self) -> str | None:
        return self.passed_on.get("tenant")

    @property
    def within(self) -> str | None:
        return self.passed_on.get("within")


class _Miscount(NamedTuple):
    user_id: str
    tenant: str
    kept: int
    actual: int


def miscounted(user_ids: Collection[str] | None = None) -> dict[str, tuple[int, int]]:
    """Those of the users, or of all, with any count wrong: what is stored, and what is true."""
    chosen = one_by_one(User.objects.values_list("id", flat=True)) if user_ids is None else user_ids
    wrong: dict[str, tuple[int, int]] = {}
    for batch in batched(chosen, 1000):
        wrong |= {each.user_id: (each.kept, each.actual) for each in _wrong_for_tenants(batch)}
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
    for each in _wrong_for_tenants(user_ids):
        tenants[each.user_id][each.tenant] = each.actual - each.kept
    missing = {user_id: actual - kept for user_id, (kept, actual) in in_all.items()}
    events.emit(
        [
            events.Change(each, events.READ, {"ids": [], "groups": []}, missing.get(each, 0), tenants[each])
            for each in wrong
        ]
    )
    return wrong


def _wrong_in_all(user_ids: Collection[str]) -> dict[str, tuple[int, int]]:
    source, ids = sql.column(user_ids)
    found = sql.fetch(_MISCOUNTED.format(ids=source), [ids])
    return {user_id: (kept, actual) for user_id, kept, actual in found}


def _wrong_for_tenants(user_ids: Collection[str]) -> list[_Miscount]:
    source, ids = sql.column(user_ids)
    return [*map(_Miscount._make, sql.fetch(_MISCOUNTED_FOR_TENANTS.format(ids=source), [ids, ids]))]


def insert_imported(new: Sequence[Imported]) -> None:
    """For a transaction that holds the recipients' rooms, and knows that the ids are new."""
    types = catalog.types_for(row.type for row in new)
    contents: dict[bytes, Json] = {}  # equal ones are stored once, as when an archived broadcast comes back
    ids = rising_ids()

    def content_id(row: Imported) -> UUID:
        content = _content_of(row)
        if (content := contents.setdefault(dumps(content), content)).get("id") is None:
            content["id"] = next(ids)
        return content["id"]

    @functools.cache
    def group(kind: str, entity_type: str, entity_id: str | None, *apart: str | None) -> UUID | None:
        return drafts.group_key(types[kind], entity_type, entity_id, *apart)

    notifications = [
        {
            "id": row.id,
            "user_id": row.recipient,
            "content_id": content_id(row),
            "type": row.type,
            "actor_id": row.actor or None,
            "group": group(row.type, row.entity_type, row.entity_id or None, row.tenant, row.within),
            "tenant": row.tenant,
            "within": row.within,
            "action": row.action,
            "acted_at": row.acted_at,
            "state": _ARCHIVED if row.archived else _VISIBLE,
            "created_at": row.created_at,
            "visible_at": row.created_at,
            "read_at": row.read_at,
        }
        for row in new
    ]
    sql.insert_all(Content, list(contents.values()))
    sql.insert_all(Notification, notifications)
    unread = [row for row in new if not (row.read_at or row.archived)]
    events.add_unread(Counter(row.recipient for row in unread))
    events.count_for_tenants([(row.recipient, {row.tenant: 1}) for row in unread if row.tenant])
    if places := {(row.recipient, row.within) for row in new if row.within}:
        kinds.give_rows(rooms := sorted({room for _, room in places}))  # by which a later loss finds them
        losses.begin(rooms, sorted({user_id for user_id, _ in places}))


def _content_of(row: Imported) -> Json:
    return {
        "type": row.type,
        "actor_id": row.actor or None,
        "entity_type": row.entity_type,
        "entity_id": row.entity_id or None,
        "entity_title": row.entity_title,
        "entity_url": row.entity_url,
        "message": row.message,
        "cancel_key": row.cancel_key,
        **{name: row.passed_on.get(name, each.unset) for name, each in PASSED_ON.items()},
        "data": dict(row.data),
    }
