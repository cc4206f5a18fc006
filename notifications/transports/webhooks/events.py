"""How something becomes a webhook call."""

from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from accounts.models import Scope
from core.db import sql
from core.ids import new_id
from core.text.jsontext import Json, loads
from notifications.transports.dispatch import waking
from notifications.transports.models import CallState

EVENTS = (
    "notification.created",
    "notification.read",
    "notification.action",
    "message.sent",
    "message.action",
    "report.created",
    "delivery.failed",
    "user.online",
    "user.offline",
)
TEST_EVENT = "webhook.test"
# Someone is waiting for what follows from these, so they go ahead of any backlog of the others.
URGENT = ("notification.action", "message.action", "report.created", TEST_EVENT)

# The families of events that carry private text, each with the scope that may read it.
_PRIVATE = {"message": Scope.CHAT, "report": Scope.REPORTS}

_LISTENING = """
    SELECT id, events FROM transports_webhook
    WHERE enabled OR (disabled_reason = 'failing' AND failing_since > %s)
"""

# By event: turns stored refs into `data` as things stand now, or into None for what has been removed since.
# An event without a renderer sends its ref.
renderers: dict[str, Callable[[Sequence[Json]], Sequence[Json | None]]] = {}


class _NewCall(NamedTuple):
    id: UUID
    webhook_id: UUID
    user_id: str
    ref: Json


def scope_of(event: str) -> Scope | None:
    """Returns the scope that may read the event's private text, if any. A webhook must name such an event."""
    return _PRIVATE.get(event.partition(".")[0])


def emit(event: str, about: Iterable[tuple[str, Json]]) -> None:
    """Call it in the change's transaction, with a user's id and a ref for each occurrence.

    A ref holds ids and codes, never text, and goes when its user is erased. When no webhook wants the
    event, this costs one query and `about` is not even read.
    """
    now = timezone.now()
    # One that was disabled for failing still logs its calls for a while, so that they can be replayed.
    lately = now - timedelta(seconds=settings.BELFRY_WEBHOOK_RETENTION)
    webhook_ids = [
        webhook_id
        for webhook_id, events in sql.fetch(_LISTENING, [lately])
        if (scope_of(event) is None if events is None else event in loads(events))
    ]
    if not webhook_ids:
        return
    calls = [
        _NewCall(id=new_id(), webhook_id=webhook_id, user_id=user_id, ref=ref)
        for user_id, ref in about
        for webhook_id in webhook_ids
    ]
    if not calls:
        return
    source, rows = sql.records(calls)
    sql.execute(
        f"""INSERT INTO transports_webhookcall
                (id, webhook_id, user_id, ref, event, state, created_at, due_at)
            SELECT id, webhook_id, user_id, ref, %s, %s, %s, %s FROM {source} AS new""",
        [event, CallState.QUEUED.value, now, now, rows],
    )
    waking.wake()


def on_presence_changed(user_ids: Sequence[str], online: bool) -> None:
    emit(
        "user.online" if online else "user.offline", ((user_id, {"user_id": user_id}) for user_id in user_ids)
    )
