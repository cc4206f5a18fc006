"""How things stand for someone today, as the engine and the channels themselves would decide."""

from typing import NamedTuple

from django.utils import timezone

from accounts.models import User
from core.text.jsontext import Json
from notifications import catalog, channels, selectors
from notifications.engine import choices, rules
from notifications.models import Channel, Content, Delivery, Preference, Reason
from notifications.selectors.addresses import addresses_among
from notifications.transports import status, suppressions
from notifications.transports.base import Notice
from notifications.transports.channels.registry import all_channels
from notifications.transports.models import Addressee, Alert, LastOutcome
from operations.timeline.explanations import Explanation, explain
from realtime.services import directory

_SHOWN = 50
# These follow the order of `Choices.levels`.
_TURNED_OFF_BY = (
    "The tenant has it off by default. They can turn it on in their notification settings.",
    "They have turned it off, or unsubscribed. They can change that in their notification settings.",
    "They have turned it off for this tenant. They can change that in their notification settings.",
)


class ChannelToday(NamedTuple):
    label: str
    reason: str  # It is empty if nothing is known to be in the way.
    reason_if_required: str
    remedy: str
    note: str
    last: LastOutcome | None

    @property
    def last_explained(self) -> Explanation:
        return explain(self.last.reason if self.last else "")


def of_user(user: User) -> Json:
    by_channel = {state.channel: _today(user, state) for state in status.status_of(user)}
    types = list(catalog.all_types().values())
    decisions = rules.decide(
        [rules.Candidate(user.id, declared.key) for declared in types], now=timezone.now()
    )
    offered = channels.in_order({name for declared in types for name in declared.offered})

    def cell(declared: catalog.Type, decision: rules.Decision, name: str) -> str:
        reason, until = decision.on(name)
        if (not reason or until) and (channel := by_channel.get(name)):
            own = channel.reason_if_required if declared.required else channel.reason
            if own == "digest":
                return own if declared.digest else "on"
            reason, until = (own, None) if own else (reason, until)
        return "off" if reason == Reason.CHANNEL_DISABLED else f"held: {reason}" if until else reason or "on"

    return {
        "channels": list(by_channel.values()),
        "channel_names": [channels.labels()[name] for name in offered],
        "matrix": [
            (declared.key, [cell(declared, decision, name) for name in offered])
            for declared, decision in zip(types, decisions, strict=True)
        ],
        "muted": selectors.mutes_of(user).values_list("target", flat=True)[:_SHOWN],
        "blocked": user.blocks.values_list("blocked", flat=True)[:_SHOWN],
        "sockets": directory.connections_of(user.id),
        "unread_count": selectors.unread_count(user.id),
    }


def who_turned_off(delivery: Delivery, channel: str) -> str:
    declared = catalog.types_for([delivery.type])[delivery.type]
    tenant = Content.objects.filter(id__in=[delivery.send_id]).values_list("tenant", flat=True).first()
    preference = Preference.objects.filter(user=delivery.user_id).first()
    levels = choices.Tenants([tenant], [delivery.user_id]).choices(preference, tenant).levels
    is_on = [
        channel in choices.Choices(levels=levels[:depth]).channels(declared)
        for depth in range(len(levels) + 1)
    ]
    if is_on[-1]:
        return "It has been turned on since."
    for depth in reversed(range(len(levels))):
        if is_on[depth]:
            return _TURNED_OFF_BY[depth]
    return "The type does not have it on. They can turn it on in their notification settings."


def suppression_of(delivery: Delivery) -> str:
    named = addresses_among([(delivery.user_id, delivery.send_id)]).values()
    emails = User.objects.filter(id=delivery.user_id).values_list("email", flat=True)
    return _suppression(next(iter([*map(str, named), *emails]), ""))


def _suppression(address: str) -> str:
    if listed := suppressions.among_addresses([address]).get(address):
        return f"Their address is suppressed since {listed.created_at:%Y-%m-%d}, as {listed.reason}."
    return ""


def _today(user: User, state: status.ChannelStatus) -> ChannelToday:
    addressee, now = Addressee(user, selectors.preference_of(user)), timezone.now()
    alerts = [
        Alert(user_id=user.id, required=required, urgent=False, created_at=now) for required in (False, True)
    ]
    for alert in alerts:
        alert.addressee, alert.notice, alert.declared = addressee, Notice(), None
    # Whether a suppression stops required email is for the channel to say.
    unreachable = "" if state.reason == suppressions.SUPPRESSED else state.reason
    obstacles = all_channels()[state.channel].obstacles(alerts, {user.id: addressee}, now)
    usual, required = (unreachable or obstacle.reason for obstacle in obstacles)
    note = _suppression(user.email) if state.channel == Channel.EMAIL else ""
    return ChannelToday(state.label, usual, required, explain(usual).remedy, note, state.last)
