"""May this reach that person? One set of rules for sends, dry runs, releases and alerts.

The rules run once for each distinct set of inputs, so a large audience needs only a few decisions.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime, time
from typing import Any, NamedTuple

from orjson import loads

from core.db import sql
from core.db.rows import time_from_text
from notifications import catalog, visibility
from notifications.engine import choices, quiet
from notifications.models import Channel, Content, MuteKind, Preference, Reason
from notifications.models.emails import is_address

_PEOPLE = f"""
    SELECT id, is_active, timezone, locale,
           EXISTS (SELECT 1 FROM notifications_mute WHERE user_id = person.id),
           {catalog.ANY_BUILT_IN_CHANGED},
           muted_types, channels, categories, in_app_enabled,
           CAST(quiet_hours_start AS text), CAST(quiet_hours_end AS text), CAST(paused_until AS text)
    FROM accounts_user AS person LEFT JOIN notifications_preference ON user_id = person.id
    WHERE id IN {{ids}}
"""
_BLOCKS = """
    SELECT blocker_id, blocked_id FROM accounts_block WHERE blocker_id IN {users} AND blocked_id IN {actors}
"""
_MUTES = """
    SELECT user_id, target, kind, except_types FROM notifications_mute
    WHERE user_id IN {users} AND target IN {targets} AND (until IS NULL OR until > %s)
"""
_ANCESTORS = """
    WITH RECURSIVE lineage (room, ancestor) AS (
        SELECT key, parent_id FROM realtime_room WHERE key IN {rooms}
        UNION SELECT lineage.room, parent_id FROM realtime_room JOIN lineage ON key = lineage.ancestor
    ) SELECT room, ancestor FROM lineage WHERE ancestor IS NOT NULL
"""


class Subject(NamedTuple):
    """What the rules need to know of the thing that would be sent."""

    type: str
    actor_id: str | None = None
    entity: str = ""  # It is written as type:id.
    room: str = ""
    urgent: bool = False
    within: str | None = None
    tenant: str | None = None

    @classmethod
    def of(cls, content: Content) -> "Subject":
        about = content.type, content.actor_id, content.entity_key, content.room, content.urgent
        return cls(*about, content.within, content.tenant)

    @property
    def places(self) -> list[str]:
        """Returns the names by which it can be muted, the nearest first."""
        return [name for name in (self.entity, self.room, self.within) if name]


class Candidate(NamedTuple):
    """One user, followed by the fields of a Subject."""

    user_id: str
    type: str
    actor_id: str | None = None
    entity: str = ""
    room: str = ""
    urgent: bool = False
    within: str | None = None
    tenant: str | None = None


Audience = tuple[Subject, Sequence[str]]


class _Profile(NamedTuple):
    """What the rules know of a user, whatever is sent. Many users have the same."""

    is_active: bool
    timezone: str
    locale: str
    has_mutes: bool
    types_changed: bool  # It is the same for everyone.
    # The rest is their preferences as text, and None for a user who has none.
    muted_types: str | None
    channels: str | None
    categories: str | None
    in_app_enabled: bool | None
    quiet_hours_start: str | None
    quiet_hours_end: str | None
    paused_until: str | None
    is_address: bool = False

    def preference(self, user_id: str) -> Preference | None:
        if self.muted_types is None or self.channels is None:
            return None
        return Preference(
            user_id=user_id,
            muted_types=loads(self.muted_types),
            channels=loads(self.channels),
            categories=loads(self.categories or "{}"),
            in_app_enabled=bool(self.in_app_enabled),
            quiet_hours_start=self.quiet_hours_start and time.fromisoformat(self.quiet_hours_start),
            quiet_hours_end=self.quiet_hours_end and time.fromisoformat(self.quiet_hours_end),
            paused_until=self.paused_until and time_from_text(self.paused_until),
        )


# An address is like a user who has chosen nothing.
_ADDRESS = _Profile(True, "UTC", "", False, True, None, None, None, None, None, None, None, is_address=True)
_EMAIL_ALONE = frozenset({Channel.EMAIL.value})


class Obstacle(NamedTuple):
    """Without a reason the answer is yes. With an `until` it is later, and otherwise it is no."""

    reason: str = ""
    until: datetime | None = None


class Decision(NamedTuple):
    """It covers all channels at once."""

    channels: frozenset[str] = frozenset()  # These are allowed.
    refusal: str = ""  # This is why the others are not, whatever the matrix says.
    in_app_enabled: bool = True
    hold: Obstacle = Obstacle()
    locale: str = ""
    type: catalog.Type | None = None  # Every decision that allows a channel has it.

    def on(self, channel: str) -> Obstacle:
        if channel in self.channels:
            return self.hold
        if self.refusal:
            return Obstacle(self.refusal)
        switched_off = channel == Channel.IN_APP and not self.in_app_enabled
        return Obstacle(Reason.IN_APP_DISABLED if switched_off else Reason.CHANNEL_DISABLED)


def decide(candidates: Sequence[Candidate], *, now: datetime, checks_access: bool = True) -> list[Decision]:
    """Returns a decision for each candidate. A caller who has just checked `within` can spare that query."""
    by_subject: defaultdict[tuple[Any, ...], list[str]] = defaultdict(list)
    for candidate in candidates:
        by_subject[candidate[1:]].append(candidate.user_id)
    audiences = [(Subject._make(subject), user_ids) for subject, user_ids in by_subject.items()]
    divided = divide(audiences, now=now, checks_access=checks_access)
    decisions = {
        (user_id, *subject): decision
        for subject, groups in zip(by_subject, divided, strict=True)
        for decision, user_ids in groups
        for user_id in user_ids
    }
    return [decisions[candidate] for candidate in candidates]


def divide(
    audiences: Sequence[Audience], *, now: datetime, checks_access: bool = True
) -> list[list[tuple[Decision, list[str]]]]:
    """Divides each audience into groups of users, and gives each group its decision."""
    if not any(user_ids for _, user_ids in audiences):
        return [[] for _ in audiences]
    rules = _Rules(audiences, now, checks_access=checks_access)
    return [rules.divide(subject, user_ids) for subject, user_ids in audiences]


class _Rules:
    """Reads all that the rules need for some audiences, in a number of queries that never grows."""

    def __init__(self, audiences: Sequence[Audience], now: datetime, *, checks_access: bool) -> None:
        self._now = now
        source, ids = sql.column(asked := {user_id for _, user_ids in audiences for user_id in user_ids})
        alike: defaultdict[tuple[Any, ...], list[str]] = defaultdict(list)
        for row in sql.fetch(_PEOPLE.format(ids=source), [ids]):
            alike[row[1:]].append(row[0])
        if sum(map(len, alike.values())) < len(asked) and (addresses := [*filter(is_address, asked)]):
            alike[_ADDRESS] = addresses
        self._profiles = [_Profile(*columns) for columns in alike]
        self._profile_of = {
            user_id: index for index, theirs in enumerate(alike.values()) for user_id in theirs
        }
        groups = [*zip(self._profiles, alike.values(), strict=True)]
        choosers = [user_id for profile, theirs in groups if profile.channels for user_id in theirs]
        muters = [user_id for profile, theirs in groups if profile.has_mutes for user_id in theirs]

        changed = any(profile.types_changed for profile in self._profiles)
        self._types = catalog.types_for({subject.type for subject, _ in audiences}, changed=changed)
        self._tenants = choices.Tenants({subject.tenant for subject, _ in audiences}, choosers)
        self._blockers = _blockers(audiences)
        self._shut_out: defaultdict[str | None, set[str]] = defaultdict(set)
        for user_id, room in visibility.refused(
            (user_id, subject.within)
            for subject, user_ids in audiences
            if subject.within and checks_access
            for user_id in user_ids
        ):
            self._shut_out[room].add(user_id)
        self._mutes = _Mutes(muters, [subject for subject, _ in audiences], now)
        self._decisions: dict[tuple[Any, ...], Decision] = {}

    def divide(self, subject: Subject, user_ids: Sequence[str]) -> list[tuple[Decision, list[str]]]:
        shut_out, blockers = self._shut_out[subject.within], self._blockers[subject.actor_id]
        muted, own = self._mutes.reasons(subject), self._tenants.with_choices_for(subject.tenant)
        profile_of, actor_id = self._profile_of, subject.actor_id
        groups: defaultdict[tuple[Any, ...], list[str]] = defaultdict(list)
        for user_id in user_ids:
            groups[
                profile_of.get(user_id),
                user_id if user_id in own else None,
                user_id in shut_out,
                user_id == actor_id,
                user_id in blockers,
                muted.get(user_id),
            ].append(user_id)
        about = subject.type, subject.urgent, subject.tenant
        return [(self._decision(about + inputs), theirs) for inputs, theirs in groups.items()]

    def _decision(self, inputs: tuple[Any, ...]) -> Decision:
        if inputs not in self._decisions:
            self._decisions[inputs] = self._rule(*inputs)
        return self._decisions[inputs]

    def _rule(
        self,
        type_key: str,
        urgent: bool,
        tenant: str | None,
        profile_index: int | None,
        chooser: str | None,
        is_shut_out: bool,
        is_actor: bool,
        has_blocked: bool,
        muted: str | None,
    ) -> Decision:
        """These are the rules. `chooser` is the user's own id, if they have made choices for this tenant."""
        if profile_index is None:
            return Decision(refusal=Reason.UNKNOWN_USER)
        profile, notification_type = self._profiles[profile_index], self._types[type_key]
        if not profile.is_active:
            # A required email may still be owed. `deactivated.narrow` decides that for each send.
            is_owed = notification_type.required and not (is_shut_out or has_blocked)
            owed = notification_type.channels & _EMAIL_ALONE if is_owed else frozenset()
            return Decision(owed, Reason.INACTIVE, type=notification_type if owed else None)
        if profile.is_address:
            usual = self._tenants.choices(None, tenant)
            return Decision(usual.channels(notification_type) & _EMAIL_ALONE, type=notification_type)
        if is_shut_out:
            return Decision(refusal=Reason.NO_ACCESS)
        if is_actor and not notification_type.required:
            return Decision(refusal=Reason.SELF)
        if has_blocked:
            return Decision(refusal=Reason.BLOCKED)
        if notification_type.required:
            return Decision(notification_type.channels, locale=profile.locale, type=notification_type)
        preference = profile.preference(chooser or "")
        chosen = self._tenants.choices(preference, tenant)
        if type_key in chosen.muted_types:
            return Decision(refusal=Reason.MUTED_TYPE)
        if muted:
            return Decision(refusal=muted)
        channels = chosen.channels(notification_type)
        if preference is None:
            return Decision(channels, locale=profile.locale, type=notification_type)
        return Decision(
            channels if preference.in_app_enabled else channels - {Channel.IN_APP},
            in_app_enabled=preference.in_app_enabled,
            hold=Obstacle() if urgent else Obstacle(*quiet.hold(preference, profile.timezone, self._now)),
            locale=profile.locale,
            type=notification_type,
        )


def _blockers(audiences: Sequence[Audience]) -> defaultdict[str | None, set[str]]:
    """Returns, for each actor, the users who have blocked them."""
    blockers: defaultdict[str | None, set[str]] = defaultdict(set)
    if audiences := [(subject, user_ids) for subject, user_ids in audiences if subject.actor_id]:
        users, ids = sql.column({user_id for _, user_ids in audiences for user_id in user_ids})
        actors, actor_ids = sql.column({subject.actor_id for subject, _ in audiences})
        for user_id, actor_id in sql.fetch(_BLOCKS.format(users=users, actors=actors), [ids, actor_ids]):
            blockers[actor_id].add(user_id)
    return blockers


class _Mutes:
    """An entity and a room of one name are one thing, and a mute covers the rooms under it.

    A mute's exceptions are its own, so a type that one mute lets pass can still be stopped by another.
    """

    def __init__(self, user_ids: Collection[str], subjects: Sequence[Subject], now: datetime) -> None:
        self._above: defaultdict[str, list[str]] = defaultdict(list)
        self._by_target: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._excepted: defaultdict[tuple[str, str], set[str]] = defaultdict(set)  # By target and type.
        names = {name for subject in subjects for name in subject.places}
        if not (user_ids and names):
            return
        source, rooms = sql.column(names)
        for room, ancestor in sql.fetch(_ANCESTORS.format(rooms=source), [rooms]):
            self._above[room].append(ancestor)
        (users, ids), (targets, keys) = sql.column(user_ids), sql.column(names.union(*self._above.values()))
        found = sql.fetch(_MUTES.format(users=users, targets=targets), [ids, keys, now])
        for user_id, target, kind, except_types in found:
            self._by_target[target][user_id] = (
                Reason.MUTED_ENTITY if kind == MuteKind.ENTITY else Reason.MUTED_ROOM
            )
            for type_key in loads(except_types):
                self._excepted[target, type_key].add(user_id)

    def reasons(self, subject: Subject) -> dict[str, str]:
        """Returns the reason for each user who has muted it. The nearest mute gives the reason."""
        reasons: dict[str, str] = {}
        if self._by_target:
            names = *subject.places, *(room for name in subject.places for room in self._above[name])
            for name in reversed(names):
                muters, excepted = self._by_target[name], self._excepted[name, subject.type]
                reasons |= {key: muters[key] for key in muters.keys() - excepted} if excepted else muters
        return reasons
