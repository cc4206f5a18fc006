"""A channel describes one way of reaching people. See docs/guides/new-channel.md."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

from django.utils import translation

from accounts.models import User
from core.db import sql
from core.text.languages import language_for
from notifications.engine.rules import Obstacle
from notifications.transports.base import Address, Notice, Transport
from notifications.transports.channels import notices
from notifications.transports.channels.bundles import Bundle, summarize
from notifications.transports.dispatch.dispatcher import Call
from notifications.transports.models import Addressee, Alert, Device, Target
from notifications.transports.providers import registry

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Query = tuple[str, list[Any]]  # It is SQL and its parameters.


class OutboundChannel(ABC):
    """Subclass DeviceChannel or AccountChannel. One instance serves a whole process."""

    name: str
    label: "StrOrPromise"  # It heads its column in the preferences.
    no_route: str  # It is the reason when a user has no address on this channel.

    # Users can choose it for any type, and the built-in types that alert have it on.
    for_every_type = False
    # It stands in for a socket: an acknowledgement makes it needless, and large chats use it too.
    instant = False
    # A flood, and all that quiet hours held, go as one summary.
    summarizes = True
    # What is due takes along all else that waits for its delay.
    gathers = False
    # An urgent send goes at once in quiet hours. A required type does so on every channel.
    urgent_breaks_quiet = True

    # These give a reason its own words for the user, and the URL name of a page that helps.
    sentences: Mapping[str, "StrOrPromise"] = {}
    remedies: Mapping[str, str] = {}

    def transports(self) -> list[Transport]:
        """Returns those that are configured, with an adopter's last."""
        return [
            transport
            for transport in registry.transports().values()
            if registry.channel_name(transport) == self.name and transport.is_configured()
        ]

    @abstractmethod
    def routes_query(self) -> Query:
        """Selects `user_id, provider, device_id` for the users in `asked.value`. It runs in every fan-out."""

    @abstractmethod
    def addresses(self, alerts: Sequence[Alert], users: Mapping[str, User]) -> dict[Target, Address]:
        """Says where these alerts go, as things stand just before sending."""

    @abstractmethod
    def why_unreachable(self, user: User) -> str:
        """Returns an empty text when something can be sent."""

    def delay(self, *, online: bool) -> float:
        """Returns the seconds for which an alert waits, so that its user can read it in the app first."""
        return 0

    def obstacles(
        self, alerts: Sequence[Alert], addressees: Mapping[str, Addressee], now: datetime
    ) -> list[Obstacle]:
        """Applies the channel's own rules to each alert that preferences and mutes let through."""
        return [Obstacle()] * len(alerts)

    def message_key(self, alert: Alert) -> object:
        """One target's alerts may share a message if this is equal."""
        if alert.required:
            return alert.id
        return alert.notice.tenant_id if self.gathers else None

    def bundle(self, wanted: Sequence[Alert], unseen: Sequence[Alert]) -> list[Bundle]:
        """Turns what is due for one target into calls. `unseen` went there lately, and are still unseen."""
        return summarize(wanted, unseen) if self.summarizes else [Bundle([alert]) for alert in wanted]

    def put_off(self, bundles: Sequence[Bundle]) -> list[Bundle]:
        """Returns those that one claim has no space for. They keep their places in the queue."""
        return []

    def write(self, bundle: Bundle, addressee: Addressee) -> Notice:
        """The addressee's language is active. It must be quick, since every provider waits for it."""
        return notices.short(bundle, addressee.user)

    def write_all(self, bundles: Sequence[Bundle]) -> list[Notice]:
        """Override this for a query that all the bundles of a claim share."""
        written = []
        for bundle in bundles:
            addressee = bundle.alerts[0].addressee
            with translation.override(language_for(addressee.user.locale)):
                written.append(self.write(bundle, addressee))
        return written

    def record(self, calls: Sequence[Call[Bundle]]) -> None:
        """Hears how its calls went, in the transaction that stores their outcomes."""
        return


class DeviceChannel(OutboundChannel):
    """Its addresses are registered as devices, each with one of its transports."""

    no_route = "no_device"

    def routes_query(self) -> Query:
        condition, params = self.owns_device()
        query = f"""
            SELECT user_id, provider, id AS device_id FROM transports_device
            WHERE user_id IN (SELECT value FROM asked) AND {condition}
        """
        return query, params

    def addresses(self, alerts: Sequence[Alert], users: Mapping[str, User]) -> dict[Target, Address]:
        """A device that has moved to another account is another target, and gets nothing of the first's."""
        devices = Device.objects.logged_in().filter(
            id__in={alert.device_id for alert in alerts}, user__in=users
        )
        return {
            (device.user_id, device.id): Address(users[device.user_id], device.token, device.keys)
            for device in devices
        }

    def why_unreachable(self, user: User) -> str:
        if not self.transports():
            return "not_configured"
        mine = sql.condition(*self.owns_device())
        return "" if Device.objects.logged_in().filter(mine, user=user).exists() else self.no_route

    def owns_device(self) -> Query:
        """Returns a condition on a device's `transport`."""
        declared = registry.transports().items()
        source, names = sql.column(
            name for name, transport in declared if registry.channel_name(transport) == self.name
        )
        return f"transport IN {source}", [names]


class AccountChannel(OutboundChannel):
    """Its address is a field of the user, and one transport sends everything."""

    field: str
    no_route = "no_address"

    def routes_query(self) -> Query:
        query = f"""
            SELECT id AS user_id, CAST(%s AS text) AS provider, CAST(NULL AS uuid) AS device_id
            FROM accounts_user WHERE {self.field} <> '' AND id IN (SELECT value FROM asked)
        """
        transports = self.transports()
        return query, [transports[-1].name if transports else ""]

    def addresses(self, alerts: Sequence[Alert], users: Mapping[str, User]) -> dict[Target, Address]:
        return {
            (user.id, None): Address(user, address)
            for user in users.values()
            if (address := getattr(user, self.field))
        }

    def why_unreachable(self, user: User) -> str:
        if not self.transports():
            return "not_configured"
        return "" if getattr(user, self.field) else self.no_route
