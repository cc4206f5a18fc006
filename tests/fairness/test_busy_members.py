"""A batch takes the rooms that are free, and comes back for the others."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import psycopg
import pytest
from django.db import connection, transaction
from django.utils import timezone

from core.db import sql
from notifications import services
from notifications.engine import queue, release, retract
from notifications.models import Notification, RecipientPage, Send
from notifications.tasks import drain
from realtime.events import log
from realtime.services import rooms
from tests.harness import eventually
from tests.notifications.acting import POST, Reader, make_users

pytestmark = [
    pytest.mark.production,
    pytest.mark.django_db(transaction=True),
    pytest.mark.usefixtures("chunk"),
]


@pytest.fixture
def people():
    ids = make_users(14)
    log.create_implicit([f"user:{each}" for each in ids])
    rooms.define_room(room="group:1", visibility="members")
    rooms.change_members(room="group:1", add=ids)
    return ids


def readers(**filters):
    return sorted(Notification.objects.filter(**filters).values_list("user", flat=True))


def work(clock, *steps):
    for _ in range(12):
        clock.shift(1)
        for step in steps:
            step()


@pytest.mark.parametrize("helped", [False, True])
@pytest.mark.parametrize("audience", ["recipients", "room", "everyone"])
@pytest.mark.parametrize("busy", [slice(0, 2), slice(7, 8), slice(13, 14)], ids=["first", "middle", "last"])
def test_a_send_reaches_the_others_and_then_the_busy_once(people, holding, clock, audience, busy, helped):
    chosen = {"recipients": people, "room": "group:1", "everyone": True}[audience]
    steps = [queue.step, queue.deliver_page] if helped else [queue.step]
    services.notify(type="system", message="Hello", **{audience: chosen})

    with holding(*(f"user:{each}" for each in people[busy])):
        work(clock, *steps)
        assert readers() == sorted(set(people) - set(people[busy]))
        assert Send.objects.get().status == "running"
    work(clock, *steps)

    send = Send.objects.get()
    assert (readers(), send.status, send.total, send.created) == (people, "done", 14, 14)
    assert (services.miscounted(), RecipientPage.objects.count()) == ({}, 0)


def test_small_sends_of_one_batch_do_not_wait_for_each_other(people, holding, clock):
    sends = services.notify_many(
        [{"type": "like", "entity": POST, "recipients": [each]} for each in people[:3]]
    )

    with holding(f"user:{people[0]}"):
        assert queue.step().postponed
        assert readers() == people[1:3]
        assert services.cancel_send(send_id=sends[0]).deliveries.get().reason == "cancelled"


def test_small_sends_to_the_busy_cost_no_statements_of_their_own_and_keep_their_lane(
    people, holding, clock, monkeypatch
):
    def statements_for(count):
        likes = [{"type": "like", "entity": POST | {"id": f"{count}-{n}"}} for n in range(count)]
        services.notify_many([each | {"recipients": people[:1]} for each in likes])
        statements.clear()
        with holding(f"user:{people[0]}"):
            assert queue.step().postponed == count
        clock.shift(1)
        assert queue.step().sends == count
        return len(statements)

    def counting(run):
        return lambda *arguments: (statements.append(arguments), run(*arguments))[1]

    statements = []
    for name in ("fetch", "execute", "defer"):
        monkeypatch.setattr(sql, name, counting(getattr(sql, name)))

    assert statements_for(2) == statements_for(5)
    services.notify(type="system", message="Urgent", recipients=people[:1])
    with holding(f"user:{people[0]}"):
        queue.step()
    assert Send.objects.values_list("status", "lane").get(due_at__isnull=False) == ("queued", 0)


def test_the_task_comes_back_by_itself(people, holding, monkeypatch):
    services.notify(type="like", entity=POST, recipients=people[:1])
    lock = holding(f"user:{people[0]}")
    lock.__enter__()
    step = queue.step

    def unlock_after_the_first_try(**options):
        if (taken := step(**options)).postponed:
            lock.__exit__(None, None, None)
        return taken

    monkeypatch.setattr(queue, "step", unlock_after_the_first_try)
    drain()

    assert readers() == people[:1]


def test_a_retraction_and_a_release_go_on_around_a_busy_user(owner, people, holding, clock):
    for each in people:
        user = type(owner).objects.get(id=each)
        Reader(user).prefer(paused_until=(timezone.now() + timedelta(seconds=2)).isoformat())
    services.notify(type="like", entity=POST, recipients=people)
    drain()

    with holding(f"user:{people[0]}"):
        work(clock, release.releases.take)
        assert readers(state="held") == people[:1]
        services.retract(entity=POST)
        work(clock, retract.retractions.take)
        assert readers() == people[:1]
    work(clock, retract.retractions.take)

    assert (readers(), services.miscounted()) == ([], {})


def test_a_removal_waits_for_an_event_under_way_in_any_room_of_the_family(people):
    rooms.define_room(room="post:1", parent="group:1")

    def remove():
        try:
            rooms.change_members(room="group:1", remove=people[:1])
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool, psycopg.connect(**connection.get_connection_params()) as other:
        with transaction.atomic():
            rooms.publish_event(room="post:1", event="secret", data={})
            removal = pool.submit(remove)
            eventually(lambda: other.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchall())
            assert not removal.done()
        removal.result()
