"""Stores old notifications, and alerts nobody."""

import functools
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from types import MappingProxyType
from typing import Any, NamedTuple
from uuid import UUID

from core.db import sql
from core.ids import rising_ids
from core.text.jsontext import Json, dumps
from notifications import catalog, events
from notifications.engine import drafts, losses
from notifications.models import Content, Notification, State
from notifications.models.content import PASSED_ON
from realtime.services import kinds

_ARCHIVED, _VISIBLE = State.ARCHIVED.value, State.VISIBLE.value


class Imported(NamedTuple):
    """The caller has checked the lengths, and the link with `inputs.clean_url`."""

    id: UUID
    recipient: str
    type: str  # It need not be defined.
    created_at: datetime
    actor: str | None = None
    entity_type: str = ""
    entity_id: str | None = None
    entity_title: str = ""
    entity_url: str = ""
    message: str = ""  # It replaces the type's wording, and may start with "{actor} ".
    data: Mapping[str, Any] = MappingProxyType({})
    read_at: datetime | None = None
    archived: bool = False
    passed_on: Mapping[str, Any] = MappingProxyType({})  # It has such fields of Content, besides `data`.
    action: str | None = None  # This one was chosen.
    acted_at: datetime | None = None
    cancel_key: str | None = None
    revision: int | None = None  # Without one, it has its type's wording of today.

    @property
    def tenant(self) -> str | None:
        return self.passed_on.get("tenant")

    @property
    def within(self) -> str | None:
        return self.passed_on.get("within")


def insert_imported(new: Sequence[Imported]) -> None:
    """The caller's transaction must hold the recipients' rooms, and the ids must be new."""
    types = catalog.types_for(row.type for row in new)
    contents: dict[bytes, Json] = {}  # Equal ones are stored once, as when an archived broadcast comes back.
    ids = rising_ids()

    def content_id(row: Imported) -> UUID:
        revision = types[row.type].revision if row.revision is None else row.revision
        content = _content_of(row) | {"revision": revision}
        if (content := contents.setdefault(dumps(content), content)).get("id") is None:
            content["id"] = next(ids)
        return content["id"]

    @functools.cache
    def group(type_key: str, entity_type: str, entity_id: str | None, *apart: str | None) -> UUID | None:
        return drafts.group_key(types[type_key], entity_type, entity_id, *apart)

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
        # A later loss finds them by these rows.
        kinds.give_rows(rooms := sorted({room for _, room in places}))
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
        **{name: row.passed_on.get(name, field.unset) for name, field in PASSED_ON.items()},
        "data": dict(row.data),
    }
