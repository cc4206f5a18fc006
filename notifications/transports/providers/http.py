"""POSTs to URLs that others chose: guarded, bounded in time and size, and never redirected."""

import functools
import math
import socket
import ssl
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import urllib3
from django.conf import settings
from requests.utils import DEFAULT_CA_BUNDLE_PATH
from urllib3 import exceptions
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util.connection import create_connection

from notifications.transports.base import Retry
from notifications.transports.providers.addresses import Guard

_MAX_ANSWER_BYTES = 16 * 1024


class Answer(NamedTuple):
    status: int
    retry_after: float | None


class _Connection(HTTPConnection):
    def __init__(self, *args: Any, guard: Guard, **options: Any) -> None:
        super().__init__(*args, **options)
        self._guard = guard

    def _new_conn(self) -> socket.socket:
        """Connects to the very addresses that were checked, so that DNS cannot change its mind."""
        found = socket.getaddrinfo(self._dns_host, self.port, type=socket.SOCK_STREAM)
        *others, last = addresses = [str(entry[4][0]) for entry in found]
        self._guard.check_addresses(addresses, secure=isinstance(self, HTTPSConnection))
        timeout = settings.BELFRY_OUTBOUND_TIMEOUT / len(addresses)
        for address in others:
            with suppress(OSError):
                return self._open(address, timeout)
        return self._open(last, timeout)

    def _open(self, address: str, timeout: float) -> socket.socket:
        opened = create_connection((address, self.port), timeout, socket_options=self.socket_options)
        opened.settimeout(settings.BELFRY_OUTBOUND_TIMEOUT)
        return opened

    def getresponse(self) -> Any:
        with _deadline(self.sock):
            return super().getresponse()


class _SecureConnection(_Connection, HTTPSConnection):
    pass


def post(url: str, *, body: bytes, headers: Mapping[str, str], guard: Guard) -> Answer:
    """Raises Retry when there is no answer, and GiveUp when the guard refuses the address."""
    try:
        response = _pools(guard).urlopen(
            "POST",
            url,
            body=body,
            headers={"User-Agent": "Belfry", **headers},
            timeout=settings.BELFRY_OUTBOUND_TIMEOUT,
            redirect=False,
            retries=False,
            preload_content=False,
            decode_content=False,
        )
    except (exceptions.HTTPError, OSError) as error:
        raise Retry(_reason(error)) from None
    _discard_body(response)
    return Answer(response.status, parse_retry_after(response.headers.get("Retry-After")))


def parse_retry_after(header: str | None) -> float | None:
    """Returns the seconds from now, or None if the header is missing or malformed."""
    most = math.ceil(settings.BELFRY_MAX_RETRY_AFTER)
    try:
        return urllib3.Retry(retry_after_max=most).parse_retry_after(header or "")
    except (exceptions.InvalidHeader, ValueError):
        return None


def _discard_body(response: urllib3.BaseHTTPResponse) -> None:
    """A connection serves again only once its answer has been read. A long one is not worth it."""
    if sock := getattr(response.connection, "sock", None):
        with suppress(exceptions.HTTPError, OSError), _deadline(sock):
            response.read(_MAX_ANSWER_BYTES)
    response.close()
    response.release_conn()


@contextmanager
def _deadline(sock: socket.socket) -> Iterator[None]:
    """A socket's own timeout starts afresh with every byte, so it never ends an answer that trickles."""
    expired = threading.Event()

    def cut() -> None:
        expired.set()
        with suppress(OSError):
            socket.socket.shutdown(sock, socket.SHUT_RDWR)

    timer = threading.Timer(settings.BELFRY_OUTBOUND_TIMEOUT, cut)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        if expired.is_set():
            raise TimeoutError


def _reason(error: Exception) -> str:
    causes = (error, *error.args)
    if any(isinstance(cause, TimeoutError | exceptions.TimeoutError) for cause in causes):
        return "timeout"
    return "tls_error" if isinstance(error, exceptions.SSLError) else "unreachable"


@functools.cache
def _pools(guard: Guard) -> urllib3.PoolManager:
    trust = ssl.create_default_context()
    trust.load_verify_locations(DEFAULT_CA_BUNDLE_PATH)  # On some systems, Python has no certificates.

    class Plain(urllib3.HTTPConnectionPool):
        ConnectionCls = _Connection

    class Secure(urllib3.HTTPSConnectionPool):
        ConnectionCls = _SecureConnection

    pools = urllib3.PoolManager(num_pools=100, maxsize=settings.BELFRY_OUTBOUND_THREADS, ssl_context=trust)
    guarded: dict[str, Any] = {
        "http": functools.partial(Plain, guard=guard),
        "https": functools.partial(Secure, guard=guard),
    }
    pools.pool_classes_by_scheme = guarded
    return pools
