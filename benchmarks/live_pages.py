"""What a live page uses: guests, client events and viewers."""

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack

from benchmarks.contenders import ROOM, Belfry, Contender, SocketIo
from benchmarks.fairness import Bystander
from benchmarks.figures import Figure, ratio, rounded, spread
from benchmarks.generator import Generator, Json, payload
from benchmarks.sizes import Size
from benchmarks.turns import take_turns
from tests.faults.neighbours import Noise

_GUESTS_AN_ADDRESS = 1000


class _WithGuests(Belfry):
    def socket(self, number: int, web: int = 0, cursors: Json | None = None) -> Json:
        hello = json.dumps({"event": "auth", "data": {"guest": True, "cursors": {ROOM: None}}})
        return super().socket(0) | {"hello": hello, "address": f"127.0.0.{2 + number // _GUESTS_AN_ADDRESS}"}


def ten_thousand_guests(size: Size) -> Iterator[Figure]:
    sockets = size.of(10_000, tiny=10)
    with ExitStack() as stack:
        users, guests = Belfry(stack, size, people=sockets), _WithGuests(stack, size, people=1)
        guests.name = "Guests"
        _define(guests, visibility="open")
        generators: dict[Contender, Generator] = {
            crowd: _connected(stack, crowd, sockets, rate=rate)
            for crowd, rate in ((users, 330), (guests, 500))
        }
        turns = take_turns(size, generators, lambda contender: contender.room_event(sockets), sockets=sockets)
        ours, theirs = turns[guests.name], turns[users.name]
        work = "One room event to 10,000 guests, over the same to users"
        yield ratio(work, ours.time_over(theirs), spread(theirs.all_times), at_most=1)


def client_events(size: Size) -> Iterator[Figure]:
    sockets = size.of(1000, tiny=10)

    def step(contender: Contender) -> Json:
        mark, text = payload()
        data = {"room": ROOM, "event": "cursor", "data": {"text": text}}
        frame = {"event": "room:publish", "data": data}
        body = json.dumps(frame) if contender is belfry else "42" + json.dumps(["publish", data])
        return {"mark": mark, "socket": 0, "from": 1, "to": sockets + 1, "body": body, "unanswered": True}

    with ExitStack() as stack:
        belfry, peer = Belfry(stack, size, people=sockets + 1), SocketIo(stack)
        _define(belfry, client_events=True)
        generators = {
            contender: _connected(stack, contender, sockets + 1, rate=300) for contender in (belfry, peer)
        }
        turns = take_turns(size, generators, step, sockets=sockets)
        ours, theirs = turns[belfry.name], turns[peer.name]
        work = "One client event to 1,000 subscribers, over Socket.IO's broadcast"
        yield ratio(work, ours.time_over(theirs), spread(theirs.all_times), at_most=0.8)


def crowd_of_viewers(size: Size) -> Iterator[Figure]:
    sockets, frames = size.of(5000, tiny=10), 0
    with ExitStack() as stack:
        belfry, generator = Belfry(stack, size, people=sockets), stack.enter_context(Generator())
        _define(belfry, viewers=True)
        bystander = Bystander(stack, belfry.site)

        def arrive() -> None:
            nonlocal frames
            generator.connect([*map(belfry.socket, range(sockets))], rate=200)
            frames = generator.viewers()

        idle, began = bystander.idle(bystander.in_a_post, size), time.monotonic()
        slowest = max(bystander.during(Noise(arrive), bystander.in_a_post))
        seconds = time.monotonic() - began
    work = "5,000 joining a room with viewers in 25 s"
    yield Figure(
        f"{work}: frames, until all have the full count",
        f"{frames:,} in {seconds:.0f} s, or {frames / sockets / seconds:.2g} for each socket and second",
        "at most 1",
        frames <= sockets * (seconds + 1),
    )
    yield ratio(
        f"{work}: a bystander's slowest mention, over idle",
        slowest / idle,
        f"{rounded(slowest)} ms against {rounded(idle)} ms",
        at_most=10,
    )


def _define(belfry: Belfry, **definition: object) -> None:
    belfry.site.api.put(f"/rooms/{ROOM}", json={"visibility": "public", **definition}).raise_for_status()


def _connected(stack: ExitStack, contender: Contender, sockets: int, *, rate: float) -> Generator:
    generator = stack.enter_context(Generator())
    generator.connect([contender.socket(number) for number in range(sockets)], rate=rate)
    return generator
