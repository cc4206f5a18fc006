"""A push is short and goes at once, but only to someone who has not seen it on a socket."""

from collections.abc import Sequence
from dataclasses import replace

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from core.db import sql
from notifications.models import Channel
from notifications.transports import badges
from notifications.transports.base import Notice
from notifications.transports.channels import notices
from notifications.transports.channels.base import DeviceChannel, Query
from notifications.transports.channels.bundles import Bundle
from notifications.transports.models import TEST, Addressee
from notifications.transports.providers import registry


class PushChannel(DeviceChannel):
    name = Channel.PUSH.value
    label = Channel.PUSH.label
    for_every_type = True
    instant = True
    sentences = {
        "no_device": _("No device is set up for push"),
        "unregistered": _("The device no longer accepts push"),
    }
    remedies = {"no_device": "settings"}

    def owns_device(self) -> Query:
        """It also owns those whose transport has been taken away, so that `not_configured` goes on record."""
        declared = registry.transports().items()
        source, names = sql.column(
            name for name, transport in declared if registry.channel_name(transport) != self.name
        )
        return f"transport NOT IN {source}", [names]

    def delay(self, *, online: bool) -> float:
        return settings.BELFRY_PUSH_DELAY if online else 0

    def write(self, bundle: Bundle, addressee: Addressee) -> Notice:
        is_test = bundle.alerts[-1].source == TEST
        if is_test or (settings.BELFRY_PUSH_CONTENT and addressee.preference.push_content):
            return notices.short(bundle, addressee.user)
        return notices.discreet(bundle, addressee.user)

    def write_all(self, bundles: Sequence[Bundle]) -> list[Notice]:
        counts = badges.counts_of({bundle.user_id for bundle in bundles})
        badges.note_shown([bundle.alerts[0] for bundle in bundles], counts)
        return [
            replace(notice, badge=counts[bundle.user_id])
            for bundle, notice in zip(bundles, super().write_all(bundles), strict=True)
        ]
