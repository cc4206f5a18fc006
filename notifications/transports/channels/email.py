"""Email goes late, with all that is waiting in one message, or as a digest."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from notifications.engine.choices import Subscription
from notifications.engine.rules import Obstacle
from notifications.models import Channel, EmailFrequency
from notifications.models.emails import ADDRESS_PREFIX
from notifications.transports import suppressions
from notifications.transports.base import Accepted, DeadAddress, Notice
from notifications.transports.channels import addressing, digests, notices
from notifications.transports.channels.base import AccountChannel, Query
from notifications.transports.channels.bundles import Bundle
from notifications.transports.dispatch.dispatcher import Call
from notifications.transports.models import Addressee, Alert
from notifications.transports.suppressions import SUPPRESSED, Finding

_DIGEST_TITLES = {
    EmailFrequency.DAILY.value: _("Your daily digest: %(count)s"),
    EmailFrequency.WEEKLY.value: _("Your weekly digest: %(count)s"),
}


class EmailChannel(AccountChannel):
    name = Channel.EMAIL.value
    label = Channel.EMAIL.label
    field = "email"
    for_every_type = True
    summarizes = False
    gathers = True
    sentences = {
        "bad_address": _("Your email address cannot be used"),
        "digest": _("It waits for your digest"),
        "no_address": _("Your account has no email address"),
        SUPPRESSED: _("Email to your address has been stopped"),
        "template_error": _("Its email could not be written"),
        "unsubscribed": _("You turned email off"),
    }
    remedies = {
        "bad_address": "email",
        "no_address": "email",
        SUPPRESSED: "email",
        "unsubscribed": "settings",
    }

    def routes_query(self) -> Query:
        """An address is its own route."""
        users, [provider] = super().routes_query()
        addresses = "SELECT value, CAST(%s AS text), CAST(NULL AS uuid) FROM asked WHERE value LIKE %s"
        return f"{users} UNION ALL {addresses}", [provider, provider, f"{ADDRESS_PREFIX}%"]

    def delay(self, *, online: bool) -> float:
        return settings.BELFRY_EMAIL_DELAY

    def obstacles(
        self, alerts: Sequence[Alert], addressees: Mapping[str, Addressee], now: datetime
    ) -> list[Obstacle]:
        listed = suppressions.among_addresses({alert.user.email for alert in alerts})
        return [
            Obstacle(SUPPRESSED)
            if (suppression := listed.get(alert.user.email)) and suppression.stops(required=alert.required)
            else _obstacle(alert, alert.addressee, now)
            for alert in alerts
        ]

    def why_unreachable(self, user: User) -> str:
        return super().why_unreachable(user) or (
            SUPPRESSED if suppressions.among_addresses([user.email]) else ""
        )

    def record(self, calls: Sequence[Call[Bundle]]) -> None:
        dead = [call.subject.alerts[0].user.email for call in calls if isinstance(call.error, DeadAddress)]
        dead += [
            copy for call in calls if isinstance(call.result, Accepted) for copy in call.result.dead_copies
        ]
        if dead:
            suppressions.learn(
                [Finding(address, suppressions.Reason.BOUNCED, timezone.now()) for address in dead]
            )

    def message_key(self, alert: Alert) -> object:
        return alert.id if _has_own_email(alert) else super().message_key(alert)

    def bundle(self, wanted: Sequence[Alert], unseen: Sequence[Alert]) -> list[Bundle]:
        """Makes one email for each tenant, and one for each alert that must stand alone."""
        emails = defaultdict(list)
        for alert in wanted:
            emails[self.message_key(alert)].append(alert)
        return [Bundle(alerts) for alerts in emails.values()]

    def put_off(self, bundles: Sequence[Bundle]) -> list[Bundle]:
        return addressing.beyond_memory(bundles)

    def write_all(self, bundles: Sequence[Bundle]) -> list[Notice]:
        written = addressing.with_envelopes(bundles, super().write_all(bundles))
        return addressing.without_suppressed_copies(bundles, written)

    def write(self, bundle: Bundle, addressee: Addressee) -> Notice:
        first = bundle.alerts[0]
        notice = replace(
            self._listing(bundle, addressee),
            tenant=first.notice.tenant,
            required=first.required,
            subscriptions=sorted(
                {Subscription.of(alert.declared) for alert in bundle.alerts if alert.declared}
            ),
        )
        if _has_own_email(first):
            return replace(notice, template=first.notice.template, actions=first.notice.actions)
        return notice

    def _listing(self, bundle: Bundle, addressee: Addressee) -> Notice:
        if any(map(_is_for_digest, bundle.alerts)):
            count = notices.count(bundle, len(bundle.alerts))
            title = _DIGEST_TITLES[addressee.preference.email_frequency] % {"count": count}
            limit = settings.BELFRY_DIGEST_ITEMS
            return notices.listing(bundle, addressee.user, limit=limit, title=title, by_entity=True)
        return notices.listing(bundle, addressee.user, limit=settings.BELFRY_EMAIL_ITEMS)


def _can_wait_for_digest(alert: Alert) -> bool:
    return (alert.declared is None or alert.declared.digest) and not alert.notice.has_enclosures


def _is_for_digest(alert: Alert) -> bool:
    takes_digest = alert.addressee.preference.email_frequency in _DIGEST_TITLES
    return alert.held and takes_digest and _can_wait_for_digest(alert)


def _has_own_email(alert: Alert) -> bool:
    """A digest has only a line for it."""
    return alert.notice.template is not None and not _is_for_digest(alert)


def _obstacle(alert: Alert, addressee: Addressee, now: datetime) -> Obstacle:
    if alert.required:
        return Obstacle()
    if addressee.preference.email_frequency == EmailFrequency.NEVER:
        return Obstacle("unsubscribed")
    digest_at = digests.due_at(addressee.preference, addressee.user.timezone, alert.created_at)
    if digest_at and digest_at > now and not alert.urgent and _can_wait_for_digest(alert):
        return Obstacle("digest", digest_at)
    return Obstacle()
