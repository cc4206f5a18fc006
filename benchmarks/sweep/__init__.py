"""Times every route, socket command, page and command, at the usual size and at ten times that.

`data` fills the site, `examples` says what to ask, and `probe` lists what there is and times it.
"""

import json
import math
import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

from benchmarks.contenders import Belfry
from benchmarks.figures import Figure, rounded
from benchmarks.sizes import Size
from tests.harness.commands import OPEN_SITE

_GROWTH = 10
_RUNS = 3
_NAMED = 5
# Below this many milliseconds, a ratio says more about the machine's noise than about the work.
_LEAST_STEEP = 5
_ENV = OPEN_SITE | {
    "BELFRY_OUTBOUND": "false",
    "BELFRY_WEB_PUSH_PRIVATE_NETWORKS": "127.0.0.1",
    "BELFRY_WEBHOOK_PRIVATE_NETWORKS": "127.0.0.1",
}


class Timing(NamedTuple):
    milliseconds: float
    queries: int = 0
    rows: int = 0  # that PostgreSQL read
    # True for work that is meant to grow with the data, such as a backup or an export.
    reads_everything: bool = False


def everything(size: Size) -> Iterator[Figure]:
    unit = size.of(10, tiny=1)
    with ExitStack() as stack:
        belfry = Belfry(stack, size, people=1, env=_ENV)
        usual = _measure(belfry, 0, unit, runs=size.of(_RUNS, tiny=0))
        large = usual if size.is_tiny else _measure(belfry, unit, _GROWTH * unit, runs=_RUNS)

    if not size.is_tiny:
        for name, (milliseconds, queries, rows, _) in sorted(
            large.items(), key=lambda row: -row[1].milliseconds
        ):
            before = usual[name]
            print(
                f"  {before.milliseconds:7.1f} {milliseconds:7.1f} ms  {before.queries:4} {queries:4} queries"
                f"  {before.rows:7} {rows:7} rows  {name}"
            )

    def steepness(name: str) -> float:
        return large[name].milliseconds / max(usual[name].milliseconds, _LEAST_STEEP)

    def listed(names: list[str]) -> str:
        return "; ".join(
            f"`{name}` {rounded(usual[name].milliseconds)} and {rounded(large[name].milliseconds)} ms"
            for name in names[:_NAMED]
        )

    slowest = sorted(large, key=lambda name: -large[name].milliseconds)
    bounded = [name for name in slowest if not large[name].reads_everything]
    sizes = "at the usual size and at ten times that"
    yield Figure("Sweep: calls, pages and commands timed", f"{len(large)}")
    yield Figure(f"Sweep: the slowest, {sizes}", listed(bounded))
    yield Figure(f"Sweep: the steepest, {sizes}", listed(sorted(bounded, key=steepness, reverse=True)))
    yield Figure(
        f"Sweep: the slowest of those that read all of their subject, {sizes}",
        listed([name for name in slowest if large[name].reads_everything]),
    )


def _measure(belfry: Belfry, start: int, stop: int, *, runs: int) -> dict[str, Timing]:
    site = belfry.site
    output = site.folder / "sweep.json"
    arguments = f"{start}, {stop}, {site.url!r}, {str(output)!r}, runs={runs}"
    program = f"from benchmarks.sweep.probe import main; main({arguments})"
    site.manage("shell", "-v0", "-c", program, env={"BELFRY_LOG_LEVEL": "ERROR"}, timeout=900)
    found = json.loads(output.read_text())
    timings = {name: Timing(*numbers) for name, numbers in found["timings"].items()}
    return timings | _gateway_commands(belfry, found["token"], found["gateway"])


def _gateway_commands(belfry: Belfry, token: str, commands: dict[str, object]) -> dict[str, Timing]:
    """The gateway answers these itself, so they are timed on a real socket."""
    best: dict[str, float] = {}
    for _ in range(3):
        with belfry.site.socket() as socket:
            steps = {"auth": partial(socket.authenticate, {"token": token})}
            steps |= {name: partial(socket.call, name, data) for name, data in commands.items()}
            for name, step in steps.items():
                began = time.perf_counter()
                answer = step()
                best[name] = min(best.get(name, math.inf), 1000 * (time.perf_counter() - began))
                assert name == "auth" or answer["event"] != "error", answer
    return {f"socket {name}": Timing(milliseconds) for name, milliseconds in best.items()}
