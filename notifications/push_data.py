"""Checks the object that a send passes to an app in a push's data."""

from typing import Any

from core.text import jsontext
from core.text.jsontext import Json
from notifications import inputs

MAX_BYTES = 1024

# A push has these of its own, on some transport. FCM refuses a whole message for the last four.
_TAKEN = frozenset(
    {
        *("type", "url", "badge", "count", "tenant", "notification_id", "entity_type", "entity_id"),
        *("image_url", "icon_url", "actions", "aps", "shownAt"),
        *("from", "notification", "message_type", "collapse_key"),
    }
)
_TAKEN_PREFIXES = ("google", "gcm")


def _clean(value: Any) -> Json | None:
    given = inputs.DATA.clean(value)
    if len(jsontext.dumps(given)) > MAX_BYTES:
        raise ValueError(f"At most {MAX_BYTES} bytes, as JSON.")
    for name in given:
        if not name or name in _TAKEN or name.startswith(_TAKEN_PREFIXES):
            raise inputs.FieldError(name, "Belfry or a push service uses this name. Choose another.")
    return given or None


INPUT = inputs.Input(_clean, inputs.DATA.schema).explained(
    f"Reaches the app in a push's data. At most {MAX_BYTES} bytes."
)
