from datetime import time

from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import User
from core.text.jsontext import Json
from notifications import catalog, categories, channels
from notifications.engine.choices import Choices, Tenants
from notifications.models import Mute, MuteKind, Preference
from notifications.selectors.tenants import has_heard_from
from realtime.services import presence


def preference_of(user: User) -> Preference:
    """Returns an unsaved one if the user has changed nothing."""
    return Preference.objects.filter(user=user).first() or Preference(user_id=user.id)


def mutes_of(user: User) -> QuerySet[Mute]:
    return Mute.objects.filter(Q(until=None) | Q(until__gt=timezone.now()), user=user)


def describe_preferences(user: User, *, tenant: str | None = None) -> Json:
    """The two matrices are whole, with the defaults filled in. With a tenant, those that apply there."""
    preference = preference_of(user)
    tenants = Tenants([tenant], [user.id], with_defaults=bool(tenant and has_heard_from(user, tenant)))
    chosen, types = tenants.choices(preference, tenant), catalog.all_types()
    paused_until = preference.paused_until
    return {
        "muted_types": chosen.muted_types,
        "required_types": [key for key, notification_type in types.items() if notification_type.required],
        "in_app_enabled": preference.in_app_enabled,
        "channels": {key: _row(chosen, notification_type) for key, notification_type in types.items()},
        "categories": _category_rows(chosen, categories.by_category(types.values())),
        "quiet_hours_start": _clock(preference.quiet_hours_start),
        "quiet_hours_end": _clock(preference.quiet_hours_end),
        "paused_until": paused_until if paused_until and paused_until > timezone.now() else None,
        "timezone": user.timezone,
        "email_frequency": preference.email_frequency,
        "digest_time": _clock(preference.digest_time),
        "digest_weekday": preference.digest_weekday,
        "push_content": preference.push_content,
        "sound": preference.sound,
        "read_receipts": preference.read_receipts,
        "strangers": preference.strangers,
        "show_presence": not presence.is_hidden(user),
    }


def describe_mute(mute: Mute) -> Json:
    entity = {"type": mute.entity_type, "id": mute.target.removeprefix(f"{mute.entity_type}:")}
    return {
        "target": mute.target,
        "entity": entity if mute.kind == MuteKind.ENTITY else None,
        "room": mute.target if mute.kind == MuteKind.ROOM else None,
        "except_types": mute.except_types,
        "until": mute.until,
        "created_at": mute.created_at,
    }


def _row(choices: Choices, notification_type: catalog.Type) -> dict[str, bool]:
    chosen = choices.channels(notification_type)
    return {channel: channel in chosen for channel in channels.in_order(notification_type.offered)}


def _category_rows(choices: Choices, members: dict[str, list[catalog.Type]]) -> Json:
    """Where nobody has chosen for a category, a channel is on if any of its types has it on."""
    rows = {}
    for key in sorted({*members, *(key for level in choices.levels for key in level.categories)}):
        types = members.get(key, [])
        offered = channels.for_every_type().union(*(member.offered for member in types))
        chosen = {channel: True for member in types for channel in choices.channels(member)}
        for level in choices.levels:
            chosen |= level.categories.get(key, {})
        rows[key] = {channel: chosen.get(channel, False) for channel in channels.in_order(offered)}
    return rows


def _clock(value: time | None) -> str | None:
    return None if value is None else f"{value:%H:%M}"
