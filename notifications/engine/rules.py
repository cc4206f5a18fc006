"""May this reach that person? One set of rules for sends, dry runs, releases and alerts."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q

from core.db import sql
from core.db.sql import among
from notifications import catalog, visibility
from notifications.engine import choices, quiet
from notifications.models import Channel, Content, Mute, MuteKind, Preference, Reason

_PEOPLE = f"""
    SELECT id, is_active, timezone, locale,
           EXISTS (SELECT 1 FROM notifications_preference WHERE user_id = person.id),
           EXISTS (SELECT 1 FROM notifications_mute WHERE user_id = person.id),
           {catalog.ANY_BUILT_IN_CHANGED}
    FROM accounts_user AS person WHERE id IN {{ids}}
"""
_BLOCKS = """
    SELECT blocker_id, blocked_id FROM accounts_block WHERE blocker_id IN {users} AND blocked_id IN {actors}
"""
_ANCESTORS = """
    WITH RECURSIVE lineage (room, ancestor) AS (
        SELECT key, parent_id FROM realtime_room WHERE key IN {rooms}
        UNION SELECT lineage.room, parent_id FROM realtime_room JOIN lineage ON key = lineage.ancestor
    ) SELECT room, ancestor FROM lineage WHERE ancestor IS NOT NULL
"""


class Candidate(NamedTuple):
    user_id: str
    type: str
    actor_id: str | None = None
    entity: str = ""  # as type:id
    room: str = ""
    urgent: bool = False
    within: str | None = None
    tenant: str | None = None

    @classmethod
    def for_all(cls, content: Content, user_ids: Iterable[str]) -> list["Candidate"]:
        about = content.type, content.actor_id, content.entity_key, content.room, content.urgent
        return [cls(user_id, *about, content.within, content.tenant) for user_id in user_ids]


class _Person(NamedTuple):
    id: str
    is_active: bool
    timezone: str
    locale: str
    has_preference: bool
    has_mutes: bool
    types_changed: bool  # the same for all


class Obstacle(NamedTuple):
    """Yes if there is no reason; later if there is an `until`; otherwise no."""

    reason: str = ""
    until: datetime | None = None


class Decision(NamedTuple):
    """For all channels at once."""

    channels: frozenset[str] = frozenset()  # those allowed
    refusal: str = ""  # why none is, whatever the matrix says
    in_app_enabled: bool = True
    hold: Obstacle = Obstacle()
    locale: str = ""
    kind: catalog.Type | None = None  # with every decision that allows a channel

    def on(self, channel: str) -> Obstacle:
        if channel in self.channels:
            return self.hold
        if self.refusal:
            return Obstacle(self.refusal)
        switched_off = channel == Channel.IN_APP and not self.in_app_enabled
        return Obstacle(Reason.IN_APP_DISABLED if switched_off else Reason.CHANNEL_DISABLED)


def decide(candidates: Sequence[Candidate], *, now: datetime) -> list[Decision]:
    if not candidates:
        return []
    source, ids = sql.column({candidate.user_id for candidate in candidates})
    people = {
        person.id: person for person in map(_Person._make, sql.fetch(_PEOPLE.format(ids=source), [ids]))
    }
    changed = any(person.types_changed for person in people.values())
    types = catalog.types_for({candidate.type for candidate in candidates}, changed=changed)
    particular = [person.id for person in people.values() if person.has_preference]
    preferences = {preferences.user_id: preferences for preferences in _preferences(particular)}
    tenants = choices.Tenants({candidate.tenant for candidate in candidates}, particular)
    blocks = _blocks(candidates)
    shut_out = visibility.refused(
        (candidate.user_id, candidate.within) for candidate in candidates if candidate.within
    )
    mutes = _Mutes([person.id for person in people.values() if person.has_mutes], candidates, now)

    @functools.cache
    def by_default(key: str, locale: str, tenant: str | None) -> Decision:
        return Decision(tenants.choices(None, tenant).channels(types[key]), locale=locale, kind=types[key])

    def rule(candidate: Candidate) -> Decision:
        if (person := people.get(candidate.user_id)) is None:
            return Decision(refusal=Reason.UNKNOWN_USER)
        preference, kind = preferences.get(person.id), types[candidate.type]
        if not person.is_active:
            return Decision(refusal=Reason.INACTIVE)
        if shut_out and (person.id, candidate.within) in shut_out:
            return Decision(refusal=Reason.NO_ACCESS)
        if candidate.actor_id == person.id and not kind.required:
            return Decision(refusal=Reason.SELF)
        if blocks and (person.id, candidate.actor_id) in blocks:
            return Decision(refusal=Reason.BLOCKED)
        if kind.required:
            return by_default(kind.key, person.locale, None)
        chosen = preference and tenants.choices(preference, candidate.tenant)
        if chosen and kind.key in chosen.muted_types:
            return Decision(refusal=Reason.MUTED_TYPE)
        if person.has_mutes and (muted := mutes.reason(candidate)):
            return Decision(refusal=muted)
        if not (preference and chosen):
            return by_default(kind.key, person.locale, candidate.tenant)
        channels = chosen.channels(kind)
        return Decision(
            channels if preference.in_app_enabled else channels - {Channel.IN_APP},
            in_app_enabled=preference.in_app_enabled,
            hold=Obstacle() if candidate.urgent else Obstacle(*quiet.hold(preference, person.timezone, now)),
            locale=person.locale,
            kind=kind,
        )

    return [rule(candidate) for candidate in candidates]


def _preferences(user_ids: list[str]) -> list[Preference]:
    return list(Preference.objects.filter(user__in=among(user_ids))) if user_ids else []


def _blocks(candidates: Sequence[Candidate]) -> set[tuple[str, ...]]:
    if not (candidates := [candidate for candidate in candidates if candidate.actor_id]):
        return set()
    users, user_ids = sql.column({candidate.user_id for candidate in candidates})
    actors, actor_ids = sql.column({candidate.actor_id for candidate in candidates})
    return set(sql.fetch(_BLOCKS.format(users=users, actors=actors), [user_ids, actor_ids]))


class _Mutes:
    """An entity and a room of one name are one thing, and a mute covers the rooms under it."""

    def __init__(self, user_ids: list[str], candidates: Sequence[Candidate], now: datetime) -> None:
        self._above: defaultdict[str, list[str]] = defaultdict(list)
        self._kinds: dict[tuple[str, str], str] = {}
        if not user_ids or not (
            names := {name for candidate in candidates for name in (candidate.entity, candidate.room) if name}
        ):
            return
        source, rooms = sql.column(names)
        for room, ancestor in sql.fetch(_ANCESTORS.format(rooms=source), [rooms]):
            self._above[room].append(ancestor)
        mutes = Mute.objects.filter(
            Q(until=None) | Q(until__gt=now),
            user__in=among(user_ids),
            target__in=among(names.union(*self._above.values())),
        )
        self._kinds = {
            (user, target): kind for user, target, kind in mutes.values_list("user", "target", "kind")
        }

    def reason(self, candidate: Candidate) -> str:
        for name in (
            candidate.entity,
            candidate.room,
            *self._above[candidate.entity],
            *self._above[candidate.room],
        ):
            if kind := self._kinds.get((candidate.user_id, name)):
                return Reason.MUTED_ENTITY if kind == MuteKind.ENTITY else Reason.MUTED_ROOM
        return ""
