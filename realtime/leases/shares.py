"""Each server's share of a room's viewers. A share counts for as long as its server's leases do.

In Redis:

    viewers:SERVER    hash         room -> that server's share, as JSON
    viewers-changed   sorted set   rooms whose viewers have changed, scored by a counter
    viewers-counter   number

A user's own room among the changes says that others now see that user differently.
"""

import math
import threading
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import orjson
from django.conf import settings

from core.backends import redis
from core.text.jsontext import dumps

_CHANGES_KEPT = 50_000


class Share(NamedTuple):
    user_ids: Sequence[str]
    guests: int


class News(NamedTuple):
    changed: Collection[str]
    forgotten: bool = False  # The store has lost this server's earlier shares.


class Shares(ABC):
    """While Redis is down, each method raises RedisDownError."""

    @abstractmethod
    def exchange(self, server_id: str, own: Mapping[str, Share | None]) -> News:
        """Stores those of this server's shares that have changed, and says what has since its last call."""

    @abstractmethod
    def read(self, servers: Sequence[str], rooms: Sequence[str]) -> dict[str, list[Share]]: ...

    @abstractmethod
    def touch(self, rooms: Collection[str]) -> None:
        """Counts the rooms as changed."""


class LocalShares(Shares):
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._shares: dict[tuple[str, str], Share] = {}
        self._touched: set[str] = set()

    def exchange(self, server_id: str, own: Mapping[str, Share | None]) -> News:
        with self._lock:
            for room, share in own.items():
                if share:
                    self._shares[server_id, room] = share
                else:
                    self._shares.pop((server_id, room), None)
            touched, self._touched = self._touched, set()
        return News(touched)

    def read(self, servers: Sequence[str], rooms: Sequence[str]) -> dict[str, list[Share]]:
        return {
            room: [found for server in servers if (found := self._shares.get((server, room)))]
            for room in rooms
        }

    def touch(self, rooms: Collection[str]) -> None:
        with self._lock:
            if self._shares:  # Otherwise nobody would collect them.
                self._touched.update(rooms)


_NOTE = f"""
local function note(rooms)
    if #rooms == 0 then return end
    local counter = redis.call('INCR', KEYS[1])
    for _, room in ipairs(rooms) do redis.call('ZADD', KEYS[2], counter, room) end
    redis.call('ZREMRANGEBYRANK', KEYS[2], 0, -{_CHANGES_KEPT})
end
"""
_touch = redis.script(_NOTE + "note(cjson.decode(ARGV[1]))")
# The empty field keeps the hash in being, so that its loss shows.
_exchange = redis.script(
    _NOTE
    + """
local forgotten, rooms = redis.call('HSETNX', KEYS[3], '', ''), {}
for room, share in pairs(cjson.decode(ARGV[1])) do
    if share == '' then redis.call('HDEL', KEYS[3], room) else redis.call('HSET', KEYS[3], room, share) end
    rooms[#rooms + 1] = room
end
redis.call('EXPIRE', KEYS[3], ARGV[3])
note(rooms)
local changed = forgotten == 1 and {} or redis.call('ZRANGEBYSCORE', KEYS[2], '(' .. ARGV[2], '+inf')
return {forgotten, redis.call('GET', KEYS[1]) or '0', cjson.encode(changed)}
"""
)


class RedisShares(Shares):
    def __init__(self) -> None:
        self._counter = "0"

    def exchange(self, server_id: str, own: Mapping[str, Share | None]) -> News:
        written = {room: dumps(share).decode() if share else "" for room, share in own.items()}
        forgotten, self._counter, changed = redis.run(
            "viewers",
            _exchange,
            [*_change_keys(), redis.key("viewers", server_id)],
            [dumps(written), self._counter, math.ceil(settings.BELFRY_LEASE_TIME)],
        )
        return News(orjson.loads(changed), bool(forgotten))

    def read(self, servers: Sequence[str], rooms: Sequence[str]) -> dict[str, list[Share]]:
        with redis.connected("viewers") as client:
            asking = client.pipeline(transaction=False)
            for server in servers:
                asking.hmget(redis.key("viewers", server), rooms)
            answers = asking.execute()
        return {
            room: [Share(*orjson.loads(text)) for text in found if text]
            for room, *found in zip(rooms, *answers, strict=True)
        }

    def touch(self, rooms: Collection[str]) -> None:
        redis.run("viewers", _touch, _change_keys(), [dumps(list(rooms))])


def _change_keys() -> list[str]:
    return [redis.key("viewers-counter"), redis.key("viewers-changed")]
