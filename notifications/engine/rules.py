"""May this reach that person? One set of rules for sends, dry runs, releases, push and email."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone

from core.db import sql
from core.db.sql import among
from notifications import catalog
from notifications.engine import quiet
from notifications.models import Channel, Content, Mute, MuteKind, Preference, Reason

_PEOPLE = """
    SELECT id, is_active, timezone, locale,
           EXISTS (SELECT 1 FROM notifications_preference WHERE user_id = person.id),
           EXISTS (SELECT 1 FROM notifications_mute WHERE user_id = person.id)
    FROM accounts_user AS person WHERE id IN {ids}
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


class Ask(NamedTuple):
    user_id: str
    type: str
    actor_id: str | None = None
    entity: str = ""  # as type:id
    room: str = ""
    urgent: bool = False

    @classmethod
    def about(cls, content: Content, user_id: str) -> "Ask":
        """For a notification or a send."""
        return cls(user_id, content.type, content.actor_id, content.entity_key, content.room, content.urgent)


class Verdict(NamedTuple):
    """Yes if there is no reason; later if there is an `until`; otherwise no."""

    reason: str = ""
    until: datetime | None = None


class Ruling(NamedTuple):
    """For all channels at once."""

    channels: frozenset[str] = frozenset()  # those allowed
    refusal: str = ""  # why none is, whatever the matrix says
    in_app_enabled: bool = True
    hold: Verdict = Verdict()
    locale: str = ""

    def on(self, channel: str) -> Verdict:
        if channel in self.channels:
            return self.hold
        if self.refusal:
            return Verdict(self.refusal)
        switched_off = channel == Channel.IN_APP and not self.in_app_enabled
        return Verdict(Reason.IN_APP_DISABLED if switched_off else Reason.CHANNEL_DISABLED)


def may_reach(asks: Sequence[Ask], channel: str, *, now: datetime | None = None) -> list[Verdict]:
    """One verdict for each, in order, in a fixed number of queries."""
    return [ruling.on(channel) for ruling in judge(asks, now=now or timezone.now())]


def judge(asks: Sequence[Ask], *, now: datetime) -> list[Ruling]:
    if not asks:
        return []
    types = catalog.types_for(ask.type for ask in asks)
    source, ids = sql.column({ask.user_id for ask in asks})
    people = {row[0]: row for row in sql.fetch(_PEOPLE.format(ids=source), [ids])}
    particular = [user_id for user_id, row in people.items() if row[4]]
    preferences = {each.user_id: each for each in _preferences(particular)}
    blocks = _blocks(asks)
    mutes = _Mutes([user_id for user_id, row in people.items() if row[5]], asks, now)

    def rule(ask: Ask) -> Ruling:
        if ask.user_id not in people:
            return Ruling(refusal=Reason.UNKNOWN_USER)
        _, is_active, zone, locale, _, has_mutes = people[ask.user_id]
        preference = preferences.get(ask.user_id)
        if not is_active:
            return Ruling(refusal=Reason.INACTIVE)
        if ask.actor_id == ask.user_id:
            return Ruling(refusal=Reason.SELF)
        if (ask.user_id, ask.actor_id) in blocks:
            return Ruling(refusal=Reason.BLOCKED)
        if preference and ask.type in preference.muted_types:
            return Ruling(refusal=Reason.MUTED_TYPE)
        if has_mutes and (muted := mutes.reason(ask)):
            return Ruling(refusal=muted)
        if preference is None:
            return Ruling(types[ask.type].channels, locale=locale)
        channels = chosen_channels(preference, types[ask.type])
        return Ruling(
            channels if preference.in_app_enabled else channels - {Channel.IN_APP},
            in_app_enabled=preference.in_app_enabled,
            hold=Verdict() if ask.urgent else Verdict(*quiet.hold(preference, zone, now)),
            locale=locale,
        )

    return [rule(ask) for ask in asks]


def chosen_channels(preference: Preference, kind: catalog.Type) -> frozenset[str]:
    """The type's row in the user's matrix."""
    chosen = dict.fromkeys(kind.channels, True) | preference.channels.get(kind.key, {})
    return frozenset(channel for channel, wanted in chosen.items() if wanted)


def _preferences(user_ids: list[str]) -> list[Preference]:
    return list(Preference.objects.filter(user__in=among(user_ids))) if user_ids else []


def _blocks(asks: Sequence[Ask]) -> set[tuple[str, ...]]:
    if not (asks := [ask for ask in asks if ask.actor_id]):
        return set()
    users, user_ids = sql.column({ask.user_id for ask in asks})
    actors, actor_ids = sql.column({ask.actor_id for ask in asks})
    return set(sql.fetch(_BLOCKS.format(users=users, actors=actors), [user_ids, actor_ids]))


class _Mutes:
    """An entity and a room of one name are one thing, and a mute covers the rooms under it."""

    def __init__(self, user_ids: list[str], asks: Sequence[Ask], now: datetime) -> None:
        self._above: defaultdict[str, list[str]] = defaultdict(list)
        self._kinds: dict[tuple[str, str], str] = {}
        if not user_ids or not (names := {name for ask in asks for name in (ask.entity, ask.room) if name}):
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

    def reason(self, ask: Ask) -> str:
        for name in (ask.entity, ask.room, *self._above[ask.entity], *self._above[ask.room]):
            if kind := self._kinds.get((ask.user_id, name)):
                return Reason.MUTED_ENTITY if kind == MuteKind.ENTITY else Reason.MUTED_ROOM
        return ""
