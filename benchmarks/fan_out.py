"""Many sockets on one process: Belfry and its peers, taking turns."""

import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from statistics import median

import psutil

from benchmarks.contenders import Belfry, Contender, Nchan, SocketIo, Textbook
from benchmarks.generator import Generator, Json, percentile, spread

TURNS = 5
MESSAGES_A_TURN = 4
IDLE_SECONDS = 25  # one round of pings


def thousand_sockets() -> Json:
    with ExitStack() as stack:
        belfry, socket_io = Belfry(stack, people=1000), SocketIo(stack)
        others = [Nchan(stack), Textbook(stack), Belfry(stack, people=1000, server="daphne")]
        others.append(Belfry(stack, people=1000, embedded=True))
        generators = {each: _connected(stack, each, 1000, rate=250) for each in (belfry, socket_io, *others)}
        personal = {each: generators[each] for each in (belfry, socket_io)}
        results = {
            "room event": _take_turns(generators, lambda each: each.room_event(1000), sockets=1000),
            "personal messages": _take_turns(
                personal, lambda each: each.personal_messages(1000), sockets=1000
            ),
        }
        sustained = generators[belfry].send([belfry.room_event(1000) for _ in range(500)], rate=50)
        return results | {"50,000 deliveries a second for 10 s, ms": spread(sustained["delivered"])}


def ten_thousand_sockets() -> Json:
    with ExitStack() as stack:
        belfry = Belfry(stack, people=10_000)
        web, generator = psutil.Process(belfry.site.webs[0].pid), stack.enter_context(Generator())
        empty = web.memory_info().rss
        results: Json = {
            "connect at 200 a second, ms": spread(
                generator.connect([*map(belfry.socket, range(10_000))], rate=200)
            )
        }
        time.sleep(2)
        busy = sum(web.cpu_times()[:2])
        time.sleep(IDLE_SECONDS)
        results["idle, % of a core"] = round(100 * (sum(web.cpu_times()[:2]) - busy) / IDLE_SECONDS, 1)
        results["idle, KB a socket"] = round((web.memory_info().rss - empty) / 10_000 / 1024, 1)
        singles = [belfry.notification(range(each, each + 1)) for each in range(0, 10_000, 10)]
        results["one notification at 100 a second, ms"] = spread(
            generator.send(singles, rate=100)["delivered"]
        )

        peers = {each: _connected(stack, each, 10_000, rate=1500) for each in (SocketIo(stack), Nchan(stack))}
        turns = _take_turns(
            {belfry: generator, **peers}, lambda each: each.room_event(10_000), sockets=10_000
        )
        return results | {"room event": turns}


def _connected(stack: ExitStack, contender: Contender, sockets: int, *, rate: float) -> Generator:
    generator = stack.enter_context(Generator())
    generator.connect([contender.socket(number) for number in range(sockets)], rate=rate)
    return generator


def _take_turns(
    generators: Mapping[Contender, Generator], step: Callable[[Contender], Json], *, sockets: int
) -> Json:
    """The first contender's figure over each other's, as the median of the turns' ratios."""
    rates: dict[Contender, float] = {}
    for contender, generator in generators.items():
        # A warm-up, which also shows how far apart messages must be so as not to queue behind one another.
        slowest = max(generator.send([step(contender)], rate=1)["delivered"][0] for _ in range(2))
        rates[contender] = 1000 / max(50, 1.5 * slowest)
    times: dict[Contender, list[list[float]]] = {each: [] for each in generators}
    costs: dict[Contender, list[float]] = {each: [] for each in generators}
    for _ in range(TURNS):
        for contender, generator in generators.items():
            steps, before = [step(contender) for _ in range(MESSAGES_A_TURN)], contender.cpu_seconds()
            times[contender].append(generator.send(steps, rate=rates[contender])["delivered"])
            costs[contender].append((contender.cpu_seconds() - before) * 1e6 / MESSAGES_A_TURN / sockets)

    first = next(iter(generators))
    return {
        each.name: {
            **spread([one for turn in times[each] for one in turn]),
            "cpu µs": round(percentile(costs[each], 0.5), 1),
            "time ratio": round(
                median(median(a) / median(b) for a, b in zip(times[first], times[each], strict=True)), 3
            ),
            "cpu ratio": round(median(a / b for a, b in zip(costs[first], costs[each], strict=True)), 3),
        }
        for each in generators
    }
