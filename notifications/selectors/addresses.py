"""Finds the email addresses behind the recipients that are no users."""

from collections.abc import Iterable
from uuid import UUID

from core.db.sql import among
from notifications.models import AddressRecipient
from notifications.models.emails import is_address

Key = tuple[str, UUID | None]  # It is a recipient's id and a send's.


def addresses_among(keys: Iterable[Key]) -> dict[Key, AddressRecipient]:
    """It makes no query when all of them are users."""
    if not (wanted := [key for key in keys if is_address(key[0]) and key[1]]):
        return {}
    recipient_ids, send_ids = map(set, zip(*wanted, strict=True))
    rows = AddressRecipient.objects.filter(
        recipient_id__in=among(recipient_ids), send__in=among(send_ids, "uuid")
    )
    return {(row.recipient_id, row.send_id): row for row in rows}
