"""The shared Redis client. Belfry can always go on without Redis, so a failure must be quick."""

import functools
import logging
import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import redis
from django.conf import settings
from prometheus_client import Counter
from redis.backoff import NoBackoff
from redis.commands.core import Script
from redis.retry import Retry
from redis.sentinel import Sentinel

from core.backends.redis_address import RedisAddress

logger = logging.getLogger(__name__)

errors = Counter("belfry_redis_errors", "Calls to Redis that failed", ["use"])

_REST_AFTER_FAILURE = 1.0


class RedisDownError(Exception):
    pass


class _Breaker:
    """After a failure, one caller a second tries again, and the others do not wait."""

    def __init__(self) -> None:
        self.next_try: float | None = None
        self.failures = 0

    def admit(self) -> None:
        if self.next_try is not None:
            if time.monotonic() < self.next_try:
                raise RedisDownError
            self.next_try = time.monotonic() + _REST_AFTER_FAILURE

    def failed(self, error: Exception) -> None:
        self.failures += 1
        if self.next_try is None:
            logger.warning("Redis is not answering, so delivery is slower: %s", error)
        self.next_try = time.monotonic() + _REST_AFTER_FAILURE

    def worked(self) -> None:
        if self.next_try is not None:
            logger.info("Redis answers again.")
        self.next_try = None


_breaker = _Breaker()
_own = threading.local()


@contextmanager
def connected(use: str) -> Iterator[Any]:
    """Yields the client. Raises RedisDownError for any failure. `use` labels the error metric."""
    _breaker.admit()
    try:
        yield _client(settings.REDIS_URL)
    except (redis.RedisError, OSError) as error:
        errors.labels(use).inc()
        _breaker.failed(error)
        raise RedisDownError from error
    _breaker.worked()


def is_down() -> bool:
    return _breaker.next_try is not None


def key(*parts: str) -> str:
    return ":".join((settings.BELFRY_REDIS_PREFIX, *parts))


def script(source: str) -> Script:
    """Prepares a Lua script, for `run` or to be called with `client=`.

    It loads itself again after Redis restarts.
    """
    return Script(None, source.encode())  # type: ignore[arg-type]


def run(use: str, lua: Script, keys: Sequence[str], args: Sequence[str | bytes | float]) -> Any:
    """Runs a script on this thread's own connection, since the client's pool and hooks cost twice what the
    call does.
    """
    with connected(use) as client:
        link, words = _link(client), (len(keys), *keys, *args)
        try:
            return _ask(link, "EVALSHA", lua.sha, *words)
        except redis.exceptions.NoScriptError:
            pass
        except redis.ConnectionError:  # It died with an earlier Redis.
            link.disconnect()
        return _ask(link, "EVAL", lua.script, *words)


def _ask(link: Any, *words: object) -> Any:
    link.connect()  # `send_command` would connect too if need be, but without asking the Sentinels where to.
    link.send_command(*words)
    return link.read_response()


def _link(client: redis.Redis) -> Any:
    """Returns this thread's connection.

    Any thread's failure renews it, or each would have to find out for itself that the master has moved.
    """
    pool, made_for = client.connection_pool, (client, os.getpid(), _breaker.failures)
    if getattr(_own, "made_for", None) != made_for:
        if hasattr(_own, "link"):
            _own.link.disconnect()
        _own.link, _own.made_for = pool.connection_class(**pool.connection_kwargs), made_for
    return _own.link


@functools.cache
def _client(url: str) -> redis.Redis:
    address = RedisAddress.parse(url)
    timeout = settings.BELFRY_REDIS_TIMEOUT
    options: dict[str, Any] = {
        "socket_timeout": timeout,
        "socket_connect_timeout": timeout,
        "decode_responses": True,
        # One more try replaces a pooled connection that died with an earlier Redis. Timeouts get none.
        "retry": Retry(NoBackoff(), 1, supported_errors=(redis.ConnectionError,)),
    }
    if not address.sentinels:
        return redis.Redis.from_url(url, **options)
    asking = address.sentinel_options(timeout) | {"retry": Retry(NoBackoff(), 0)}
    sentinel = Sentinel(address.sentinels, sentinel_kwargs=asking)
    client: redis.Redis = sentinel.master_for(address.master_name, **address.master_options(), **options)
    return client
