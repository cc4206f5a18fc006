"""Decides what becomes of a chunk's recipients. It writes nothing, so a dry run is this step alone.

Recipients who share an outcome share a plan, which holds them as columns.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import filterfalse, islice
from typing import NamedTuple
from uuid import UUID

from core.db.sql import among
from core.ids import rising_ids_as_text
from notifications import catalog
from notifications.engine import deactivated, drafts, duplicates, rules
from notifications.engine.duplicates import Earlier
from notifications.engine.rules import Decision
from notifications.engine.throttles import Tally
from notifications.models import Channel, Content, DeliveryState, Notification, Reason, Send, State
from realtime.registry import Position

_DELIVERY_STATES = {
    "online": DeliveryState.SENT.value,
    "offline": DeliveryState.STORED.value,
    "held": DeliveryState.HELD.value,
    "deduplicated": DeliveryState.SKIPPED.value,
    "skipped": DeliveryState.SKIPPED.value,
}


class Part(NamedTuple):
    """Those recipients of one send who are in a chunk."""

    send: Send
    user_ids: list[str]


class Source(NamedTuple):
    """What all the plans for one send have in common."""

    send: Send
    content: Content
    type: catalog.Type
    fingerprint: UUID
    group: UUID | None


@dataclass(slots=True)
class Plan:
    """What becomes of some recipients of one send. The lists that follow `user_ids` run parallel to it."""

    source: Source
    decision: Decision
    outcome: str  # This field of Send counts them.
    reason: str
    state: str  # It is the state of their notifications, and empty if they get none.
    user_ids: list[str]
    ids: list[str] = field(default_factory=list)
    # New notifications in the inbox get these when their events are numbered.
    positions: Sequence[Position] = ()
    tenant_counts: Sequence[int] = ()

    @property
    def is_duplicate(self) -> bool:
        return self.outcome == "deduplicated"

    @property
    def delivery_state(self) -> str:
        return _DELIVERY_STATES[self.outcome]


class Planned(NamedTuple):
    plans: list[Plan]  # They are in the order of the parts.
    tally: Tally
    replaced: list[str]  # These earlier notifications would have been updated, but for a send's actions.


def turn(send: Send) -> tuple[datetime, float]:
    """Of two sends, the one with the later turn has the last word. A dry run's send has no number."""
    return send.first_due_at, send.number or math.inf


def plan(
    parts: Sequence[Part], *, online: Collection[str], now: datetime, unknown: Collection[str] = ()
) -> Planned:
    """Those in `unknown` are skipped even if they exist by now, since their rooms are not locked."""
    decided = _decide(parts, unknown, now)
    sources = [_source(part.send, groups) for part, groups in zip(parts, decided, strict=True)]
    searches = [
        duplicates.Search(
            source.send.id,
            source.fingerprint,
            now - timedelta(seconds=source.type.duplicates_within(has_key=bool(source.send.dedupe_key))),
            [user_id for decision, user_ids in groups if decision.channels for user_id in user_ids],
        )
        for source, groups in zip(sources, decided, strict=True)
    ]
    stored = duplicates.find(searches, now)
    capped = [
        (user_id, key)
        for source, search in zip(sources, searches, strict=True)
        if source.type.cap and (key := drafts.throttle_key(source.type, source.content))
        for user_id in search.user_ids
    ]
    planner = _Planner(online, Tally(capped, now), _Questions(sources, stored))
    # A later part may repeat what an earlier part of this chunk makes.
    repeated = Counter(source.fingerprint for source in sources)
    made: defaultdict[UUID, dict[str, Earlier]] = defaultdict(dict)
    plans: list[Plan] = []
    for source, groups, search, earlier in zip(sources, decided, searches, stored, strict=True):
        if (theirs := made[source.fingerprint]) and search.since < now:
            earlier |= {user_id: theirs[user_id] for user_id in search.user_ids if user_id in theirs}
        own = [
            plan
            for decision, user_ids in groups
            for plan in planner.plans(source, decision, user_ids, earlier)
        ]
        plans += own
        if repeated[source.fingerprint] > 1:
            for plan in own:
                if plan.state and not plan.is_duplicate:
                    theirs |= {
                        user_id: Earlier(key, plan.state)
                        for user_id, key in zip(plan.user_ids, plan.ids, strict=True)
                    }
    return Planned(plans, planner.tally, planner.replaced)


def _decide(
    parts: Sequence[Part], unknown: Collection[str], now: datetime
) -> list[list[tuple[Decision, list[str]]]]:
    audiences, refused = [], []
    for send, user_ids in parts:
        missing, known = _split(user_ids, unknown)
        withdrawn, wanted = _split(
            known, set(known if send.content.has_expired(now) else send.withdrawn or ())
        )
        audiences.append((rules.Subject.of(send.content), wanted))
        reasons = (Reason.UNKNOWN_USER, missing), (Reason.RETRACTED, withdrawn)
        refused.append([(Decision(refusal=reason), theirs) for reason, theirs in reasons if theirs])
    return [
        [*deactivated.narrow(groups, send.created_at), *others]
        for (send, _), groups, others in zip(parts, rules.divide(audiences, now=now), refused, strict=True)
    ]


def _source(send: Send, groups: Sequence[tuple[Decision, list[str]]]) -> Source:
    content = send.content
    # No decision has the type if nobody gets it, and then any will do.
    notification_type = next(
        (decision.type for decision, _ in groups if decision.type), None
    ) or catalog.Type(content.type, "")
    about = content.entity_type, content.entity_id, content.tenant, content.within
    fingerprint = send.fingerprint or drafts.fingerprint(content, send.dedupe_key)
    return Source(send, content, notification_type, fingerprint, drafts.group_key(notification_type, *about))


def _split(user_ids: list[str], chosen: Collection[str]) -> tuple[list[str], list[str]]:
    """Returns those who are chosen, and the others."""
    if not chosen:
        return [], user_ids
    return [*filter(chosen.__contains__, user_ids)], [*filterfalse(chosen.__contains__, user_ids)]


class _Planner:
    def __init__(self, online: Collection[str], tally: Tally, questions: "_Questions") -> None:
        self._online, self.tally, self._questions = online, tally, questions
        self.replaced: list[str] = []
        self._ids = rising_ids_as_text()  # So notifications of one moment are listed in their events' order.

    def plans(
        self, source: Source, decision: Decision, user_ids: list[str], earlier: dict[str, Earlier]
    ) -> Iterator[Plan]:
        """Yields the plans for users who share a decision. `earlier` has what this send would repeat."""
        reason, until = decision.on(Channel.IN_APP)
        if not decision.channels:
            yield Plan(source, decision, "skipped", reason, "", user_ids)
            return
        if earlier:
            repeats = {
                user_id: earlier[user_id]
                for user_id in user_ids
                if user_id in earlier and not self._questions.is_changed_by(source, earlier[user_id].id)
            }
            yield from self._duplicates(source, decision, repeats)
            user_ids = _split(user_ids, repeats)[1]
        if source.type.cap:
            key = drafts.throttle_key(source.type, source.content)
            over = {user_id for user_id in user_ids if not self.tally.admits(user_id, key, source.type.cap)}
            throttled, user_ids = _split(user_ids, over)
            if throttled:
                yield Plan(
                    source, Decision(refusal=Reason.THROTTLED), "skipped", Reason.THROTTLED, "", throttled
                )
        if earlier:
            self.replaced += [earlier[user_id].id for user_id in user_ids if user_id in earlier]

        if until:
            outcomes = [("held", State.HELD, user_ids)]
        elif reason:
            outcomes = [("skipped", State.UNLISTED, user_ids)]
        else:
            here, away = _split(user_ids, self._online)
            outcomes = [("online", State.VISIBLE, here), ("offline", State.VISIBLE, away)]
        for outcome, state, theirs in outcomes:
            if theirs:
                ids = list(islice(self._ids, len(theirs)))
                self._questions.note(source, ids)
                yield Plan(source, decision, outcome, reason, state.value, theirs, ids)

    def _duplicates(self, source: Source, decision: Decision, repeats: dict[str, Earlier]) -> Iterator[Plan]:
        for state in sorted({earlier.state for earlier in repeats.values()}):
            ids = {user_id: earlier.id for user_id, earlier in repeats.items() if earlier.state == state}
            self._questions.note(source, ids.values())
            yield Plan(source, decision, "deduplicated", Reason.DUPLICATE, state, [*ids], [*ids.values()])


class _Questions:
    """Keeps a send with actions from rewriting a notification, so that a choice is about what was shown.

    A button names only its notification, and may sit in an email, a push or a page long after an update.
    Without actions in the chunk, this costs no query.
    """

    def __init__(self, sources: Sequence[Source], stored: Sequence[dict[str, Earlier]]) -> None:
        self._shown: dict[str, tuple[Content, Send | None]] = {}
        self._any = any(source.content.actions for source in sources)
        if self._any and (ids := {earlier.id for found in stored for earlier in found.values()}):
            content_ids = dict(
                Notification.objects.filter(id__in=among(ids, "uuid")).values_list("id", "content")
            )
            contents = Content.objects.select_related("send").defer("send__recipients", "send__left_out")
            by_id = contents.in_bulk({*content_ids.values()})
            self._shown = {
                str(key): (by_id[ref], by_id[ref].send) for key, ref in content_ids.items() if ref in by_id
            }

    def is_changed_by(self, source: Source, notification_id: str) -> bool:
        if not source.content.actions or notification_id not in self._shown:
            return False
        shown = self._shown[notification_id][0]
        return self._is_latest(source, notification_id) and not drafts.says_the_same(shown, source.content)

    def note(self, source: Source, notification_ids: Collection[str]) -> None:
        """Later parts of this chunk must see what these notifications will say."""
        for notification_id in notification_ids if self._any else ():
            if self._is_latest(source, notification_id):
                self._shown[notification_id] = source.content, source.send

    def _is_latest(self, source: Source, notification_id: str) -> bool:
        _, send = self._shown.get(notification_id, (None, None))
        return send is None or turn(send) <= turn(source.send)
