"""Email: late, with all that is waiting in one message, or as a digest."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from notifications.engine.rules import Obstacle
from notifications.models import Channel, EmailFrequency
from notifications.transports.base import Notice
from notifications.transports.channels import digests, notices
from notifications.transports.channels.base import AccountChannel
from notifications.transports.channels.bundles import Addressee, Bundle, Bundling, Checked
from notifications.transports.models import Alert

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
        "unsubscribed": _("You turned email off"),
    }
    remedies = {"bad_address": "email", "no_address": "email", "unsubscribed": "settings"}

    def delay(self, *, online: bool) -> float:
        return settings.BELFRY_EMAIL_DELAY

    def obstacles(
        self, alerts: Sequence[Alert], addressees: Mapping[str, Addressee], now: datetime
    ) -> list[Obstacle]:
        return [_obstacle(each, addressees[each.user_id], now) for each in alerts]

    def bundle(self, wanted: Sequence[Checked], unseen: Sequence[Alert]) -> Bundling:
        return Bundling([Bundle(wanted)])

    def write(self, bundle: Bundle, addressee: Addressee) -> Notice:
        digest = _DIGEST_TITLES.get(addressee.preference.email_frequency)
        if digest and any(each.alert.held for each in bundle.members):
            title = digest % {"count": notices.count(bundle, len(bundle.members))}
            return notices.listing(bundle, limit=settings.BELFRY_DIGEST_ITEMS, title=title)
        return notices.listing(bundle, limit=settings.BELFRY_EMAIL_ITEMS)


def _obstacle(alert: Alert, addressee: Addressee, now: datetime) -> Obstacle:
    if addressee.preference.email_frequency == EmailFrequency.NEVER:
        return Obstacle("unsubscribed")
    digest_at = digests.due_at(addressee.preference, addressee.user.timezone, alert.created_at)
    if digest_at and digest_at > now and not alert.urgent:
        return Obstacle("digest", digest_at)
    return Obstacle()
