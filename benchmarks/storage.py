"""Work that is mostly the database's: many sends, and an import."""

import csv
import time
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

from benchmarks.contenders import Belfry
from benchmarks.figures import Figure
from benchmarks.sizes import Size
from benchmarks.tables import NOTIFICATIONS
from tests.harness import eventually


def many_sends(size: Size) -> Iterator[Figure]:
    batches = size.of(40, tiny=1)
    with ExitStack() as stack:
        belfry = Belfry(stack, size, people=1)
        people, began = belfry.add_people(size.of(10_000, tiny=200)), time.monotonic()
        for batch in range(batches):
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
        eventually(lambda: _stored(belfry) == batches * 1000, 300, interval=0.2)
        rate = batches * 1000 / (time.monotonic() - began)
        yield _rate("Distinct notifications through the batch call, until stored", rate, at_least=2000)


def backfill(size: Size) -> Iterator[Figure]:
    imported = size.of(300_000, tiny=100)
    with ExitStack() as stack:
        belfry = Belfry(stack, size, people=1)
        people, file, now = (
            belfry.add_people(size.of(10_000, tiny=200)),
            belfry.site.folder / "old.csv",
            datetime.now(UTC),
        )
        with file.open("w", newline="") as opened:
            rows = csv.writer(opened)
            rows.writerow(
                ["id", "recipient", "type", "actor", "entity_type", "entity_id", "read", "created_at"]
            )
            for n in range(imported):
                when = now - timedelta(minutes=imported - n)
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
        rate = imported / (time.monotonic() - began)
        assert _stored(belfry) == imported
        yield _rate("`import_notifications`, 300,000 rows of CSV", rate, at_least=10_000)


def _stored(belfry: Belfry) -> int:
    [(count,)] = belfry.database.execute(f"SELECT count(*) FROM {NOTIFICATIONS}")
    return count


def _rate(work: str, rate: float, *, at_least: int) -> Figure:
    return Figure(work, f"{round(rate, -2):,.0f} a second", f"{at_least:,} a second", rate >= at_least)
