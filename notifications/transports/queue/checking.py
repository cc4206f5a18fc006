"""The last look before sending: is each alert still wanted, and what does it say by now?"""

import logging
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.utils import translation

from accounts.models import User
from core.background.isolation import isolating
from notifications.describing import language_for
from notifications.engine import rules
from notifications.models import Preference, Reason
from notifications.transports import alerts
from notifications.transports.alerts import Description
from notifications.transports.channels.base import OutboundChannel
from notifications.transports.channels.bundles import Addressee, Checked
from notifications.transports.models import Alert

logger = logging.getLogger(__name__)

# Time for the inbox to release what it held, so that all that waited goes as one summary.
RELEASE_GRACE = timedelta(seconds=5)


def addressees_of(rows: Sequence[Alert]) -> dict[str, Addressee]:
    users = User.objects.filter(id__in={row.user_id for row in rows}).select_related("preference")
    return {user.id: Addressee(user, getattr(user, "preference", None) or Preference()) for user in users}


def check(
    channel: OutboundChannel, rows: Sequence[Alert], addressees: dict[str, Addressee], now: datetime
) -> list[Checked]:
    described = describe(channel, rows, addressees)
    wanted = [each for each in described if not each.reason and each.alert.source != alerts.TEST]
    judged, allowed = {}, []
    for each, decision in zip(
        wanted, rules.decide([_candidate(channel, each) for each in wanted], now=now), strict=True
    ):
        obstacle = decision.on(each.alert.channel)
        if obstacle.reason and not obstacle.until:
            judged[each.alert.id] = each._replace(reason=obstacle.reason)
        else:
            allowed.append((each, obstacle))
    # When the quiet ends, the channel's delay starts again: its user may be about to look.
    usual = channel.delay(online=False)
    own_rules = channel.obstacles([each.alert for each, _ in allowed], addressees, now)
    for (each, quiet), own in zip(allowed, own_rules, strict=True):
        if own.reason:
            judged[each.alert.id] = each._replace(reason=own.reason, until=own.until)
        elif quiet.until:
            grace = max(
                RELEASE_GRACE, timedelta(seconds=usual if each.alert.delay is None else each.alert.delay)
            )
            judged[each.alert.id] = each._replace(reason=quiet.reason, until=quiet.until + grace)
    return [judged.get(each.alert.id, each) for each in described]


def finish(channel: OutboundChannel, wanted: Sequence[Checked], addressee: Addressee) -> list[Checked]:
    """Makes one of each batch among one target's alerts, and lets the channel prepare them."""
    batches: defaultdict[object, list[Checked]] = defaultdict(list)
    for each in wanted:
        batches[each.alert.batch or each.alert.id].append(each)
    with translation.override(language_for(addressee.user.locale)):
        return [channel.prepare(_as_one(batch), addressee) for batch in batches.values()]


def _as_one(batch: Sequence[Checked]) -> Checked:
    *earlier, newest = batch
    if not (earlier and newest.content.together):
        return newest
    content = newest.content.together([each.content for each in batch])
    return newest._replace(content=content, earlier=[each.alert for each in earlier])


def describe(
    channel: OutboundChannel, rows: Sequence[Alert], addressees: dict[str, Addressee]
) -> list[Checked]:
    """Asks the sources, once for each language. The order is kept."""
    groups = defaultdict(list)
    answers: dict[int, Description | str] = {}
    for row in rows:
        if row.user_id in addressees:
            groups[row.source, addressees[row.user_id].user.locale].append(row)
    for (source, locale), group in groups.items():
        waiting = [
            alerts.Waiting(addressees[row.user_id].user, row.ref, row.room, row.seq, row.required)
            for row in group
        ]
        with translation.override(language_for(locale)):
            answers.update(zip([row.id for row in group], _ask(source, waiting), strict=True))
    return [_described(channel, row, answers.get(row.id, Reason.UNKNOWN_USER)) for row in rows]


def _ask(source: str, waiting: Sequence[alerts.Waiting]) -> Sequence[Description | str]:
    """One alert that its source chokes on must not hold up the rest."""
    answers = isolating(lambda some: alerts.sources[source](some), waiting)
    for alert, answer in zip(waiting, answers, strict=True):
        if isinstance(answer, Exception):
            logger.error("The source %s could not describe %s.", source, alert.ref, exc_info=answer)
    return [Reason.ERROR if isinstance(answer, Exception) else answer for answer in answers]


def _described(channel: OutboundChannel, row: Alert, answer: Description | str) -> Checked:
    if isinstance(answer, str):
        return Checked(row, reason=answer)
    # With a delay of its type's own, only reading stops it.
    if answer.acknowledged and channel.instant and not row.required and row.delay is None:
        return Checked(row, reason="acknowledged")
    return Checked(row, answer)


def _candidate(channel: OutboundChannel, checked: Checked) -> rules.Candidate:
    alert, content = checked.alert, checked.content
    return rules.Candidate(
        user_id=alert.user_id,
        type=alert.type,
        actor_id=content.actor_id,
        entity=content.entity,
        room=content.room or alert.room,
        urgent=alert.urgent and channel.urgent_breaks_quiet,
        tenant=content.tenant_id,
    )
