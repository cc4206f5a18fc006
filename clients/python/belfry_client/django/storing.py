"""Stores a call in the outbox, in the caller's transaction."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import router, transaction

from belfry_client import operations
from belfry_client.base import Json, Operation
from belfry_client.django import people, sender
from belfry_client.django.models import OutboxEntry, Write


def store(
    operation: Operation, ids: Sequence[object], fields: Mapping[str, Any], on_behalf_of: object = None
) -> None:
    """Stores the call, after one that makes the user objects in it known to Belfry."""
    if ("key" if on_behalf_of is None else "user") not in operation.callers:
        advice = "Call it on" if on_behalf_of is None else "Call it without"
        raise TypeError(f"Belfry would refuse {operation.name}. {advice} outbox.on_behalf_of(user).")
    profiles: dict[str, Json] = {}
    plain, user_id = people.with_ids(fields, profiles), people.id_of(on_behalf_of, profiles)
    writes = [Write(operation, [people.id_of(given_id) for given_id in ids], plain, user_id)]
    if profiles and operation is not operations.NOTIFICATIONS_RETRACT:
        users = {"users": [*profiles.values()]}
        writes.insert(0, Write(operations.USERS_PUT_MANY, [], users, is_divisible=True))
    for columns in [write.as_columns() for write in writes]:
        OutboxEntry.objects.create(**columns)
    transaction.on_commit(sender.wake, using=router.db_for_write(OutboxEntry), robust=True)
