"""Types that an adopter adds."""

import re
from collections.abc import Mapping, Sequence

from django.conf import settings

from core.errors import Conflict, Invalid, NotFound
from notifications import catalog
from notifications.channels import in_order, names
from notifications.models import Channel, NotificationType, Priority
from notifications.models.types import MAX_TEMPLATE_LENGTH, MAX_TYPE_LENGTH
from notifications.wording import PLACEHOLDER

_KEY = re.compile(rf"[a-z][a-z0-9_.-]{{0,{MAX_TYPE_LENGTH - 1}}}")


def define_type(
    *,
    key: str,
    template: str,
    label: str = "",
    translations: Mapping[str, str] | None = None,
    priority: int = Priority.NORMAL,
    grouped: bool = False,
    channels: Sequence[str] = (Channel.IN_APP,),
) -> tuple[NotificationType, bool]:
    """Adds or replaces it. Also returns whether it was new."""
    _refuse_built_in(key)
    if not _KEY.fullmatch(key):
        raise Invalid.field(
            "key", f"Use up to {MAX_TYPE_LENGTH} of a-z, 0-9, _, . and -, starting with a letter."
        )
    _check_template("template", template)
    languages = dict(settings.LANGUAGES)
    for language, translated in (translations or {}).items():
        if language not in languages:
            raise Invalid.field(f"translations.{language}", f"A language is one of {', '.join(languages)}.")
        _check_template(f"translations.{language}", translated)
    if any(channel not in names() for channel in channels):
        raise Invalid.field("channels", f"A channel is one of {', '.join(names())}.")
    fields = {
        "label": label,
        "template": template,
        "translations": dict(translations or {}),
        "priority": priority,
        "grouped": grouped,
        "channels": in_order(channels),
    }
    return NotificationType.objects.update_or_create(key=key, defaults=fields)


def delete_type(*, key: str) -> None:
    """Its notifications stay, with plain wording."""
    _refuse_built_in(key)
    if not NotificationType.objects.filter(key=key).delete()[0]:
        raise NotFound("There is no such type.", code="unknown_type")


def _refuse_built_in(key: str) -> None:
    if key in catalog.BUILT_IN:
        raise Conflict(f"{key} is built in, and cannot be changed. Choose another key.", code="built_in_type")


def _check_template(field: str, template: object) -> None:
    if not isinstance(template, str) or not 0 < len(template.strip()) <= MAX_TEMPLATE_LENGTH:
        raise Invalid.field(field, f"Send 1 to {MAX_TEMPLATE_LENGTH} characters.")
    if re.search("[{}]", PLACEHOLDER.sub("", template)):
        raise Invalid.field(
            field, "Braces may hold only actor, title, entity_type, entity_id, message or data.NAME."
        )
