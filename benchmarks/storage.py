"""Work that is mostly the database's: a large send, many sends, and an import."""

import csv
import time
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from statistics import median

import psutil

from benchmarks.contenders import Belfry
from benchmarks.figures import Figure, latency, ratio
from benchmarks.generator import Generator
from tests.harness import eventually

RECIPIENTS = 100_000
ROUNDS = 3
BATCHES = 40
IMPORTED = 300_000

_STORED = ("notifications_notification", "realtime_event", "notifications_delivery")


def large_send() -> Iterator[Figure]:
    with ExitStack() as stack:
        belfry, generator = Belfry(stack, people=100), stack.enter_context(Generator())
        api, database = belfry.site.api, belfry.database
        people = belfry.add_people(RECIPIENTS)
        generator.connect([*map(belfry.socket, range(100))], rate=200)
        workers = psutil.Process(belfry.site.workers[0].pid).children()
        megabytes: list[float] = []

        def send(message: str) -> str:
            body = {"type": "system", "message": message, "recipients": people}
            return f"/sends/{api.post('/notifications', json=body).raise_for_status().json()['id']}"

        def is_done(path: str) -> bool:
            megabytes.append(max(each.memory_info().rss for each in workers) / 1e6)
            return api.get(path).json()["status"] == "done"

        api.post(
            "/notifications", json={"type": "system", "message": "Warm", "recipients": people[:1000]}
        ).raise_for_status()
        belfry.wait_until_sent()
        megabytes.append(max(each.memory_info().rss for each in workers) / 1e6)
        first = send("First")  # which also makes each recipient's room and inbox
        mentions = [
            belfry.notification(
                range(each, each + 1), type="mention", actor="r0", entity={"type": "post", "id": each}
            )
            for each in range(100)
        ]
        overtaking = generator.send(mentions, rate=20)["delivered"]
        assert not is_done(first), "The fan-out ended before the mentions did."
        eventually(lambda: is_done(first), 300, interval=0.1)
        yield latency("A mention during a send to 100,000 users", overtaking, under=250)

        sends, inserts = [], []
        for number in range(ROUNDS):
            database.execute("VACUUM ANALYZE")
            [(since,)], began = database.execute("SELECT now()"), time.monotonic()
            path = send(f"Number {number}")
            eventually(lambda path=path: is_done(path), 300, interval=0.1)
            sends.append(time.monotonic() - began)
            inserts.append(_insert_again(belfry, since))
        yield ratio(
            "One send to 100,000 users, over a bare insert of its rows",
            median(a / b for a, b in zip(sends, inserts, strict=True)),
            f"{median(sends):.1f} s against {median(inserts):.1f} s",
            at_most=2.5,
        )
        least, most = min(megabytes), max(megabytes)
        work = "The largest worker process, after a send to 1,000 and during four to 100,000"
        yield Figure(work, f"{least:.0f} to {most:.0f} MB", "flat: within 10%", most <= 1.1 * least)


def _insert_again(belfry: Belfry, since: datetime) -> float:
    """Takes a send's rows out, and returns the seconds in which one statement a table puts them back."""
    database = belfry.database
    for table in _STORED:
        database.execute(
            f"CREATE TEMPORARY TABLE same_{table} AS SELECT * FROM {table} WHERE created_at >= %s", [since]
        )
        assert database.execute(f"DELETE FROM {table} WHERE created_at >= %s", [since]).rowcount == RECIPIENTS
    database.execute("VACUUM ANALYZE")
    began = time.monotonic()
    with database.transaction():
        for table in _STORED:
            database.execute(f"INSERT INTO {table} SELECT * FROM same_{table}")
    seconds = time.monotonic() - began
    database.execute(f"DROP TABLE {', '.join(f'same_{table}' for table in _STORED)}")
    return seconds


def many_sends() -> Iterator[Figure]:
    with ExitStack() as stack:
        belfry = Belfry(stack, people=1)
        people, began = belfry.add_people(10_000), time.monotonic()
        for batch in range(BATCHES):
            sends = [
                {
                    "type": "comment",
                    "actor": "u0",
                    "entity": {"type": "post", "id": n},
                    "recipients": [people[n % len(people)]],
                }
                for n in range(1000 * batch, 1000 * (batch + 1))
            ]
            while (
                answer := belfry.site.api.post("/notifications/batch", json={"sends": sends})
            ).status_code == 429:
                time.sleep(0.2)
            answer.raise_for_status()
        eventually(lambda: _stored(belfry) == BATCHES * 1000, 300, interval=0.2)
        rate = BATCHES * 1000 / (time.monotonic() - began)
        yield _rate("Distinct notifications through the batch call, until stored", rate, at_least=2000)


def backfill() -> Iterator[Figure]:
    with ExitStack() as stack:
        belfry = Belfry(stack, people=1)
        people, file, now = belfry.add_people(10_000), belfry.site.folder / "old.csv", datetime.now(UTC)
        with file.open("w", newline="") as opened:
            rows = csv.writer(opened)
            rows.writerow(
                ["id", "recipient", "type", "actor", "entity_type", "entity_id", "read", "created_at"]
            )
            for n in range(IMPORTED):
                when = now - timedelta(minutes=IMPORTED - n)
                rows.writerow(
                    [
                        n,
                        people[n % 9973],
                        "like",
                        people[n % 101],
                        "post",
                        n // 7,
                        n % 3 > 0,
                        when.isoformat(),
                    ]
                )
        began = time.monotonic()
        belfry.site.manage("import_notifications", file, timeout=600)
        rate = IMPORTED / (time.monotonic() - began)
        assert _stored(belfry) == IMPORTED
        yield _rate("`import_notifications`, 300,000 rows of CSV", rate, at_least=10_000)


def _stored(belfry: Belfry) -> int:
    [(count,)] = belfry.database.execute("SELECT count(*) FROM notifications_notification")
    return count


def _rate(work: str, rate: float, *, at_least: int) -> Figure:
    return Figure(work, f"{round(rate, -2):,.0f} a second", f"{at_least:,} a second", rate >= at_least)
