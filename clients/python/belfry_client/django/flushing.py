"""Sends the outbox, oldest first.

Any number of flushes may run at once, and any may be killed. Each goes on to an entry only when all before it
are accepted or refused, so the order holds. Belfry ignores an entry's key the second time, so it counts once.
"""

import json
import logging
from dataclasses import dataclass
from datetime import timedelta

from django.db import router
from django.db.models import Q, QuerySet
from django.utils import timezone

from belfry_client import Belfry, BelfryError
from belfry_client.base import Json
from belfry_client.django import configuration
from belfry_client.django.models import OutboxEntry

logger = logging.getLogger("belfry_client")

_TAKEN_FOR = timedelta(seconds=10)
# These are about the key or the address, and would refuse every entry alike.
_NOT_THE_ENTRYS_FAULT = frozenset({401, 403, "unknown_host", "not_found"})


@dataclass
class Flushed:
    sent: int = 0
    refused: int = 0
    is_complete: bool = False
    error: BelfryError | None = None  # This is what stopped it.


def entries() -> QuerySet[OutboxEntry]:
    return OutboxEntry.objects.using(router.db_for_write(OutboxEntry))


def flush(*, give_way: bool = False) -> Flushed:
    """Sends the waiting entries.

    With `give_way`, it stops when another process is at work, to spare Belfry the repeats.
    """
    belfry, result = configuration.client(), Flushed()
    while entry := entries().filter(refused=False).order_by("id").first():
        row, now = entries().filter(id=entry.pk), timezone.now()
        free = row.filter(Q(taken_until=None) | Q(taken_until__lt=now))
        if not free.update(taken_until=now + _TAKEN_FOR) and give_way:
            return result
        try:
            _send(belfry, entry)
        except BelfryError as error:
            row.update(error=str(error), refused=(is_refused := _is_refusal(error)), taken_until=None)
            if not is_refused:
                result.error = error
                return result
            logger.error("Belfry refused the outbox entry %s. %s", entry, error)
            result.refused += 1
        else:
            row.delete()
            result.sent += 1
    result.is_complete = True
    return result


def _send(belfry: Belfry, entry: OutboxEntry) -> None:
    fields = json.loads(entry.body)
    if entry.call == OutboxEntry.Call.PUT_USER:
        belfry.users.put(fields.pop("id", None), **fields)
    elif entry.call == OutboxEntry.Call.END_SESSION:
        try:
            belfry.users.revoke_tokens(fields["id"], session=fields["session"])
        except BelfryError as error:
            if error.code != "unknown_user":  # An unknown user has no tokens left to end.
                raise
    elif entry.call == OutboxEntry.Call.RETRACT:
        try:
            belfry.notifications.retract(**fields | {"idempotency_key": str(entry.key)})
        except BelfryError as error:
            if error.code == "unknown_type":  # Its sends were refused for that type too.
                _retract_refused(fields, before=entry)
            raise
        _retract_refused(fields, before=entry)
    else:
        belfry.notifications.send(**fields | {"idempotency_key": str(entry.key)})


def _retract_refused(retraction: Json, *, before: OutboxEntry) -> None:
    """Removes the refused sends that a retraction names.

    Belfry never saw these sends, so it would deliver them if they were sent again.
    """
    named = {name: value for name, value in _names_in(retraction).items() if value}
    refused = entries().filter(refused=True, call=OutboxEntry.Call.NOTIFY, id__lt=before.pk)
    for entry_id, body in refused.values_list("id", "body"):
        send, row = json.loads(body), entries().filter(id=entry_id)
        if not named.items() <= _names_in(send).items():
            continue
        if (only := retraction.get("recipients")) is None:
            row.delete()
        elif isinstance(earlier := send.pop("except", None) or send.get("except_") or [], list):
            row.update(body=json.dumps(send | {"except_": [*earlier, *only]}))


def _names_in(fields: Json) -> dict[str, str]:
    """Returns what a retraction can name. A refused send may hold anything."""
    entity = given if isinstance(given := fields.get("entity"), dict) else {}
    names = {name: fields.get(name) for name in ("cancel_key", "type", "actor")}
    names |= {f"entity.{name}": entity.get(name) for name in ("type", "id")}
    return {name: "" if value is None else str(value) for name, value in names.items()}


def _is_refusal(error: BelfryError) -> bool:
    if error.code == "unexpected_answer":
        return error.status == 413  # This is a proxy's own limit.
    return not error.is_temporary and _NOT_THE_ENTRYS_FAULT.isdisjoint({error.status, error.code})
