"""What each recipient of a send costs on disk, here and in the release."""

import secrets
from collections.abc import Iterator
from contextlib import ExitStack
from typing import NamedTuple

from benchmarks.contenders import Belfry
from benchmarks.figures import Figure
from benchmarks.sizes import Size

SMALL_DATA, LARGE_DATA = 250, 16_384  # bytes, as compact JSON

# After a checkpoint, the first change to each page writes the whole page to the WAL. That cost depends on
# when the checkpoint falls, so none may fall here. A vacuum would write WAL of its own, and free space.
_UNDISTURBED = {"checkpoint_timeout": "1d", "max_wal_size": "16GB", "autovacuum": "off"}
_USED = "SELECT pg_database_size(current_database()), pg_current_wal_insert_lsn() - '0/0'"


class Cost(NamedTuple):
    """Bytes for each recipient."""

    growth: float
    wal: float


def for_each_recipient(size: Size) -> Iterator[Figure]:
    (small, large), (released_small, released_large) = (
        _costs(size, released=released) for released in (False, True)
    )
    work = "for each recipient of a send to 10,000, with"
    yield _bytes(
        f"Database growth {work} 250 bytes of `data`", small.growth, released_small.growth, at_most=500
    )
    yield _bytes(f"WAL {work} 250 bytes of `data`", small.wal, released_small.wal, at_most=1000)
    yield _bytes(f"Database growth {work} 16 KB of `data`", large.growth, released_large.growth, at_most=800)


def _costs(size: Size, *, released: bool) -> tuple[Cost, Cost]:
    with ExitStack() as stack:
        belfry = Belfry(stack, size, people=1, released=released)
        for name, value in _UNDISTURBED.items():
            belfry.database.execute(f"ALTER SYSTEM SET {name} = '{value}'")
        belfry.database.execute("SELECT pg_reload_conf()")
        people = belfry.add_people(size.of(10_000, tiny=20))
        _cost(belfry, people, SMALL_DATA, sends=1)  # makes each recipient's room
        # An index grows in steps, as its pages split, so one send alone would be lucky or unlucky.
        return _cost(belfry, people, SMALL_DATA, sends=4), _cost(belfry, people, LARGE_DATA, sends=2)


def _cost(belfry: Belfry, people: list[str], data_bytes: int, *, sends: int) -> Cost:
    [(size_before, wal_before)] = belfry.database.execute(_USED)
    for _ in range(sends):
        # Random letters, in which PostgreSQL's compression finds nothing that repeats.
        text = secrets.token_urlsafe(data_bytes)[: data_bytes - len('{"text":""}')]
        send_id = belfry.announce(secrets.token_hex(8), people, data={"text": text})
        belfry.wait_for(send_id, created=len(people))
    [(size_after, wal_after)] = belfry.database.execute(_USED)
    stored = sends * len(people)
    return Cost(growth=(size_after - size_before) / stored, wal=float(wal_after - wal_before) / stored)


def _bytes(work: str, ours: float, released: float, *, at_most: int) -> Figure:
    return Figure(work, f"{ours:,.0f} B ({released:,.0f} B)", f"at most {at_most:,} B", ours <= at_most)
