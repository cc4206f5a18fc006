"""Turns drafts into stored sends. After the commit they are the workers' to deliver."""

import functools
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from core.db import sql
from core.db.batches import batched
from core.db.transactions import after_commit
from core.errors import Invalid, Problem
from core.ids import new_id
from core.text.jsontext import Json
from notifications import catalog, metrics
from notifications.engine import lanes, overload
from notifications.engine.drafts import Draft
from notifications.models import Content, Priority, RecipientPage, Send
from realtime.models import FOR_ALL_USERS
from realtime.services import kinds
from realtime.services.access import NoSuchRoom, visibilities_of


class Submission(NamedTuple):
    """The sends of one call. Each is keyed by what precedes its fields' names in an error."""

    drafts: Mapping[str, Draft]
    request_id: str


def resolve_references(draft: Draft) -> None:
    """Checks that its type and rooms exist, and puts a send to a private room `within` that room."""
    _resolve({"": draft}, *_look_up([draft]))


def accept(submissions: Sequence[Submission]) -> list[dict[UUID, int] | Problem]:
    """Stores all or none of each submission. Returns its new sends' ids, in order, each with its priority."""
    known, visibilities = _look_up([draft for drafts, _ in submissions for draft in drafts.values()])

    @functools.cache
    def admit(keys: frozenset[str]) -> Mapping[str, catalog.Type] | None:
        return overload.admit({key: known[key] for key in keys})

    outcomes: list[dict[UUID, int] | Problem] = []
    accepted: list[_Accepted] = []
    for drafts, request_id in submissions:
        try:
            _refuse_dry_runs(drafts)
            _resolve(drafts, known, visibilities)
            if (types := admit(frozenset(draft.type for draft in drafts.values()))) is None:
                raise overload.refusal()
        except Problem as problem:
            outcomes.append(problem)
        else:
            own = [
                _Accepted(new_id(), draft, _priority_of(types[draft.type]), request_id)
                for draft in drafts.values()
            ]
            outcomes.append({send.id: send.priority for send in own})
            accepted += own
    _store(accepted)
    return outcomes


def _priority_of(declared: catalog.Type) -> int:
    """A required send goes first. Overload still refuses it by its type's own priority."""
    return Priority.CRITICAL if declared.required else declared.priority


class _Accepted(NamedTuple):
    id: UUID
    draft: Draft
    priority: int
    request_id: str


def _look_up(drafts: Sequence[Draft]) -> tuple[dict[str, catalog.Type], dict[str, str]]:
    """Returns their types, and the visibilities of their rooms."""
    rooms = {room for draft in drafts for room in draft.rooms.values()}
    types = catalog.defined_among((draft.type for draft in drafts), changed=False)
    return types, visibilities_of(rooms) if rooms else {}


def _refuse_dry_runs(drafts: Mapping[str, Draft]) -> None:
    for path, draft in drafts.items():
        if draft.dry_run:
            raise Invalid.field(f"{path}dry_run", "A dry run is made for one send at a time.")


def _resolve(drafts: Mapping[str, Draft], types: Collection[str], visibilities: Mapping[str, str]) -> None:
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


def _store(accepted: Sequence[_Accepted]) -> None:
    now, size = timezone.now(), settings.BELFRY_CHUNK_SIZE
    contents: list[Json] = []
    sends: list[Json] = []
    pages: list[Json] = []
    for send_id, draft, priority, request_id in accepted:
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
                "request_id": request_id,
                "created_at": now,
                "send_at": draft.send_at,
                "due_at": max(now, draft.send_at or now),
            }
        )
        pages += [{"send_id": send_id, "user_ids": page} for page in batched(draft.recipients[size:], size)]
    with transaction.atomic(savepoint=False):
        # A loss of access finds its notifications through their rooms' rows.
        kinds.give_rows({room for send in accepted if (room := send.draft.content["within"])})
        sql.insert_all(Content, contents)
        sql.insert_all(Send, sends)
        sql.insert_all(RecipientPage, pages)

    for label, count in Counter(metrics.type_label(send.draft.type) for send in accepted).items():
        after_commit(metrics.accepted.labels(label).inc, count)
