"""What one party's largest input does to a bystander, who is mentioned 20 times a second."""

import itertools
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from statistics import median

import httpx
import psutil

from benchmarks.contenders import Belfry
from benchmarks.figures import Figure, ratio, rounded
from benchmarks.sizes import Size
from tests.faults import neighbours
from tests.faults.neighbours import Neighbourhood, Noise
from tests.harness import Site

Neighbour = Callable[[Neighbourhood], Noise]

_INTERVAL = 0.05
_PATIENCE = 120
_TINY_SHARE = 0.002

_WITH_TARGETS: Mapping[str, tuple[Neighbour, int]] = {
    "100 frames of 63 KB": (neighbours.large_frames, 10),
    "20 anonymous POSTs of 3 MB": (neighbours.large_anonymous_bodies, 10),
    "24 wrong passwords at once": (neighbours.wrong_passwords, 25),
    "80 lines in a chat of 5,000": (neighbours.lines_in_a_large_chat, 8),
    "reading all of an inbox of 150,000": (neighbours.reading_a_large_inbox, 25),
}
_LARGE_CHANGES: Mapping[str, Neighbour] = {
    "Removing a member from a room with 100,000 under it": neighbours.removing_a_member_of_a_large_family,
    "Deleting a room with 100,000 under it": neighbours.deleting_a_large_family,
    "Reading a group of 50,000 likes": neighbours.reading_a_large_group,
    "Releasing 50,000 held notifications": neighbours.releasing_many,
    "Exporting a user with 200,000 notifications": neighbours.exporting_a_heavy_user,
    "Erasing a user with 200,000 notifications": neighbours.erasing_a_heavy_user,
    "Retracting 200,000 notifications": neighbours.retracting_many,
    "Archiving 200,000 old notifications": neighbours.expiring_many,
}


class Bystander:
    """Times are in milliseconds, from the REST call to the socket."""

    def __init__(self, stack: ExitStack, site: Site) -> None:
        self.refused = 0
        self._person, self._actor = site.new_user("bystander"), site.new_user("actor")
        self._socket, self._posts = site.connect(self._person), itertools.count()
        headers = {"Authorization": f"Bearer {site.key}"}
        self._api = stack.enter_context(
            httpx.Client(base_url=f"{site.url}/api/v1", headers=headers, timeout=_PATIENCE, trust_env=False)
        )
        members = [self._actor.id, self._person.id]
        self._chat = self._api.post("/chats", json={"members": members, "title": "Quiet"}).json()["id"]

    def in_a_post(self) -> httpx.Response:
        entity = {"type": "post", "id": next(self._posts)}
        send = {"type": "mention", "actor": self._actor.id, "entity": entity, "recipients": [self._person.id]}
        return self._api.post("/notifications", json=send)

    def in_a_chat(self) -> httpx.Response:
        line = {"sender": self._actor.id, "content": f"Hello, @{self._person.username}"}
        return self._api.post(f"/chats/{self._chat}/messages", json=line)

    def times(self, mention: Callable[[], httpx.Response]) -> Iterator[float]:
        while True:
            began = time.perf_counter()
            if (answer := mention()).status_code == 429:
                self.refused += 1
            else:
                answer.raise_for_status()
                self._socket.expect("notification", timeout=_PATIENCE)
            yield 1000 * (time.perf_counter() - began)
            self._socket.frames.clear()
            time.sleep(_INTERVAL)

    def idle(self, mention: Callable[[], httpx.Response], size: Size) -> float:
        return median(itertools.islice(self.times(mention), size.of(60, tiny=1)))

    def during(self, noise: Noise, mention: Callable[[], httpx.Response]) -> Iterator[float]:
        with ThreadPoolExecutor(1) as thread:
            running = thread.submit(noise.run)
            for seconds in self.times(mention):
                yield seconds
                if running.done():
                    break
            running.result()


def noisy_neighbours(size: Size) -> Iterator[Figure]:
    with ExitStack() as stack:
        place, bystander = _start(stack, size)
        for work, (neighbour, most) in _WITH_TARGETS.items():
            is_chat = neighbour is neighbours.lines_in_a_large_chat
            mention = bystander.in_a_chat if is_chat else bystander.in_a_post
            noise = neighbour(place)
            idle = bystander.idle(mention, size)
            slowest = max(bystander.during(noise, mention))
            yield ratio(
                f"A bystander's slowest mention during {work}, over idle",
                slowest / idle,
                f"{rounded(slowest)} ms against {rounded(idle)} ms",
                at_most=most,
            )
        times = list(bystander.during(neighbours.likes_scheduled_for_one_moment(place), bystander.in_a_post))
        yield Figure(
            "Mentions that are refused while 40,000 likes fall due at one moment",
            f"{bystander.refused} of {len(times)}; the slowest took {rounded(max(times))} ms",
            "none",
            not bystander.refused,
        )


def large_changes(size: Size) -> Iterator[Figure]:
    with ExitStack() as stack:
        place, bystander = _start(stack, size)
        idle = bystander.idle(bystander.in_a_post, size)
        parents = [psutil.Process(process.pid) for process in place.site.processes]
        servers = [process for parent in parents for process in (parent, *parent.children())]
        for work, neighbour in _LARGE_CHANGES.items():
            noise, slowest, grown = neighbour(place), 0.0, 0
            began, before = time.monotonic(), {server: server.memory_info().rss for server in servers}
            for seconds in bystander.during(noise, bystander.in_a_post):
                slowest = max(slowest, seconds)
                grown = max(grown, *(server.memory_info().rss - rss for server, rss in before.items()))
            yield Figure(
                work,
                f"{rounded(time.monotonic() - began)} s; a process grows by {grown / 1e6:.0f} MB; "
                f"a bystander's slowest mention takes {rounded(slowest / idle)} times idle",
            )
        assert not bystander.refused


def _start(stack: ExitStack, size: Size) -> tuple[Neighbourhood, Bystander]:
    site = Belfry(stack, size, people=1).site
    return Neighbourhood(site, size.of(1, tiny=_TINY_SHARE)), Bystander(stack, site)
