"""Which channels there are: the app itself, and the outbound ones that the transports declare."""

from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING, Protocol

from notifications.models import Channel

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Column(Protocol):
    """What types and preferences need to know of an outbound channel."""

    label: "StrOrPromise"
    for_every_type: bool

    def transports(self) -> Collection[object]: ...


# By name, in the order in which they are shown. The transports set it in `ready()`.
outbound: Callable[[], Mapping[str, Column]] = dict


def labels() -> dict[str, "StrOrPromise"]:
    others = {name: channel.label for name, channel in outbound().items()}
    return {Channel.IN_APP.value: Channel.IN_APP.label, **others}


def choices() -> list[tuple[str, "StrOrPromise"]]:
    return list(labels().items())


def names() -> list[str]:
    return [Channel.IN_APP.value, *outbound()]


def unconfigured(chosen: Collection[str]) -> list[str]:
    return [name for name, channel in outbound().items() if name in chosen and not channel.transports()]


def in_order(chosen: Collection[str]) -> list[str]:
    """Sorts the names, and leaves out those that are no channel."""
    return [name for name in names() if name in chosen]


def for_every_type() -> frozenset[str]:
    """A type has any other channel only if it names it."""
    return frozenset(
        [Channel.IN_APP.value, *(name for name, channel in outbound().items() if channel.for_every_type)]
    )
