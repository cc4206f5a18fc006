"""Takes retracted sends out of the refused entries.

Belfry never saw those sends, so it would deliver them if they were sent again.
"""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from belfry_client import operations
from belfry_client.base import Json
from belfry_client.django.models import OutboxEntry


def apply_to_refused(retraction: Json, earlier: QuerySet[OutboxEntry]) -> None:
    for entry in earlier.filter(refused=True):
        write, row = entry.write(), earlier.filter(id=entry.pk)
        if write.operation is operations.NOTIFICATIONS_SEND:
            fields = next(_left_by(retraction, [write.fields]), None)
        elif write.operation is operations.NOTIFICATIONS_SEND_MANY and write.fields.get("sends"):
            sends = list(_left_by(retraction, write.fields["sends"]))
            fields = write.fields | {"sends": sends} if sends else None
        else:
            continue
        if fields is None:
            row.delete()
        elif fields != write.fields:
            row.update(**write._replace(fields=fields).as_columns())


def _left_by(retraction: Json, sends: Any) -> Iterator[Any]:
    """Yields what the retraction leaves of these sends. A refused send may hold anything."""
    named = {name: value for name, value in _names_in(retraction).items() if value}
    for send in sends if isinstance(sends, list) else [sends]:
        if not isinstance(send, dict) or not named.items() <= _names_in(send).items():
            yield send
        elif (only := retraction.get("recipients")) is not None:
            rest = {name: value for name, value in send.items() if name != "except"}
            left_out = send.get("except") or send.get("except_") or []
            yield rest | {"except_": [*left_out, *only]} if isinstance(left_out, list) else send


def _names_in(fields: Json) -> dict[str, str]:
    """Returns what a retraction can name."""
    entity = given if isinstance(given := fields.get("entity"), dict) else {}
    names = {name: fields.get(name) for name in ("cancel_key", "type", "actor")}
    names |= {f"entity.{name}": entity.get(name) for name in ("type", "id")}
    return {name: "" if value is None else str(value) for name, value in names.items()}
