"""The steps of docs/operate/upgrading.md, while a backend keeps sending."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

import httpx
import pytest

from scripts.environment import ROOT
from tests.harness import eventually
from tests.upgrade.calls import finished, inbox, listed

pytestmark = [pytest.mark.production, pytest.mark.timeout(600)]

SETTINGS = {
    "BELFRY_CHUNK_SIZE": 2,
    # A send that an old worker cannot store would use up its attempts before that worker is replaced.
    "BELFRY_SEND_BACKOFF": 0.01,
    "BELFRY_SEND_SWEEP_INTERVAL": 0.1,
    "BELFRY_DRAIN_TIME": 0.1,
}
SENDS_A_STEP = 30
PAUSE = 0.04  # seconds between two sends
MOST_SENDS = 10_000


class Attempt(NamedTuple):
    message: str
    recipients: list[str]
    status: int | None  # None when no answer came
    send_id: str | None


class Backend:
    """Sends to the web servers by turns, and never tries a send again."""

    def __init__(self, site, user_ids):
        self.attempts = []
        self._clients = [site.client(site.key, web) for web in range(len(site.webs))]
        self._user_ids = user_ids

    @contextmanager
    def sending(self):
        enough = threading.Event()
        with ThreadPoolExecutor(1) as thread:
            running = thread.submit(self._send_until, enough)
            try:
                yield
            finally:
                enough.set()
                running.result()

    def next_statuses(self):
        """Waits for some sends that begin from now on."""
        start = len(self.attempts) + 1
        eventually(lambda: len(self.attempts) >= start + SENDS_A_STEP, 120)
        return {each.status for each in self.attempts[start : start + SENDS_A_STEP]}

    def _send_until(self, enough):
        while not enough.wait(PAUSE) and (number := len(self.attempts)) < MOST_SENDS:
            # One recipient, one whole chunk, or more than a chunk.
            message, recipients = f"Number {number}", self._user_ids[: 1 + number % 3]
            send = {"type": "system", "message": message, "recipients": recipients}
            try:
                answer = self._clients[number % len(self._clients)].post("/notifications", json=send)
            except httpx.TransportError:
                self.attempts.append(Attempt(message, recipients, None, None))
            else:
                send_id = answer.json()["id"] if answer.status_code == 202 else None
                self.attempts.append(Attempt(message, recipients, answer.status_code, send_id))


def replace(process):
    process.terminate()
    process.start()


def test_no_accepted_send_is_lost_or_repeated_while_old_and_new_processes_run(release, start_site):
    site = start_site(source=release, web=2, env=SETTINGS)
    people = [site.new_user() for _ in range(3)]
    backend = Backend(site, [each.id for each in people])

    with backend.sending():
        assert backend.next_statuses() == {202}
        site.use_source(ROOT)
        site.manage("migrate")
        for process in (*site.workers, *site.webs):
            assert backend.next_statuses() <= {202, 500, 503}
            replace(process)
        assert backend.next_statuses() == {202}

    assert {each.status for each in backend.attempts} <= {202, 500, 503, None}
    accepted = [each for each in backend.attempts if each.status == 202]
    for each in accepted:
        assert finished(site, each.send_id)["created"] == len(each.recipients), each
    eventually(lambda: {each["status"] for each in listed(site.api, "/sends")} == {"done"})
    for person in people:
        received = Counter(each["message"] for each in inbox(person))
        assert {each.message for each in accepted if person.id in each.recipients} - received.keys() == set()
        assert [message for message, count in received.items() if count > 1] == []
    site.manage("doctor")
