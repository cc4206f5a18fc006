"""Real transactions, side by side."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from notifications import services
from notifications.engine import queue
from notifications.models import AccessLoss, Notification, Send
from notifications.selectors import inbox_page
from notifications.tasks import drain
from notifications.transports import follow_ups
from realtime.services import rooms
from tests.harness import eventually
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


def test_racing_workers_keep_to_a_throttle_exactly(settings):
    settings.BELFRY_CLAIM_SIZE = 1
    ids = make_users(3)
    services.define_type(key="tip", template="Tip", dedupe_window=0, throttle={"limit": 5, "window": 3600})
    services.notify_many([{"type": "tip", "recipients": ids, "tenant": "a"}] * 16)
    together(*[drain] * 4)
    assert sorted(Notification.objects.values_list("user", flat=True)) == sorted(ids * 5)
    assert services.miscounted() == {}


@pytest.mark.production
def test_a_chunk_that_commits_after_a_loss_of_access_leaves_nothing(monkeypatch):
    in_chunk, lost = threading.Event(), threading.Event()
    monkeypatch.setattr(follow_ups, "on_created", lambda *_: (in_chunk.set(), lost.wait(30)))
    rooms.define_room(room="team:1", visibility="public")
    services.notify(type="like", recipients=["owner"], within="team:1")

    def lose():
        assert in_chunk.wait(30)
        rooms.define_room(room="team:1", visibility="members")
        for _ in range(3):
            AccessLoss.objects.update(due_at="2000-01-01T00:00Z")
            drain()
        lost.set()

    together(queue.step, lose)
    assert (Notification.objects.count(), AccessLoss.objects.count()) == (1, 1)
    eventually(lambda: drain() or not AccessLoss.objects.exists())
    assert (Notification.objects.count(), services.miscounted()) == (0, {})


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
    monkeypatch.setattr(follow_ups, "on_created", lambda *_: (in_chunk.set(), retracting.wait(30)))
    services.notify(type="like", actor="member", entity=POST, recipients=["owner"])

    def retract():
        assert in_chunk.wait(30)
        retracting.set()
        services.retract(entity=POST)
        drain()

    together(queue.step, retract)
    assert (Notification.objects.count(), services.miscounted()) == (0, {})
