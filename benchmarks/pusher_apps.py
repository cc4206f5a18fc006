"""Pusher's protocol: a broadcast, signed triggers, a crowd in a presence channel, and memory."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from urllib.parse import urlencode

import psutil

from benchmarks.calls import Bench, Load, beside, http_call
from benchmarks.contenders import Belfry, Contender, SocketIo
from benchmarks.fairness import Bystander
from benchmarks.figures import Figure, ratio, rounded, spread
from benchmarks.generator import Generator, Json, payload
from benchmarks.sizes import Size
from benchmarks.turns import take_turns
from tests.faults.neighbours import Noise
from tests.harness.pusher_apps import SUCCEEDED, PusherApp

_SOCKETS_AN_ADDRESS = 1000


class _WithApp(Belfry):
    def __init__(self, stack: ExitStack, size: Size, *, web: int = 1) -> None:
        super().__init__(stack, size, people=1, web=web)
        self.name, self.app = "Pusher's protocol", PusherApp(self.site)

    def subscriber(self, number: int, channel: str, *, web: int = 0, member: Json | None = None) -> Json:
        return {
            "port": self.site.webs[web].port,
            "path": f"/app/{self.app.key}?protocol=7",
            "address": f"127.0.0.{2 + number // _SOCKETS_AN_ADDRESS}",
            "pusher": {**self.app.options(), "channel": channel, "member": member and json.dumps(member)},
            "ready": SUCCEEDED,
        }

    def socket(self, number: int, web: int = 0, cursors: Json | None = None) -> Json:
        return self.subscriber(number, "private-post")

    def trigger(self, channel: str, text: str) -> tuple[str, Json]:
        """Returns the signed address and the body."""
        path = f"/apps/{self.app.id}/events"
        body = {"name": "happened", "channel": channel, "data": json.dumps({"text": text})}
        return f"{path}?{urlencode(self.app.query('POST', path, json.dumps(body).encode()))}", body

    def room_event(self, sockets: int) -> Json:
        mark, text = payload()
        path, body = self.trigger("private-post", text)
        return {
            "mark": mark,
            "from": 0,
            "to": sockets,
            "port": self.port,
            "path": path,
            "body": json.dumps(body),
        }


def ten_thousand_subscribers(size: Size) -> Iterator[Figure]:
    sockets = size.of(10_000, tiny=10)

    def connect(stack: ExitStack, belfry: Belfry) -> tuple[Generator, float]:
        """Also returns the KB of memory for each socket."""
        web, generator = psutil.Process(belfry.site.webs[0].pid), stack.enter_context(Generator())
        empty = web.memory_info().rss
        generator.connect([*map(belfry.socket, range(sockets))], rate=330)
        return generator, (web.memory_info().rss - empty) / sockets / 1000

    with ExitStack() as stack:
        _, own_memory = connect(stack, Belfry(stack, size, people=sockets))
    with ExitStack() as stack:
        ours, peer = _WithApp(stack, size), SocketIo(stack)
        generator, memory = connect(stack, ours)
        measured = f"{memory:.1f} KB against {own_memory:.1f} KB"
        yield Figure("Memory for a Pusher socket", measured, "at most Belfry's own", memory <= own_memory)

        generators: dict[Contender, Generator] = {ours: generator, peer: stack.enter_context(Generator())}
        generators[peer].connect([*map(peer.socket, range(sockets))], rate=1500)
        turns = take_turns(size, generators, lambda contender: contender.room_event(sockets), sockets=sockets)
        yield ratio(
            "A Pusher trigger to 10,000 subscribers, over Socket.IO's broadcast",
            turns[ours.name].time_over(turns[peer.name]),
            spread(turns[peer.name].all_times),
            at_most=0.8,
        )


def triggers_a_second(size: Size) -> Iterator[Figure]:
    with ExitStack() as stack:
        bench, ours, calls = Bench(stack, size), _WithApp(stack, size), []
        bench.connect(ours, (ours.subscriber(number, f"private-{number}") for number in bench.people))
        for number in bench.people:
            path, body = ours.trigger(f"private-{number}", payload()[1])
            calls.append(http_call(f"POST {path}", "", body, to=[number]))
        work = "Signed Pusher triggers over 1,000 channels"
        yield from beside(work, bench, Load(ours, calls), bench.socket_io, at_least=0.25)


def crowd_of_members(size: Size) -> Iterator[Figure]:
    sockets = size.of(1000, tiny=10)
    with ExitStack() as stack:
        belfry, generator = _WithApp(stack, size, web=2), stack.enter_context(Generator())
        bystander = Bystander(stack, belfry.site)
        plans = [
            belfry.subscriber(
                number,
                "presence-hall",
                web=number % 2,
                member={"user_id": number, "user_info": {"name": f"User {number}"}},
            )
            for number in range(sockets)
        ]

        def arrive() -> None:
            generator.connect(plans, rate=200)
            generator.viewers()

        idle = bystander.idle(bystander.in_a_post, size)
        slowest = max(bystander.during(Noise(arrive), bystander.in_a_post))
    yield ratio(
        "1,000 joining one presence channel on two servers in 5 s: a bystander's slowest mention, over idle",
        slowest / idle,
        f"{rounded(slowest)} ms against {rounded(idle)} ms",
        at_most=10,
    )
