"""Gives `within` to stored notifications, for the migrations of the apps that sent them."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any
from uuid import UUID

from django.db import transaction

from core.db import sql
from core.db.batches import in_batches
from core.db.progress import Progress
from core.text import jsontext

_CONTENTS = (
    "UPDATE notifications_content AS old SET within = new.room FROM {rows} AS new WHERE old.id = new.id"
)
_NOTIFICATIONS = """
    UPDATE notifications_notification AS old
    SET within = new.room, "group" = CASE WHEN old."group" IS NOT NULL THEN new.group_key END
    FROM {rows} AS new WHERE old.content_id = new.id
"""


def backfill(
    apps: Any,
    *,
    entity_type: str,
    types: Sequence[str],
    rooms_of: Callable[[dict[Any, UUID]], Mapping[UUID, str]],
) -> None:
    """`rooms_of` takes contents with their entities' ids, and names a room by id for those that are its app's."""
    contents = apps.get_model("notifications", "Content").objects.filter(
        entity_type=entity_type, type__in=types, within=None, message="", send_id__isnull=False
    )
    progress = Progress(f"Finding the rooms of sends about a {entity_type}")
    for batch in in_batches(contents, size=200):
        rooms = rooms_of({each: key for each in batch if (key := _as_uuid(each.entity_id))})
        if found := [
            (each.id, room, _group_key(each, room)) for each in batch if (room := rooms.get(each.id))
        ]:
            source, rows = sql.table(found, id="uuid", room="text", group_key="uuid")
            with transaction.atomic():
                for statement in (_CONTENTS, _NOTIFICATIONS):
                    sql.execute(statement.format(rows=source), [rows])
                # A worker removes those whose readers have left since.
                apps.get_model("notifications", "AccessLoss").objects.create(rooms=sorted({*rooms.values()}))
        progress.add(len(batch))


def _as_uuid(text: str | None) -> UUID | None:
    try:
        return UUID(text or "")
    except ValueError:
        return None


def _group_key(content: Any, room: str) -> UUID:
    """The one that later notifications about the same thing get."""
    parts = [content.type, content.entity_type, content.entity_id, ("within", room)]
    return UUID(bytes=hashlib.sha256(jsontext.dumps(parts)).digest()[:16])
