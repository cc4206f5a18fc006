"""Contenders take turns at the same work, so that a slow moment of the machine falls on all of them."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from statistics import median
from typing import TypeVar

from benchmarks.contenders import Contender
from benchmarks.generator import Generator, Json
from benchmarks.sizes import Size

T = TypeVar("T")

MESSAGES_A_TURN = 4


@dataclass
class Turns:
    times: list[list[float]] = field(default_factory=list)  # milliseconds until the last socket
    costs: list[float] = field(default_factory=list)  # microseconds of CPU for each delivery

    @property
    def all_times(self) -> list[float]:
        return [seconds for turn in self.times for seconds in turn]

    def time_over(self, other: "Turns") -> float:
        return median(median(a) / median(b) for a, b in zip(self.times, other.times, strict=True))

    def cost_over(self, other: "Turns") -> float:
        return median(a / b for a, b in zip(self.costs, other.costs, strict=True))


def alternately(first: T, second: T, *, turns: int) -> Iterator[tuple[int, T]]:
    """Each turn has both, and the one that went last goes first in the next."""
    for turn in range(turns):
        for contender in (second, first) if turn % 2 else (first, second):
            yield turn, contender


def take_turns(
    size: Size,
    generators: Mapping[Contender, Generator],
    step: Callable[[Contender], Json],
    *,
    sockets: int,
    apart: float = 100,
) -> dict[str, Turns]:
    """Messages are at least `apart` milliseconds from one another, and never queue behind each other."""
    rates = {}
    for contender, generator in generators.items():
        warm_up = [
            generator.send([step(contender)], rate=1)["delivered"][0] for _ in range(size.of(4, tiny=1))
        ]
        rates[contender] = 1000 / max(size.of(apart, tiny=10), 1.5 * median(warm_up))
    results = {contender.name: Turns() for contender in generators}
    order = deque(generators.items())
    for _ in range(size.of(10, tiny=1)):
        order.rotate()
        for contender, generator in order:
            turns, steps = results[contender.name], [step(contender) for _ in range(MESSAGES_A_TURN)]
            before = contender.cpu_seconds()
            turns.times.append(generator.send(steps, rate=rates[contender])["delivered"])
            turns.costs.append((contender.cpu_seconds() - before) * 1e6 / MESSAGES_A_TURN / sockets)
    return results
