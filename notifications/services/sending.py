"""Accepting, cancelling and taking back. Each joins the caller's transaction, and a worker does the rest."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import Exists, Max, OuterRef, QuerySet
from django.forms import model_to_dict
from django.utils import timezone

from core.background import bulk
from core.db.batches import update_some
from core.db.sql import among
from core.db.transactions import atomic
from core.errors import Conflict, Invalid
from core.text.jsontext import Json
from notifications import catalog, tasks
from notifications.engine import audience, batches, queue
from notifications.engine.accept import accept
from notifications.engine.drafts import Draft, parse_retraction, parse_send
from notifications.engine.retract import retractions, scope
from notifications.models import Channel, DeliveryState, Reason, RecipientPage, Retraction, Send, SendStatus
from notifications.selectors import send_by_id

_NAMING = ["entity_type", "entity_id", "cancel_key", "type", "actor_id", "recipients", "last_send"]


def notify(**fields: Any) -> UUID:
    """Accepts a send, whose fields are those of `POST /notifications`, and returns its id.

        notify(type="like", actor=ada.id, entity={"type": "post", "id": "42"}, recipients=[author.id])

    Raises Invalid, NoSuchRoom, or RateLimited under overload.
    """
    return _accept({"": parse_send(fields)})[0]


def notify_many(sends: Sequence[Mapping[str, Any]]) -> list[UUID]:
    """All or nothing."""
    if len(sends) > settings.BELFRY_MAX_BATCH_SENDS:
        raise Invalid.field("sends", f"At most {settings.BELFRY_MAX_BATCH_SENDS} in one call.")
    return _accept({f"sends.{n}.": parse_send(fields, path=f"sends.{n}") for n, fields in enumerate(sends)})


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
        taken_back.save()  # so that nothing is pushed meanwhile


@bulk.kind("cancel_retracted")
def _cancel_retracted(state: Json) -> Json | None:
    taken_back = Retraction(**{name: state[name] for name in _NAMING if name in state})
    sends = Send.objects.filter(number__lte=taken_back.last_send, id__in=scope(taken_back).values("id"))
    if taken_back.recipients is None:
        if cancel_some(sends, Reason.RETRACTED):
            return state
    elif reached := _withdraw_some(sends.filter(number__gt=state.get("after", 0)), taken_back.recipients):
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
    quoting, size = (
        scope(taken_back).filter(~Exists(later)).exclude(entity_title=""),
        settings.BELFRY_CHUNK_SIZE,
    )
    return update_some(quoting, {"entity_title": ""}, size=size) == size


@atomic
def cancel_send(*, send_id: UUID | str) -> Send:
    """Stops it after the chunks in progress. Those who have it keep it."""
    cancel_some(Send.objects.filter(number=send_by_id(send_id).number), Reason.CANCELLED)
    send = send_by_id(send_id)
    if send.status == SendStatus.DONE:
        raise Conflict("This send is done. Retract it to take it back.", code="send_done")
    return send


@atomic
def replay_send(*, send_id: UUID | str) -> Send:
    """Queues a failed send again, from where it stopped."""
    send = Send.objects.select_for_update(no_key=True).get(number=send_by_id(send_id).number)
    if send.status != SendStatus.FAILED:
        raise Conflict(
            f"Only a failed send can be replayed. This one is {send.status}.", code="send_not_failed"
        )
    _forget_failure(send)
    send.status, send.due_at, send.finished_at = SendStatus.QUEUED, timezone.now(), None
    send.save()
    tasks.sends.wake(send.priority)
    return send


@atomic
def cancel_some(sends: QuerySet[Send], reason: str) -> bool:
    """As many as have about a chunk of recipients together. Returns whether more are left."""
    found, more = _lock_unfinished(sends)
    if found:
        _cancel(found, reason)
    return bool(more)


def _withdraw_some(sends: QuerySet[Send], user_ids: Sequence[str]) -> int | None:
    """The sends go on for the others. Returns the number after which more are left."""
    found, more = _lock_unfinished(sends)
    pointless = []
    for send in found:
        if send.has_begun:
            batches.settle(send)
        send.withdrawn = sorted({*(send.withdrawn or ()), *user_ids})
        send.save(update_fields=["withdrawn", *batches.OUTCOMES])
        is_whole = not send.has_begun and audience.is_all_in_its_row(send)
        if is_whole and {*send.recipients} <= {*send.withdrawn}:
            pointless.append(send)
    if pointless:
        _cancel(pointless, Reason.RETRACTED)
    return more


def _lock_unfinished(sends: QuerySet[Send]) -> tuple[list[Send], int | None]:
    """The first few, and the number after which there are more."""
    unfinished = sends.exclude(status__in=[SendStatus.DONE, SendStatus.CANCELLED])
    size = settings.BELFRY_CHUNK_SIZE
    if not (totals := dict(unfinished.order_by("number").values_list("number", "total")[: size + 1])):
        return [], None
    numbers = [*totals][: max(1, bisect([*accumulate(max(1, total) for total in totals.values())], size))]
    chosen = unfinished.filter(number__in=among(numbers, "bigint")).order_by("number")
    locked = chosen.select_for_update(no_key=True, of=["self"]).select_related("content")
    return list(locked), numbers[-1] if len(numbers) < len(totals) else None


def _cancel(found: Sequence[Send], reason: str) -> None:
    for send in found:
        if send.status == SendStatus.FAILED:
            _forget_failure(send)
        if send.has_begun:
            batches.settle(send)
            send.save(update_fields=batches.OUTCOMES)
    queue.record_undelivered(found, DeliveryState.SKIPPED, reason)
    RecipientPage.objects.filter(send__in=among([send.id for send in found], "uuid")).delete()
    Send.objects.filter(number__in=among([send.number for send in found], "bigint")).update(
        status=SendStatus.CANCELLED,
        reason=reason,
        failed=0,
        recipients=[],
        left_out=None,
        withdrawn=None,
        reached="",
        due_at=None,
        finished_at=timezone.now(),
    )


def _accept(drafts: Mapping[str, Draft]) -> list[UUID]:
    if priorities := accept(drafts):
        tasks.sends.wake(min(priorities.values()))
    return list(priorities)


def _forget_failure(send: Send) -> None:
    send.deliveries.filter(channel=Channel.IN_APP, state=DeliveryState.FAILED).delete()
    send.attempts, send.failed, send.reason = 0, 0, ""
