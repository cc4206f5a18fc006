"""What an occurrence in each recipient's zone costs, and what schedules cost while they wait."""

import itertools
import time
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from statistics import median

import psutil

from benchmarks.contenders import Belfry
from benchmarks.figures import Figure, ratio, rounded
from benchmarks.sizes import Size
from benchmarks.turns import alternately
from core.db.batches import batched
from tests.harness import eventually

# No two of these have the same offset, so each needs a pass of its own.
_ZONES = [
    *(f"Etc/GMT{hours:+d}" for hours in range(-14, 12)),
    *("Asia/Kabul", "Asia/Kolkata", "Asia/Kathmandu", "Australia/Darwin"),
]
_MOST_IDLE_GROWTH = 1.25  # An idle worker's few milliseconds vary by about this much.

# It prints when it began, on a clock that all processes share.
_PASSES = """
import time
from django.conf import settings
from core.db.transactions import atomic
from notifications.models import Schedule
from notifications.schedules import work
schedule, began = Schedule.objects.get(), time.monotonic()
while schedule.due_at:
    atomic(work.advance)(schedule, schedule.due_at, settings.BELFRY_CHUNK_SIZE)
print(began)
"""
_COPY = """
    INSERT INTO notifications_schedule (key, {columns})
    SELECT 'waiting:' || number, {columns} FROM notifications_schedule, generate_series(2, %s) AS number
"""
_COPIED = (
    "send, start, timezone, rule, audience, actor_id, subject_id, size, anchor, passed, upcoming,"
    " checked_at, reached, due_at, error, created_at"
)


def occurrence_in_thirty_zones(size: Size) -> Iterator[Figure]:
    """An occurrence takes a day to go round the world. Here its passes follow each other without a pause.

    A command makes them, by the worker's own code, and the site's worker delivers the sends.
    """
    recipients, zones = size.of(100_000, tiny=300), itertools.cycle(_ZONES)
    with ExitStack() as stack:
        belfry = Belfry(stack, size, people=0)
        api = belfry.site.api
        for batch in batched(range(recipients), 1000):
            users = [{"id": f"r{number}", "timezone": next(zones)} for number in batch]
            api.post("/users/bulk", json={"users": users}).raise_for_status()

        def plain(send: dict[str, object]) -> float:
            began = time.monotonic()
            api.post("/notifications", json=send).raise_for_status()
            return began

        def scheduled(send: dict[str, object]) -> float:
            # Its time is days ahead, so the worker's own sweep leaves it alone.
            start = (datetime.now(UTC) + timedelta(days=7)).replace(tzinfo=None).isoformat()
            body = {"send": send, "start": start, "timezone": "recipient"}
            api.delete("/schedules/world")
            api.put("/schedules/world", json=body).raise_for_status()
            return float(belfry.site.manage("shell", "-v", "0", "-c", _PASSES).stdout.split()[-1])

        def timed(kind: str, turn: int) -> float:
            belfry.database.execute("VACUUM ANALYZE")
            message = f"{kind} {turn}"
            send = {"type": "system", "message": message, "everyone": True}
            began = (plain if kind == "plain" else scheduled)(send)
            unfinished = "SELECT 1 FROM notifications_send WHERE due_at IS NOT NULL LIMIT 1"
            eventually(lambda: not belfry.database.execute(unfinished).fetchall(), 300, interval=0.05)
            seconds = time.monotonic() - began
            [(created,)] = belfry.database.execute(
                "SELECT sum(online + offline) FROM notifications_send JOIN notifications_content USING (id)"
                " WHERE message = %s",
                [message],
            )
            assert created == recipients, created
            return seconds

        timed("plain", -1)  # It also makes each recipient's room.
        times: dict[str, list[float]] = {"plain": [], "scheduled": []}
        for turn, kind in alternately("plain", "scheduled", turns=size.of(3, tiny=1)):
            times[kind].append(timed(kind, turn))
    ours, usual = median(times["scheduled"]), median(times["plain"])
    row = "An occurrence for 100,000 users in 30 zones, over a plain send"
    yield ratio(row, ours / usual, f"{rounded(ours)} s and {rounded(usual)} s", at_most=1.5)


def waiting_schedules(size: Size) -> Iterator[Figure]:
    seconds = size.of(30, tiny=2)
    with ExitStack() as stack:
        belfry = Belfry(stack, size, people=0)
        start = (datetime.now(UTC) + timedelta(days=7)).replace(tzinfo=None).isoformat()
        send = {"type": "system", "message": "Plan your week", "everyone": True}
        body = {"send": send, "start": start, "timezone": "recipient", "rule": "FREQ=WEEKLY"}
        belfry.site.api.put("/schedules/waiting:1", json=body).raise_for_status()
        worker = psutil.Process(belfry.site.workers[0].pid)

        def idle_milliseconds() -> float:
            """Returns the CPU time of the worker and of the database's connections, for each second."""
            belfry.database.execute("VACUUM ANALYZE")
            backends = belfry.database.execute(
                "SELECT pid FROM pg_stat_activity WHERE datname = current_database()"
                " AND backend_type = 'client backend'"
            )
            processes = [worker, *worker.children(), *(psutil.Process(pid) for (pid,) in backends)]
            before = sum(sum(process.cpu_times()[:2]) for process in processes)
            time.sleep(seconds)
            return (sum(sum(process.cpu_times()[:2]) for process in processes) - before) * 1000 / seconds

        idle_milliseconds()  # The worker finishes starting meanwhile.
        one = idle_milliseconds()
        belfry.database.execute(_COPY.format(columns=_COPIED), [size.of(100_000, tiny=100)])
        many = idle_milliseconds()
    row = "An idle worker and its database with 100,000 waiting schedules, over one"
    measured = f"{rounded(many)} and {rounded(one)} ms of CPU a second"
    yield ratio(row, many / max(one, 1), measured, at_most=_MOST_IDLE_GROWTH)
