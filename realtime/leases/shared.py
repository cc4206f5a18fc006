"""Leases in Redis.

    servers         sorted set   server id, scored by when its leases expire
    server:ID       set          "connection-id user-id" for each of its leases
    leases:USER     hash         connection id -> JSON
    leaving         sorted set   users without a socket, scored by when they count as offline

Only the server is renewed, never a single lease, so an idle socket costs Redis nothing.
Redis may evict any of these keys alone. A lease counts only while both its server and its hash are there.
Times that decide anything come from Redis's clock.
"""

from collections.abc import Collection, Sequence
from typing import Any

import orjson
from django.conf import settings
from redis.commands.core import Script

from core.backends import redis
from core.db.batches import batched
from core.text.jsontext import Json, dumps
from realtime.leases.base import Beat, Claim, Claiming, Leases, Releasing

_USERS_PER_CALL = 2000
_ANSWER_LIFETIME = 30

_PRELUDE = """
local prefix, grace = ARGV[1], tonumber(ARGV[2])
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1000000
local function server_of(id)
    return string.match(id, '^(.*)%.')
end
local function entry(id, user)
    return prefix .. 'server:' .. server_of(id), id .. ' ' .. user
end
local function drop(id, user)
    return redis.call('SREM', entry(id, user)) + redis.call('HDEL', prefix .. 'leases:' .. user, id) > 0
end
-- A server that died after its list was evicted has left leases that nobody else would release.
local function has_socket(user)
    local found = false
    for _, id in ipairs(redis.call('HKEYS', prefix .. 'leases:' .. user)) do
        if redis.call('ZSCORE', prefix .. 'servers', server_of(id)) then found = true else drop(id, user) end
    end
    return found
end
local function release(id, user)
    if drop(id, user) and not has_socket(user) then
        redis.call('ZADD', prefix .. 'leaving', now + grace, user)
    end
end
"""

_change = redis.script(
    _PRELUDE
    + """
local limit = tonumber(ARGV[3])
local function claim(id, user, lease, replaces, restoring)
    local held, evicted = prefix .. 'leases:' .. user, {}
    redis.call('ZADD', prefix .. 'servers', 'NX', 0, server_of(id))
    local was_online = (has_socket(user) and 1 or 0) + redis.call('ZREM', prefix .. 'leaving', user)
    if redis.call('HEXISTS', held, replaces) == 1 then drop(replaces, user); evicted[1] = replaces end
    redis.call('HSET', held, id, lease)
    redis.call('SADD', entry(id, user))
    while redis.call('HLEN', held) > limit do
        local all, oldest, since = redis.call('HGETALL', held), nil, math.huge
        for i = 1, #all, 2 do
            local at = cjson.decode(all[i + 1]).connected_at
            if at < since and (restoring or all[i] ~= id) then oldest, since = all[i], at end
        end
        drop(oldest, user)
        evicted[#evicted + 1] = oldest
    end
    return {evicted, was_online == 0}
end
local results = {}
for n, change in ipairs(cjson.decode(ARGV[4])) do
    if #change == 2 then release(unpack(change)) end
    results[n] = #change == 2 and {{}, false} or claim(unpack(change))
end
return cjson.encode(results)
"""
)

_polled = redis.script(
    _PRELUDE
    + """
if has_socket(ARGV[3]) then return 0 end
return redis.call('ZADD', prefix .. 'leaving', now + ARGV[4], ARGV[3])
"""
)

# A score of 0 marks a server that has retired, or has not beaten since Redis lost its data.
_beat = redis.script(
    _PRELUDE
    + """
local servers, leaving = prefix .. 'servers', prefix .. 'leaving'
local forgotten = (tonumber(redis.call('ZSCORE', servers, ARGV[3])) or 0) <= now
redis.call('ZADD', servers, now + ARGV[4], ARGV[3])
for _, dead in ipairs(redis.call('ZRANGEBYSCORE', servers, '-inf', now, 'LIMIT', 0, 5)) do
    local held = redis.call('SRANDMEMBER', prefix .. 'server:' .. dead, 2000)
    for _, lease in ipairs(held) do release(string.match(lease, '^(%S+) (.*)$')) end
    if #held < 2000 then redis.call('ZREM', servers, dead) end
end
local gone = redis.call('ZRANGEBYSCORE', leaving, '-inf', now, 'LIMIT', 0, 2000)
if #gone > 0 then redis.call('ZREM', leaving, unpack(gone)) end
return {forgotten and 1 or 0, gone}
"""
)

# Users come and go as one JSON text each way, which is far quicker in redis-py than thousands of arguments.
_servers_of = redis.script(
    _PRELUDE
    + """
local known, found = {}, {}
for _, server in ipairs(redis.call('ZRANGE', prefix .. 'servers', 0, -1)) do known[server] = true end
for _, user in ipairs(cjson.decode(ARGV[3])) do
    local servers = {}
    for _, id in ipairs(redis.call('HKEYS', prefix .. 'leases:' .. user)) do
        local server = server_of(id)
        if known[server] then servers[#servers + 1] = server end
    end
    if #servers > 0 or (ARGV[4] == '1' and redis.call('ZSCORE', prefix .. 'leaving', user)) then
        found[user] = servers
    end
end
return cjson.encode(found)
"""
)

_drop_evicted = redis.script(
    _PRELUDE
    + """
local evicted = {}
for _, lease in ipairs(cjson.decode(ARGV[3])) do
    local id, user = unpack(lease)
    if redis.call('HEXISTS', prefix .. 'leases:' .. user, id) == 0 then
        drop(id, user)
        evicted[#evicted + 1] = id
    end
end
return evicted
"""
)

_servers = redis.script(_PRELUDE + "return redis.call('ZRANGEBYSCORE', prefix .. 'servers', now, '+inf')")


def _run(script: Script, *args: str | bytes | float) -> Any:
    return redis.run("leases", script, [], [redis.key(""), settings.BELFRY_PRESENCE_GRACE, *args])


def _servers_by_user(user_ids: Collection[str], *, with_leaving: bool) -> dict[str, Collection[str]]:
    found: dict[str, Collection[str]] = {}
    try:
        for batch in batched(user_ids, _USERS_PER_CALL):
            found |= orjson.loads(_run(_servers_of, dumps(batch), int(with_leaving)))
    except redis.RedisDownError:
        return {}
    return found


def _claim_arguments(claiming: Claiming) -> tuple[str, str, str, str, bool]:
    lease, replaces, restoring = claiming
    return lease.connection_id, lease.user_id, dumps(lease._asdict()).decode(), replaces, restoring


class RedisLeases(Leases):
    def servers_of(self, user_ids: Collection[str]) -> dict[str, set[str]]:
        return {user: set(found) for user, found in _servers_by_user(user_ids, with_leaving=False).items()}

    def online_among(self, user_ids: Collection[str]) -> set[str]:
        return set(_servers_by_user(user_ids, with_leaving=True))

    def polled(self, user_id: str) -> bool:
        return bool(_run(_polled, user_id, settings.BELFRY_POLL_PRESENCE))

    def change(self, changes: Sequence[Claiming | Releasing]) -> list[Claim]:
        asked = [change if isinstance(change, Releasing) else _claim_arguments(change) for change in changes]
        results = _run(_change, settings.BELFRY_MAX_CONNECTIONS_PER_USER, dumps(asked))
        return [Claim(list(evicted), came_online) for evicted, came_online in orjson.loads(results)]

    def count(self, user_id: str) -> int:
        with redis.connected("leases") as client:
            return int(client.hlen(redis.key("leases", user_id)))

    def held_by(self, server_id: str) -> dict[str, str]:
        with redis.connected("leases") as client:
            held = dict(entry.split(" ", 1) for entry in client.smembers(redis.key("server", server_id)))
        for batch in batched(list(held.items()), _USERS_PER_CALL):
            for connection_id in _run(_drop_evicted, dumps(batch)):
                del held[connection_id]
        return held

    def beat(self, server_id: str) -> Beat:
        forgotten, gone = _run(_beat, server_id, settings.BELFRY_LEASE_TIME)
        return Beat(bool(forgotten), gone)

    def retire(self, server_id: str) -> None:
        with redis.connected("leases") as client:
            client.zadd(redis.key("servers"), {server_id: 0})

    def servers(self) -> list[str]:
        return sorted(_run(_servers))

    def answer(self, question_id: str, answer: Json) -> None:
        answers = redis.key("answers", question_id)
        with redis.connected("leases") as client:
            client.pipeline().rpush(answers, dumps(answer)).expire(answers, _ANSWER_LIFETIME).execute()

    def take_answers(self, question_id: str) -> list[Json]:
        answers = redis.key("answers", question_id)
        with redis.connected("leases") as client:
            found, _ = client.pipeline().lrange(answers, 0, -1).delete(answers).execute()
        return [orjson.loads(text) for text in found]
