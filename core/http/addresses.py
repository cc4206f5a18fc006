"""Where a client is. Logs name its whole address, and limits count by `for_limits`."""

from collections.abc import Mapping
from ipaddress import IPv6Address, IPv6Network
from typing import Any

_TRANSLATED = IPv6Network("64:ff9b::/96")  # Each of these stands for one IPv4 address.


def in_scope(scope: Mapping[str, Any]) -> str:
    return scope["client"][0] if scope.get("client") else ""


def for_limits(address: str) -> str:
    """Returns one address for all that a client can choose from, which with IPv6 is a whole /64."""
    if ":" not in address:
        return address
    try:
        parsed = IPv6Address(address)
    except ValueError:  # A trusted proxy may pass on any text.
        return address
    if parsed.ipv4_mapped or parsed in _TRANSLATED:
        return address
    return str(IPv6Address(int(parsed) >> 64 << 64))
