"""The last look before sending: is each alert still wanted, and what does it say by now?"""

import logging
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.utils import translation

from accounts.models import User
from core.db.transactions import OUTAGES
from notifications.describing import language_for
from notifications.engine import rules
from notifications.models import Channel, EmailFrequency, Preference, Reason
from notifications.transports import alerts
from notifications.transports.alerts import Description
from notifications.transports.channels import digests
from notifications.transports.models import Alert

logger = logging.getLogger(__name__)

# Time for the inbox to release what it held, so that all that waited goes as one summary.
RELEASE_GRACE = timedelta(seconds=5)


class Addressee(NamedTuple):
    user: User
    preference: Preference


class Checked(NamedTuple):
    """To be sent if it has no reason; later if it has an `until`; otherwise not at all."""

    alert: Alert
    content: Description = Description("")
    reason: str = ""
    until: datetime | None = None


def addressees_of(rows: Sequence[Alert]) -> dict[str, Addressee]:
    users = User.objects.filter(id__in={row.user_id for row in rows}).select_related("preference")
    return {user.id: Addressee(user, getattr(user, "preference", None) or Preference()) for user in users}


def check(rows: Sequence[Alert], addressees: dict[str, Addressee], now: datetime) -> list[Checked]:
    described = describe(rows, addressees)
    wanted = [each for each in described if not each.reason and each.alert.source != alerts.TEST]
    candidates = [
        rules.Candidate(
            alert.user_id,
            alert.type,
            content.actor_id,
            content.entity,
            content.room or alert.room,
            alert.urgent,
        )
        for alert, content, _, _ in wanted
    ]
    judged = {
        each.alert.id: _judged(each, decision.on(each.alert.channel), addressees[each.alert.user_id], now)
        for each, decision in zip(wanted, rules.decide(candidates, now=now), strict=True)
    }
    return [judged.get(each.alert.id, each) for each in described]


def describe(rows: Sequence[Alert], addressees: dict[str, Addressee]) -> list[Checked]:
    """Asks the sources, once for each language. The order is kept."""
    groups = defaultdict(list)
    answers: dict[int, Description | str] = {}
    for row in rows:
        if row.user_id in addressees:
            groups[row.source, addressees[row.user_id].user.locale].append(row)
    for (source, locale), group in groups.items():
        waiting = [alerts.Waiting(addressees[row.user_id].user, row.ref, row.room, row.seq) for row in group]
        with translation.override(language_for(locale)):
            answers.update(zip([row.id for row in group], _ask(source, waiting), strict=True))
    return [_described(row, answers.get(row.id, Reason.UNKNOWN_USER)) for row in rows]


def _ask(source: str, waiting: Sequence[alerts.Waiting]) -> Sequence[Description | str]:
    """One alert that its source chokes on must not hold up the rest."""
    try:
        return alerts.sources[source](waiting)
    except OUTAGES:
        raise
    except Exception:
        if len(waiting) > 1:
            return [answer for each in waiting for answer in _ask(source, [each])]
        logger.exception("The source %s could not describe %s.", source, waiting[0].ref)
        return [Reason.ERROR]


def _described(row: Alert, answer: Description | str) -> Checked:
    if isinstance(answer, str):
        return Checked(row, reason=answer)
    if answer.acknowledged and row.channel == Channel.PUSH:
        return Checked(row, reason="acknowledged")
    return Checked(row, answer)


def _judged(checked: Checked, obstacle: rules.Obstacle, addressee: Addressee, now: datetime) -> Checked:
    alert, grace = checked.alert, RELEASE_GRACE
    if obstacle.reason and not obstacle.until:
        return checked._replace(reason=obstacle.reason)
    if alert.channel == Channel.EMAIL:
        if addressee.preference.email_frequency == EmailFrequency.NEVER:
            return checked._replace(reason="unsubscribed")
        digest_at = digests.due_at(addressee.preference, addressee.user.timezone, alert.created_at)
        if digest_at and digest_at > now and not alert.urgent:
            return checked._replace(reason="digest", until=digest_at)
        grace = max(grace, timedelta(seconds=settings.BELFRY_EMAIL_DELAY))
    if obstacle.until:
        return checked._replace(reason=obstacle.reason, until=obstacle.until + grace)
    return checked
