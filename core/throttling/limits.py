"""Token buckets: shared through Redis, and kept in this process when there is no Redis to ask."""

import threading
import time
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass

from django.conf import settings
from prometheus_client import Counter

from core.backends import redis
from core.errors import RateLimited

hits = Counter("belfry_rate_limit_hits", "Requests refused by a rate limit", ["limit"])

_MAX_LOCAL_BUCKETS = 100_000

# A bucket is one number: the time, in microseconds, at which it is full again.
_take = redis.script("""
local clock = redis.call('TIME')
local now = clock[1] * 1000000 + clock[2]
local full_at = math.max(tonumber(redis.call('GET', KEYS[1])) or 0, now) + tonumber(ARGV[1])
local wait = full_at - now - tonumber(ARGV[2])
if wait > 1 then return math.ceil(wait) end
redis.call('SET', KEYS[1], string.format('%.0f', full_at), 'PX', math.ceil((full_at - now) / 1000) + 1)
return 0
""")


@dataclass(frozen=True, slots=True)
class Limit:
    name: str  # labels a metric, so it comes from a fixed set
    burst: int
    per_second: float


class Bucket:
    """One bucket in this process."""

    __slots__ = ("_full_at",)

    def __init__(self) -> None:
        self._full_at = 0.0

    def take(self, burst: int, per_second: float, cost: int = 1) -> float:
        """Returns 0 if the tokens were there, and otherwise the seconds until they will be."""
        now = time.monotonic()
        full_at = max(self._full_at, now) + cost / per_second
        wait = full_at - now - burst / per_second
        if wait > 1e-6:
            return wait
        self._full_at = full_at
        return 0


_buckets: OrderedDict[tuple[str, str], Bucket] = OrderedDict()
_buckets_lock = threading.Lock()


def spend(limit: Limit, who: str, cost: int = 1) -> None:
    """Raises RateLimited when the bucket that all servers share is empty. It may block on Redis."""
    if not settings.BELFRY_EMBEDDED:
        microseconds = 1e6 / limit.per_second
        with suppress(redis.RedisDownError):
            keys = [redis.key("limit", limit.name, who)]
            wait = redis.run("limits", _take, keys, [cost * microseconds, limit.burst * microseconds])
            _refuse_if_waiting(limit, wait / 1e6)
            return
    spend_locally(limit, who, cost)


def spend_locally(limit: Limit, who: str, cost: int = 1) -> None:
    """The same with this process's own bucket. It never blocks."""
    with _buckets_lock:
        bucket = _buckets.setdefault((limit.name, who), Bucket())
        _buckets.move_to_end((limit.name, who))
        if len(_buckets) > _MAX_LOCAL_BUCKETS:
            _buckets.popitem(last=False)
        wait = bucket.take(limit.burst, limit.per_second, cost)
    _refuse_if_waiting(limit, wait)


def _refuse_if_waiting(limit: Limit, wait: float) -> None:
    if wait:
        hits.labels(limit.name).inc()
        raise RateLimited(retry_after=round(wait + 0.0005, 3))
