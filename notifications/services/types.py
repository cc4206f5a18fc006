"""Types that an adopter adds, and their changes to the built-in ones."""

import re
from collections.abc import Sequence
from typing import Any

from core.db.transactions import atomic
from core.errors import Invalid, NotFound
from core.text.jsontext import Json
from notifications import catalog, definitions, inputs
from notifications.channels import for_every_type, in_order, names
from notifications.models import NotificationType, Priority
from notifications.models.types import MAX_TYPE_LENGTH

_KEY = re.compile(rf"[a-z][a-z0-9_.-]{{0,{MAX_TYPE_LENGTH - 1}}}")
_FOR_CHAT = {"label", "translations", "channels"}  # Chat words and times its own alerts.


@atomic
def define_type(
    *, key: str, priority: int | None = None, channels: Sequence[str] | None = None, **fields: Any
) -> tuple[NotificationType, bool]:
    """Takes the fields of `PUT /types/{key}`. Also returns whether the type was new.

    It replaces an adopter's type. Of a built-in one it changes the fields given, and None restores a field.
    """
    if not _KEY.fullmatch(key):
        raise Invalid.field(
            "key", f"Use up to {MAX_TYPE_LENGTH} of a-z, 0-9, _, . and -, starting with a letter."
        )
    given = dict.fromkeys(fields) | inputs.checked(definitions.TYPE.clean, fields)
    if channels is not None:
        if any(channel not in names() for channel in channels):
            raise Invalid.field("channels", f"A channel is one of {', '.join(names())}.")
        given["channels"] = in_order(channels)
    if priority is not None:
        given["priority"] = priority
    original = _original(key)
    changes = {name: original[name] if value is None else value for name, value in given.items()}
    if key in catalog.BUILT_IN:
        _check_built_in(key, {name: value for name, value in changes.items() if value != original[name]})
        row, _ = NotificationType.objects.update_or_create(
            key=key, defaults=changes, create_defaults=original | changes
        )
        return row, False
    if not changes.get("template"):
        raise Invalid.field("template", "This field is required.")
    return NotificationType.objects.update_or_create(key=key, defaults=original | changes)


def delete_type(*, key: str) -> None:
    """A built-in type is as it first was. Another's notifications stay, with plain wording."""
    if not NotificationType.objects.filter(key=key).delete()[0] and key not in catalog.BUILT_IN:
        raise NotFound("There is no such type.", code="unknown_type")


def _original(key: str) -> Json:
    """Returns its row, before any field is given."""
    row = {
        field.name: field.get_default() for field in NotificationType._meta.fields if not field.primary_key
    }
    row["channels"] = None  # The catalog then works them out.
    if notification_type := catalog.BUILT_IN.get(key):
        return row | {"priority": notification_type.priority, "grouped": notification_type.grouped}
    return row


def _check_built_in(key: str, changes: Json) -> None:
    if key == catalog.SYSTEM and changes.get("priority", Priority.CRITICAL) != Priority.CRITICAL:
        raise Invalid.field("priority", "A system notification is always critical.")
    if key == catalog.MESSAGE and (others := changes.keys() - _FOR_CHAT):
        raise Invalid.field(min(others), "Of chat messages, only the label and the channels can be changed.")
    if key == catalog.MESSAGE and not for_every_type().issuperset(changes.get("channels", ())):
        raise Invalid.field("channels", f"Chat messages can have {', '.join(in_order(for_every_type()))}.")
