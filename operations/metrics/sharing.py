"""Adds up the metrics of all processes in Redis, so that any web server can report for all of them.

Workers have no port and may run on other machines, which rules out prometheus_client's shared folder.
Each process adds what its counters and histograms have gained, so totals outlive it. It also leaves its
gauges, which expire when it stops renewing them.
"""

import atexit
import logging
import os
import secrets
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing import util
from typing import Any

import orjson
from django.conf import settings
from prometheus_client import REGISTRY, Gauge
from prometheus_client.metrics import MetricWrapperBase

from core.backends import redis

logger = logging.getLogger(__name__)

Values = dict[str, float]  # The values are keyed by the JSON of [family, sample's name, labels].

_MISSED_ROUNDS = 5
_MIN_GAUGE_LIFETIME = 10

# A batch whose answer was lost is sent again under the same number, and counted once.
_add = redis.script("""
local now = tonumber(redis.call('TIME')[1])
if redis.call('SET', KEYS[3], ARGV[2], 'EX', 86400, 'GET') ~= ARGV[2] then
  for i = 5, #ARGV, 2 do redis.call('HINCRBYFLOAT', KEYS[1], ARGV[i], ARGV[i + 1]) end
end
redis.call('HSET', KEYS[2], ARGV[1], (now + ARGV[3]) .. ' ' .. ARGV[4])
""")
_read = redis.script("""
local now = tonumber(redis.call('TIME')[1])
local all, live = redis.call('HGETALL', KEYS[2]), {}
for i = 1, #all, 2 do
  local expiry, gauges = string.match(all[i + 1], '(%d+) (.*)')
  if tonumber(expiry) <= now then redis.call('HDEL', KEYS[2], all[i])
  elseif all[i] ~= ARGV[1] then table.insert(live, gauges) end
end
return {redis.call('HGETALL', KEYS[1]), live}
""")


def collectors() -> list[Any]:
    with REGISTRY._lock:  # The registry has no public way to list them.
        return list(REGISTRY._collector_to_names)


def _measure() -> tuple[Values, Values]:
    """Returns this process's counts and gauges.

    A custom collector may query the database, so it is left out.
    """
    counts: Values = {}
    gauges: Values = {}
    for collector in collectors():
        if isinstance(collector, MetricWrapperBase):
            (gauges if isinstance(collector, Gauge) else counts).update(_samples(collector))
    return counts, gauges


def _samples(collector: MetricWrapperBase) -> Iterator[tuple[str, float]]:
    for family in collector.collect():
        for sample in family.samples:
            if sample.name != f"{family.name}_created":
                yield orjson.dumps([family.name, sample.name, sample.labels]).decode(), sample.value


class Share:
    """This is one process's part of the totals."""

    def __init__(self, *, forked: bool = False) -> None:
        self.lock = threading.RLock()
        self._id = secrets.token_hex(8)
        # A forked child starts with its parent's values, which are the parent's to report.
        self._batched, self._inherited = _measure() if forked else ({}, {})
        self._batch: Values = {}
        self._batch_number = 0
        # This holds each value with the time when it was first seen.
        self._gauges: dict[str, tuple[float, float]] = {}
        self._totals: Counter[str] = Counter()
        self._others: list[dict[str, Any]] = []

    def publish(self, *, leaving: bool = False) -> None:
        with self.lock, suppress(redis.RedisDownError):
            counts = self._refresh()
            if not (self._batch_number or any(counts.values()) or any(v for v, _ in self._gauges.values())):
                return  # Most commands count nothing, and need no Redis.
            if self._batch:
                self._send(leaving)
            self._batch, self._batched = self._gains(counts), counts
            self._batch_number += 1
            self._send(leaving)

    def combined(self, *, alone: bool) -> tuple[Values, dict[str, list[tuple[float, float]]]]:
        """Returns all counts, and each gauge's readings.

        Without Redis, the other processes are as last seen.
        """
        with self.lock:
            if not alone:
                self.publish()
                self._fetch()
            counts = self._refresh()
            totals = Counter(dict.fromkeys(counts, 0))
            for part in (self._totals, self._batch, self._gains(counts)):
                totals.update(part)
            readings = defaultdict(list)
            for gauges in (self._gauges, *self._others):
                for key, (value, since) in gauges.items():
                    readings[key].append((value, since))
            return dict(totals), readings

    def _refresh(self) -> Values:
        counts, gauges = _measure()
        self._inherited = {key: value for key, value in self._inherited.items() if gauges.get(key) == value}
        earlier, self._gauges = self._gauges, {}
        for key, value in gauges.items():
            if key not in self._inherited:
                # A gauge that was never set reads 0, which must not pass for the latest reading.
                was, since = earlier.get(key, (0, 0))
                self._gauges[key] = (value, since if value == was else time.time())
        return counts

    def _gains(self, counts: Values) -> Values:
        """Returns how much each count has grown since the last batch.

        A new series is included even at 0, because a histogram needs its empty buckets.
        """
        return {
            key: value - self._batched.get(key, 0)
            for key, value in counts.items()
            if value != self._batched.get(key)
        }

    def _send(self, leaving: bool) -> None:
        lifetime = int(max(_MISSED_ROUNDS * settings.BELFRY_METRICS_INTERVAL, _MIN_GAUGE_LIFETIME))
        arguments = [self._id, self._batch_number, 0 if leaving else lifetime, orjson.dumps(self._gauges)]
        arguments += [part for pair in self._batch.items() for part in pair]
        with redis.connected("metrics") as client:
            _add([*_keys(), redis.key("metrics", "batch", self._id)], arguments, client=client)  # type: ignore[arg-type]
        self._totals.update(self._batch)
        self._batch = {}

    def _fetch(self) -> None:
        with suppress(redis.RedisDownError), redis.connected("metrics") as client:
            totals, others = _read(_keys(), [self._id], client=client)
            self._totals = Counter(dict(zip(totals[::2], map(float, totals[1::2]), strict=True)))
            self._others = [orjson.loads(other) for other in others]


def _keys() -> list[str]:
    return [redis.key("metrics", "counts"), redis.key("metrics", "gauges")]


share = Share()


def is_on() -> bool:
    return not settings.BELFRY_EMBEDDED and settings.BELFRY_METRICS_INTERVAL > 0


def start() -> None:
    # Holding the lock over a fork keeps the child from inheriting a metric that is locked for reading.
    os.register_at_fork(
        before=lambda: share.lock.acquire(),
        after_in_parent=lambda: share.lock.release(),
        after_in_child=_start_afresh,
    )
    atexit.register(leave)
    # A child of `multiprocessing` ends without running that.
    util.register_after_fork(leave, lambda _: util.Finalize(None, leave, exitpriority=0))
    _start_thread()


def leave() -> None:
    share.publish(leaving=True)


def _start_afresh() -> None:
    global share
    share = Share(forked=True)
    _start_thread()


def _start_thread() -> None:
    threading.Thread(target=_publish_forever, name="metrics", daemon=True).start()


def _publish_forever() -> None:
    while True:
        time.sleep(settings.BELFRY_METRICS_INTERVAL)
        try:
            share.publish()
        except Exception:
            logger.exception("Sharing the metrics failed.")
