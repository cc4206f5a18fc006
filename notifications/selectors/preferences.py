from datetime import time

from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import User
from core.text.jsontext import Json
from notifications import catalog, channels
from notifications.engine.choices import Choices, Tenants
from notifications.models import Mute, MuteKind, Preference, Priority
from notifications.selectors.tenants import has_heard_from
from realtime.services import presence

_AS_GIVEN = ("grouped_template", "email", "required", "dedupe_window", "delays", "batch_window", "throttle")


def preference_of(user: User) -> Preference:
    """Returns an unsaved one if the user has changed nothing."""
    return Preference.objects.filter(user=user).first() or Preference(user_id=user.id)


def mutes_of(user: User) -> QuerySet[Mute]:
    return Mute.objects.filter(Q(until=None) | Q(until__gt=timezone.now()), user=user)


def describe_preferences(user: User, *, tenant: str | None = None) -> Json:
    """`channels` is the whole matrix, with the defaults filled in. With a tenant, as they apply there."""
    preference = preference_of(user)
    tenants = Tenants([tenant], [user.id], with_defaults=bool(tenant and has_heard_from(user, tenant)))
    chosen, types = tenants.choices(preference, tenant), catalog.all_types()
    paused_until = preference.paused_until
    return {
        "muted_types": chosen.muted_types,
        "required_types": [key for key, notification_type in types.items() if notification_type.required],
        "in_app_enabled": preference.in_app_enabled,
        "channels": {key: _row(chosen, notification_type) for key, notification_type in types.items()},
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
        "until": mute.until,
        "created_at": mute.created_at,
    }


def describe_type(notification_type: catalog.Type) -> Json:
    return {
        "key": notification_type.key,
        "label": str(notification_type.label),
        "template": notification_type.template or None,
        "translations": notification_type.translations,
        "priority": Priority(notification_type.priority).name.lower(),
        "grouped": notification_type.grouped,
        "channels": channels.in_order(notification_type.channels),
        "built_in": notification_type.built_in,
        "title": notification_type.title or None,
        **{name: getattr(notification_type, name) for name in _AS_GIVEN},
    }


def describe_type_to_user(notification_type: catalog.Type) -> Json:
    """Leaves out its emails, which may hold what only their recipients should read."""
    translations = {
        tag: given
        if isinstance(given, str)
        else {name: choice for name, choice in given.items() if name != "email"}
        for tag, given in notification_type.translations.items()
    }
    return describe_type(notification_type) | {"email": None, "translations": translations}


def _row(choices: Choices, notification_type: catalog.Type) -> dict[str, bool]:
    chosen = choices.channels(notification_type)
    return {channel: channel in chosen for channel in channels.in_order(notification_type.offered)}


def _clock(value: time | None) -> str | None:
    return None if value is None else f"{value:%H:%M}"
