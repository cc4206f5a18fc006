"""A user's choices."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any

from django.conf import settings
from django.utils import timezone

from accounts.models import User
from accounts.services import upsert_user
from core.background import bulk
from core.db import sql
from core.db.sql import among
from core.db.transactions import atomic
from core.errors import Conflict, Invalid
from core.text.jsontext import Json
from notifications import catalog, categories, channels, events
from notifications.engine import quiet
from notifications.engine.choices import Matrix
from notifications.engine.release import releases
from notifications.models import Mute, MuteKind, Preference
from notifications.selectors import mutes_of, preference_of
from notifications.transports import follow_ups
from realtime.events import log
from realtime.names import user_room
from realtime.services import presence

Changes = Mapping[str, Mapping[str, bool | None]]  # It is a Matrix in which None removes a choice.

_QUIET = frozenset({"quiet_hours_start", "quiet_hours_end", "paused_until"})
_MOVE_HELD = """
    UPDATE notifications_notification AS old SET due_at = moving.due_at FROM (
        SELECT held.id, new.due_at FROM {new} AS new
        JOIN notifications_notification AS held ON held.user_id = new.user_id
        WHERE held.state IN ('held', 'unlisted') AND NOT held.urgent
          AND held.due_at <> new.due_at AND (held.due_at > %s OR new.due_at > %s)
        LIMIT {size:d}
    ) AS moving WHERE old.id = moving.id
"""


@atomic
def update_preferences(*, user: User, changes: Mapping[str, Any]) -> Preference:
    """Changes the fields given, which are Preference's, `timezone` and `show_presence`.

    `channels` and `categories` are merged cell by cell, and None puts a cell back to its default.
    """
    events.lock([user.id])
    preference, changes = preference_of(user), dict(changes)
    if "timezone" in changes:
        user.timezone = changes.pop("timezone")
        upsert_user(user_id=user.id, fields={"timezone": user.timezone})
    if "show_presence" in changes:
        presence.set_hidden(user=user, hidden=not changes.pop("show_presence"))
    if "muted_types" in changes:
        changes["muted_types"] = checked_mutes(changes["muted_types"] or [], known=preference.muted_types)
    if "channels" in changes:
        changes["channels"] = merged_channels(preference.channels, changes["channels"])
    if "categories" in changes:
        changes["categories"] = merged_categories(preference.categories, changes["categories"])
    for name, value in changes.items():
        setattr(preference, name, value)
    start = preference.quiet_hours_start
    if start is not None and start == preference.quiet_hours_end:
        raise Invalid.field("quiet_hours_end", "Quiet hours must end at another time than they start.")
    preference.save()
    if _QUIET & changes.keys():
        reschedule([user.id])
    else:
        follow_ups.on_preferences_changed([user.id])
    return preference


@atomic
def reschedule(user_ids: Collection[str]) -> None:
    """Moves what is held for these users to the end of their quiet, as that now stands."""
    events.lock(user_ids)
    subject = user_room(min(user_ids)) + "/held"
    _move_held.begin(subject, {"user_ids": list(user_ids), "asked_at": timezone.now()}, wait=0)
    follow_ups.on_preferences_changed(user_ids)


@bulk.kind("reschedule_held")
def _move_held(state: Json) -> Json | None:
    """It reads the preferences for each part, so a later change of them wins."""
    asked_at = datetime.fromisoformat(state["asked_at"])
    now, size = timezone.now(), settings.BELFRY_CHUNK_SIZE
    log.lock_existing([*map(user_room, state["user_ids"])])
    preferences = Preference.objects.filter(user__in=among(state["user_ids"])).select_related("user")
    ends = [
        (preference.user_id, quiet.hold(preference, preference.user.timezone, now)[1] or asked_at)
        for preference in preferences
    ]
    source, rows = sql.table(ends, user_id="text", due_at="timestamptz")
    moved = sql.execute(_MOVE_HELD.format(new=source, size=size), [rows, now, now])
    if moved:
        releases.wake()
    return state if moved == size else None


@atomic
def mute(
    *,
    user: User,
    entity: Mapping[str, str] | None = None,
    room: str | None = None,
    until: datetime | None = None,
    except_types: Collection[str] | None = None,
) -> Mute:
    """Any name may be muted, so that the answer says nothing of what exists.

    Muting again replaces `until` and `except_types`.
    """
    if (entity is None) == (room is None):
        raise Invalid.field("entity", "Give exactly one of entity and room.")
    if until and until <= timezone.now():
        raise Invalid.field("until", "Choose a time in the future.")
    kind, target = (MuteKind.ENTITY, f"{entity['type']}:{entity['id']}") if entity else (MuteKind.ROOM, room)
    excepted = list(dict.fromkeys(except_types or ()))
    _check_types("except_types", set(excepted))
    events.lock([user.id])
    user.mutes.filter(until__lte=timezone.now()).delete()
    if mutes_of(user).exclude(target=target).count() >= settings.BELFRY_MAX_MUTES:
        raise Conflict(
            f"You can mute at most {settings.BELFRY_MAX_MUTES} things. Unmute one first.",
            code="too_many_mutes",
        )
    fields = {
        "kind": kind,
        "entity_type": entity["type"] if entity else "",
        "until": until,
        "except_types": excepted,
    }
    return Mute.objects.update_or_create(user=user, target=target, defaults=fields)[0]


def unmute(*, user: User, target: str) -> None:
    """`target` is a room's name, or an entity as type:id."""
    user.mutes.filter(target=target).delete()


def checked_mutes(keys: Collection[str], *, known: Collection[str]) -> list[str]:
    """A type that was muted may have been deleted since."""
    _check_types("muted_types", set(keys).difference(known))
    return list(dict.fromkeys(keys))


def _check_types(field: str, keys: set[str]) -> dict[str, catalog.Type]:
    types = catalog.defined_among(keys)
    if unknown := keys - types.keys():
        raise Invalid.field(field, f"There is no type {min(unknown)}. GET /types lists them.")
    return types


def merged_channels(stored: Matrix, given: Changes) -> dict[str, dict[str, bool]]:
    types = _check_types("channels", set(given))
    merged = _merged("channels", stored, given)
    for key, row in given.items():
        if lacking := [name for name, on in row.items() if on and name not in types[key].offered]:
            raise Invalid.field(f"channels.{key}.{lacking[0]}", f"The type {key} does not have this channel.")
    return merged


def merged_categories(stored: Matrix, given: Changes) -> dict[str, dict[str, bool]]:
    """Any channel can be chosen, since a type that has it may join the category later."""
    if (new := given.keys() - stored.keys()) and (unknown := new - categories.all_categories().keys()):
        raise Invalid.field("categories", f"There is no category {min(unknown)}. GET /categories lists them.")
    return _merged("categories", stored, given)


def _merged(field: str, stored: Matrix, given: Changes) -> dict[str, dict[str, bool]]:
    merged = {}
    for key in {*stored, *given}:
        if unknown := set(given.get(key, ())) - set(channels.names()):
            raise Invalid.field(
                f"{field}.{key}.{min(unknown)}", f"A channel is one of {', '.join(channels.names())}."
            )
        cells = {**stored.get(key, {}), **given.get(key, {})}
        if row := {channel: wanted for channel, wanted in cells.items() if wanted is not None}:
            merged[key] = row
    return merged
