"""Sends of one priority reach each user whom they list in the order in which they were accepted."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from accounts.models import User
from accounts.personal_data.privacy import erase_user
from core.db.transactions import borrowed_connection
from notifications import services
from notifications.engine import lanes, ordering, queue
from notifications.models import Notification, Send
from notifications.transports import follow_ups
from realtime.events import log
from tests.fairness.conftest import chunk, holding  # noqa: F401
from tests.harness import eventually
from tests.notifications.acting import make_users

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def people():
    ordering._in_the_way.clear()
    ids = make_users(14)
    log.create_implicit([f"user:{user_id}" for user_id in ids])
    return ids


@pytest.fixture
def crowd():
    """Each of a hundred users has two sends waiting."""
    ordering._crowded_claims.clear()
    ids = make_users(100, "crowd")
    log.create_implicit([f"user:{user_id}" for user_id in ids])
    for message in ("First", "Second"):
        services.notify_many([{"type": "comment", "message": message, "recipients": [each]} for each in ids])
    return ids


def send(message, recipients, **fields):
    return services.notify(**{"type": "comment", "message": message, "recipients": recipients, **fields})


def got(user_id):
    rows = Notification.objects.filter(user=user_id).order_by("seq")
    return list(rows.values_list("content__message", flat=True))


def work(clock):
    while Send.objects.filter(due_at__isnull=False).exists():
        clock.shift(0.1)
        queue.step()


@contextmanager
def failing(monkeypatch, message):
    def fail(created, online):
        assert all(new.content.message != message for new in created)

    with monkeypatch.context() as patch:
        patch.setattr(follow_ups, "on_created", fail)
        yield


@contextmanager
def frozen_worker(monkeypatch):
    """Another worker has claimed the first send, and hangs before its commit."""
    inside, go_on = threading.Event(), threading.Event()

    def step():
        with borrowed_connection():
            queue.step(claim_size=1)

    with ThreadPoolExecutor(1) as pool:
        with monkeypatch.context() as patch:
            patch.setattr(ordering, "waits", lambda parts: (inside.set(), go_on.wait(30), {})[-1])
            stepping = pool.submit(step)
            assert inside.wait(30)
        try:
            yield
        finally:
            go_on.set()
        stepping.result()


@pytest.mark.usefixtures("chunk")
def test_a_send_waits_for_a_long_one_only_for_the_users_that_it_still_lists(people, clock, settings):
    settings.BELFRY_FIRST_PART_SIZE = 4
    *listed, other = people
    send("Long", listed)
    queue.step()
    send("Short", [listed[0], listed[4], listed[-1], other])
    send("Urgent", listed[-1:], type="mention")

    queue.step()
    queue.step()
    assert [*map(got, (listed[0], listed[4], listed[-1], other))] == [
        ["Long", "Short"],
        [],
        ["Urgent"],
        ["Short"],
    ]

    work(clock)
    assert [*map(got, (listed[4], listed[-1]))] == [["Long", "Short"], ["Urgent", "Long", "Short"]]


@pytest.mark.usefixtures("chunk")
def test_an_erased_user_at_the_end_of_a_page_hides_nobody_on_it(people, clock):
    send("Long", people)
    erase_user(user=User.objects.get(id=people[-1]))
    queue.step()
    send("Short", people[-2:-1])

    work(clock)

    assert got(people[-2]) == ["Long", "Short"]


def test_a_send_waits_for_one_that_will_be_retried(people, clock, monkeypatch):
    ada, bob = people[:2]
    send("First", [ada])
    send("Second", [ada, bob])
    with failing(monkeypatch, "First"):
        queue.step()
    send("Third", [ada])
    while queue.step().sends:
        pass
    assert (got(ada), got(bob)) == ([], ["Second"])

    work(clock)
    assert got(ada) == ["First", "Second", "Third"]


def test_nothing_waits_for_a_send_that_has_failed_or_is_scheduled(people, clock, monkeypatch):
    send("Tomorrow", people[:1], send_at="2031-06-17T12:00:00Z")
    send("Broken", people[:1])
    send("Now", people[:1])
    with failing(monkeypatch, "Broken"):
        for _ in range(10):
            clock.shift(1)
            queue.step()

    assert got(people[0]) == ["Now"]


def test_a_required_type_keeps_its_order_with_critical_ones(people, clock, monkeypatch, backend):
    backend.call("put", "/types/receipt", {"template": "Paid", "priority": "low", "required": True}, 201)
    backend.call("put", "/types/alarm", {"template": "Alarm", "priority": "critical"}, 201)
    send("First", people[:1], type="alarm")
    send("Second", people[:1], type="receipt")
    with failing(monkeypatch, "First"):
        queue.step()
        queue.step()

    work(clock)

    assert got(people[0]) == ["First", "Second"]


def test_sends_for_one_moment_keep_their_order(people, clock, monkeypatch):
    for message in ("First", "Second"):
        send(message, people[:1], send_at="2031-06-16T12:00:01Z")
    clock.shift(1)
    with failing(monkeypatch, "First"):
        queue.step()

    work(clock)

    assert got(people[0]) == ["First", "Second"]


def test_a_web_servers_clock_does_not_decide_the_order(people, clock):
    send("First", people[:1])
    clock.shift(-5)
    send("Second", people[:1])

    work(clock)

    assert got(people[0]) == ["First", "Second"]


@pytest.mark.production
def test_a_send_waits_for_one_that_was_postponed(people, clock, holding):  # noqa: F811
    send("First", people[:2])
    with holding(f"user:{people[0]}"):
        queue.step()
    send("Second", people[:1])
    queue.step()
    assert got(people[0]) == []

    work(clock)
    assert got(people[0]) == ["First", "Second"]


@pytest.mark.production
def test_a_backlog_keeps_its_place_while_another_batch_has_its_users(clock, crowd, holding):  # noqa: F811
    with holding(*(f"user:{user_id}" for user_id in crowd)):
        assert queue.step(claim_size=100).crowded

    assert [queue.step(claim_size=100).postponed for _ in range(2)] == [0, 0]
    assert [got(user_id) for user_id in crowd] == [["First", "Second"]] * 100


@pytest.mark.production
def test_a_backlog_whose_users_stay_busy_makes_way(people, clock, crowd, holding):  # noqa: F811
    send("Other", people[:1])
    with holding(*(f"user:{user_id}" for user_id in crowd)):
        for _ in range(11):
            queue.step(claim_size=100)
        assert got(people[0]) == ["Other"]

    work(clock)
    assert [got(user_id) for user_id in crowd] == [["First", "Second"]] * 100


@pytest.mark.production
def test_those_behind_a_frozen_worker_keep_their_order_and_make_way(people, clock, monkeypatch):
    ada, bob = people[:2]
    for number in range(3):
        send(f"{number}", [ada])
    send("Other", [bob])
    assert not lanes.is_head_taken()
    with frozen_worker(monkeypatch):
        assert lanes.is_head_taken()
        assert queue.step(claim_size=2).crowded
        clock.shift(1.1)
        queue.step(claim_size=2)
        queue.step(claim_size=2)
        assert (got(ada), got(bob)) == ([], ["Other"])

    work(clock)
    assert got(ada) == ["0", "1", "2"]


@pytest.mark.production
@pytest.mark.usefixtures("chunk")
@pytest.mark.parametrize("seed", range(3))
def test_any_mix_of_steps_helpers_and_busy_users_keeps_the_order(people, clock, holding, seed):  # noqa: F811
    chance, expected = random.Random(seed), {user_id: [] for user_id in people}
    for number in range(25):
        recipients = chance.sample(people, chance.choice([1, 1, 3, 5, 14]))
        send(f"{number}", recipients)
        for user_id in recipients:
            expected[user_id].append(f"{number}")
        with holding(*(f"user:{user_id}" for user_id in chance.sample(people, 2))):
            clock.shift(chance.choice([0, 0.05]))
            queue.step(claim_size=chance.choice([1, 250]), fair=chance.random() < 0.3)
            queue.deliver_page()

    work(clock)

    assert {user_id: got(user_id) for user_id in people} == expected


def test_real_workers_keep_the_order_of_a_batch_and_of_single_calls(start_site):
    site = start_site(workers=2, env={"BELFRY_CHUNK_SIZE": 100, "BELFRY_CLAIM_SIZE": 50})
    reader, crowd = site.new_user("zoe"), [f"u{number}" for number in range(500)]
    site.api.post("/users/bulk", json={"users": [{"id": user_id} for user_id in crowd]}).raise_for_status()
    socket = site.connect(reader)
    sends = [{"type": "comment", "message": f"{number}", "recipients": [reader.id]} for number in range(661)]
    sends[0]["recipients"] += crowd

    site.api.post("/notifications", json=sends[0]).raise_for_status()
    site.api.post("/notifications/batch", json={"sends": sends[1:601]}).raise_for_status()
    for body in sends[601:]:
        site.api.post("/notifications", json=body).raise_for_status()

    eventually(lambda: reader.api.get("/notifications/unread_count").json()["unread_count"] == len(sends), 60)
    assert [socket.expect("notification")["data"]["message"] for _ in sends] == [
        body["message"] for body in sends
    ]
