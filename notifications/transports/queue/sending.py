"""The queue of pushes and emails. All that is due for one device or address is claimed together."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone, translation

from core.db.sql import among
from core.db.transactions import atomic
from notifications.describing import language_for
from notifications.models import Channel, Inbox
from notifications.transports import devices
from notifications.transports.base import Address, Transport
from notifications.transports.channels import notices, summaries
from notifications.transports.channels.summaries import Bundle
from notifications.transports.models import Alert, Rank
from notifications.transports.providers import registry
from notifications.transports.queue import checking, outcomes
from notifications.transports.queue.checking import Addressee, Checked
from notifications.transports.queue.dispatcher import Call, lease_end

record = outcomes.record


def due_destinations() -> list[str]:
    """One step along the index for each provider, however much waits."""
    now, due = timezone.now(), set()
    for rank in Rank:
        heads = Alert.objects.filter(rank=rank, due_at__isnull=False).order_by("provider", "due_at")
        provider = ""
        while head := heads.filter(provider__gt=provider).values_list("provider", "due_at").first():
            provider, due_at = head
            if due_at and due_at <= now:
                due.add(provider)
    return sorted(due)


def claim(destination: str, limit: int) -> list[list[Call[Bundle]]] | None:
    now = timezone.now()
    rows = _lease(destination, limit, now)
    if not rows:
        return None
    waiting = [row for row in rows if row.due_at]
    transport = registry.transport_of(destination)
    if not (transport and settings.BELFRY_OUTBOUND):
        reason = "not_configured" if settings.BELFRY_OUTBOUND else "outbound_off"
        outcomes.set_aside([Checked(row, reason=reason) for row in waiting])
        return []
    addressees = checking.addressees_of(rows)
    addresses = _addresses(waiting, addressees)
    wanted: defaultdict[object, list[Checked]] = defaultdict(list)
    unsent = []
    for each in checking.check(waiting, addressees, now):
        if each.reason:
            unsent.append(each)
        elif _target(each.alert) in addresses:
            wanted[_target(each.alert)].append(each)
        else:
            unsent.append(each._replace(reason="no_device" if each.alert.device_id else "no_address"))
    # What was only taken along must not go early by itself, when all that was due has been read meanwhile.
    early = [
        target for target, group in wanted.items() if not any(_is_due(each.alert, now) for each in group)
    ]
    outcomes.put_back([each.alert for target in early for each in wanted.pop(target)])
    if transport.channel == Channel.EMAIL:
        bundlings = {
            target: summaries.Bundling([Bundle(group, len(group))]) for target, group in wanted.items()
        }
    else:
        unseen = _unseen([row for row in rows if not row.due_at], wanted, addressees)
        bundlings = {target: summaries.bundle(group, unseen[target]) for target, group in wanted.items()}
    outcomes.set_aside([*unsent, *(each for bundling in bundlings.values() for each in bundling.postponed)])
    jobs = {target: bundling.bundles for target, bundling in bundlings.items() if bundling.bundles}
    return _calls(transport, jobs, addresses, addressees) if jobs else []


def renew(calls: Sequence[Call[Bundle]]) -> None:
    _extend_lease([each.alert for call in calls for each in call.subject.members])


@atomic
def _lease(provider: str, limit: int, now: datetime) -> list[Alert]:
    """Waiting rows, as they were before the lease, and recent pushes to the same users."""
    queued = Alert.objects.filter(provider=provider)
    busy = Exists(queued.filter(user_id=OuterRef("user_id"), busy_until__gt=now))
    ready = queued.filter(~busy, due_at__lte=now).order_by("due_at").values_list("user_id", flat=True)
    user_ids: set[str] = set()
    for rank in Rank:
        user_ids.update(ready.filter(rank=rank)[: limit - len(user_ids)])
    if not user_ids:
        return []
    rows = list(_worth_a_look(queued, now).filter(user_id__in=user_ids).order_by("id").select_for_update())
    # Another worker may have had the lock first.
    taken = {row.user_id for row in rows if row.busy_until and row.busy_until > now}
    due = {_target(row) for row in rows if _is_due(row, now) and row.user_id not in taken}
    rows = [row for row in rows if _target(row) in due]
    _extend_lease([row for row in rows if row.due_at])
    return rows


def _worth_a_look(rows: QuerySet[Alert], now: datetime) -> QuerySet[Alert]:
    """An email takes along what would soon follow it, and a push what the same quiet hours held."""
    return rows.filter(
        Q(due_at__lte=now)
        | Q(busy_until__gt=now)
        | Q(sent_at__gt=now - timedelta(seconds=settings.BELFRY_SUMMARY_INTERVAL))
        | Q(channel=Channel.EMAIL, held=False)
        | Q(held=True, attempts=0, due_at__lte=now + checking.RELEASE_GRACE)
    )


def _extend_lease(rows: Sequence[Alert]) -> None:
    until = lease_end()
    leased = Alert.objects.filter(id__in=among([row.id for row in rows], "bigint"), sent_at=None)
    leased.update(due_at=until, busy_until=until)


def _is_due(row: Alert, now: datetime) -> bool:
    return row.due_at is not None and row.due_at <= now


def _target(row: Alert) -> object:
    return row.user_id, row.device_id


def _addresses(rows: Sequence[Alert], addressees: dict[str, Addressee]) -> dict[object, Address]:
    """By target, so that a device which has moved to another account gets nothing of the first's."""
    users = {user_id: addressee.user for user_id, addressee in addressees.items()}
    found: dict[object, Address] = {
        (user.id, None): Address(user, user.email) for user in users.values() if user.email
    }
    if device_ids := {row.device_id for row in rows if row.device_id}:
        for device in devices.logged_in().filter(id__in=device_ids, user__in=users):
            found[device.user_id, device.id] = Address(users[device.user_id], device.token, device.keys)
    return found


def _unseen(
    sent: Sequence[Alert], wanted: dict[object, list[Checked]], addressees: dict[str, Addressee]
) -> defaultdict[object, list[Alert]]:
    """Looks only at devices for which the answer could matter."""
    counts = Counter(map(_target, sent)) + Counter({target: len(group) for target, group in wanted.items()})
    flooded = {target for target, count in counts.items() if count > settings.BELFRY_SUMMARY_THRESHOLD}
    flooded |= {_target(row) for row in sent if row.summary}
    unseen, seen = defaultdict(list), []
    for each in checking.describe([row for row in sent if _target(row) in flooded], addressees):
        if each.reason:
            seen.append(each.alert.id)
        else:
            unseen[_target(each.alert)].append(each.alert)
    Alert.objects.filter(id__in=seen).delete()
    return unseen


def _calls(
    transport: Transport,
    jobs: dict[object, list[Bundle]],
    addresses: dict[object, Address],
    addressees: dict[str, Addressee],
) -> list[list[Call[Bundle]]]:
    transport.prepare()
    by_email = transport.channel == Channel.EMAIL
    badges = (
        {}
        if by_email
        else dict(Inbox.objects.filter(user__in=addressees).values_list("user", "unread_count"))
    )

    def call(to: Address, bundle: Bundle) -> Call[Bundle]:
        addressee = addressees[to.user.id]
        with translation.override(language_for(to.user.locale)):
            if by_email:
                notice = notices.email(bundle, addressee)
            else:
                notice = notices.push(bundle, addressee, badge=badges.get(to.user.id, 0))
        return Call(transport.name, partial(transport.send, to, notice), bundle)

    return [[call(addresses[target], bundle) for bundle in bundles] for target, bundles in jobs.items()]
