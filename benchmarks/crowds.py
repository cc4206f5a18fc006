"""More sockets than one process holds, and all of one process's coming back at once."""

import json
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import psutil

from benchmarks.contenders import Belfry, node
from benchmarks.figures import Figure, spread
from benchmarks.generator import Generator, Json
from tests.harness import eventually

SOCKETS_A_PROCESS = 10_000


def server_death() -> Iterator[Figure]:
    with ExitStack() as stack:
        belfry = Belfry(stack, people=SOCKETS_A_PROCESS, web=2)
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
        assert crowd.stdout.readline() == "connected\n"

        doomed.kill()
        began = time.monotonic()
        assert crowd.stdout.readline() == "back\n"
        seconds = time.monotonic() - began
        eventually(
            lambda: (
                belfry.site.client(belfry.site.key, web=1).get("/connections").json()["total_connections"]
                == SOCKETS_A_PROCESS
            )
        )
        yield Figure(
            "10,000 clients back on one process after a server's death",
            f"{seconds:.0f} s",
            "within 30 s",
            seconds <= 30,
        )


def five_processes() -> Iterator[Figure]:
    """A generator, with a loopback address of its own, for each web process. The first makes the call."""
    with ExitStack() as stack, ThreadPoolExecutor(5) as threads:
        belfry = Belfry(stack, people=5 * SOCKETS_A_PROCESS, web=5)
        generators = [stack.enter_context(Generator()) for _ in range(5)]

        def connect(web: int) -> None:
            numbers = range(web * SOCKETS_A_PROCESS, (web + 1) * SOCKETS_A_PROCESS)
            plans = [belfry.socket(number, web) | {"address": f"127.0.0.{web + 2}"} for number in numbers]
            generators[web].connect(plans, rate=330)

        def deliver(step: Json) -> float:
            steps = [step, *[step | {"listen": True}] * 4]
            at = time.time() + 0.2
            results = threads.map(lambda one, its: one.send([its], rate=1, at=at), generators, steps)
            return max(each["delivered"][0] for each in results)

        for web in range(5):
            connect(web)
        times = [deliver(belfry.room_event(SOCKETS_A_PROCESS)) for _ in range(20)]
        memory = sum(psutil.Process(web.pid).memory_info().rss for web in belfry.site.webs)
        yield Figure(
            "One room event to 50,000 sockets on five processes",
            f"{spread(times)}, in {memory / 1e9:.1f} GB",
            "all get it",
            met=True,  # the generators fail on a missing frame
        )
