"""Which private text a webhook can reveal. Whoever directs or replays its calls can read that text."""

from collections.abc import Mapping
from typing import Any

from accounts.models import Scope
from notifications.transports.models import Webhook
from notifications.transports.webhooks.events import EVENTS, scope_of


def scopes_of(events: list[str] | None) -> set[Scope]:
    return {scope for event in events or () if (scope := scope_of(event))}


def held_by(webhook: Webhook) -> set[Scope]:
    """Its log counts too, since a call is retried or replayed even after its event was dropped."""
    found = scopes_of(webhook.events)
    if others := [event for event in EVENTS if scope_of(event) not in {None, *found}]:
        found |= scopes_of(
            list(webhook.calls.filter(event__in=others).values_list("event", flat=True).distinct())
        )
    return found


def revealed_by_change(webhook: Webhook, fields: Mapping[str, Any]) -> set[Scope]:
    """Describing it, disabling it or dropping an event reveals nothing."""
    added = scopes_of([event for event in fields.get("events") or () if event not in (webhook.events or ())])
    is_moved = fields.get("url", webhook.url) != webhook.url
    is_resumed = fields.get("enabled") and not webhook.enabled
    return added | held_by(webhook) if is_moved or is_resumed else added
