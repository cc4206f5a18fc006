"""Turns drafts into stored sends. After the commit they are the workers' to deliver."""

from collections import Counter
from collections.abc import Mapping
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from core.db import sql
from core.db.batches import batched
from core.errors import Invalid
from core.http import request_id
from core.ids import new_id
from core.text.jsontext import Json
from notifications import catalog, metrics
from notifications.engine import lanes, overload
from notifications.engine.drafts import Draft
from notifications.models import Content, RecipientPage, Send
from realtime.models import FOR_ALL_USERS
from realtime.services import kinds
from realtime.services.access import NoSuchRoom, visibilities_of


def resolve_references(drafts: Mapping[str, Draft]) -> dict[str, catalog.Type]:
    """Checks that their types and rooms exist, and puts each send to a private room `within` that room.

    Each is keyed by what precedes its fields' names in an error. Returns their types.
    """
    types = catalog.defined_among((draft.type for draft in drafts.values()), changed=False)
    rooms = {room for draft in drafts.values() for room in draft.rooms.values()}
    visibilities = visibilities_of(rooms) if rooms else {}
    for path, draft in drafts.items():
        if draft.type == catalog.MESSAGE:
            raise Invalid.field(f"{path}type", "Chat makes these itself. Send a chat message instead.")
        if draft.type not in types:
            raise Invalid.field(
                f"{path}type", "There is no such type. GET /types lists them, and PUT adds one."
            )
        for name, room in draft.rooms.items():
            if room not in visibilities:
                problem = f"There is no room {room}. Define it with PUT /rooms/{{name}}."
                raise NoSuchRoom(problem, fields={path + name: [problem]})
        if draft.room and visibilities[draft.room] not in FOR_ALL_USERS and not draft.outlives_access:
            draft.content["within"] = draft.content["within"] or draft.room
    return types


def accept(drafts: Mapping[str, Draft]) -> dict[UUID, int]:
    """Stores all or none. Returns the new sends' ids, in order, each with its priority."""
    for path, draft in drafts.items():
        if draft.dry_run:
            raise Invalid.field(f"{path}dry_run", "A dry run is made for one send at a time.")
    types = overload.admit(resolve_references(drafts))

    now, size = timezone.now(), settings.BELFRY_CHUNK_SIZE
    contents: list[Json] = []
    sends: list[Json] = []
    pages: list[Json] = []
    for draft in drafts.values():
        send_id, priority = new_id(), types[draft.type].priority
        contents.append({"id": send_id, "send_id": send_id, **draft.content})
        sends.append(
            {
                "id": send_id,
                "dedupe_key": draft.dedupe_key,
                "everyone": draft.everyone,
                "recipients": draft.recipients[:size],
                "left_out": draft.left_out,
                "total": len(draft.recipients),
                "priority": priority,
                "lane": lanes.lane(priority),
                "request_id": request_id.current(),
                "created_at": now,
                "send_at": draft.send_at,
                "due_at": max(now, draft.send_at or now),
            }
        )
        pages += [{"send_id": send_id, "user_ids": page} for page in batched(draft.recipients[size:], size)]
    with transaction.atomic(savepoint=False):
        # A loss of access finds its notifications through their rooms' rows.
        kinds.give_rows({room for draft in drafts.values() if (room := draft.content["within"])})
        sql.insert_all(Content, contents)
        sql.insert_all(Send, sends)
        sql.insert_all(RecipientPage, pages)

    for label, count in Counter(metrics.type_label(draft.type) for draft in drafts.values()).items():
        metrics.accepted.labels(label).inc(count)
    return {send["id"]: send["priority"] for send in sends}
