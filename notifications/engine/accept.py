"""Turns drafts into stored sends. After the commit they are the workers' to deliver."""

import functools
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from accounts.services import upsert_users
from core.db import sql
from core.db.batches import batched
from core.db.transactions import after_commit
from core.errors import Invalid, Problem
from core.ids import new_id
from core.text.jsontext import Json
from notifications import catalog, metrics, revisions
from notifications.engine import audience, envelopes, lanes, overload
from notifications.engine.drafts import Draft
from notifications.models import (
    AddressRecipient,
    Channel,
    Content,
    Envelope,
    Expiry,
    Priority,
    RecipientPage,
    Send,
)
from realtime.models import FOR_ALL_USERS
from realtime.services import kinds
from realtime.services.access import NoSuchRoom, visibilities_of


class Submission(NamedTuple):
    """The sends of one call. Each is keyed by what precedes its fields' names in an error."""

    drafts: Mapping[str, Draft]
    request_id: str


def resolve_references(draft: Draft, *, path: str = "") -> None:
    """Checks that its type and rooms exist, and puts a send to a private room `within` that room."""
    _resolve({path: draft}, *_look_up([draft]))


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
    emailing = {draft.type for draft in drafts if draft.email or draft.addresses}
    if built_in := emailing & catalog.BUILT_IN.keys():
        types |= catalog.defined_among(built_in)  # It may have been given an email.
    return types, visibilities_of(rooms) if rooms else {}


def _refuse_dry_runs(drafts: Mapping[str, Draft]) -> None:
    for path, draft in drafts.items():
        if draft.dry_run:
            raise Invalid.field(f"{path}dry_run", "A dry run is made for one send at a time.")


def _resolve(
    drafts: Mapping[str, Draft], types: Mapping[str, catalog.Type], visibilities: Mapping[str, str]
) -> None:
    for path, draft in drafts.items():
        if draft.type == catalog.MESSAGE:
            raise Invalid.field(f"{path}type", "Chat makes these itself. Send a chat message instead.")
        if draft.type not in types:
            raise Invalid.field(
                f"{path}type", "There is no such type. GET /types lists them, and PUT adds one."
            )
        if draft.email or draft.addresses:
            _check_email(draft, types[draft.type], path)
        if (expires_at := draft.content["expires_at"]) and expires_at <= timezone.now():
            raise Invalid.field(f"{path}expires_at", "This time has passed.")
        for name, room in draft.rooms.items():
            if room not in visibilities:
                problem = f"There is no room {room}. Define it with PUT /rooms/{{name}}."
                raise NoSuchRoom(problem, fields={path + name: [problem]})
        if draft.room and visibilities[draft.room] not in FOR_ALL_USERS and not draft.outlives_access:
            draft.content["within"] = draft.content["within"] or draft.room


def _check_email(draft: Draft, declared: catalog.Type, path: str) -> None:
    if draft.email and not declared.email:
        raise Invalid.field(
            f"{path}email", "This needs a type with an email of its own. PUT /types adds one."
        )
    if draft.addresses and Channel.EMAIL not in declared.channels:
        raise Invalid.field(
            f"{path}recipients", "An address can only get email. Add email to the type's channels."
        )


def store_users(drafts: Sequence[Draft]) -> None:
    """Stores the recipients that came with their fields. Raises a Problem, as for a name that is taken."""
    users: defaultdict[str, Json] = defaultdict(dict)
    for draft in drafts:
        for user_id, fields in draft.users.items():
            users[user_id].update(fields)
    if users:
        upsert_users(users=users)


def _store(accepted: Sequence[_Accepted]) -> None:
    now, size = timezone.now(), settings.BELFRY_CHUNK_SIZE
    contents: list[Json] = []
    sends: list[Json] = []
    pages: list[Json] = []
    addresses: list[Json] = []
    emails: list[Json] = []
    expiries: list[Json] = []
    for send_id, draft, priority, request_id in accepted:
        contents.append({"id": send_id, "send_id": send_id, **draft.content})
        sends.append(
            {
                "id": send_id,
                "dedupe_key": draft.dedupe_key,
                "everyone": draft.everyone,
                "schedule": draft.schedule,
                "by_zone": draft.by_zone,
                "recipients": draft.recipients[:size],
                "left_out": draft.left_out,
                "excepted": audience.record_of_except(send_id, draft.excepted) if draft.excepted else "",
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
        addresses += [
            {"send_id": send_id, "recipient_id": key, **row} for key, row in draft.addresses.items()
        ]
        if draft.email:
            emails.append(envelopes.as_row(send_id, draft.email))
        if expires_at := draft.content["expires_at"]:
            expiries.append({"id": send_id, "due_at": expires_at})
    with transaction.atomic(savepoint=any(send.draft.users for send in accepted)):
        # This comes after `now`, so a user whom this very call deactivates still gets its required email.
        store_users([send.draft for send in accepted])
        # A loss of access finds its notifications through their rooms' rows.
        kinds.give_rows({room for send in accepted if (room := send.draft.content["within"])})
        sql.insert_all(Content, contents, revision=revisions.CURRENT)
        sql.insert_all(Send, sends)
        sql.insert_all(RecipientPage, pages)
        sql.insert_all(AddressRecipient, addresses)
        sql.insert_all(Envelope, emails)
        sql.insert_all(Expiry, expiries)

    for label, count in Counter(metrics.type_label(send.draft.type) for send in accepted).items():
        after_commit(metrics.accepted.labels(label).inc, count)
