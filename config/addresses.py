"""Reads the addresses that settings hold. Each function raises ValueError for a bad one."""

import ipaddress
from urllib.parse import urlsplit

from config.env import split


def origin(raw: str) -> str:
    url = urlsplit(raw)
    if url.scheme not in {"http", "https"} or not url.hostname or url.port == 0 or url.username:
        raise ValueError(raw)
    if url.path.strip("/") or url.query or url.fragment or not raw.isascii():
        raise ValueError(raw)
    return f"{url.scheme}://{url.netloc}"


def page(raw: str) -> str:
    url = urlsplit(raw)
    origin(f"{url.scheme}://{url.netloc}")
    return raw


def secure(raw: str) -> str:
    """Keys and passwords travel to or from this address, so only this machine may be called without TLS."""
    url = urlsplit(raw)
    is_local = url.hostname in {"localhost", "127.0.0.1", "::1"}
    if not url.hostname or not (url.scheme == "https" or (url.scheme == "http" and is_local)):
        raise ValueError(raw)
    return raw


def api(raw: str) -> str:
    return secure(page(raw)).rstrip("/")


def api_origin(raw: str) -> str:
    return origin(secure(raw))


def networks(raw: str) -> list[str]:
    return [str(ipaddress.ip_network(item)) for item in split(raw)]
