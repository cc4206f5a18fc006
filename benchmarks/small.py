"""What one person waits for: a notification, a chat message, and the gateway's small operations."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from statistics import median

from benchmarks.contenders import PROBES, ROOM, Belfry, Contender
from benchmarks.figures import Figure, latency, ratio, rounded
from benchmarks.generator import Generator, Json, payload
from benchmarks.sizes import Size
from benchmarks.turns import take_turns


def one_notification(size: Size) -> Iterator[Figure]:
    """A notification and a room event by turns, to one socket, far enough apart that the server is idle."""
    pairs, warm_up = size.of(100, tiny=2), size.of(10, tiny=1)
    with ExitStack() as stack:
        belfry, generator = Belfry(stack, size, people=1), stack.enter_context(Generator())
        generator.connect([belfry.socket(0)], rate=1)
        steps = [
            step
            for _ in range(warm_up + pairs)
            for step in (belfry.notification(range(1)), belfry.room_event(1))
        ]
        # Not a whole number a second, or the same kind would always meet the work that recurs each second.
        times = generator.send(steps, rate=7.3)["delivered"][2 * warm_up :]
        notifications, events = times[::2], times[1::2]
        yield ratio(
            "One notification on an idle server, over a room event to one socket",
            median(a / b for a, b in zip(notifications, events, strict=True)),
            f"{rounded(median(notifications))} ms against {rounded(median(events))} ms",
            at_most=2,
        )


def one_notification_beside_the_release(size: Size) -> Iterator[Figure]:
    with ExitStack() as stack:
        ours, released = (Belfry(stack, size, people=1, released=released) for released in (False, True))
        generators: dict[Contender, Generator] = {}
        for belfry in (ours, released):
            generators[belfry] = stack.enter_context(Generator())
            generators[belfry].connect([belfry.socket(0)], rate=1)
        turns = take_turns(size, generators, lambda belfry: belfry.personal_messages(1), sockets=1, apart=137)
        now, then = turns[ours.name], turns[released.name]
        yield ratio(
            "One notification on an idle server, over the release's",
            now.time_over(then),
            f"{rounded(median(now.all_times))} ms against {rounded(median(then.all_times))} ms",
            at_most=1,
        )


def chat(size: Size) -> Iterator[Figure]:
    """A hundred pairs, each with one person on either server."""
    people = size.of(200, tiny=10)
    with ExitStack() as stack:
        belfry, generator = Belfry(stack, size, people=people, web=2), stack.enter_context(Generator())
        pairs = [{"members": [f"u{number}", f"u{number + 1}"]} for number in range(0, people, 2)]
        chats = [belfry.site.api.post("/chats", json=pair).raise_for_status().json()["id"] for pair in pairs]
        generator.connect([belfry.socket(number, web=number % 2) for number in range(people)], rate=200)

        def message(number: int) -> Json:
            mark, text = payload()
            sender = number * 7 % people  # everyone in turn, on either server by turns
            data = {"chat_id": chats[sender // 2], "content": text, "request_id": str(mark)}
            body = json.dumps({"event": "message:send", "id": str(mark), "data": data})
            return {"mark": mark, "socket": sender, "from": sender ^ 1, "to": (sender ^ 1) + 1, "body": body}

        generator.send([*map(message, range(people))], rate=50)
        times = generator.send([*map(message, range(size.of(2000, tiny=10)))], rate=100)
        yield latency("Chat at 100 a second: send to answer", times["answered"], under=25)
        yield latency(
            "Chat at 100 a second: send to a recipient on another server", times["delivered"], under=50
        )


def operations(size: Size) -> Iterator[Figure]:
    """One at a time, each by a user of its own."""
    people = size.of(200, tiny=2)
    with ExitStack() as stack:
        belfry = Belfry(stack, size, people=people + 1, web=2)
        site, generator = belfry.site, stack.enter_context(Generator())
        for _ in range(50):
            step = belfry.notification(range(people))
            site.api.post("/notifications", json=json.loads(step["body"])).raise_for_status()
            site.api.post(f"/rooms/{ROOM}/events", json={"event": "happened", "data": {}}).raise_for_status()
        belfry.wait_until_sent()

        times: dict[str, list[float]] = {"pending": [], "ping": [], "subscribe": [], "recovery": []}
        for number, token in enumerate(belfry.tokens[:people]):
            with site.socket() as socket:
                greeted = partial(socket.expect, "notifications:pending")
                times["pending"].append(_timed(partial(socket.authenticate, {"token": token}), greeted))
                times["ping"].append(_timed(partial(socket.send, "ping"), partial(socket.expect, "pong")))
                subscribed = partial(socket.expect, "room:subscribed")
                times["subscribe"].append(
                    _timed(partial(socket.send, "subscribe:room", {"room": ROOM}), subscribed)
                )
            with site.socket() as socket:
                hello = {"token": token, "cursors": {f"user:u{number}": 0}}
                times["recovery"].append(
                    _timed(partial(socket.authenticate, hello), partial(socket.take, 50, "notification"))
                )
        generator.connect([belfry.socket(people, web=1)], rate=1)
        across = generator.send([belfry.room_event(1) for _ in range(people)], rate=50)["delivered"]
        probe, checks = (PROBES / "calls.py").read_text(), {"CHECKS": size.of(20_000, tiny=20)}
        calls = json.loads(site.manage("shell", "-v0", input=probe, env=checks).stdout)

        yield latency("Ping", times["ping"], under=50)
        yield latency("Subscribe", times["subscribe"], under=50)
        yield latency("A room event to a socket on another server", across, under=50)
        yield latency("`auth` to a pending list of 50", times["pending"], under=500)
        yield latency("`auth` to the last of 50 missed notifications", times["recovery"], under=1000)
        yield latency("Token check, which is never cached", calls["token"], under=10)
        yield latency("Rate-limit check", calls["limit"], under=5)
        alone, rate = 1000 * len(calls["limit"]) / sum(calls["limit"]), calls["limit_rate"]
        yield Figure(
            "Rate-limit checks in one process, on its four socket threads",
            f"{round(rate, -2):,.0f} a second, and {round(alone, -2):,.0f} on one",
            "10,000 a second",
            rate >= 10_000,
        )


def _timed(*calls: Callable[[], object]) -> float:
    began = time.perf_counter()
    for call in calls:
        call()
    return 1000 * (time.perf_counter() - began)
