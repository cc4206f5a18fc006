"""The queue of alerts. All that is due for one device or address is claimed together."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from core.db.sql import among
from core.db.transactions import atomic
from notifications.transports.base import Address, Transport
from notifications.transports.channels.base import OutboundChannel
from notifications.transports.channels.bundles import Addressee, Bundle, Checked, Target
from notifications.transports.channels.registry import all_channels, channel_of
from notifications.transports.dispatch.dispatcher import Call, lease_end
from notifications.transports.models import Alert, Rank
from notifications.transports.providers import registry
from notifications.transports.queue import checking, outcomes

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
    channel = channel_of(transport) if transport else None
    if not (transport and channel and settings.BELFRY_OUTBOUND):
        reason = "not_configured" if settings.BELFRY_OUTBOUND else "outbound_off"
        outcomes.set_aside([Checked(row, reason=reason) for row in waiting])
        return []
    addressees = checking.addressees_of(rows)
    addresses = channel.addresses(waiting, {user_id: each.user for user_id, each in addressees.items()})
    wanted: defaultdict[Target, list[Checked]] = defaultdict(list)
    unsent = []
    for each in checking.check(channel, waiting, addressees, now):
        if each.reason:
            unsent.append(each)
        elif Target.of(each.alert) in addresses:
            wanted[Target.of(each.alert)].append(each)
        else:
            unsent.append(each._replace(reason=channel.no_route))
    early = []
    for target in list(wanted):
        going, staying = _going(channel, wanted.pop(target), now)
        early += [each.alert for each in staying]
        for each in checking.finish(channel, going, addressees[target.user_id]):
            (unsent if each.reason else wanted[target]).append(each)
    outcomes.put_back(early)
    unseen = _unseen(channel, [row for row in rows if not row.due_at], wanted, addressees)
    bundlings = {target: channel.bundle(group, unseen[target]) for target, group in wanted.items()}
    outcomes.set_aside([*unsent, *(each for bundling in bundlings.values() for each in bundling.postponed)])
    jobs = {target: bundling.bundles for target, bundling in bundlings.items() if bundling.bundles}
    return _calls(channel, transport, jobs, addresses, addressees) if jobs else []


def renew(calls: Sequence[Call[Bundle]]) -> None:
    _extend_lease([alert for call in calls for alert in call.subject.alerts])


def _going(
    channel: OutboundChannel, group: Sequence[Checked], now: datetime
) -> tuple[list[Checked], list[Checked]]:
    """And the others. What was only taken along goes only in a message with one that is due."""

    def message_of(each: Checked) -> object:
        if each.alert.required or (channel.gathers and each.content.letter):
            return each.alert.id
        return each.content.tenant_id if channel.gathers else None

    due = {message_of(each) for each in group if _is_due(each.alert, now)}
    return [each for each in group if message_of(each) in due], [
        each for each in group if message_of(each) not in due
    ]


@atomic
def _lease(provider: str, limit: int, now: datetime) -> list[Alert]:
    """Waiting rows, as they were before the lease, and what the same users were sent lately."""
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
    due = {Target.of(row) for row in rows if _is_due(row, now) and row.user_id not in taken}
    rows = [row for row in rows if Target.of(row) in due]
    _extend_lease([row for row in rows if row.due_at])
    return rows


def _worth_a_look(rows: QuerySet[Alert], now: datetime) -> QuerySet[Alert]:
    """What is due takes along what the same quiet hours held, and on some channels what would soon follow."""
    gathering = [name for name, each in all_channels().items() if each.gathers]
    return rows.filter(
        Q(due_at__lte=now)
        | Q(busy_until__gt=now)
        | Q(sent_at__gt=now - timedelta(seconds=settings.BELFRY_SUMMARY_INTERVAL))
        | Q(channel__in=gathering, held=False, delay=None, batch=None)
        | Q(held=True, attempts=0, due_at__lte=now + checking.RELEASE_GRACE)
    )


def _extend_lease(rows: Sequence[Alert]) -> None:
    until = lease_end()
    leased = Alert.objects.filter(id__in=among([row.id for row in rows], "bigint"), sent_at=None)
    leased.update(due_at=until, busy_until=until)


def _is_due(row: Alert, now: datetime) -> bool:
    return row.due_at is not None and row.due_at <= now


def _unseen(
    channel: OutboundChannel,
    sent: Sequence[Alert],
    wanted: dict[Target, list[Checked]],
    addressees: dict[str, Addressee],
) -> defaultdict[Target, list[Alert]]:
    """Looks only at targets for which the answer could matter."""
    counts = Counter(map(Target.of, sent)) + Counter({target: len(group) for target, group in wanted.items()})
    flooded = {target for target, count in counts.items() if count > settings.BELFRY_SUMMARY_THRESHOLD}
    flooded |= {Target.of(row) for row in sent if row.is_summary}
    unseen, seen = defaultdict(list), []
    for each in checking.describe(channel, [row for row in sent if Target.of(row) in flooded], addressees):
        if each.reason:
            seen.append(each.alert.id)
        else:
            unseen[Target.of(each.alert)].append(each.alert)
    Alert.objects.filter(id__in=seen).delete()
    return unseen


def _calls(
    channel: OutboundChannel,
    transport: Transport,
    jobs: dict[Target, list[Bundle]],
    addresses: dict[Target, Address],
    addressees: dict[str, Addressee],
) -> list[list[Call[Bundle]]]:
    transport.prepare()
    notices = iter(channel.write_all([each for bundles in jobs.values() for each in bundles], addressees))
    return [
        [
            Call(transport.name, partial(transport.send, addresses[target], next(notices)), each)
            for each in bundles
        ]
        for target, bundles in jobs.items()
    ]
