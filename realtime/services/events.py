"""Publishing a backend's own events."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from core.db import sql
from core.db.transactions import after_commit
from core.errors import Invalid, Problem
from core.text.jsontext import Json
from realtime.events import log, publishing, replay
from realtime.names import ADMIN, USER, id_of, is_protocol_event, is_room, kind_of, user_room
from realtime.registry import Head
from realtime.services import access, kinds
from realtime.services.access import NoSuchRoom


class Publication(NamedTuple):
    room: str
    event: str
    data: Json
    ephemeral: bool = False  # Such an event has no seq, and reaches only those who are connected now.
    place: str = ""  # What precedes its fields' names in an error, such as `events.3.`.
    origin: str | None = None  # This names the client that caused it, which has shown the change already.


def publish_lists(lists: Sequence[Sequence[Publication]]) -> list[list[int | None] | Problem]:
    """Publishes all of each list or none of it, in the caller's transaction. Returns each list's seqs."""
    rooms = {room for room in {event.room for events in lists for event in events} if is_room(room)}
    implicit = {room for room in rooms if kind_of(room) in {USER, ADMIN}}
    roots = access.roots_of(rooms - implicit) if rooms != implicit else {}
    existing = roots.keys() | _existing(implicit)
    problems = [_first_problem(events, existing) for events in lists]
    accepted = [
        event for events, problem in zip(lists, problems, strict=True) if not problem for event in events
    ]

    seqs = iter(_store([event for event in accepted if not event.ephemeral], roots))
    _pass_on([event for event in accepted if event.ephemeral])
    return [
        problem or [None if event.ephemeral else next(seqs) for event in events]
        for events, problem in zip(lists, problems, strict=True)
    ]


def _existing(implicit: Collection[str]) -> set[str]:
    """Every admin room exists, and a user's room exists as long as its user."""
    found = {room for room in implicit if kind_of(room) == ADMIN}
    if user_ids := [id_of(room) for room in implicit if room not in found]:
        source, ids = sql.column(user_ids)
        users = sql.fetch(f"SELECT id FROM accounts_user WHERE id IN {source}", [ids])
        found.update(user_room(user_id) for (user_id,) in users)
    return found


def _first_problem(events: Sequence[Publication], existing: Collection[str]) -> Problem | None:
    for event in events:
        if is_protocol_event(event.event):
            problem = f"{event.event} belongs to the protocol. Choose another name."
            return Invalid.field(f"{event.place}event", problem, code="reserved_event")
        if event.room not in existing:
            problem = _why_missing(event.room)
            return NoSuchRoom(problem, fields={f"{event.place}room": [problem]} if event.place else None)
    return None


def _why_missing(room: str) -> str:
    if not is_room(room):
        return NoSuchRoom.message
    if kind_of(room) == USER:
        return "There is no such user. Create them with PUT /users/{id}."
    return access.UNDEFINED


def _store(events: Sequence[Publication], roots: Mapping[str, tuple[str, bool]]) -> list[int]:
    rooms = {event.room for event in events}
    if implicit := rooms - roots.keys():
        log.lock(implicit)
    defined = rooms - implicit
    kinds.give_rows([room for room in defined if not roots[room][1]])
    log.lock_for_events({room: roots[room][0] for room in defined})
    return log.append(
        [log.NewEvent(event.room, event.event, event.data, origin=event.origin or "") for event in events]
    )


def _pass_on(events: Sequence[Publication]) -> None:
    if events:
        heads = replay.moved([(room, -1, -1) for room in {event.room for event in events}])
        items = [
            publishing.ephemeral(
                heads[event.room] or Head(event.room, 0, 0),
                event.event,
                event.data,
                origin=event.origin or "",
            )
            for event in events
        ]
        after_commit(publishing.to_rooms, items)
