"""`migrate` on a large database that version 0.1.0 made, which is the longest upgrade."""

import os
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import Any

import psutil

from benchmarks.contenders import Belfry
from benchmarks.figures import Figure
from benchmarks.sizes import Size
from benchmarks.tables import NOTIFICATIONS
from scripts.environment import ROOT
from tests.harness import commands
from tests.harness.releases import RELEASES

_COPIES = """
    WITH RECURSIVE counter (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter WHERE n < {count})
    INSERT INTO {table} ({columns}) SELECT {values} FROM counter CROSS JOIN {table}
"""


def million_notifications(size: Size) -> Iterator[Figure]:
    for name, embedded in (("PostgreSQL", False), ("SQLite", True)):
        with ExitStack() as stack:
            belfry = Belfry(
                stack, size, people=1, released=True, release=RELEASES["0.1.0"], embedded=embedded
            )
            belfry.wait_for(belfry.announce("Hello", ["u0"], data={"text": "x" * 239}), created=1)
            for process in belfry.site.processes:
                process.terminate()
            database = _open_sqlite(stack, belfry) if embedded else belfry.database
            rows = size.of(1_000_000, tiny=100)
            _fill(database, rows, embedded=embedded)

            used = partial(_file_bytes if embedded else _database_bytes, belfry)
            before = used()
            seconds, most_disk, most_memory = _migrate(belfry, used)
            assert database.execute(f"SELECT count(*) FROM {NOTIFICATIONS}").fetchone() == (rows,)
            yield Figure(
                f"The upgrade of 1,000,000 notifications on {name}",
                f"{seconds:.0f} s, with {(most_disk - before) / 1e6:,.0f} MB of spare disk beside "
                f"{before / 1e6:,.0f} MB, in {most_memory / 1e6:.0f} MB of memory",
            )


def _open_sqlite(stack: ExitStack, belfry: Belfry) -> sqlite3.Connection:
    file = belfry.site.data_dir / "belfry.sqlite3"
    return stack.enter_context(closing(sqlite3.connect(file, isolation_level=None)))


def _fill(database: Any, rows: int, *, embedded: bool) -> None:
    """Copies of the one notification, for 10,000 users. Half are of sends to all, half of sends to one."""
    as_id = "printf('%032x', {})" if embedded else "lpad(to_hex({}), 32, '0')::uuid"
    send = f"CASE WHEN n > {rows // 2} THEN n ELSE n / 10000 END"
    changed = {
        "id": as_id.format("n"),
        "send_id": as_id.format(send),
        "fingerprint": as_id.format(send),
        "user_id": "'r' || (n % 10000)",
        "seq": "n / 10000",
    }
    names = [column[0] for column in database.execute(f"SELECT * FROM {NOTIFICATIONS} LIMIT 0").description]
    database.execute(
        _COPIES.format(
            count=rows - 1,
            table=NOTIFICATIONS,
            columns=", ".join(f'"{name}"' for name in names),
            values=", ".join(changed.get(name, f'"{name}"') for name in names),
        )
    )
    database.execute("PRAGMA wal_checkpoint(TRUNCATE)" if embedded else "ANALYZE")


def _migrate(belfry: Belfry, used: Callable[[], int]) -> tuple[float, int, int]:
    """Its seconds, and the most bytes of disk and of memory in use meanwhile."""
    command, env = (
        [sys.executable, ROOT / "manage.py", "migrate"],
        commands.child_environment(belfry.site.env),
    )
    began, disk, memory = time.monotonic(), 0, 0
    with psutil.Popen(command, env=env, stdout=subprocess.DEVNULL) as migrating:
        while migrating.poll() is None:
            with suppress(psutil.NoSuchProcess, FileNotFoundError):
                disk, memory = max(disk, used()), max(memory, migrating.memory_info().rss)
            time.sleep(0.2)
    assert migrating.returncode == 0, "`migrate` failed."
    return time.monotonic() - began, disk, memory


def _database_bytes(belfry: Belfry) -> int:
    [(size,)] = belfry.database.execute("SELECT pg_database_size(current_database())")
    return size


def _file_bytes(belfry: Belfry) -> int:
    return sum(map(os.path.getsize, belfry.site.data_dir.glob("belfry.sqlite3*")))
