"""Accepting, cancelling and taking back. Each joins the caller's transaction, and a worker does the rest."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import Max, QuerySet
from django.utils import timezone

from core import request_id
from core.db import sql
from core.db.batches import batched
from core.db.sql import among
from core.db.transactions import atomic
from core.errors import Conflict, Invalid
from core.ids import new_id
from core.tasks import wake
from notifications import catalog, metrics, tasks
from notifications.drafts import Draft, parse_retraction, parse_send
from notifications.engine import batches, lanes, overload, queue
from notifications.engine.retract import scope
from notifications.models import Channel, DeliveryState, Reason, RecipientPage, Retraction, Send, SendStatus
from notifications.selectors import send_by_id
from realtime.models import Room
from realtime.services.access import NoSuchRoom

_COLUMNS: dict[str, sql.Kind] = {
    **dict.fromkeys(
        ("type", "actor_id", "entity_type", "entity_id", "entity_title", "entity_url", "message"), "text"
    ),
    "data": "jsonb",
    "room": "text",
    "urgent": "boolean",
    "dedupe_key": "text",
    "everyone": "boolean",
    "send_at": "timestamptz",
    "recipients": "jsonb",
    "id": "uuid",
    "priority": "bigint",
    "lane": "bigint",
    "total": "bigint",
    "due_at": "timestamptz",
}
_INSERT = f"""
    INSERT INTO notifications_send (
        {", ".join(_COLUMNS)}, created_at, request_id, status, reached, reason,
        attempts, online, offline, deduplicated, skipped, held, failed
    ) SELECT new.*, %s, %s, 'queued', '', '', 0, 0, 0, 0, 0, 0, 0 FROM {{new}} AS new
"""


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
    return _accept({f"sends.{n}.": parse_send(each, path=f"sends.{n}") for n, each in enumerate(sends)})


@atomic
def retract(*, entity: Mapping[str, Any], type: str | None = None, actor: str | None = None) -> None:  # noqa: A002
    """Takes back all that was accepted so far about the entity, or only of this type or by this actor."""
    fields = parse_retraction({"entity": entity, "type": type, "actor": actor})
    taken_back = Retraction(
        entity_type=fields["entity"]["type"],
        entity_id=fields["entity"]["id"],
        type=fields.get("type", ""),
        actor_id=fields.get("actor", ""),
        last_send=Send.objects.aggregate(last=Max("number"))["last"] or 0,
    )
    # This waits for chunks in progress. After them, no earlier send can add a notification.
    cancel_all(
        Send.objects.filter(number__lte=taken_back.last_send, **scope(taken_back)),
        Reason.RETRACTED,
    )
    taken_back.save()
    wake(tasks.process_retractions)


@atomic
def cancel_send(*, send_id: UUID | str) -> Send:
    """Stops it after the chunks in progress. Those who have it keep it."""
    cancel_all(Send.objects.filter(number=send_by_id(send_id).number), Reason.CANCELLED)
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
    wake(tasks.process_sends, priority=send.priority)
    return send


def cancel_all(sends: QuerySet[Send], reason: str) -> None:
    """Inside a transaction."""
    unfinished = sends.exclude(status__in=[SendStatus.DONE, SendStatus.CANCELLED])
    if not (found := list(unfinished.select_for_update(no_key=True).defer("data").order_by("number"))):
        return
    for send in found:
        if send.status == SendStatus.FAILED:
            _forget_failure(send)
        if send.processed:
            batches.settle(send)
            send.save(update_fields=batches.OUTCOMES)
    queue.record_undelivered(found, DeliveryState.SKIPPED, reason)
    RecipientPage.objects.filter(send__in=among([send.id for send in found], "uuid")).delete()
    Send.objects.filter(number__in=among([send.number for send in found], "bigint")).update(
        status=SendStatus.CANCELLED,
        reason=reason,
        failed=0,
        recipients=[],
        reached="",
        due_at=None,
        finished_at=timezone.now(),
    )


def check_references(drafts: Mapping[str, Draft]) -> dict[str, catalog.Type]:
    """Each is keyed by what precedes its fields' names in an error. Returns their types."""
    types = catalog.defined_among(draft.type for draft in drafts.values())
    rooms = {draft.room for draft in drafts.values() if draft.room}
    defined = rooms and set(
        Room.objects.filter(key__in=rooms, root__isnull=False).values_list("key", flat=True)
    )
    for path, draft in drafts.items():
        if draft.type == catalog.MESSAGE:
            raise Invalid.field(f"{path}type", "Chat makes these itself. Send a chat message instead.")
        if draft.type not in types:
            raise Invalid.field(
                f"{path}type", "There is no such type. GET /types lists them, and PUT adds one."
            )
        if draft.room and draft.room not in defined:
            problem = f"There is no room {draft.room}. Define it with PUT /rooms/{{name}}."
            raise NoSuchRoom(problem, fields={f"{path}room": [problem]})
    return types


def _accept(drafts: Mapping[str, Draft]) -> list[UUID]:
    for path, draft in drafts.items():
        if draft.dry_run:
            raise Invalid.field(f"{path}dry_run", "A dry run is made for one send at a time.")
    types = check_references(drafts)
    priorities = {kind.priority for kind in types.values()}
    overload.admit(priorities)

    now, size = timezone.now(), settings.BELFRY_CHUNK_SIZE
    ids, rows, rest = [], [], []
    for draft in drafts.values():
        ids.append(send_id := new_id())
        priority, listed = types[draft.type].priority, draft.recipients
        due_at = max(now, draft.send_at or now)
        rows.append(
            (*draft[:-2], listed[:size], send_id, priority, lanes.lane(priority), len(listed), due_at)
        )
        rest += [RecipientPage(send_id=send_id, user_ids=page) for page in batched(listed[size:], size)]
    source, new = sql.table(rows, **_COLUMNS)
    insert = partial(sql.execute, _INSERT.format(new=source), [now, request_id.current(), new])
    if rest or not sql.is_postgresql():  # SQLite's writers wait in line only in a transaction
        _store(insert, rest)
    else:
        insert()

    if priorities:
        wake(tasks.process_sends, priority=min(priorities))
    for label, count in Counter(metrics.type_label(draft.type) for draft in drafts.values()).items():
        metrics.accepted.labels(label).inc(count)
    return ids


@atomic
def _store(insert: Callable[[], object], rest: list[RecipientPage]) -> None:
    insert()
    RecipientPage.objects.bulk_create(rest, batch_size=100)


def _forget_failure(send: Send) -> None:
    send.deliveries.filter(channel=Channel.IN_APP, state=DeliveryState.FAILED).delete()
    send.attempts, send.failed, send.reason = 0, 0, ""
