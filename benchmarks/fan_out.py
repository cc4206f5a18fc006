"""Many sockets on one process: Belfry beside its peers."""

import signal
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from benchmarks.contenders import PROBES, Belfry, Contender, Nchan, SocketIo, Textbook, cpu_seconds
from benchmarks.figures import Figure, latency, percentile, ratio, rounded, spread
from benchmarks.generator import Generator, Json
from benchmarks.sizes import Size
from benchmarks.turns import Turns, take_turns
from tests.harness import eventually
from tests.harness.machine import scratch_folder


def thousand_sockets(size: Size) -> Iterator[Figure]:
    sockets = size.of(1000, tiny=10)
    with ExitStack() as stack:
        belfry, *kin = _three_belfries(stack, size, sockets)
        everyone = [belfry, SocketIo(stack), Nchan(stack), Textbook(stack), *kin]
        generators = {contender: _connected(stack, contender, sockets, rate=250) for contender in everyone}

        turns = take_turns(size, generators, lambda contender: contender.room_event(sockets), sockets=sockets)
        yield from _room_event("1,000", turns, {"Socket.IO": 1, "Textbook Channels": 0.05})

        events, rate = size.of(1000, tiny=10), 100
        times = generators[belfry].send([belfry.room_event(sockets) for _ in range(events)], rate=rate)[
            "delivered"
        ]
        sustained = (
            events * sockets / max(number / rate + seconds / 1000 for number, seconds in enumerate(times))
        )
        yield Figure(
            "Sustained room deliveries on one process, offered 100,000 a second",
            f"{round(sustained, -3):,.0f} a second, each event in {spread(times)}",
            "50,000 a second",
            sustained >= 50_000,
        )


def thousand_online_users(size: Size) -> Iterator[Figure]:
    sockets = size.of(1000, tiny=10)
    with ExitStack() as stack:
        belfry, *kin = _three_belfries(stack, size, sockets)
        released = Belfry(stack, size, people=sockets, released=True)
        everyone = (belfry, SocketIo(stack), released, *kin)
        generators = {contender: _connected(stack, contender, sockets, rate=150) for contender in everyone}
        turns = take_turns(
            size,
            generators,
            lambda contender: contender.personal_messages(sockets),
            sockets=sockets,
            apart=500,
        )
        work, ours, theirs = "One send to 1,000 online users", turns.pop("Belfry"), turns.pop("Socket.IO")
        yield latency(work, ours.all_times, under=500)
        yield ratio(f"{work}, over Socket.IO's", ours.time_over(theirs), spread(theirs.all_times), at_most=2)
        earlier = turns.pop(released.name)
        yield Figure(
            f"{work}, over the release's", f"{ours.time_over(earlier):.2g} ({spread(earlier.all_times)})"
        )

        sends, before = size.of(10, tiny=1), [cpu_seconds(process) for process in belfry.processes]
        generators[belfry].send([belfry.personal_messages(sockets) for _ in range(sends)], rate=2)
        shares = [
            f"{process.name.partition('-')[0]} {rounded(1000 * (cpu_seconds(process) - then) / sends)} ms"
            for process, then in zip(belfry.processes, before, strict=True)
        ]
        yield Figure(f"{work}: CPU, with their acks", ", ".join(shares))
        yield from (Figure(f"{work}: {name}", spread(turn.all_times)) for name, turn in turns.items())


def thousand_with_preferences(size: Size) -> Iterator[Figure]:
    """Half of the users have preferences. The last tenth have muted the post, and get nothing."""
    sockets = size.of(1000, tiny=10)
    reached, post = range(sockets * 9 // 10), {"type": "post", "id": "1"}
    with ExitStack() as stack:
        belfry, peer = Belfry(stack, size, people=sockets), SocketIo(stack)
        for number, token in enumerate(belfry.tokens):
            api, user = belfry.site.api, {"Authorization": f"Bearer {token}"}
            if number % 2:
                chosen = {
                    "channels": {"comment": {"email": number % 3 == 0, "push": number % 5 == 0}},
                    "muted_types": ["like"] if number % 7 == 0 else [],
                }
                api.patch("/preferences", json=chosen, headers=user).raise_for_status()
            if number not in reached:
                api.post("/mutes", json={"entity": post}, headers=user).raise_for_status()

        def step(contender: Contender) -> Json:
            if contender is peer:
                return peer.personal_messages(sockets)
            return belfry.notification(range(sockets), type="comment", entity=post) | {"to": reached.stop}

        generators = {
            contender: _connected(stack, contender, sockets, rate=150) for contender in (belfry, peer)
        }
        turns = take_turns(size, generators, step, sockets=sockets, apart=500)
        ours, theirs = turns[belfry.name], turns[peer.name]
        work = (
            "One send to 1,000 online users, half with preferences and a tenth with a mute, over Socket.IO's"
        )
        yield ratio(work, ours.time_over(theirs), spread(theirs.all_times), at_most=2.5)


def ten_thousand_sockets(size: Size) -> Iterator[Figure]:
    sockets = size.of(10_000, tiny=50)
    idle_seconds = size.of(50, tiny=1)  # two rounds of pings
    with ExitStack() as stack:
        pauses = scratch_folder("gc") / "pauses"
        belfry = Belfry(stack, size, people=sockets, env={"PYTHONPATH": PROBES, "GC_PAUSES": pauses})
        web, generator = psutil.Process(belfry.site.webs[0].pid), stack.enter_context(Generator())
        pauses = Path(f"{pauses}.{web.pid}")
        empty, at_start = web.memory_info().rss, len(_collections(pauses))
        connects = generator.connect([*map(belfry.socket, range(sockets))], rate=200)
        yield latency("Connect to `connected`, at 200 a second", connects, under=300)

        busy = sum(web.cpu_times()[:2])
        time.sleep(idle_seconds)
        share = 100 * (sum(web.cpu_times()[:2]) - busy) / idle_seconds
        each = (web.memory_info().rss - empty) / sockets / 1000
        yield Figure("10,000 idle sockets: memory", f"{each:.0f} KB each", "at most 30 KB", each <= 30)
        yield Figure("10,000 idle sockets: CPU", f"{share:.1f}% of a core", "under 5%", share < 5)

        singles = [belfry.notification(range(number, number + 1)) for number in range(0, sockets, 5)]
        times = generator.send(singles, rate=100)["delivered"]
        yield latency("One notification, at 100 a second with 10,000 sockets open", times, under=100)

        peers = {
            peer: _connected(stack, peer, sockets, rate=1500) for peer in (SocketIo(stack), Nchan(stack))
        }
        turns = take_turns(
            size,
            {belfry: generator, **peers},
            lambda contender: contender.room_event(sockets),
            sockets=sockets,
        )
        yield from _room_event("10,000", turns, {"Socket.IO": 0.8})
        ours = turns["Belfry"]
        for name, limit in {"Socket.IO": 0.7, "Nchan": 1.2}.items():
            costs = f"{rounded(median(ours.costs))} µs against {rounded(median(turns[name].costs))} µs"
            yield ratio(
                f"CPU for each of those deliveries, over {name}'s",
                ours.cost_over(turns[name]),
                costs,
                at_most=limit,
            )

        longest = max(pause for _, pause in _collections(pauses)[at_start:])
        work = "Longest garbage collection, from the first of the 10,000 sockets to the last event"
        yield Figure(work, f"{rounded(longest)} ms", "at most 100 ms", longest <= 100)
        so_far = len(_collections(pauses))
        web.send_signal(signal.SIGUSR1)
        [full] = eventually(lambda: [pause for age, pause in _collections(pauses)[so_far:] if age == 2])
        yield Figure("A full garbage collection with them open, forced", f"{rounded(full)} ms")


def _three_belfries(stack: ExitStack, size: Size, people: int) -> list[Belfry]:
    belfry = partial(Belfry, stack, size, people=people)
    return [belfry(), belfry(server="daphne"), belfry(embedded=True)]


def _collections(file: Path) -> list[tuple[float, ...]]:
    return [tuple(map(float, line.split())) for line in file.read_text().splitlines()]


def _connected(stack: ExitStack, contender: Contender, sockets: int, *, rate: float) -> Generator:
    generator = stack.enter_context(Generator())
    generator.connect([contender.socket(number) for number in range(sockets)], rate=rate)
    return generator


def _room_event(sockets: str, turns: Mapping[str, Turns], limits: Mapping[str, float]) -> Iterator[Figure]:
    work, ours = f"One room event to {sockets} sockets", turns["Belfry"]
    yield Figure(
        work,
        spread(ours.all_times),
        bars={name: percentile(turn.all_times, 0.5) for name, turn in turns.items()},
    )
    for name, theirs in turns.items():
        if name in limits:
            yield ratio(
                f"{work}, over {name}", ours.time_over(theirs), spread(theirs.all_times), at_most=limits[name]
            )
        elif not name.startswith("Belfry"):
            yield Figure(f"{work}, over {name}", f"{ours.time_over(theirs):.2g} ({spread(theirs.all_times)})")
        elif theirs is not ours:
            yield Figure(f"{work}: {name}", spread(theirs.all_times))
