"""Lists the transports of this process."""

import functools
from typing import Any

from django.conf import settings
from django.core import checks
from django.core.exceptions import ImproperlyConfigured
from django.utils.module_loading import import_string

from notifications.transports.base import Transport

_BUILT_IN = [
    "notifications.transports.providers.webpush.transport.WebPush",
    "notifications.transports.providers.fcm.Fcm",
    "notifications.transports.providers.apns.transport.Apns",
    "notifications.transports.providers.expo.Expo",
    "notifications.transports.providers.email.transport.Email",
    "notifications.transports.providers.twilio.Twilio",
    "notifications.transports.providers.slack.Slack",
]


def transports() -> dict[str, Transport]:
    return {
        transport.name: transport for transport in map(_instance, [*_BUILT_IN, *settings.BELFRY_TRANSPORTS])
    }


def transport_of(provider: str) -> Transport | None:
    """Returns None when it is no longer configured."""
    transport = transports().get(provider.partition(":")[0])
    return transport if transport and transport.is_configured() else None


def channel_name(transport: Transport) -> str:
    channel = transport.channel
    return channel if isinstance(channel, str) else getattr(channel, "name", "")


def check_transports(**options: Any) -> list[checks.Error]:
    try:
        for transport in transports().values():
            if transport.is_configured():
                transport.check()
    except ImproperlyConfigured as error:
        return [checks.Error(str(error), id="transports.E001")]
    return []


@functools.cache
def _instance(path: str) -> Transport:
    try:
        found = import_string(path)
    except ImportError as error:
        raise ImproperlyConfigured(
            f"BELFRY_TRANSPORTS names {path}, which cannot be imported: {error}"
        ) from None
    if not (isinstance(found, type) and issubclass(found, Transport) and hasattr(found, "name")):
        raise ImproperlyConfigured(f"BELFRY_TRANSPORTS names {path}, which is not a Transport with a name.")
    return found()
