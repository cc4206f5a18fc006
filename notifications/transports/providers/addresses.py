"""Keeps URLs that others choose from reaching this server's own network."""

import ipaddress
import socket
from collections.abc import Sequence
from dataclasses import dataclass

from urllib3.util import Url, parse_url

from notifications.transports.base import GiveUp

IpAddress = ipaddress.IPv4Address | ipaddress.IPv6Address

_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")
# Older releases of Python call parts of this block global.
_PROTOCOL_ASSIGNMENTS = ipaddress.ip_network("192.0.0.0/24")


@dataclass(frozen=True)
class Guard:
    """Public addresses may be called over HTTPS, and those in `private_networks` over HTTP as well."""

    private_networks: tuple[str, ...]

    def check_url(self, raw: str) -> Url:
        """Checks what can be told without asking DNS. Raises ValueError, with a sentence for its author."""
        url = split(raw)
        host = bare_host(url)
        literal = _literal(host)
        try:
            if literal:
                self.check_addresses([literal], secure=url.scheme == "https")
            elif not self.private_networks and url.scheme != "https":
                raise GiveUp("https_required")
        except GiveUp as refusal:
            problem = "Use HTTPS." if refusal.reason == "https_required" else "This address is private."
            raise ValueError(problem) from None
        return url

    def check_addresses(self, addresses: Sequence[str], *, secure: bool) -> None:
        """One bad address refuses them all: a name that mixes public and private ones is up to no good."""
        for text in addresses:
            address = _unwrapped(ipaddress.ip_address(text))
            if any(address in ipaddress.ip_network(network) for network in self.private_networks):
                continue
            if not _is_public(address):
                raise GiveUp("private_address")
            if not secure:
                raise GiveUp("https_required")


def split(raw: str) -> Url:
    """Parses with the library that will connect, so that the two cannot disagree about the host."""
    try:
        url = parse_url(raw)
    except ValueError:
        url = Url()
    plain = raw.isprintable() and not {" ", "\\"}.intersection(raw)
    if not (plain and url.scheme in {"http", "https"} and url.host and url.port != 0):
        raise ValueError("Give a full URL, such as https://example.com/path.")
    if url.auth is not None:
        raise ValueError("Leave the user name and password out of the URL.")
    return url


def bare_host(url: Url) -> str:
    return (url.host or "").strip("[]").rstrip(".")


def _literal(host: str) -> str | None:
    """Returns the address that a host spells out, also in the old forms such as 2130706433 and 0x7f.1."""
    if host == "localhost" or host.endswith(".localhost"):
        return "127.0.0.1"
    try:
        return str(ipaddress.IPv6Address(host)) if ":" in host else socket.inet_ntoa(socket.inet_aton(host))
    except OSError:
        return None


def _unwrapped(address: IpAddress) -> IpAddress:
    if isinstance(address, ipaddress.IPv4Address):
        return address
    if address in _NAT64:
        return ipaddress.IPv4Address(int(address) & 0xFFFFFFFF)
    return address.ipv4_mapped or address.sixtofour or address


def _is_public(address: IpAddress) -> bool:
    if address.version == 6:
        return address.is_global and address in _GLOBAL_UNICAST
    return address.is_global and not address.is_multicast and address not in _PROTOCOL_ASSIGNMENTS
