"""What a client costs the servers when it comes back, here and in the release."""

from collections.abc import Iterator
from contextlib import ExitStack
from statistics import median

from benchmarks.contenders import Belfry
from benchmarks.figures import Figure, ratio, rounded
from benchmarks.generator import Generator, payload
from benchmarks.sizes import Size
from benchmarks.turns import alternately
from tests.harness import eventually

MISSED = 10
ARRIVALS_A_SECOND = 200


def ten_missed_events(size: Size) -> Iterator[Figure]:
    """Each client comes back once, to notifications that nobody else got, so no cache has seen them."""
    turns, clients = size.of(6, tiny=1), size.of(400, tiny=5)
    with ExitStack() as stack:
        ours, released = (
            Belfry(stack, size, people=turns * clients, released=is_release) for is_release in (False, True)
        )
        generators = {contender: stack.enter_context(Generator()) for contender in (ours, released)}
        for belfry in generators:
            _notify(belfry)
        costs: dict[Belfry, list[float]] = {ours: [], released: []}
        for turn, belfry in alternately(ours, released, turns=turns):
            numbers = range(turn * clients, (turn + 1) * clients)
            costs[belfry].append(_milliseconds_each(belfry, generators[belfry], numbers))
        yield ratio(
            "Server CPU for a reconnecting client that missed 10 events, over the release's",
            median(a / b for a, b in zip(costs[ours], costs[released], strict=True)),
            f"{rounded(median(costs[ours]))} ms against {rounded(median(costs[released]))} ms",
            at_most=1,
        )


def _notify(belfry: Belfry) -> None:
    actors = belfry.add_people(100)
    for turn in range(MISSED):
        sends = [
            {
                "type": "comment",
                "actor": actors[(number + turn) % len(actors)],
                "entity": {"type": "post", "id": f"{number}-{turn}"},
                "data": {"text": payload()[1]},
                "recipients": [f"u{number}"],
            }
            for number in range(len(belfry.tokens))
        ]
        for start in range(0, len(sends), 1000):
            belfry.site.api.post(
                "/notifications/batch", json={"sends": sends[start : start + 1000]}
            ).raise_for_status()
        belfry.wait_until_sent()
    belfry.database.execute("VACUUM ANALYZE")


def _milliseconds_each(belfry: Belfry, generator: Generator, numbers: range) -> float:
    """From the first handshake until the last client's `ack` is stored. The sockets stay open."""

    def is_acknowledged() -> bool:
        last = {"user": f"u{numbers[-1]}", "state": "acknowledged"}
        return len(belfry.site.api.get("/deliveries", params=last).json()["results"]) == MISSED

    plans = [belfry.socket(number, cursors={f"user:u{number}": 0}) | {"missed": MISSED} for number in numbers]
    before = belfry.cpu_seconds()
    generator.connect(plans, rate=ARRIVALS_A_SECOND)
    eventually(is_acknowledged, interval=0.5)  # seldom, since asking costs CPU too
    return 1000 * (belfry.cpu_seconds() - before) / len(numbers)
