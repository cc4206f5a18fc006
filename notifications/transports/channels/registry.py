"""Lists the outbound channels: the built-in ones, and those that transports declare."""

import functools
import re
from collections.abc import Mapping
from typing import Any

from django.core import checks
from django.core.exceptions import ImproperlyConfigured

from notifications.models import Channel
from notifications.transports.base import Transport
from notifications.transports.channels.base import DeviceChannel, OutboundChannel
from notifications.transports.channels.email import EmailChannel
from notifications.transports.channels.push import PushChannel
from notifications.transports.channels.slack import SlackChannel
from notifications.transports.channels.sms import SmsChannel
from notifications.transports.providers.registry import channel_name, transports

_BUILT_IN = [PushChannel(), EmailChannel(), SmsChannel(), SlackChannel()]

_NAME = re.compile("[a-z][a-z0-9_-]{0,15}")  # The queue's column holds 16 characters.
_TAKEN = {Channel.IN_APP.value, "muted"}  # The settings page has these columns too.


class _Plain(DeviceChannel):
    """Serves a transport that gives a new channel's name and no more."""

    def __init__(self, name: str) -> None:
        self.name, self.label = name, name.replace("_", " ").capitalize()


def all_channels() -> Mapping[str, OutboundChannel]:
    return _by_name(*(transport.channel for transport in transports().values()))


def channel_of(transport: Transport) -> OutboundChannel | None:
    return all_channels().get(channel_name(transport))


def device_transports() -> dict[str, Transport]:
    """Returns those with which a device can be registered."""
    return {
        transport.name: transport
        for channel in all_channels().values()
        if isinstance(channel, DeviceChannel)
        for transport in channel.transports()
    }


def check_channels(**options: Any) -> list[checks.Warning]:
    try:
        unusable = [transport for transport in transports().values() if channel_of(transport) is None]
    except ImproperlyConfigured:
        return []  # `check_transports` reports it
    return [
        checks.Warning(
            f"The transport {transport.name} is not used, since {transport.channel!r} cannot be a channel.",
            hint="Set `channel` to a name or to an instance of a channel class. A name has up to 16 of a-z, "
            "0-9, _ and -, starts with a letter, and is neither in_app nor muted.",
            id="transports.W001",
        )
        for transport in unusable
    ]


@functools.cache
def _by_name(*declared: str | OutboundChannel) -> dict[str, OutboundChannel]:
    """An object replaces an earlier channel of its name, and a bare name joins it."""
    found = {channel.name: channel for channel in _BUILT_IN}
    for channel in declared:
        if isinstance(channel, OutboundChannel):
            found[channel.name] = channel
        elif isinstance(channel, str):
            found.setdefault(channel, _Plain(channel))
    return {name: channel for name, channel in found.items() if _NAME.fullmatch(name) and name not in _TAKEN}
