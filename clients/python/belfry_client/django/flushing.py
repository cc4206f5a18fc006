"""Sends the outbox, oldest first.

Any number of flushes may run at once, and any may be killed. Each goes on to an entry only when all before it
are accepted or refused, so the order holds. Belfry ignores an entry's key the second time, so it counts once.
A PUT, PATCH or DELETE has no key, and a late repeat of one could undo a later entry. So only the flush that
has taken such an entry sends it.
"""

import logging
import time
import uuid
from dataclasses import dataclass
from datetime import timedelta
from operator import attrgetter

import httpx
from django.db import router, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from belfry_client import Belfry, BelfryError, operations
from belfry_client.base import Json
from belfry_client.django import configuration, retractions
from belfry_client.django.models import OutboxEntry, Write

logger = logging.getLogger("belfry_client")

_TAKEN_FOR = timedelta(seconds=10)
# A call without a key gets one attempt, which ends well before another flush may take the entry.
_TIMEOUT_WITHOUT_KEY, _TAKEN_WITHOUT_KEY_FOR = 20, timedelta(seconds=30)
# Belfry goes on with a call that has timed out. This lets it finish before a repeat clears the way.
_TAKEN_AFTER_TIMEOUT_FOR = timedelta(seconds=60)
_PAUSE_WHILE_TAKEN = 0.1
# These are about the key or the address, and an operator can put them right.
_NOT_THE_ENTRYS_FAULT = frozenset({"missing_scope", "unknown_host"})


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
        row, now, write = entries().filter(id=entry.pk), timezone.now(), entry.write()
        has_key = write.operation.is_idempotent
        free = row.filter(Q(taken_until=None) | Q(taken_until__lt=now), refused=False)
        if not free.update(taken_until=now + (_TAKEN_FOR if has_key else _TAKEN_WITHOUT_KEY_FOR)):
            if give_way:
                return result
            if not has_key:
                time.sleep(_PAUSE_WHILE_TAKEN)
                continue
        error = _send(belfry, entry, write)
        if error and not _is_refusal(belfry, write, error):
            may_still_run = not has_key and (error.code == "timeout" or error.status == 504)
            taken_until = timezone.now() + _TAKEN_AFTER_TIMEOUT_FOR if may_still_run else None
            row.update(error=str(error), taken_until=taken_until)
            result.error = error
            return result
        if error and write.is_divisible and _set_bad_profiles_aside(entry, write, error):
            result.refused += 1
            continue
        # A retraction of an unknown type is refused, as its sends were.
        if write.operation is operations.NOTIFICATIONS_RETRACT and (
            not error or error.code == "unknown_type"
        ):
            retractions.apply_to_refused(write.fields, entries().filter(id__lt=entry.pk))
        if error and not (write.operation.method == "DELETE" and error.status == 404):
            row.update(error=str(error), refused=True, taken_until=None)
            logger.error("Belfry refused the outbox entry %s. %s", entry, error)
            result.refused += 1
        else:
            row.delete()
            result.sent += 1
    result.is_complete = True
    return result


def _send(belfry: Belfry, entry: OutboxEntry, write: Write) -> BelfryError | None:
    fields = write.fields
    if write.operation.is_idempotent:
        fields = fields | {"idempotency_key": fields.get("idempotency_key") or str(entry.key)}
    else:
        belfry = belfry.with_options(timeout=_TIMEOUT_WITHOUT_KEY, retries=0)
    try:
        if write.on_behalf_of is not None:
            belfry = belfry.on_behalf_of(write.on_behalf_of)
        attrgetter(write.operation.name)(belfry)(*write.ids, **fields)
    except BelfryError as error:
        return error
    except TypeError as error:  # The method does not take these fields, and never will.
        return BelfryError(str(error), status=400, code="invalid")
    except (ValueError, httpx.InvalidURL) as error:  # No request can carry half an emoji, for example.
        return BelfryError(ascii(str(error)), status=400, code="unsendable")
    return None


def _set_bad_profiles_aside(entry: OutboxEntry, write: Write, error: BelfryError) -> bool:
    """Moves the profiles that the error names to a refused entry. Returns False unless others remain."""
    named = {".".join(path.split(".")[:2]) for path in error.fields}
    bad: list[Json] = []
    others: list[Json] = []
    for place, profile in enumerate(write.fields["users"]):
        (bad if f"users.{place}" in named else others).append(profile)
    if not bad or not others:
        return False
    kept, refused = (write._replace(fields={"users": users}).as_columns() for users in (others, bad))
    with transaction.atomic(using=entries().db):
        # Another flush may have divided it already, and then it has another key.
        if entries().filter(id=entry.pk, key=entry.key).update(**kept, key=uuid.uuid4(), taken_until=None):
            aside = entries().create(**refused, refused=True, error=str(error))
            logger.error("Belfry refused the outbox entry %s. %s", aside, error)
    return True


def _is_refusal(belfry: Belfry, write: Write, error: BelfryError) -> bool:
    """Returns whether the error is about this entry, and not about every entry alike."""
    if error.code == "unexpected_answer":
        return error.status == 413  # This is a proxy's own limit.
    if error.is_temporary or error.code in _NOT_THE_ENTRYS_FAULT:
        return False
    if error.status == 401:
        return write.on_behalf_of is not None and _is_reached(belfry)
    # A wrong BELFRY_URL fails just like a chat that does not exist, or an id that no URL can hold.
    return error.code not in {"not_found", "unsendable"} or _is_reached(belfry)


def _is_reached(belfry: Belfry) -> bool:
    """Returns whether the address leads to the API, and the API knows the key."""
    try:
        belfry.types.get("system")
    except BelfryError as error:
        return error.code == "missing_scope"
    return True
