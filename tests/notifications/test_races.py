"""Real transactions, side by side."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from notifications import hooks, services
from notifications.engine import queue
from notifications.models import Notification, Send
from notifications.selectors import inbox_page
from notifications.tasks import drain
from tests.notifications.acting import POST, make_users

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("owner", "member")]


def together(*jobs):
    start = threading.Barrier(len(jobs))

    def run(job):
        start.wait()
        try:
            return job()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


def test_racing_workers_make_one_of_many_duplicates(settings):
    settings.BELFRY_CLAIM_SIZE = 1
    ids = make_users(5)
    services.notify_many([{"type": "like", "actor": "member", "entity": POST, "recipients": ids}] * 24)
    together(*[drain] * 4)
    assert sorted(Notification.objects.values_list("user", flat=True)) == ids
    assert sum(send.deduplicated for send in Send.objects.all()) == 23 * 5
    assert services.miscounted() == {}


def test_a_page_its_count_and_its_seq_are_of_one_moment(owner, settings):
    settings.BELFRY_CLAIM_SIZE = 1
    services.notify_many([{"type": "system", "message": f"{n}", "recipients": ["owner"]} for n in range(60)])

    def watch():
        pages = [inbox_page(owner, limit=100)]
        while pages[-1].seq < 60:
            pages.append(inbox_page(owner, limit=100))
        return pages

    pages, _ = together(watch, drain)
    assert all(len(page.results) == page.unread_count == page.seq for page in pages)


def test_a_retraction_during_a_chunk_still_wins(monkeypatch):
    in_chunk, retracting = threading.Event(), threading.Event()
    monkeypatch.setattr(hooks.alerted, "_listeners", [lambda _: (in_chunk.set(), retracting.wait(30))])
    services.notify(type="like", actor="member", entity=POST, recipients=["owner"])

    def retract():
        assert in_chunk.wait(30)
        retracting.set()
        services.retract(entity=POST)
        drain()

    together(queue.step, retract)
    assert (Notification.objects.count(), services.miscounted()) == (0, {})
