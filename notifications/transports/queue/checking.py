"""Takes the last look before sending: is each alert still wanted, and what does it say by now?

Each function returns the alerts that go on, and adds the outcomes of the others to `stopped`.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.utils import translation

from accounts.models import User
from core.db.sql import among
from core.text.languages import language_for
from notifications.engine import rules
from notifications.models import Delivery, Preference, Reason
from notifications.models.emails import is_address
from notifications.selectors.addresses import addresses_among
from notifications.transports.alerts import sources
from notifications.transports.channels.base import OutboundChannel
from notifications.transports.models import TEST, Addressee, Alert
from notifications.transports.queue.leases import RELEASE_GRACE
from notifications.transports.queue.outcomes import Outcome, not_sent


def with_addressees(alerts: Sequence[Alert], stopped: list[Outcome]) -> list[Alert]:
    users = User.objects.select_related("preference").in_bulk({alert.user_id for alert in alerts})
    at_addresses, known = _readers_at_addresses(alerts), []
    for alert in alerts:
        if user := users.get(alert.user_id) or at_addresses.get(alert.delivery_id):
            preference = getattr(user, "preference", None) if alert.user_id in users else None
            alert.addressee = Addressee(user, preference or Preference())
            known.append(alert)
        else:
            stopped.append(not_sent(alert, Reason.UNKNOWN_USER))
    return known


def _readers_at_addresses(alerts: Sequence[Alert]) -> dict[int, User]:
    """Returns them by the id of their delivery, which says what send named them."""
    if not (ids := [alert.delivery_id for alert in alerts if is_address(alert.user_id)]):
        return {}
    rows = Delivery.objects.filter(id__in=among(ids, "bigint")).only("user", "send")
    keys = {delivery.id: (delivery.user_id, delivery.send_id) for delivery in rows}
    found = addresses_among(keys.values())
    return {delivery_id: found[key].as_reader() for delivery_id, key in keys.items() if key in found}


def with_notices(channel: OutboundChannel, alerts: Sequence[Alert], stopped: list[Outcome]) -> list[Alert]:
    """Asks the sources, once for each language."""
    groups, described = defaultdict(list), []
    for alert in alerts:
        groups[alert.source, alert.user.locale].append(alert)
    for (source, locale), group in groups.items():
        with translation.override(language_for(locale)):
            answers = sources[source](group)
        for alert, answer in zip(group, answers, strict=True):
            if isinstance(answer, str):
                stopped += [not_sent(row, answer) for row in (*alert.earlier, alert)]
            # With a delay of its type's own, only reading stops it.
            elif answer.acknowledged and channel.instant and not alert.required and alert.delay is None:
                stopped += [not_sent(row, "acknowledged") for row in (*alert.earlier, alert)]
            else:
                alert.notice = answer
                described.append(alert)
    return sorted(described, key=lambda alert: alert.id)


def allowed(
    channel: OutboundChannel, alerts: Sequence[Alert], now: datetime, stopped: list[Outcome]
) -> list[Alert]:
    """Applies preferences, mutes and quiet hours, and then the channel's own rules. Nothing stops a test."""
    judged, passed, held_or_dropped = [alert for alert in alerts if alert.source != TEST], [], []
    candidates = [_candidate(channel, alert) for alert in judged]
    decisions = rules.decide(candidates, now=now, checks_access=False)  # Their sources have just done that.
    for alert, decision in zip(judged, decisions, strict=True):
        alert.declared, obstacle = decision.type, decision.on(alert.channel)
        if obstacle.reason and not obstacle.until:
            held_or_dropped.append(not_sent(alert, obstacle.reason))
        else:
            passed.append((alert, obstacle))
    addressees = {alert.user_id: alert.addressee for alert in alerts}
    obstacles = channel.obstacles([alert for alert, _quiet in passed], addressees, now)
    for (alert, quiet), own in zip(passed, obstacles, strict=True):
        if own.reason:
            held_or_dropped.append(not_sent(alert, own.reason, own.until))
        elif quiet.until:
            # When the quiet ends, the delay starts again, since its user may be about to look.
            delay = timedelta(seconds=channel.delay(online=False) if alert.delay is None else alert.delay)
            held_or_dropped.append(not_sent(alert, quiet.reason, quiet.until + max(RELEASE_GRACE, delay)))
    stopped += held_or_dropped
    gone = {outcome.alert for outcome in held_or_dropped}
    return [alert for alert in alerts if alert not in gone]


def in_batches(channel: OutboundChannel, alerts: Sequence[Alert], stopped: list[Outcome]) -> list[Alert]:
    """Lets the newest alert of a batch stand for the others, and asks its source to word them together."""
    batches = defaultdict(list)
    for alert in alerts:
        batches[alert.target, alert.batch or alert.id].append(alert)
    for *earlier, newest in batches.values():
        newest.earlier = earlier
    alone = [batch[0] for batch in batches.values() if len(batch) == 1]
    together = with_notices(channel, [batch[-1] for batch in batches.values() if len(batch) > 1], stopped)
    return sorted([*alone, *together], key=lambda alert: alert.id)


def _candidate(channel: OutboundChannel, alert: Alert) -> rules.Candidate:
    return rules.Candidate(
        user_id=alert.user_id,
        type=alert.type,
        actor_id=alert.notice.actor_id,
        entity=alert.notice.entity,
        room=alert.notice.room or alert.room,
        urgent=alert.urgent and channel.urgent_breaks_quiet,
        within=alert.notice.within,
        tenant=alert.notice.tenant_id,
    )
