"""Who is in an app's channels, on all servers. While Redis is down, reading it raises RedisDownError."""

import functools
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from django.conf import settings

from core.errors import Invalid
from core.text.jsontext import Json
from pusher_protocol import names
from pusher_protocol.models import App
from realtime.leases import leases
from realtime.leases.shares import LocalShares, RedisShares, Shares

_INFO = frozenset({"user_count", "subscription_count", "cache"})


class Share(NamedTuple):
    """This is one server's part of a channel, or the sum of those."""

    sockets: int
    members: Mapping[str, str]  # This has each user's `user_info`, as JSON.

    def counts(self, channel: str, info: Collection[str]) -> Json:
        counts = {"subscription_count": self.sockets}
        if names.is_presence(channel):
            counts["user_count"] = len(self.members)
        return {name: count for name, count in counts.items() if name in info}


@functools.cache
def shares() -> Shares[Share]:
    return LocalShares() if settings.BELFRY_EMBEDDED else RedisShares("pusher", Share)


def place_of(namespace: str, channel: str) -> str:
    """Returns the name of a channel among the shares. Unlike its room, it always holds the whole name."""
    return f"{namespace}:{channel}"


def total(parts: Collection[Share]) -> Share:
    members = {user_id: info for part in parts for user_id, info in part.members.items()}
    return Share(sum(part.sockets for part in parts), members)


def of_channels(app: App, channels: Iterable[str]) -> dict[str, Share]:
    places = {channel: place_of(app.namespace, channel) for channel in channels}
    found = shares().read(leases().servers(), list(places.values())) if places else {}
    return {channel: total(found[place]) for channel, place in places.items()}


def occupied(app: App, prefix: str = "") -> dict[str, Share]:
    """Returns the channels that have a subscriber. The prefix must be fit for a channel's name."""
    found = shares().read_all(leases().servers(), place_of(app.namespace, prefix))
    by_channel = {place.partition(":")[2]: total(parts) for place, parts in sorted(found.items())}
    return {channel: share for channel, share in by_channel.items() if names.is_listed(channel)}


def clean_info(value: object, field: str) -> frozenset[str]:
    if value in (None, ""):
        return frozenset()
    if isinstance(value, str) and (asked := frozenset(map(str.strip, value.split(",", 10)))) <= _INFO:
        return asked
    raise Invalid.field(field, f"Send a string with commas between any of: {', '.join(sorted(_INFO))}.")
