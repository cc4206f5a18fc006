"""Decides what becomes of each recipient. It writes nothing, so a dry run is this step alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings

from core.db import sql
from core.ids import new_id
from notifications import catalog, drafts
from notifications.engine.rules import Candidate, Decision, decide
from notifications.models import Channel, DeliveryState, Reason, Send, State

Part = tuple[Send, list[str]]

_RECENT = """
    SELECT old.user_id, old.fingerprint, old.id, old.state
    FROM {asked} AS asked
    JOIN notifications_notification AS old
      ON old.fingerprint = asked.fingerprint AND old.user_id = asked.user_id
    WHERE old.created_at > %s
"""


@dataclass(slots=True)
class Plan:
    send: Send
    user_id: str
    decision: Decision
    fingerprint: UUID
    group: UUID | None
    outcome: str = "skipped"  # the field of Send that counts it
    reason: str = ""
    notification_id: UUID | None = None
    state: str = ""  # the notification's
    seq: int | None = None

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


def plan(parts: Sequence[Part], *, online: set[str], now: datetime) -> list[Plan]:
    types = catalog.types_for(send.type for send, _ in parts)
    candidates = []
    for send, user_ids in parts:
        about = Candidate.about(send, "")[1:]
        candidates += [Candidate(user_id, *about) for user_id in user_ids]
    decisions = iter(decide(candidates, now=now))
    plans = []
    for send, user_ids in parts:
        fingerprint = drafts.fingerprint(send, send.dedupe_key)
        group = drafts.group_key(types[send.type], send.entity_type, send.entity_id)
        plans += [Plan(send, user_id, next(decisions), fingerprint, group) for user_id in user_ids]

    recent = _recent([each for each in plans if each.decision.channels], now)
    # They rise, so that notifications of one moment are listed in the order of their events.
    next_id = new_id().int & ~(1 << 61)
    for each in plans:
        if each.decision.channels and (earlier := recent.get((each.user_id, each.fingerprint))):
            each.outcome, each.reason = "deduplicated", Reason.DUPLICATE
            each.notification_id, each.state = earlier
            continue
        each.reason, until = each.decision.on(Channel.IN_APP)
        if not each.decision.channels:
            continue
        each.notification_id = UUID(int=(next_id := next_id + 1))
        if until:
            each.outcome, each.state = "held", State.HELD
        elif each.reason:
            each.state = State.UNLISTED
        else:
            each.outcome, each.state = "online" if each.user_id in online else "offline", State.VISIBLE
        if settings.BELFRY_DEDUPE_WINDOW:
            recent[each.user_id, each.fingerprint] = each.notification_id, each.state
    return plans


def _recent(plans: Sequence[Plan], now: datetime) -> dict[tuple[str, UUID], tuple[UUID, str]]:
    if not plans or not settings.BELFRY_DEDUPE_WINDOW:
        return {}
    asked, pairs = sql.table(
        {(each.user_id, each.fingerprint) for each in plans}, user_id="text", fingerprint="uuid"
    )
    found = sql.fetch(
        _RECENT.format(asked=asked),
        [pairs, now - timedelta(seconds=settings.BELFRY_DEDUPE_WINDOW)],
    )
    return {(user_id, UUID(str(key))): (UUID(str(old)), state) for user_id, key, old, state in found}
