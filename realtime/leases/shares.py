"""Each server's share of those who are in a room. A share counts for as long as its server's leases do.

In Redis, for the store named `viewers`:

    viewers:SERVER    hash         room -> that server's share, as JSON
    viewers-changed   sorted set   rooms whose viewers have changed, scored by a counter
    viewers-counter   number

A user's own room among the changes says that others now see that user differently.
"""

import math
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

import orjson
from django.conf import settings

from core.backends import redis
from core.text.jsontext import dumps

_CHANGES_KEPT = 50_000

S = TypeVar("S")  # This is a named tuple that can be written as JSON.


class Share(NamedTuple):
    user_ids: Sequence[str]
    guests: int


class News(NamedTuple):
    changed: Collection[str]
    forgotten: bool = False  # The store has lost this server's earlier shares.


class Shares(ABC, Generic[S]):
    """While Redis is down, each method raises RedisDownError."""

    @abstractmethod
    def exchange(self, server_id: str, own: Mapping[str, S | None]) -> News:
        """Stores those of this server's shares that have changed, and says what has since its last call."""

    @abstractmethod
    def read(self, servers: Sequence[str], rooms: Sequence[str]) -> dict[str, list[S]]: ...

    @abstractmethod
    def read_all(self, servers: Sequence[str], prefix: str) -> dict[str, list[S]]:
        """Returns the shares of all rooms that start with the prefix, which holds no wildcard of Redis."""

    @abstractmethod
    def touch(self, rooms: Collection[str]) -> None:
        """Counts the rooms as changed."""


class LocalShares(Shares[S]):
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._shares: dict[tuple[str, str], S] = {}
        self._touched: set[str] = set()

    def exchange(self, server_id: str, own: Mapping[str, S | None]) -> News:
        with self._lock:
            for room, share in own.items():
                if share:
                    self._shares[server_id, room] = share
                else:
                    self._shares.pop((server_id, room), None)
            touched, self._touched = self._touched, set()
        return News(touched)

    def read(self, servers: Sequence[str], rooms: Sequence[str]) -> dict[str, list[S]]:
        return {
            room: [found for server in servers if (found := self._shares.get((server, room)))]
            for room in rooms
        }

    def read_all(self, servers: Sequence[str], prefix: str) -> dict[str, list[S]]:
        with self._lock:
            rooms = {room for server, room in self._shares if server in servers and room.startswith(prefix)}
            return self.read(servers, list(rooms))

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


class RedisShares(Shares[S]):
    def __init__(self, name: str, shape: Callable[..., S]) -> None:
        self._name, self._shape = name, shape
        self._counter = "0"

    def exchange(self, server_id: str, own: Mapping[str, S | None]) -> News:
        written = {room: dumps(share).decode() if share else "" for room, share in own.items()}
        forgotten, self._counter, changed = redis.run(
            self._name,
            _exchange,
            [*self._change_keys(), redis.key(self._name, server_id)],
            [dumps(written), self._counter, math.ceil(settings.BELFRY_LEASE_TIME)],
        )
        return News(orjson.loads(changed), bool(forgotten))

    def read(self, servers: Sequence[str], rooms: Sequence[str]) -> dict[str, list[S]]:
        with redis.connected(self._name) as client:
            asking = client.pipeline(transaction=False)
            for server in servers:
                asking.hmget(redis.key(self._name, server), rooms)
            answers = asking.execute()
        return {
            room: [self._shape(*orjson.loads(text)) for text in found if text]
            for room, *found in zip(rooms, *answers, strict=True)
        }

    def read_all(self, servers: Sequence[str], prefix: str) -> dict[str, list[S]]:
        found: dict[str, list[S]] = {}
        with redis.connected(self._name) as client:
            for server in servers:
                # A scan may give a field twice.
                own = dict(client.hscan_iter(redis.key(self._name, server), f"{prefix}*", count=1000))
                for room, text in own.items():
                    found.setdefault(room, []).append(self._shape(*orjson.loads(text)))
        return found

    def touch(self, rooms: Collection[str]) -> None:
        redis.run(self._name, _touch, self._change_keys(), [dumps(list(rooms))])

    def _change_keys(self) -> list[str]:
        return [redis.key(f"{self._name}-counter"), redis.key(f"{self._name}-changed")]
