"""Token buckets: shared through Redis, and kept in this process when there is no Redis to ask."""

import threading
import time
from collections import OrderedDict, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import orjson
from django.conf import settings
from prometheus_client import Counter

from core.backends import redis
from core.errors import RateLimited

hits = Counter("belfry_rate_limit_hits", "Requests refused by a rate limit", ["limit"])

_MAX_LOCAL_BUCKETS = 100_000

# A bucket is one number: the time, in microseconds, at which it is full again. A call's cost and the
# bucket's size are in that unit too. For each bucket, the script answers with how many of its calls may go,
# and how long the next must wait.
_take = redis.script("""
local clock = redis.call('TIME')
local now, answers = clock[1] * 1000000 + clock[2], {}
for n, asked in ipairs(cjson.decode(ARGV[1])) do
    local key, cost, size, calls = unpack(asked)
    local owed = math.max((tonumber(redis.call('GET', key)) or 0) - now, 0)
    local allowed = math.max(math.min(calls, math.floor((size + 1 - owed) / cost)), 0)
    owed = owed + allowed * cost
    if allowed > 0 then
        redis.call('SET', key, string.format('%.0f', now + owed), 'PX', math.ceil(owed / 1000) + 1)
    end
    answers[n] = {allowed, math.ceil(owed + cost - size)}
end
return answers
""")


class Limit(NamedTuple):
    name: str  # This labels a metric, so it comes from a fixed set.
    burst: int
    per_second: float


class Bucket:
    """This is one bucket in this process."""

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
    [refusal] = spend_each([(limit, who)], cost)
    if refusal:
        raise refusal


def spend_each(calls: Sequence[tuple[Limit, str]], cost: int = 1) -> list[RateLimited | None]:
    """Spends for many calls in one round trip. Returns the refusal of each, if it has one."""
    waits = None
    if calls and not settings.BELFRY_EMBEDDED:
        with suppress(redis.RedisDownError):
            waits = _take_shared(calls, cost)
    if waits is None:
        waits = [_take_local(limit, who, cost) for limit, who in calls]
    return [_refusal(limit, wait) if wait else None for (limit, _), wait in zip(calls, waits, strict=True)]


def spend_locally(limit: Limit, who: str, cost: int = 1) -> None:
    """Like `spend`, with this process's own bucket. It never blocks."""
    if wait := _take_local(limit, who, cost):
        raise _refusal(limit, wait)


def _take_shared(calls: Sequence[tuple[Limit, str]], cost: int) -> list[float]:
    places: defaultdict[tuple[Limit, str], list[int]] = defaultdict(list)
    for place, call in enumerate(calls):
        places[call].append(place)
    asked = [
        (
            redis.key("limit", limit.name, who),
            cost * 1e6 / limit.per_second,
            limit.burst * 1e6 / limit.per_second,
            len(own),
        )
        for (limit, who), own in places.items()
    ]
    waits = [0.0] * len(calls)
    for own, (allowed, wait) in zip(
        places.values(), redis.run("limits", _take, [], [orjson.dumps(asked)]), strict=True
    ):
        for place in own[allowed:]:
            waits[place] = max(wait, 1) / 1e6
    return waits


def _take_local(limit: Limit, who: str, cost: int) -> float:
    with _buckets_lock:
        bucket = _buckets.setdefault((limit.name, who), Bucket())
        _buckets.move_to_end((limit.name, who))
        if len(_buckets) > _MAX_LOCAL_BUCKETS:
            _buckets.popitem(last=False)
        return bucket.take(limit.burst, limit.per_second, cost)


def _refusal(limit: Limit, wait: float) -> RateLimited:
    hits.labels(limit.name).inc()
    return RateLimited(retry_after=round(wait + 0.0005, 3))
