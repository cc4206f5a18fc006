"""How many calls a second one web process takes, beside its peers and the release."""

import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from statistics import median
from typing import NamedTuple

from benchmarks.contenders import Belfry, Contender, JetStream, SocketIo, cpu_seconds
from benchmarks.figures import Figure, ratio, rounded
from benchmarks.generator import PAYLOAD_BYTES, Generator, Json
from benchmarks.sizes import Size
from benchmarks.turns import take_turns

CONNECTIONS = 64
EVENTS_A_BATCH = 100
INBOX_LENGTH = 50

_SERIAL = "@" * 12  # flood.js puts each call's own number here.
_TEXT = f"%%{_SERIAL} ".ljust(PAYLOAD_BYTES, "x")
_EVENT = {"event": "happened", "data": {"text": _TEXT}}


class Load(NamedTuple):
    """Calls that are made in a circle. Each has its `text`, and the sockets that it must reach in `to`."""

    contender: Contender
    calls: Sequence[Json]
    frame: str = "happened"  # What a frame that counts as a delivery contains.
    protocol: str = "http"
    worth: int = 1

    def with_keys(self) -> "Load":
        keyed = f"\r\nIdempotency-Key: key-{_SERIAL}\r\n\r\n"
        calls = [call | {"text": call["text"].replace("\r\n\r\n", keyed, 1)} for call in self.calls]
        return self._replace(calls=calls)


class Rates(NamedTuple):
    turns: list[float]
    costs: list[float]  # Microseconds of the first process's CPU for each call.

    def over(self, other: "Rates") -> float:
        return median(ours / theirs for ours, theirs in zip(self.turns, other.turns, strict=True))

    def __str__(self) -> str:
        return f"{rounded(median(self.turns))} a second, at {rounded(median(self.costs))} µs"


class Bench:
    """Starts each contender when a row first needs it."""

    def __init__(self, stack: ExitStack, size: Size) -> None:
        self._stack, self.size = stack, size
        self._generators: dict[Contender, Generator] = {}
        self.people = range(size.of(1000, tiny=EVENTS_A_BATCH))
        # They have no sockets, so that their lists stay the same whatever other rows have run.
        self.readers = range(self.people.stop, self.people.stop + size.of(100, tiny=4))

    @cached_property
    def ours(self) -> Belfry:
        return self.belfry()

    @cached_property
    def released(self) -> Belfry:
        return self.belfry(released=True, with_sockets=False)

    @cached_property
    def socket_io(self) -> Load:
        peer = SocketIo(self._stack)
        self.connect(peer, map(peer.socket, self.people))
        bodies = [{"rooms": [f"user:{number}"], "data": _EVENT["data"]} for number in self.people]
        return Load(peer, [http_call("POST /publish", "", body, to=[to]) for to, body in enumerate(bodies)])

    @cached_property
    def jetstream(self) -> Load:
        peer = JetStream(self._stack)
        self.connect(peer, map(peer.socket, self.people))
        body = json.dumps(_EVENT)
        calls = [{"text": f"PUB in.{to} ANSWERS {len(body)}\r\n{body}\r\n", "to": [to]} for to in self.people]
        return Load(peer, calls, protocol="nats")

    @cached_property
    def chats(self) -> list[str]:
        """The chat of each person. Two neighbours share one."""
        return [chat for number in self.people[::2] for chat in [_chat(self.ours, number, number + 1)] * 2]

    @cached_property
    def with_lists(self) -> tuple[Belfry, Belfry]:
        """Both versions, where each reader has a full page of notifications, and two chats."""
        for belfry in (self.ours, self.released):
            for number in range(INBOX_LENGTH):
                recipients = [f"u{reader}" for reader in self.readers]
                belfry.announce(f"Number {number}", recipients, data=_EVENT["data"])
            for one, other in zip(self.readers, [*self.readers[1:], self.readers[0]], strict=True):
                said = {"content": _TEXT, "sender": f"u{one}"}
                belfry.site.api.post(
                    f"/chats/{_chat(belfry, one, other)}/messages", json=said
                ).raise_for_status()
            belfry.wait_until_sent()
            belfry.database.execute("VACUUM ANALYZE")
        return self.ours, self.released

    def belfry(self, *, with_sockets: bool = True, **options: bool) -> Belfry:
        belfry = Belfry(self._stack, self.size, people=self.readers.stop, **options)
        belfry.site.api.put("/room-kinds/item", json={"visibility": "public"}).raise_for_status()
        numbers = self.people if with_sockets else ()
        self.connect(belfry, (belfry.socket(number, cursors={f"item:{number}": None}) for number in numbers))
        return belfry

    def by_turns(self, *loads: Load) -> list[Rates]:
        results = [Rates([], []) for _ in loads]
        order = deque(zip(loads, results, strict=True))
        for load in loads:
            self._flood(load, seconds=self.size.of(0.5, tiny=0.05))
        for _ in range(self.size.of(3, tiny=1)):
            order.rotate()
            for load, rates in order:
                before = cpu_seconds(server := load.contender.processes[0])
                calls, seconds = self._flood(load, seconds=self.size.of(1, tiny=0.05))
                rates.turns.append(calls * load.worth / seconds)
                rates.costs.append((cpu_seconds(server) - before) * 1e6 / calls / load.worth)
        return results

    def _flood(self, load: Load, *, seconds: float) -> tuple[int, float]:
        return self._generators[load.contender].flood(
            load.calls,
            protocol=load.protocol,
            port=load.contender.port,
            frame=load.frame,
            connections=self.size.of(CONNECTIONS, tiny=4),
            seconds=seconds,
        )

    def connect(self, contender: Contender, plans: Iterable[Json]) -> None:
        self._generators[contender] = self._stack.enter_context(Generator())
        self._generators[contender].connect(list(plans), rate=400)


def idle_server(bench: Bench) -> Iterator[Figure]:
    with Generator() as first, Generator() as second:
        generators: dict[Contender, Generator] = {bench.ours: first, bench.released: second}
        for belfry, generator in generators.items():
            generator.connect([belfry.socket(0)], rate=1)
        turns = take_turns(bench.size, generators, lambda belfry: belfry.room_event(1), sockets=1)
    ours, theirs = turns[bench.ours.name], turns[bench.released.name]
    times = f"{rounded(median(ours.all_times))} ms against {rounded(median(theirs.all_times))} ms"
    yield ratio(
        "One room event on an idle server, over the release's", ours.time_over(theirs), times, at_most=1
    )


def room_events(bench: Bench) -> Iterator[Figure]:
    load = _events(bench.ours, bench.people)
    yield from beside("Room events, one a call", bench, load, bench.socket_io, at_least=0.25, keyed=True)


def beside_jetstream(bench: Bench) -> Iterator[Figure]:
    yield from beside("Room events, one a call", bench, _events(bench.ours, bench.people), bench.jetstream)


def one_room(bench: Bench) -> Iterator[Figure]:
    load = _events(bench.ours, [0])
    yield from beside("Room events, all to one room", bench, load, bench.socket_io, at_least=0.25, keyed=True)


def event_batches(bench: Bench) -> Iterator[Figure]:
    calls = []
    for start in bench.people[::EVENTS_A_BATCH]:
        rooms = range(start, start + EVENTS_A_BATCH)
        body = {"events": [{"room": f"item:{number}", **_EVENT} for number in rooms]}
        calls.append(http_call("POST /api/v1/events", bench.ours.site.key, body, to=rooms))
    load = Load(bench.ours, calls, worth=EVENTS_A_BATCH)
    yield from beside("Room events, 100 a call", bench, load, bench.socket_io, at_least=1, keyed=True)


def sends(bench: Bench) -> Iterator[Figure]:
    send = {"type": "system", "message": f"Number {_SERIAL}", "data": _EVENT["data"]}
    calls = [
        http_call(
            "POST /api/v1/notifications", bench.ours.site.key, send | {"recipients": [f"u{to}"]}, to=[to]
        )
        for to in bench.people
    ]
    load = Load(bench.ours, calls, frame='{"event":"notification",')
    yield from beside(
        "Sends to one user, one a call", bench, load, bench.socket_io, at_least=0.15, keyed=True
    )


def chat_by_rest(bench: Bench) -> Iterator[Figure]:
    calls = [
        http_call(
            f"POST /api/v1/chats/{chat}/messages",
            bench.ours.tokens[sender],
            {"content": _TEXT},
            to=[sender, sender ^ 1],
        )
        for sender, chat in enumerate(bench.chats)
    ]
    load = Load(bench.ours, calls, frame='{"event":"message",')
    yield from beside("Chat messages by REST", bench, load, bench.socket_io, at_least=0.1, keyed=True)


def chat_by_socket(bench: Bench) -> Iterator[Figure]:
    calls = []
    for sender, chat in enumerate(bench.chats):
        data = {"chat_id": chat, "content": _TEXT, "request_id": _SERIAL}
        text = json.dumps({"event": "message:send", "id": _SERIAL, "data": data})
        calls.append({"text": text, "socket": sender, "to": [sender, sender ^ 1]})
    load = Load(bench.ours, calls, frame='{"event":"message",', protocol="socket")
    yield from beside("Chat messages by socket", bench, load, bench.socket_io, at_least=0.1)


def unread_counts(bench: Bench) -> Iterator[Figure]:
    load = _reads(bench.ours, "/notifications/unread_count", bench.people)
    yield from beside("`GET /notifications/unread_count`", bench, load, bench.socket_io, at_least=0.15)


def tokens(bench: Bench) -> Iterator[Figure]:
    calls = [
        http_call(f"POST /api/v1/users/u{number}/tokens", bench.ours.site.key, {}) for number in bench.people
    ]
    load = Load(bench.ours, calls)
    yield from beside("`POST /users/{id}/tokens`", bench, load, bench.socket_io, at_least=0.15)


def inboxes(bench: Bench) -> Iterator[Figure]:
    loads = (_reads(belfry, "/notifications", bench.readers) for belfry in bench.with_lists)
    yield from beside("`GET /notifications`", bench, *loads, at_least=4)


def chat_lists(bench: Bench) -> Iterator[Figure]:
    loads = (_reads(belfry, "/chats", bench.readers) for belfry in bench.with_lists)
    yield from beside("`GET /chats`, for a user with two", bench, *loads, at_least=6)


def users(bench: Bench) -> Iterator[Figure]:
    body = {"display_name": f"Number {_SERIAL}", "email": "someone@example.com"}
    loads = (
        Load(
            belfry,
            [http_call(f"PUT /api/v1/users/u{number}", belfry.site.key, body) for number in bench.people],
        )
        for belfry in (bench.ours, bench.released)
    )
    yield from beside("`PUT /users/{id}`", bench, *loads, at_least=4)


def embedded(bench: Bench) -> Iterator[Figure]:
    loads = (
        _events(bench.belfry(embedded=True, released=released), bench.people) for released in (False, True)
    )
    yield from beside("Room events in the embedded mode", bench, *loads, at_least=5, keyed=True)


Row = Callable[[Bench], Iterator[Figure]]

# Sends and chat come late, because the work that they leave behind would slow the rows after them.
ROWS: dict[str, Row] = {
    "idle": idle_server,
    "events": room_events,
    "jetstream": beside_jetstream,
    "one-room": one_room,
    "batches": event_batches,
    "unread": unread_counts,
    "tokens": tokens,
    "users": users,
    "inbox": inboxes,
    "chats": chat_lists,
    "embedded": embedded,
    "sends": sends,
    "chat-rest": chat_by_rest,
    "chat-socket": chat_by_socket,
}


def calls_a_second(size: Size, rows: Iterable[Row] = ROWS.values()) -> Iterator[Figure]:
    with ExitStack() as stack:
        bench = Bench(stack, size)
        for row in rows:
            yield from row(bench)


def beside(
    work: str, bench: Bench, load: Load, other: Load, *, at_least: float = 0, keyed: bool = False
) -> Iterator[Figure]:
    theirs, ours, *with_keys = bench.by_turns(other, load, *[load.with_keys()] * keyed)
    name = "the release" if isinstance(other.contender, Belfry) else other.contender.name

    def figure(work: str, rates: Rates, least: float) -> Figure:
        share = rates.over(theirs)
        measured = f"{share:.2g} ({rates}, against {rounded(median(theirs.turns))})"
        target = (f"at least {least:.2g}", share >= least) if least else ()
        return Figure(f"{work}: rate over that of {name}", measured, *target)

    yield figure(work, ours, at_least)
    for rates in with_keys:
        yield figure(f"{work}, with `Idempotency-Key`", rates, at_least * 2 / 3)


def _events(belfry: Belfry, rooms: Iterable[int]) -> Load:
    key = belfry.site.key
    return Load(
        belfry, [http_call(f"POST /api/v1/rooms/item:{to}/events", key, _EVENT, to=[to]) for to in rooms]
    )


def _reads(belfry: Belfry, path: str, people: Iterable[int]) -> Load:
    return Load(belfry, [http_call(f"GET /api/v1{path}", belfry.tokens[number]) for number in people])


def _chat(belfry: Belfry, *members: int) -> str:
    body = {"members": [f"u{number}" for number in members]}
    return belfry.site.api.post("/chats", json=body).raise_for_status().json()["id"]


def http_call(call: str, secret: str, body: Json | None = None, *, to: Iterable[int] = ()) -> Json:
    content = "" if body is None else json.dumps(body)
    lines = [f"{call} HTTP/1.1", "Host: 127.0.0.1", f"Authorization: Bearer {secret}"]
    if content:
        lines += ["Content-Type: application/json", f"Content-Length: {len(content)}"]
    return {"text": "\r\n".join([*lines, "", content]), "to": list(to)}
