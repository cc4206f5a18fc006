"""Keeps the list of addresses that get no email. It is apart from the users, so no change to one lifts it.

The row of an erased user's address has `id_for_address` in place of the address, and works as before.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.models import User
from accounts.people.email_addresses import canonical
from accounts.selectors import users_with_email
from core.db.batches import delete_in_batches
from core.db.sql import among
from core.db.transactions import atomic
from core.errors import Invalid, NotFound
from core.text.jsontext import Json
from notifications.models.emails import id_for_address
from notifications.transports.models import Reinstatement, Suppression

Reason = Suppression.Reason

SUPPRESSED = "suppressed"  # A delivery has this reason.
_LATEST_REPORT = timedelta(days=30)  # No provider repeats a callback for longer.


class Finding(NamedTuple):
    """What a provider has learnt about an address, and when."""

    address: str
    reason: Reason | None  # Without one, the provider takes mail for the address again.
    at: datetime


def clean(address: str) -> str:
    try:
        validate_email(cleaned := canonical(address))
    except ValidationError:
        raise Invalid.field("address", "Give an email address, such as ada@example.com.") from None
    return cleaned


def among_addresses(mailboxes: Iterable[str]) -> dict[str, Suppression]:
    """Returns the suppressions of those that have one, under the spelling that was given."""
    keys = {mailbox: _keys_of(mailbox) for mailbox in mailboxes if mailbox}
    if not keys:
        return {}
    stored = Suppression.objects.filter(address__in=among({key for pair in keys.values() for key in pair}))
    rows = {row.address: row for row in stored}
    return {
        mailbox: Suppression(address, row.reason, row.created_at)
        for mailbox, (address, hashed) in keys.items()
        if (row := rows.get(address) or rows.get(hashed))
    }


def listed() -> QuerySet[Suppression]:
    """Leaves out the addresses of erased users, which are known only to someone who names them."""
    return Suppression.objects.filter(address__contains="@")


def stops_all_mail(address: str) -> bool:
    return any(row.stops(required=True) for row in among_addresses([address]).values())


def suppression_of(address: str) -> Suppression:
    if not (found := among_addresses([address])):
        raise NotFound("This address is not suppressed.")
    return found[address]


@atomic
def suppress(*, address: str, reason: str = Reason.MANUAL) -> tuple[Suppression, bool]:
    """Also returns whether it is new."""
    address = clean(address)
    row, is_new = Suppression.objects.update_or_create(address=_key_of(address), defaults={"reason": reason})
    return Suppression(address, row.reason, row.created_at), is_new


@atomic
def lift(*, address: str) -> None:
    reinstate(suppression_of(address).address, timezone.now())
    Suppression.objects.filter(address__in=_keys_of(address)).delete()


@atomic
def learn(findings: Sequence[Finding]) -> None:
    """The result is the same in whatever order the findings come, and however often."""
    for finding in sorted(findings, key=lambda finding: canonical(finding.address)):
        try:
            address = clean(finding.address)
        except Invalid:
            continue
        rows = Suppression.objects.filter(address=(key := _key_of(address)))
        if finding.reason is None:
            reinstate(address, finding.at)
            rows.filter(created_at__lte=finding.at).exclude(reason=Reason.MANUAL).delete()
        elif not is_reinstated(address, since=finding.at):
            found = {"reason": finding.reason, "created_at": finding.at}
            Suppression.objects.bulk_create([Suppression(key, **found)], ignore_conflicts=True)
            rows.filter(reason__in=Reason.values[: Reason.values.index(finding.reason)]).update(**found)
            rows.filter(reason=finding.reason, created_at__lt=finding.at).update(**found)


def reinstate(address: str, at: datetime) -> None:
    """Makes reports of what happened to an address or a phone number until then count for nothing."""
    Reinstatement.objects.bulk_create([Reinstatement(_digest(address), at)], ignore_conflicts=True)
    Reinstatement.objects.filter(digest=_digest(address), at__lt=at).update(at=at)


def is_reinstated(address: str, *, since: datetime) -> bool:
    return Reinstatement.objects.filter(digest=_digest(address), at__gte=since).exists()


def describe(suppression: Suppression) -> Json:
    return {name: getattr(suppression, name) for name in ("address", "reason", "created_at")}


def export(user: User) -> list[Json]:
    return [describe(row) for row in among_addresses([user.email]).values()]


@atomic
def erase(user: User) -> None:
    """Keeps only a hash of the address, unless another account has it. No late report brings it back."""
    if user.email and not users_with_email(user.email).exclude(id=user.id).exists():
        address, hashed = _keys_of(user.email)
        reinstate(address, timezone.now())
        for row in Suppression.objects.filter(address=address):
            Suppression(hashed, row.reason, row.created_at).save()
            row.delete()


def prune() -> None:
    delete_in_batches(Reinstatement.objects.filter(at__lt=timezone.now() - _LATEST_REPORT))


def _keys_of(mailbox: str) -> tuple[str, str]:
    return (address := canonical(mailbox)), id_for_address(address)


def _key_of(address: str) -> str:
    """Returns the key of the address's row, or of the row that it would get."""
    stored = Suppression.objects.filter(address__in=_keys_of(address)).values_list("address", flat=True)
    return address if address in stored or not stored else stored[0]


def _digest(address: str) -> str:
    return salted_hmac("transports.reinstatement", address, algorithm="sha256").hexdigest()
