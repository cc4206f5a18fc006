"""One chunk: notifications, events, counts and deliveries, in a number of statements that never grows."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from uuid import UUID

from django.utils import timezone

from accounts.privacy import erased_among
from core.db import sql
from core.jsontext import Json
from notifications import events, hooks
from notifications.describing import Describer
from notifications.engine.planning import Part, Plan, plan
from notifications.models import Content, Notification, Reason, State
from realtime.services import presence

CONTENT = [field.column for field in Content._meta.fields]

_KEYS: dict[str, sql.Kind] = {"id": "uuid", "send": "bigint", "group": "uuid"}

# The content comes from the send's own row, so it crosses the wire once however many get it.
_INSERT = f"""
    INSERT INTO notifications_notification (
        id, user_id, send_id, fingerprint, "group", state, seq, due_at, created_at, visible_at,
        {", ".join(CONTENT)}
    )
    SELECT new.id, new.user_id, send.id, new.fingerprint, new."group", new.state, new.seq, new.due_at, %s, %s,
           {", ".join(f"send.{name}" for name in CONTENT)}
    FROM {{new}} AS new JOIN notifications_send AS send ON send.number = new.send
"""
_UPDATE = f"""
    UPDATE notifications_notification AS old
    SET send_id = send.id, "group" = new."group", urgent = old.urgent OR send.urgent,
        due_at = CASE WHEN send.urgent AND old.state IN ('held', 'unlisted') AND old.due_at IS NOT NULL
                      THEN %s ELSE old.due_at END,
        {", ".join(f"{name} = send.{name}" for name in CONTENT if name != "urgent")}
    FROM {{new}} AS new JOIN notifications_send AS send ON send.number = new.send
    WHERE old.id = new.id
"""


def deliver(parts: Sequence[Part]) -> list[Plan]:
    user_ids = {user_id for _, theirs in parts for user_id in theirs}
    if not user_ids:
        return []
    source, ids = sql.column(user_ids)
    known = [each for (each,) in sql.fetch(f"SELECT id FROM accounts_user WHERE id IN {source}", [ids])]
    online = presence.connected_among(known)  # it may wait for Redis, so it comes before the locks
    events.lock(known)
    now = timezone.now()
    plans = plan(parts, online=online, now=now)
    if len(known) < len(user_ids):
        _leave_out(plans, user_ids.difference(known))

    _announce(plans, now)
    new = [each for each in plans if each.notification_id and not each.is_duplicate]
    _insert(new, now)
    _update([each for each in plans if each.is_duplicate], now)
    _record(plans, now)
    if alerts := [_alert(each, online) for each in new if not each.decision.hold.until]:
        hooks.alerted(alerts)
    return plans


def _leave_out(plans: Sequence[Plan], unknown: set[str]) -> None:
    """A user made this very moment has no lock yet, and an erased one must leave no trace."""
    erased = erased_among(unknown)
    for each in plans:
        if each.user_id in unknown:
            each.outcome, each.reason, each.notification_id, each.state = (
                "skipped",
                Reason.UNKNOWN_USER,
                None,
                "",
            )
        if each.user_id in erased:
            each.user_id = ""


def _announce(plans: Sequence[Plan], now: datetime) -> None:
    listed = [each for each in plans if each.state == State.VISIBLE]
    frames = _Frames(listed, now)
    sends = {each.send.number: each.send for each in listed}
    due = {number: send.first_due_at.timestamp() for number, send in sends.items()}
    seqs = events.emit(
        [
            events.Change(each.user_id, events.UPDATED, {"id": each.notification_id})
            if each.is_duplicate
            else events.Change(
                each.user_id,
                events.CREATED,
                {"id": each.notification_id},
                1,
                partial(frames.shown, each),
                due[each.send.number],
            )
            for each in listed
        ]
    )
    for each, seq in zip(listed, seqs, strict=True):
        if not each.is_duplicate:
            each.seq = seq


def _insert(plans: Sequence[Plan], now: datetime) -> None:
    if not plans:
        return
    source, rows = sql.table(
        (
            (
                *_keys(each),
                each.user_id,
                each.fingerprint,
                each.state,
                each.seq or 0,
                each.decision.hold.until,
            )
            for each in plans
        ),
        **_KEYS,
        user_id="text",
        fingerprint="uuid",
        state="text",
        seq="bigint",
        due_at="timestamptz",
    )
    sql.defer(_INSERT.format(new=source), [now, now, rows])


def _update(plans: Sequence[Plan], now: datetime) -> None:
    if latest := {each.notification_id: _keys(each) for each in plans}:
        source, rows = sql.table(latest.values(), **_KEYS)
        sql.defer(_UPDATE.format(new=source), [now, rows])


def _keys(each: Plan) -> tuple[UUID | None, int, UUID | None]:
    return each.notification_id, each.send.number, each.group


def _record(plans: Sequence[Plan], now: datetime) -> None:
    source, rows = sql.table(
        (
            (
                each.user_id,
                each.send.id,
                each.notification_id,
                each.send.type,
                each.delivery_state,
                each.reason,
                each.seq,
            )
            for each in plans
            if each.user_id
        ),
        user_id="text",
        send_id="uuid",
        notification_id="uuid",
        type="text",
        state="text",
        reason="text",
        seq="bigint",
    )
    sql.defer(
        f"""INSERT INTO notifications_delivery
                (user_id, send_id, notification_id, type, state, reason, seq, channel, created_at, updated_at)
            SELECT new.*, 'in_app', %s, %s FROM {source} AS new""",
        [now, now, rows],
    )


def _alert(each: Plan, online: set[str]) -> hooks.NewNotification:
    assert each.notification_id is not None
    return hooks.NewNotification(
        each.user_id,
        each.notification_id,
        each.send.id,
        each.send.type,
        each.decision.channels,
        each.user_id in online,
        each.seq,
        False,
        each.send.urgent,
    )


class _Frames:
    """Words each send once for each language, and only if somebody is there to read it."""

    def __init__(self, plans: Sequence[Plan], now: datetime) -> None:
        self._describer = Describer({each.send.number: each.send for each in plans}.values())
        self._described: dict[tuple[int, str], Json] = {}
        self._now = now

    def shown(self, each: Plan) -> Json:
        key = each.send.number, each.decision.locale
        if key not in self._described:
            model = Notification(
                id=each.notification_id,
                send_id=each.send.id,
                group=each.group,
                created_at=self._now,
                visible_at=self._now,
                **{name: getattr(each.send, name) for name in CONTENT},
            )
            self._described[key] = self._describer.one(model, each.decision.locale)
        return {**self._described[key], "id": each.notification_id, "seq": each.seq}
