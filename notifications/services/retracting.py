"""Accepts a retraction in the caller's transaction. `engine.retract` then removes the notifications."""

from typing import Any

from django.conf import settings
from django.db.models import Exists, Max, OuterRef
from django.forms import model_to_dict

from core.background import bulk
from core.db.batches import update_some
from core.db.transactions import atomic
from core.errors import Invalid
from core.text.jsontext import Json
from notifications import catalog
from notifications.engine.drafts import parse_retraction
from notifications.engine.retract import retractions, scope
from notifications.models import Reason, Retraction, Send
from notifications.services.cancelling import cancel_some, withdraw_some

_NAMING = ["entity_type", "entity_id", "cancel_key", "type", "actor_id", "recipients", "last_send"]


@atomic
def retract(**given: Any) -> None:
    """Takes the fields of `POST /notifications/retract`, and takes back all that was accepted so far.

    `entity` or `cancel_key` says what, and `type`, `actor` and `recipients` narrow that.
    """
    fields = parse_retraction(given)
    for name in ("type", "actor", "recipients"):
        if name in given and not fields.get(name):
            raise Invalid.field(name, "Give it a value. Leaving it out takes back more.")
    taken_back = Retraction(
        entity_type=fields.get("entity", {}).get("type", ""),
        entity_id=fields.get("entity", {}).get("id", ""),
        cancel_key=fields.get("cancel_key", ""),
        recipients=fields.get("recipients"),
        type=fields.get("type", ""),
        actor_id=fields.get("actor", ""),
        last_send=Send.objects.aggregate(last=Max("number"))["last"] or 0,
    )
    # A type that was deleted, or only ever imported, is known by what was sent under it.
    if (key := taken_back.type) and not (
        catalog.defined_among([key], changed=False) or scope(taken_back).exists()
    ):
        raise Invalid.field("type", "There is no such type. GET /types lists them.", code="unknown_type")
    # This waits for chunks in progress. After them, no earlier send can add a notification.
    if _cancel_retracted.begin(f"retraction:{taken_back}"[:200], model_to_dict(taken_back, _NAMING)):
        taken_back.save()  # Nothing about them is pushed from here on.


@bulk.kind("cancel_retracted")
def _cancel_retracted(state: Json) -> Json | None:
    taken_back = Retraction(**{name: state[name] for name in _NAMING if name in state})
    sends = Send.objects.filter(number__lte=taken_back.last_send, id__in=scope(taken_back).values("id"))
    if taken_back.recipients is None:
        if cancel_some(sends, Reason.RETRACTED):
            return state
    elif reached := withdraw_some(sends.filter(number__gt=state.get("after", 0)), taken_back.recipients):
        return state | {"after": reached}
    if _forget_titles(taken_back):
        return state
    taken_back.save()
    retractions.wake()
    return None


def _forget_titles(taken_back: Retraction) -> bool:
    """A title often quotes its entity. Once that is taken back whole, no send quotes it."""
    if taken_back.type or taken_back.actor_id or taken_back.recipients:
        return False
    later = Send.objects.filter(id=OuterRef("send_id"), number__gt=taken_back.last_send)
    quoting = scope(taken_back).filter(~Exists(later)).exclude(entity_title="")
    size = settings.BELFRY_CHUNK_SIZE
    return update_some(quoting, {"entity_title": ""}, size=size) == size
