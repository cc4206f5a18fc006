"""Decides what becomes of each recipient. It writes nothing, so a dry run is this step alone."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from core.db import sql
from core.db.sql import among
from core.ids import rising_ids
from notifications import catalog
from notifications.engine import drafts
from notifications.engine.rules import Candidate, Decision, decide
from notifications.engine.throttles import Tally
from notifications.models import Channel, Content, DeliveryState, Notification, Reason, Send, State
from realtime.registry import Position

# A subquery, since for a join PostgreSQL would read all of a partition that it has no statistics on yet.
# The bounds spare it the other months' partitions. As subqueries, they let it keep one plan for all times.
_RECENT = """
    WITH found AS MATERIALIZED (
        SELECT user_id, fingerprint, (
            SELECT CAST(id AS text) || ' ' || state FROM notifications_notification AS old
            WHERE old.fingerprint = asked.fingerprint AND old.user_id = asked.user_id
              AND old.created_at > (SELECT %s) AND old.created_at < (SELECT %s) LIMIT 1
        ) AS earlier FROM {asked} AS asked
    ) SELECT * FROM found WHERE earlier IS NOT NULL
"""
_CLOCK_SKEW = timedelta(hours=1)  # far more than two workers' clocks differ by


class Part(NamedTuple):
    """Those recipients of one send who are in a chunk."""

    send: Send
    user_ids: list[str]


@dataclass(slots=True)
class Plan:
    """What becomes of one recipient."""

    send: Send
    content: Content
    user_id: str
    decision: Decision
    fingerprint: UUID
    group: UUID | None
    window: float  # seconds within which it would be a duplicate
    outcome: str = "skipped"  # the field of Send that counts it
    reason: str = ""
    notification_id: UUID | None = None
    replaces: UUID | None = None  # an earlier notification that it would have updated, but for its actions
    state: str = ""  # the notification's
    position: Position | None = None  # of its event, if it is new and in the inbox
    tenant_count: int | None = None  # the one that this event carries

    @property
    def is_duplicate(self) -> bool:
        return self.outcome == "deduplicated"

    @property
    def delivery_state(self) -> str:
        return _DELIVERY_STATES[self.outcome]


_DELIVERY_STATES = {
    "online": DeliveryState.SENT.value,
    "offline": DeliveryState.STORED.value,
    "held": DeliveryState.HELD.value,
    "deduplicated": DeliveryState.SKIPPED.value,
    "skipped": DeliveryState.SKIPPED.value,
}


class _Questions:
    """Keeps a send with actions from rewriting a notification, so that a choice is about what was shown.

    A button names only its notification, and may sit in an email, a push or a page long after an update.
    Without actions in the chunk, this costs no query.
    """

    def __init__(self, plans: Sequence[Plan], earlier: Collection[tuple[UUID, str]]) -> None:
        self._shown: dict[UUID | None, tuple[Content, Send | None]] = {}
        self._any = any(plan.content.actions for plan in plans)
        if self._any and earlier:
            rows = Notification.objects.filter(id__in=among({key for key, _ in earlier}, "uuid"))
            content_ids = dict(rows.values_list("id", "content"))
            contents = Content.objects.select_related("send").defer("send__recipients", "send__left_out")
            by_id = contents.in_bulk({*content_ids.values()})
            self._shown = {
                key: (by_id[ref], by_id[ref].send) for key, ref in content_ids.items() if ref in by_id
            }

    def is_changed_by(self, plan: Plan, notification_id: UUID) -> bool:
        if not plan.content.actions or notification_id not in self._shown:
            return False
        shown = self._shown[notification_id][0]
        return self._is_latest(plan, notification_id) and not drafts.says_the_same(shown, plan.content)

    def note(self, plan: Plan) -> None:
        """Later plans of this chunk must see what this one's notification will say."""
        if self._any and self._is_latest(plan, plan.notification_id):
            self._shown[plan.notification_id] = plan.content, plan.send

    def _is_latest(self, plan: Plan, notification_id: UUID | None) -> bool:
        _, send = self._shown.get(notification_id, (None, None))
        return send is None or turn(send) <= turn(plan.send)


def turn(send: Send) -> tuple[datetime, float]:
    """Of two sends, the one with the later turn has the last word. A dry run's send has no number."""
    return send.first_due_at, send.number or math.inf


def plan(parts: Sequence[Part], *, online: set[str], now: datetime) -> tuple[list[Plan], Tally]:
    candidates = [
        candidate for send, user_ids in parts for candidate in Candidate.for_all(send.content, user_ids)
    ]
    decided = decide(candidates, now=now)
    types, decisions = {plan.kind.key: plan.kind for plan in decided if plan.kind}, iter(decided)
    plans = []
    for send, user_ids in parts:
        content = send.content
        kind = types.get(content.type) or catalog.Type(content.type, "")  # nobody gets it
        window = kind.duplicates_within(has_key=bool(send.dedupe_key))
        fingerprint = drafts.fingerprint(content, send.dedupe_key)
        group = drafts.group_key(kind, content.entity_type, content.entity_id, content.tenant, content.within)
        theirs = [
            Plan(send, content, user_id, next(decisions), fingerprint, group, window) for user_id in user_ids
        ]
        if withdrawn := set(send.withdrawn or ()):
            for each in theirs:
                if each.user_id in withdrawn:
                    each.decision = Decision(refusal=Reason.RETRACTED)
        plans += theirs

    wanted = [plan for plan in plans if plan.decision.channels]
    recent, windows = _recent(wanted, now), {plan.window for plan in wanted} - {0}
    capped = {key for key, kind in types.items() if kind.cap}
    tally = Tally([(plan.user_id, plan.content.type) for plan in wanted if plan.content.type in capped], now)
    ids = rising_ids()  # so that notifications of one moment are listed in the order of their events
    questions = _Questions(wanted, recent.values())
    for each in plans:
        earlier = (
            recent.get((each.user_id, each.fingerprint, each.window)) if each.decision.channels else None
        )
        if earlier and not questions.is_changed_by(each, earlier[0]):
            each.outcome, each.reason = "deduplicated", Reason.DUPLICATE
            each.notification_id, each.state = earlier
            questions.note(each)
            continue
        if capped and each.decision.channels and not tally.admits(each.user_id, types[each.content.type]):
            each.decision = Decision(refusal=Reason.THROTTLED)
        each.reason, until = each.decision.on(Channel.IN_APP)
        if not each.decision.channels:
            continue
        each.notification_id, each.replaces = next(ids), earlier[0] if earlier else None
        questions.note(each)
        if until:
            each.outcome, each.state = "held", State.HELD
        elif each.reason:
            each.state = State.UNLISTED
        else:
            each.outcome, each.state = "online" if each.user_id in online else "offline", State.VISIBLE
        for window in windows:
            recent[each.user_id, each.fingerprint, window] = each.notification_id, each.state
    return plans, tally


def _recent(plans: Sequence[Plan], now: datetime) -> dict[tuple[str, UUID, float], tuple[UUID, str]]:
    by_window: defaultdict[float, set[tuple[str, UUID]]] = defaultdict(set)
    for plan in plans:
        if plan.window:
            by_window[plan.window].add((plan.user_id, plan.fingerprint))
    recent = {}
    for window, theirs in by_window.items():
        asked, pairs = sql.table(theirs, user_id="text", fingerprint="uuid")
        bounds = now - timedelta(seconds=window), now + _CLOCK_SKEW
        for user_id, key, text in sql.fetch(_RECENT.format(asked=asked), [*bounds, pairs]):
            old, state = text.split()
            recent[user_id, UUID(str(key)), window] = UUID(old), state
    return recent
