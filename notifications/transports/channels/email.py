"""Email: late, with all that is waiting in one message, or as a digest."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from notifications.email_templates import TemplateError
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
        "template_error": _("Its email could not be written"),
        "unsubscribed": _("You turned email off"),
    }
    remedies = {"bad_address": "email", "no_address": "email", "unsubscribed": "settings"}

    def delay(self, *, online: bool) -> float:
        return settings.BELFRY_EMAIL_DELAY

    def obstacles(
        self, alerts: Sequence[Alert], addressees: Mapping[str, Addressee], now: datetime
    ) -> list[Obstacle]:
        return [_obstacle(each, addressees[each.user_id], now) for each in alerts]

    def prepare(self, checked: Checked, addressee: Addressee) -> Checked:
        is_for_digest = checked.alert.held and addressee.preference.email_frequency in _DIGEST_TITLES
        if checked.content.letter is None or is_for_digest:
            return checked
        try:
            return checked._replace(letter=checked.content.letter())
        except TemplateError:
            return checked._replace(reason="template_error")

    def bundle(self, wanted: Sequence[Checked], unseen: Sequence[Alert]) -> Bundling:
        """One for each tenant, and one for each that must stand alone."""
        emails: defaultdict[object, list[Checked]] = defaultdict(list)
        for each in wanted:
            emails[each.alert.id if each.letter or each.alert.required else each.content.tenant_id].append(
                each
            )
        return Bundling([*map(Bundle, emails.values())])

    def write(self, bundle: Bundle, addressee: Addressee) -> Notice:
        first = bundle.members[0]
        notice = replace(
            self._listing(bundle, addressee), tenant=first.content.tenant, required=first.alert.required
        )
        if first.letter is None:
            return notice
        return replace(notice, title=first.letter.subject, letter=first.letter, actions=first.content.actions)

    def _listing(self, bundle: Bundle, addressee: Addressee) -> Notice:
        digest = _DIGEST_TITLES.get(addressee.preference.email_frequency)
        if digest and any(each.alert.held for each in bundle.members):
            title = digest % {"count": notices.count(bundle, len(bundle.members))}
            return notices.listing(bundle, addressee.user, limit=settings.BELFRY_DIGEST_ITEMS, title=title)
        return notices.listing(bundle, addressee.user, limit=settings.BELFRY_EMAIL_ITEMS)


def _obstacle(alert: Alert, addressee: Addressee, now: datetime) -> Obstacle:
    if alert.required:
        return Obstacle()
    if addressee.preference.email_frequency == EmailFrequency.NEVER:
        return Obstacle("unsubscribed")
    digest_at = digests.due_at(addressee.preference, addressee.user.timezone, alert.created_at)
    if digest_at and digest_at > now and not alert.urgent:
        return Obstacle("digest", digest_at)
    return Obstacle()
