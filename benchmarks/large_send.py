"""One send to 100,000 users: beside the release, beside a bare insert, and with mentions overtaking it."""

import itertools
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from statistics import median

import psutil
import psycopg

from benchmarks.contenders import Belfry
from benchmarks.figures import Figure, latency, ratio
from benchmarks.generator import Generator
from benchmarks.sizes import Size
from benchmarks.tables import MAY_GROW_WITH_RECIPIENTS
from benchmarks.turns import alternately
from core.db.batches import batched
from tests.harness import eventually

CONNECTIONS = 2  # a worker gives one send to two processes
MENTIONS_AT_ONCE = 10
MOST_OVERTAKEN_SENDS = 12

_WRITTEN_SINCE = "xmin::text::bigint > {transaction}"


def hundred_thousand_users(size: Size) -> Iterator[Figure]:
    recipients, mentioned = size.of(100_000, tiny=2000), size.of(100, tiny=MENTIONS_AT_ONCE)
    with ExitStack() as stack:
        ours, released = (
            Belfry(stack, size, people=mentioned, released=released) for released in (False, True)
        )
        for belfry in (ours, released):
            people = belfry.add_people(recipients)
            belfry.wait_for(belfry.announce("Warm", people[:1000]), created=1000)
        workers = psutil.Process(ours.site.workers[0].pid).children()
        megabytes = [_largest(workers)]

        def timed_send(belfry: Belfry, message: str) -> float:
            def is_done() -> bool:
                megabytes.append(_largest(workers))
                return belfry.is_done(send_id)

            began = time.monotonic()
            send_id = belfry.announce(message, people)
            eventually(is_done, 300, interval=0.1)  # seldom, since asking costs CPU too
            seconds = time.monotonic() - began
            belfry.wait_for(send_id, created=recipients)
            belfry.database.execute("VACUUM ANALYZE")  # or autovacuum would do it during the other's turn
            return seconds

        for belfry in (ours, released):
            timed_send(belfry, "First")  # which also makes each recipient's room
        times: dict[Belfry, list[float]] = {ours: [], released: []}
        inserts = []
        for turn, belfry in alternately(ours, released, turns=size.of(3, tiny=1)):
            [(transaction,)] = belfry.database.execute("SELECT txid_current()")
            times[belfry].append(timed_send(belfry, f"Number {turn}"))
            if belfry is ours:
                inserts.append(_insert_again(ours, recipients, after=transaction))

        work = "One send to 100,000 users"
        yield _over(f"{work}, over the release's", times[ours], times[released], at_most=1)
        yield _over(f"{work}, over a bare insert of its rows", times[ours], inserts, at_most=2)
        least, most = min(megabytes), max(megabytes)
        work = "The largest worker process, after a send to 1,000 and during four to 100,000"
        yield Figure(work, f"{least:.0f} to {most:.0f} MB", "flat: within 10%", most <= 1.1 * least)

        generator = stack.enter_context(Generator())
        generator.connect([*map(ours.socket, range(mentioned))], rate=200)
        overtaking = list(itertools.islice(_overtaking(ours, generator, people, size), mentioned))
        yield latency("A mention during a send to 100,000 users", overtaking, under=250)


def with_every_rule(size: Size) -> Iterator[Figure]:
    """Two types with the same words, sent by turns to the members of one room."""
    recipients, locales = size.of(100_000, tiny=1200), itertools.cycle(["en", "pl", "pt-BR"])
    with ExitStack() as stack:
        belfry = Belfry(stack, size, people=0)
        api, people = belfry.site.api, [f"r{number}" for number in range(recipients)]
        api.put("/rooms/team:all", json={"visibility": "members"}).raise_for_status()
        for batch in batched(people, 1000):
            users = [{"id": user_id, "locale": next(locales)} for user_id in batch]
            api.post("/users/bulk", json={"users": users}).raise_for_status()
            api.post("/rooms/team:all/members", json={"add": batch}).raise_for_status()
        rules = {
            "throttle": {"limit": 100, "window": 3600},
            "translations": {"pl": "Nowość", "pt": "Novidade"},
        }
        api.put("/types/plain", json={"template": "News"}).raise_for_status()
        api.put("/types/rich", json={"template": "News", **rules}).raise_for_status()
        api.put("/tenants/acme", json={"name": "Acme"}).raise_for_status()
        fields = {"plain": {}, "rich": {"within": "team:all", "tenant": "acme"}}

        def timed_send(kind: str, turn: int) -> float:
            belfry.database.execute("VACUUM ANALYZE")
            began = time.monotonic()
            send_id = belfry.announce("", people, type=kind, dedupe_key=f"{kind} {turn}", **fields[kind])
            eventually(lambda: belfry.is_done(send_id), 300, interval=0.1)
            seconds = time.monotonic() - began
            belfry.wait_for(send_id, created=recipients)
            return seconds

        timed_send("rich", -1)  # which also makes each recipient's room
        times: dict[str, list[float]] = {"plain": [], "rich": []}
        for turn, kind in alternately("plain", "rich", turns=size.of(3, tiny=1)):
            times[kind].append(timed_send(kind, turn))
        work = "A send to 100,000 with `within`, a tenant, a throttle and three languages, over a plain one"
        yield _over(work, times["rich"], times["plain"], at_most=1.5)


def _largest(processes: list[psutil.Process]) -> float:
    return max(process.memory_info().rss for process in processes) / 1e6


def _over(work: str, ours: list[float], theirs: list[float], *, at_most: float) -> Figure:
    value = median(a / b for a, b in zip(ours, theirs, strict=True))
    return ratio(work, value, f"{median(ours):.1f} s against {median(theirs):.1f} s", at_most=at_most)


def _insert_again(belfry: Belfry, rows: int, *, after: int) -> float:
    """Takes out the rows written after that transaction, and returns the seconds it takes to put them back.

    Each connection inserts its share in one transaction, with one statement for each table.
    """
    of_the_send, share = _WRITTEN_SINCE.format(transaction=after), rows // CONNECTIONS
    tables = [
        table
        for table in MAY_GROW_WITH_RECIPIENTS
        if belfry.database.execute(f"SELECT 1 FROM {table} WHERE {of_the_send} LIMIT 1").fetchall()
    ]
    assert tables, "The send wrote no rows. See benchmarks/tables.py."

    def insert(connection: psycopg.Connection) -> None:
        with connection.transaction():
            for table in tables:
                assert connection.execute(f"INSERT INTO {table} SELECT * FROM same_{table}").rowcount == share

    with ExitStack() as stack, ThreadPoolExecutor(CONNECTIONS) as threads:
        url = belfry.site.database_url
        connections = [stack.enter_context(psycopg.connect(url, autocommit=True)) for _ in range(CONNECTIONS)]
        for table in tables:
            for number, connection in enumerate(connections):
                connection.execute(
                    f"""CREATE TEMPORARY TABLE same_{table} AS SELECT * FROM {table} WHERE {of_the_send}
                        ORDER BY tableoid, ctid LIMIT {share} OFFSET {number * share}"""
                )
            removed = belfry.database.execute(f"DELETE FROM {table} WHERE {of_the_send}").rowcount
            assert removed == rows, f"The send wrote {removed} rows of {table}. See benchmarks/tables.py."
        belfry.database.execute("VACUUM ANALYZE")
        began = time.monotonic()
        list(threads.map(insert, connections))
        seconds = time.monotonic() - began
    belfry.database.execute("VACUUM ANALYZE")
    return seconds


def _overtaking(belfry: Belfry, generator: Generator, people: list[str], size: Size) -> Iterator[float]:
    """The times of mentions, 20 a second. They count only if the large send was still going after them."""
    posts = itertools.count()

    def mention(post: int) -> dict[str, object]:
        user = post % len(belfry.tokens)
        entity = {"type": "post", "id": post}
        return belfry.notification(range(user, user + 1), type="mention", actor=people[0], entity=entity)

    for number in range(MOST_OVERTAKEN_SENDS):
        send_id, is_done = belfry.announce(f"Overtaken {number}", people), False
        while not is_done:
            times = generator.send([mention(next(posts)) for _ in range(MENTIONS_AT_ONCE)], rate=20)[
                "delivered"
            ]
            is_done = belfry.is_done(send_id)
            if not is_done or size.is_tiny:  # a tiny send is over before anything can overtake it
                yield from times
    raise RuntimeError("The large sends ended before enough mentions had overtaken them.")
