"""Turns due alerts into calls for the dispatcher. `_calls_for` shows the whole way."""

import threading
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from django.conf import settings
from django.utils import timezone

from core.background import runner
from core.background.isolation import isolating
from notifications.email_templates import TemplateError
from notifications.transports.base import Accepted, Address, Notice, Transport
from notifications.transports.channels.base import OutboundChannel
from notifications.transports.channels.bundles import Bundle
from notifications.transports.channels.registry import channel_of
from notifications.transports.dispatch import retries
from notifications.transports.dispatch.dispatcher import Call, Fault, NotAttempted
from notifications.transports.models import Alert, Target
from notifications.transports.providers import registry
from notifications.transports.queue import checking, leases, outcomes
from notifications.transports.queue.outcomes import Outcome, not_sent

# One thread at a time renders a type's template, so that a slow one cannot take all the threads. A call that
# has waited this many seconds for its turn goes to the back of the queue.
_RENDER_PATIENCE = 0.1
_rendering: dict[str, threading.Lock] = {}

record = outcomes.record


def due_destinations() -> list[str]:
    return retries.not_paused(leases.due_providers())


def claim(destination: str, limit: int) -> list[list[Call[Bundle]]] | None:
    now = timezone.now()
    if not (rows := leases.take(destination, limit, now)):
        return None
    waiting = sorted((row for row in rows if row.due_at), key=lambda row: row.user_id)
    sent, by_target = [row for row in rows if not row.due_at], defaultdict(list)

    def prepare(alerts: Sequence[Alert]) -> Sequence[Alert]:
        for call in _calls_for(destination, alerts, sent, now):
            by_target[call.subject.alerts[0].target].append(call)
        return alerts

    results = zip(waiting, isolating(prepare, waiting), strict=True)
    faults = [(alert, Fault("error", error)) for alert, error in results if isinstance(error, Exception)]
    runner.errors.labels("alerts").inc(len(faults))
    outcomes.save([outcomes.after_failure(alert, fault) for alert, fault in faults])
    return list(by_target.values())


def renew(calls: Sequence[Call[Bundle]]) -> None:
    leases.extend([row for call in calls for row in call.subject.rows])


def _calls_for(
    provider: str, alerts: Sequence[Alert], sent: Sequence[Alert], now: datetime
) -> list[Call[Bundle]]:
    transport = registry.transport_of(provider)
    channel = channel_of(transport) if transport else None
    if not (transport and channel and settings.BELFRY_OUTBOUND):
        reason = "not_configured" if settings.BELFRY_OUTBOUND else "outbound_off"
        outcomes.save([not_sent(alert, reason) for alert in alerts])
        return []
    for alert in alerts:
        alert.earlier = ()  # An attempt that raised may have set it.

    stopped: list[Outcome] = []
    alerts = checking.with_addressees(alerts, stopped)
    alerts = checking.with_notices(channel, alerts, stopped)
    alerts = checking.allowed(channel, alerts, now, stopped)
    addresses = channel.addresses(alerts, {alert.user_id: alert.user for alert in alerts})
    stopped += [not_sent(alert, channel.no_route) for alert in alerts if alert.target not in addresses]
    alerts = _due_together(channel, [alert for alert in alerts if alert.target in addresses], now, stopped)
    alerts = checking.in_batches(channel, alerts, stopped)
    calls = []
    if bundles := _bundles(channel, alerts, sent, stopped):
        transport.prepare()
        for bundle, notice in zip(bundles, channel.write_all(bundles), strict=True):
            first, rank = bundle.alerts[0], min(alert.rank for alert in bundle.alerts)
            # Two sends may give one address different languages.
            to = replace(addresses[first.target], user=first.user)
            send = partial(_send, transport, to, notice, first.type)
            calls.append(Call(transport.name, send, bundle, rank))
    outcomes.save(stopped)
    return calls


def _due_together(
    channel: OutboundChannel, alerts: Sequence[Alert], now: datetime, stopped: list[Outcome]
) -> list[Alert]:
    """An alert that was only taken along goes on if it shares a message with one that is due."""
    due = {(alert.target, channel.message_key(alert)) for alert in alerts if alert.is_due(now)}
    early = {alert for alert in alerts if (alert.target, channel.message_key(alert)) not in due}
    stopped += map(outcomes.put_back, early)
    return [alert for alert in alerts if alert not in early]


def _bundles(
    channel: OutboundChannel, alerts: Sequence[Alert], sent: Sequence[Alert], stopped: list[Outcome]
) -> list[Bundle]:
    wanted, going = defaultdict(list), []
    for alert in alerts:
        wanted[alert.target].append(alert)
    unseen = _unseen(channel, [row for row in sent if row.target in wanted], wanted)
    for target, group in wanted.items():
        for bundle in channel.bundle(group, [row for row in unseen if row.target == target]):
            if bundle.obstacle:
                stopped += [not_sent(row, *bundle.obstacle) for row in bundle.rows]
            else:
                going.append(bundle)
    going.sort(key=lambda bundle: not bundle.alerts[0].required)
    later = {row for bundle in channel.put_off(going) for row in bundle.rows}
    stopped += map(outcomes.put_back, later)
    return [bundle for bundle in going if bundle.alerts[0] not in later]


def _unseen(
    channel: OutboundChannel, sent: Sequence[Alert], wanted: dict[Target, list[Alert]]
) -> list[Alert]:
    """Returns the sent alerts that are still unseen, for those targets at which that could make a summary."""
    counts = Counter(row.target for row in sent) + Counter({key: len(group) for key, group in wanted.items()})
    flooded = {target for target, count in counts.items() if count > settings.BELFRY_SUMMARY_THRESHOLD}
    flooded |= {row.target for row in sent if row.is_summary}
    for row in sent:
        row.addressee = wanted[row.target][0].addressee
    seen: list[Outcome] = []
    unseen = checking.with_notices(channel, [row for row in sent if row.target in flooded], seen)
    Alert.objects.filter(id__in=[outcome.alert.id for outcome in seen]).delete()
    return unseen


def _send(transport: Transport, to: Address, notice: Notice, type_key: str) -> Accepted | None:
    """Runs on one of the provider's threads."""
    if notice.template:
        turn = _rendering.setdefault(type_key, threading.Lock())
        if not turn.acquire(timeout=_RENDER_PATIENCE):
            raise NotAttempted(outcomes.POSTPONED)
        try:
            notice = notice.rendered()
        except TemplateError:
            raise NotAttempted("template_error") from None
        finally:
            turn.release()
    return transport.send(to, notice)
