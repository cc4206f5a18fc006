"""Says whether each outbound channel works for a user, and lets them try it."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.conf import settings
from django.utils.translation import gettext as _

from accounts.models import User
from core.db.transactions import atomic
from core.errors import Conflict, NotFound
from core.http.paths import path_to
from core.ids import new_text_id
from core.throttling import limits, rates
from notifications.transports import alerts
from notifications.transports.base import Notice
from notifications.transports.channels import reasons
from notifications.transports.channels.base import OutboundChannel
from notifications.transports.channels.registry import all_channels
from notifications.transports.channels.routes import routes_to
from notifications.transports.models import TEST, Alert, CallState, LastOutcome
from notifications.transports.queue import outcomes


@dataclass(frozen=True)
class ChannelStatus:
    channel: str
    reason: str  # It says why nothing can be sent, and is empty when something can.
    last: LastOutcome | None

    @property
    def label(self) -> str:
        return str(all_channels()[self.channel].label)

    @property
    def problem(self) -> str:
        return reasons.sentence(self.reason, self.channel)

    @property
    def outcome(self) -> str:
        if self.last is None:
            return ""
        states: dict[str, str] = {
            CallState.QUEUED: _("Will be tried again") if self.last.reason else _("On its way"),
            CallState.SENT: _("Sent"),
            CallState.SKIPPED: _("Not sent"),
            CallState.FAILED: _("Failed"),
        }
        why = "" if self.last.state == CallState.SENT else reasons.sentence(self.last.reason, self.channel)
        return ": ".join(filter(None, (states[self.last.state], why)))


def status_of(user: User) -> list[ChannelStatus]:
    """Leaves out a channel that this server has not taken up."""
    last = {row.channel: row for row in LastOutcome.objects.filter(user_id=user.id)}
    return [
        ChannelStatus(name, _obstacle(user, channel), last.get(name))
        for name, channel in all_channels().items()
        if channel.for_every_type or channel.transports()
    ]


def send_test(*, user: User, channel: str) -> None:
    """Makes one attempt at once, whatever the preferences say. `status_of` then shows how it went."""
    if channel not in (known := all_channels()):
        *others, last = known
        raise NotFound(f"The channels are {', '.join(others)} and {last}.")
    if reason := _obstacle(user, known[channel]):
        raise Conflict(f"{reasons.sentence(reason, channel)}.", code=reason)
    limits.spend(rates.channel_test(channel), user.id)
    _queue_test(user, channel)


def describe_tests(tests: Sequence[Alert]) -> list[Notice | str]:
    notice = Notice(
        title=_("This is a test"), body=_("Notifications can reach you here."), url=path_to("settings")
    )
    return [notice if test.user.is_active else "inactive" for test in tests]


@atomic
def _queue_test(user: User, channel: str) -> None:
    request = alerts.Request(user.id, TEST, new_text_id(), TEST, [channel], urgent=True)
    alerts.enqueue([request], routes_to([user.id], [channel]))
    outcomes.note_last([LastOutcome(user_id=user.id, channel=channel, state=CallState.QUEUED)])


def _obstacle(user: User, channel: OutboundChannel) -> str:
    return channel.why_unreachable(user) if settings.BELFRY_OUTBOUND else "outbound_off"
