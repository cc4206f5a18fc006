"""Checks a send's `push_data` as the server does."""

import json
from collections.abc import Iterator

from belfry_client.base import Json

_MAX_BYTES = 1024
_TAKEN = {
    *("", "type", "url", "badge", "count", "tenant", "notification_id", "entity_type", "entity_id"),
    *("image_url", "icon_url", "actions", "aps", "shownAt"),
    *("from", "notification", "message_type", "collapse_key"),
}


def faults(send: Json) -> Iterator[tuple[str, str]]:
    given = send.get("push_data") or {}
    if len(json.dumps(given, separators=(",", ":"), ensure_ascii=False).encode()) > _MAX_BYTES:
        yield "push_data", f"At most {_MAX_BYTES} bytes, as JSON."
    for name in given:
        if name in _TAKEN or name.startswith(("google", "gcm")):
            yield f"push_data.{name}".rstrip("."), "Belfry or a push service uses this name. Choose another."
