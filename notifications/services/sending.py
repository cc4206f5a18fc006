"""Accepts sends in the caller's transaction. A worker does the rest."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from django.conf import settings

from core.errors import Invalid
from notifications import tasks
from notifications.engine.accept import accept
from notifications.engine.drafts import Draft, parse_send


def notify(**fields: Any) -> UUID:
    """Accepts a send, whose fields are those of `POST /notifications`, and returns its id.

        notify(type="like", actor=ada.id, entity={"type": "post", "id": "42"}, recipients=[author.id])

    Raises Invalid, NoSuchRoom, or RateLimited under overload.
    """
    return _accept({"": parse_send(fields)})[0]


def notify_many(sends: Sequence[Mapping[str, Any]]) -> list[UUID]:
    """Accepts all of them or none."""
    if len(sends) > settings.BELFRY_MAX_BATCH_SENDS:
        raise Invalid.field("sends", f"At most {settings.BELFRY_MAX_BATCH_SENDS} in one call.")
    return _accept({f"sends.{n}.": parse_send(fields, path=f"sends.{n}") for n, fields in enumerate(sends)})


def _accept(drafts: Mapping[str, Draft]) -> list[UUID]:
    if priorities := accept(drafts):
        tasks.sends.wake(min(priorities.values()))
    return list(priorities)
