"""Faults with a question of their own. Each returns its figures, and raises if the answer is wrong."""

import asyncio
import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import httpx
import psutil
import psycopg
from websockets.asyncio.client import connect

from tests.faults import neighbours
from tests.harness import eventually, send_held_at

_MISCOUNTED = """
    SELECT key FROM realtime_room LEFT JOIN (
        SELECT user_id, count(*) AS unread FROM notifications_notification
        WHERE state = 'visible' AND read_at IS NULL GROUP BY user_id
    ) AS counted USING (user_id) WHERE unread_count <> coalesce(unread, 0)
"""
# A lone event is slow, so that calls gather behind it. The transaction that they then share stands still.
_STALL_SHARED_TRANSACTIONS = """
    CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        PERFORM pg_sleep(CASE WHEN count(*) = 1 THEN 0.3 ELSE 60 END) FROM added WHERE name = 'stalled'
            HAVING count(*) > 0;
        RETURN NULL;
    END $$;
    CREATE TRIGGER stall AFTER INSERT ON realtime_event REFERENCING NEW TABLE AS added
        EXECUTE FUNCTION stall()
"""
_STALLED = """
    SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'
    AND clock_timestamp() - xact_start > interval '0.6 s'
"""


def _query(site, sql):
    with psycopg.connect(site.database_url) as connection:
        return connection.execute(sql).fetchall()


def _add_people(site, count):
    ids = [f"u{number}" for number in range(count)]
    for start in range(0, count, 1000):
        users = [{"id": each} for each in ids[start : start + 1000]]
        site.api.post("/users/bulk", json={"users": users}).raise_for_status()
    return ids


def workers_killed_in_a_fan_out(cluster, *, recipients):
    site = cluster.site
    user_ids = sorted(_add_people(site, recipients))  # A send goes through them in this order.
    send = {"type": "system", "message": "For all", "recipients": user_ids}

    with send_held_at(site, user_ids[recipients // 2]) as wait_until_held:
        path = f"/sends/{site.api.post('/notifications', json=send).raise_for_status().json()['id']}"
        wait_until_held(timeout=300)
        for worker in site.workers:
            worker.kill()
    killed_at = site.api.get(path).json()["created"]
    assert 0 < killed_at < recipients, f"The kill came at {killed_at}."
    site.workers[0].start()

    eventually(lambda: site.api.get(path).json()["status"] == "done", timeout=300, interval=0.5)
    [(rows, people)] = _query(
        site, "SELECT count(*), count(DISTINCT user_id) FROM notifications_notification"
    )
    [(events, unread)] = _query(
        site, "SELECT sum(seq), sum(unread_count) FROM realtime_room WHERE user_id IS NOT NULL"
    )
    assert rows == people == events == unread == site.api.get(path).json()["created"] == recipients
    return {"recipients": recipients, "killed_at": killed_at, "with_exactly_one": people}


def web_killed_in_a_shared_transaction(cluster, *, calls):
    """Its calls have taken their keys and their seqs by then. Each is repeated on the other server."""
    site, rooms = cluster.site, [f"post:{number}" for number in range(4)]
    site.api.put("/room-kinds/post", json={"visibility": "public"}).raise_for_status()
    socket = site.connect(site.new_user(), dict.fromkeys(rooms), web=1)

    def publish(number, web):
        room, body = rooms[number % len(rooms)], {"event": "stalled", "data": {"number": number}}
        with site.client(site.key, web) as client, suppress(httpx.TransportError):
            answer = client.post(f"/rooms/{room}/events", json=body, headers={"Idempotency-Key": str(number)})
            return room, answer.raise_for_status().json()["seq"]
        return None

    with (
        psycopg.connect(site.database_url, autocommit=True) as database,
        ThreadPoolExecutor(calls) as threads,
    ):
        database.execute(_STALL_SHARED_TRANSACTIONS)
        first = threads.map(partial(publish, web=0), range(calls))
        eventually(lambda: database.execute(_STALLED).fetchall())
        site.webs[0].kill()
        first = list(first)
        database.execute("DROP TRIGGER stall ON realtime_event")
        repeated = list(threads.map(partial(publish, web=1), range(calls)))

    assert first.count(None) > 1, "No shared transaction was cut short."
    assert all(before in {None, after} for before, after in zip(first, repeated, strict=True))
    frames = socket.take(calls, "stalled")
    assert {frame["data"]["number"]: (frame["room"], frame["seq"]) for frame in frames} == dict(
        enumerate(repeated)
    )
    assert _query(site, "SELECT count(*) FROM realtime_event WHERE name = 'stalled'") == [(calls,)]
    return {"calls": calls, "unanswered": first.count(None), "stored_and_delivered_once": len(frames)}


def everything_killed_in_large_changes(cluster):
    """Returns the seconds that each change took after the restart."""
    site, seconds = cluster.site, {}
    place = neighbours.Neighbourhood(site)
    for neighbour in (
        neighbours.deleting_a_large_family,
        neighbours.reading_a_large_group,
        neighbours.releasing_many,
        neighbours.retracting_many,
        neighbours.erasing_a_heavy_user,
    ):
        noise = neighbour(place)
        with ThreadPoolExecutor(1) as thread, suppress(httpx.TransportError):
            making = thread.submit(noise.make)
            time.sleep(0.5)
            assert not noise.is_over(), f"{neighbour.__name__} was over before the kill."
            for process in site.processes:
                process.kill()
            making.result()
        site.start()
        seconds[neighbour.__name__] = _timed(noise.wait)

    noise = neighbours.expiring_many(place)
    with suppress(subprocess.TimeoutExpired):
        site.manage("retention", timeout=5)
    assert not noise.is_over(), "Retention was over before the kill."
    seconds["expiring_many"] = _timed(noise.run)
    assert not _query(site, _MISCOUNTED)
    return seconds


def _timed(work):
    began = time.monotonic()
    work()
    return round(time.monotonic() - began)


def backlog_while_workers_are_down(cluster, *, rate):
    """Fills the queue at `rate` sends a second, lowest priority first, until each priority is refused."""
    site = cluster.site
    actor, *people = _add_people(site, 1001)
    for worker in site.workers:
        worker.kill()
    began, sent = time.monotonic(), 0

    def batch(kind):
        nonlocal sent
        time.sleep(max(0, began + sent / rate - time.monotonic()))
        sends = [
            {
                "type": kind,
                "actor": actor,
                "message": f"m{n}",
                "entity": {"type": "post", "id": n},
                "recipients": [people[n % 1000]],
            }
            for n in range(sent, sent + 250)
        ]
        answer = site.api.post("/notifications/batch", json={"sends": sends})
        assert answer.status_code == 202 or (answer.status_code == 429 and "Retry-After" in answer.headers)
        sent += 250 * answer.is_success
        return answer.is_success

    refused_at = {}
    for kind in ("like", "mention"):
        while batch(kind):
            assert sent < 40_000, f"{kind} was never refused."
        refused_at[kind] = sent
    assert all(batch("system") for _ in range(4))
    filling = time.monotonic() - began

    for worker in site.workers:
        worker.start(wait=False)
    eventually(lambda: _query(site, "SELECT 1 FROM notifications_notification LIMIT 1"), 90, interval=0.02)
    began = time.monotonic()
    eventually(
        lambda: _query(site, "SELECT count(*) FROM notifications_notification") == [(sent,)],
        300,
        interval=0.2,
    )
    draining = time.monotonic() - began
    order = _query(
        site,
        """SELECT type FROM notifications_notification GROUP BY type
           ORDER BY percentile_disc(0.5) WITHIN GROUP (ORDER BY visible_at)""",
    )
    assert [kind for (kind,) in order] == ["system", "mention", "like"]
    assert filling / draining >= 3.5, f"Filled in {filling:.1f} s, and drained in {draining:.1f} s."
    eventually(lambda: batch("like"))
    return {
        "refused_at": refused_at,
        "filled_a_second": round(sent / filling),
        "drained_a_second": round(sent / draining),
        "ratio": round(filling / draining, 1),
    }


def churn(cluster, *, connects):
    """After a fifth of them to warm up, memory, file descriptors and Redis keys must come back to level."""
    site, web = cluster.site, cluster.site.webs[0]
    site.api.put("/rooms/post:1", json={"visibility": "public"}).raise_for_status()
    people, server = [site.new_user() for _ in range(20)], psutil.Process(web.pid)

    async def come_and_go(person, times):
        for number in range(times):
            async with connect(web.ws_url, proxy=None, ping_interval=None) as socket:
                await socket.send(
                    json.dumps({"event": "auth", "data": {"token": person.token, "cursors": {"post:1": 0}}})
                )
                first = json.loads(await socket.recv())
                assert first["event"] == "connected", first
                if number % 2:
                    socket.transport.abort()

    async def everyone(times):
        await asyncio.gather(*(come_and_go(person, times // len(people)) for person in people))

    def level_after(times):
        asyncio.run(everyone(times))
        eventually(lambda: site.api.get("/connections").json()["total_connections"] == 0)
        eventually(lambda: not cluster.redis.client.keys("*:lea[sv]*"), timeout=60, interval=0.5)
        lasting = [key for key in cluster.redis.client.scan_iter() if cluster.redis.client.ttl(key) == -1]
        return {
            "megabytes": server.memory_info().rss >> 20,
            "files": server.num_fds(),
            "redis_keys": len(lasting),
        }

    before, after = level_after(connects // 5), level_after(connects)
    assert after["redis_keys"] <= before["redis_keys"], (before, after)
    assert after["files"] <= before["files"] + 5, (before, after)  # a pool may have opened another connection
    assert after["megabytes"] <= before["megabytes"] * 1.1, (before, after)
    return {"connects": connects, "before": before, "after": after}
