"""Stores one chunk, in a number of statements that never grows, and publishes it after the commit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import chain, islice, repeat, zip_longest
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone

from accounts.personal_data.privacy import erased_among
from core.db import sql
from core.db.rows import kinds_of
from core.db.sql import among
from core.db.transactions import after_commit
from notifications import events, removal, writes
from notifications.engine import frames, planning
from notifications.engine.planning import Part, Plan, Source, turn
from notifications.models import Channel, Delivery, Notification, Reason, State
from notifications.models.emails import is_address
from notifications.transports import follow_ups
from realtime.services import presence

_TO_COMPARE = [
    *("group", "urgent", "state", "due_at"),
    *(f"content__{name}" for name in ("type", "actor", "send__created_at", "send__send_at", "send__id")),
]
# These columns of a new notification differ between the recipients of a send.
_OWN: dict[str, sql.Kind] = {
    "id": "uuid",
    "user_id": "text",
    "state": "text",
    "due_at": "timestamptz",
    "was_online": "boolean",
    "seq": "bigint",
    "unread_then": "bigint",
    "tenant_unread_then": "bigint",
}
_DELIVERY: dict[str, sql.Kind] = {
    "user_id": "text",
    "notification_id": "uuid",
    "send_id": "uuid",
    "type": "text",
    "state": "text",
    "reason": "text",
    "channel": "text",
}


class _Shared(NamedTuple):
    """The columns of a new notification that are the same for all the recipients of a send."""

    content_id: UUID
    type: str
    actor_id: str | None
    urgent: bool
    fingerprint: UUID | None
    group: UUID | None
    within: str | None
    tenant: str | None

    @classmethod
    def of(cls, source: Source) -> "_Shared":
        send, content, _, fingerprint, group = source
        about = content.id, content.type, content.actor_id, content.urgent
        return cls(*about, None if send.fingerprint else fingerprint, group, content.within, content.tenant)


class _Repeat(NamedTuple):
    id: UUID
    content_id: UUID
    type: str
    actor_id: str | None
    urgent: bool
    fingerprint: UUID
    group: UUID | None
    due_at: datetime | None


class Delivered(NamedTuple):
    outcomes: Counter[tuple[int, str]]  # It is keyed by a send's number and the field that counts them.
    busy: set[str]  # Another transaction has these users' rooms, so they are still to get it.


def deliver(parts: Sequence[Part]) -> Delivered:
    """A user who is in several parts gets them in that order."""
    outcomes: Counter[tuple[int, str]] = Counter()
    if not (user_ids := set(chain.from_iterable(part.user_ids for part in parts))):
        return Delivered(outcomes, set())
    online = presence.connected_among(user_ids)  # It may wait for Redis, so it comes before the locks.
    busy, unknown = events.lock_free(user_ids)
    unknown = {user_id for user_id in unknown if not is_address(user_id)}
    if busy:
        parts = [Part(send, [user_id for user_id in listed if user_id not in busy]) for send, listed in parts]
    now = timezone.now()
    plans, tally, replaced = planning.plan(parts, online=online, now=now, unknown=unknown)
    tally.save()

    new = [plan for plan in plans if plan.ids and not plan.is_duplicate]
    _announce([plan for plan in new if plan.state == State.VISIBLE], now)
    _insert(new, now)
    _update([plan for plan in plans if plan.is_duplicate], now)
    _record([plan for plan in plans if not plan.positions], now)
    if alerting := [_for_transports(plan) for plan in new if not plan.decision.hold.until]:
        follow_ups.on_created(alerting, online)
    _withdraw(replaced)
    for plan in plans:
        outcomes[plan.source.send.number, plan.outcome] += len(plan.user_ids)
    return Delivered(outcomes, busy)


def _announce(listed: Sequence[Plan], now: datetime) -> None:
    """Their events are numbered here, and stored as the notifications' own rows."""
    if not listed:
        return
    positions = iter(events.number_new(chain.from_iterable(plan.user_ids for plan in listed)))
    added = [
        (user_id, tenant, 1)
        for plan in listed
        if (tenant := plan.source.content.tenant)
        for user_id in plan.user_ids
    ]
    counts = iter(events.add_for_tenants(added))
    for plan in listed:
        plan.positions = list(islice(positions, len(plan.user_ids)))
        if plan.source.content.tenant:
            plan.tenant_counts = list(islice(counts, len(plan.user_ids)))
    after_commit(frames.publish, listed, now)


def _insert(plans: Sequence[Plan], now: datetime) -> None:
    if not plans:
        return
    if plans[0].source is plans[-1].source:  # For one send, what its recipients share is sent only once.
        own, rows = sql.table(chain.from_iterable(map(_rows, plans)), **_OWN)
        shared, row = sql.records([_Shared.of(plans[0].source)])
        source, params = f"{own} AS own, {shared} AS shared", [rows, row]
    else:
        whole = chain.from_iterable(_rows(plan, _Shared.of(plan.source)) for plan in plans)
        own, rows = sql.table(whole, **_OWN, **kinds_of(_Shared))
        source, params = f"{own} AS own", [rows]
    columns = f"{', '.join(_OWN)}, {sql.names(_Shared)}"
    next_id, first = sql.next_ids(Delivery, sum(len(plan.ids) for plan in plans))
    sql.defer(
        f"""INSERT INTO notifications_notification ({columns}, delivery_id, created_at, visible_at)
            SELECT {columns}, CASE WHEN seq > 0 THEN {next_id} END, %s, %s FROM {source}""",
        [*first, now, now, *params],
    )


def _rows(plan: Plan, shared: Sequence[object] = ()) -> Iterator[tuple[object, ...]]:
    """Yields the values of _OWN for each new notification, followed by `shared`."""
    return zip(
        plan.ids,
        plan.user_ids,
        *map(repeat, (plan.state, plan.decision.hold.until, plan.outcome == "online")),
        [position.seq for position in plan.positions] or repeat(0),
        [position.unread_count for position in plan.positions] or repeat(None),
        plan.tenant_counts or repeat(None),
        *map(repeat, shared),
        strict=False,
    )


def _update(duplicates: Sequence[Plan], now: datetime) -> None:
    """Each notification takes the content of the last send that repeats it."""
    if not duplicates:
        return
    writes.update(_latest_contents(duplicates, now))
    events.emit(
        [
            events.Change(user_id, events.UPDATED, {"id": notification_id})
            for plan in duplicates
            if plan.state == State.VISIBLE
            for user_id, notification_id in zip(plan.user_ids, plan.ids, strict=True)
        ]
    )


def _latest_contents(duplicates: Sequence[Plan], now: datetime) -> list[_Repeat]:
    """A long send may reach someone after a later one has. Then the later one's content stays."""
    in_turn = sorted(duplicates, key=lambda plan: turn(plan.source.send))
    sources = {key: plan.source for plan in in_turn for key in plan.ids}
    urgent = {key for plan in duplicates if plan.source.content.urgent for key in plan.ids}
    stored = Notification.objects.filter(id__in=among(sources, "uuid")).select_related("content__send")
    repeats = []
    for old in stored.only(*_TO_COMPARE):
        send, content, _, fingerprint, group = sources[str(old.id)]
        if old.content.send and turn(old.content.send) > turn(send):
            content, group = old.content, old.group
        is_urgent = str(old.id) in urgent
        due_at = now if is_urgent and old.due_at and old.state in {State.HELD, State.UNLISTED} else old.due_at
        about = content.id, content.type, content.actor_id
        repeats.append(_Repeat(old.id, *about, old.urgent or is_urgent, fingerprint, group, due_at))
    return repeats


def _withdraw(replaced_ids: Sequence[str]) -> None:
    """One that was answered stays, as the record of that choice, and has no more duplicates."""
    if not replaced_ids:
        return
    replaced = Notification.objects.filter(id__in=among(replaced_ids, "uuid"))
    replaced.exclude(action=None).update(fingerprint=None)
    removal.remove(list(replaced.filter(action=None).only(*removal.BARE)), Reason.REPLACED)


def _record(plans: Sequence[Plan], now: datetime) -> None:
    """Stores deliveries for those who were skipped or held, or had it already. The erased leave no trace."""
    unknown = [user_id for plan in plans if plan.reason == Reason.UNKNOWN_USER for user_id in plan.user_ids]
    erased = {"", *erased_among(unknown)} if unknown else set()
    deliveries = [
        (user_id, key, *about, Channel.EMAIL.value if is_address(user_id) else Channel.IN_APP.value)
        for plan in plans
        for about in [(plan.source.send.id, plan.source.content.type, plan.delivery_state, plan.reason)]
        for user_id, key in zip_longest(plan.user_ids, plan.ids)
        # An address has one delivery, and its alert brings that if it gets one.
        if user_id not in erased and not (key and is_address(user_id) and not plan.is_duplicate)
    ]
    if not deliveries:
        return
    source, rows = sql.table(deliveries, **_DELIVERY)
    sql.defer(
        f"""INSERT INTO notifications_delivery ({", ".join(_DELIVERY)}, created_at, updated_at)
            SELECT new.*, %s, %s FROM {source} AS new""",
        [now, now, rows],
    )


def _for_transports(plan: Plan) -> follow_ups.NewNotifications:
    return follow_ups.NewNotifications(
        content=plan.source.content,
        type=plan.source.type,
        channels=plan.decision.channels,
        user_ids=plan.user_ids,
        ids=plan.ids,
        seqs=[position.seq for position in plan.positions] or [0] * len(plan.ids),
        urgent=plan.source.content.urgent,
    )
