"""More sockets than one process holds, and all of one process's coming back at once."""

import json
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import psutil

from benchmarks.contenders import Belfry
from benchmarks.figures import Figure, spread
from benchmarks.generator import Generator, Json
from benchmarks.needs import node
from benchmarks.sizes import Size
from tests.harness import eventually

SOCKETS_A_PROCESS = 10_000


def server_death(size: Size) -> Iterator[Figure]:
    clients = size.of(SOCKETS_A_PROCESS, tiny=20)
    with ExitStack() as stack:
        belfry = Belfry(stack, size, people=clients, web=2)
        doomed, heir = belfry.site.webs
        command = [node(), Path(__file__).with_name("crowd.js")]
        crowd = stack.enter_context(
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        )
        stack.callback(crowd.kill)
        assert crowd.stdout is not None
        print(
            json.dumps({"first": doomed.ws_url, "url": heir.url, "tokens": belfry.tokens}),
            file=crowd.stdin,
            flush=True,
        )
        assert crowd.stdout.readline() == "connected\n", "The clients did not all connect."

        doomed.kill()
        began = time.monotonic()
        assert crowd.stdout.readline() == "back\n", "The clients did not all come back."
        seconds = time.monotonic() - began
        api = belfry.site.client(belfry.site.key, web=1)
        eventually(lambda: api.get("/connections").json()["total_connections"] == clients, 60)
        yield Figure(
            "10,000 clients back on one process after a server's death",
            f"{seconds:.0f} s",
            "within 30 s",
            seconds <= 30,
        )


def five_processes(size: Size) -> Iterator[Figure]:
    """A generator, with a loopback address of its own, for each web process. The first makes the call."""
    webs, sockets = size.of(5, tiny=2), size.of(SOCKETS_A_PROCESS, tiny=10)
    with ExitStack() as stack, ThreadPoolExecutor(webs) as threads:
        belfry = Belfry(stack, size, people=webs * sockets, web=webs)
        generators = [stack.enter_context(Generator()) for _ in range(webs)]

        def connect(web: int) -> None:
            numbers = range(web * sockets, (web + 1) * sockets)
            plans = [belfry.socket(number, web) | {"address": f"127.0.0.{web + 2}"} for number in numbers]
            generators[web].connect(plans, rate=330)

        def deliver(step: Json) -> float:
            steps = [step, *[step | {"listen": True}] * (webs - 1)]
            at = time.time() + 0.5  # by when every generator must have read what to expect
            results = threads.map(lambda one, its: one.send([its], rate=1, at=at), generators, steps)
            return max(result["delivered"][0] for result in results)

        for web in range(webs):
            connect(web)
        times = [deliver(belfry.room_event(sockets)) for _ in range(size.of(20, tiny=1))]
        memory = sum(psutil.Process(web.pid).memory_info().rss for web in belfry.site.webs)
        yield Figure(
            "One room event to 50,000 sockets on five processes",
            f"{spread(times)}, in {memory / 1e9:.1f} GB",
            "all get it",
            met=True,  # the generators fail on a missing frame
        )
