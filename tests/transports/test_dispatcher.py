"""Slow providers, and workers that meet or die."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import Max
from django.utils import timezone

from accounts.models import User
from accounts.services import upsert_users
from notifications import email_templates, services
from notifications.transports import tasks
from notifications.transports.dispatch import dispatcher, waking
from notifications.transports.models import Alert, ProviderPause, WebhookCall
from notifications.transports.queue import sending
from notifications.transports.webhooks import sending as webhook_sending
from tests.harness import eventually
from tests.operations.admin_pages import act
from tests.operations.conftest import staff  # noqa: F401
from tests.transports.records import deliveries, send


@pytest.fixture
def worker(transactional_db):
    """Starts the outbound task on a thread of its own."""

    def run():
        try:
            tasks.deliver()
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        yield lambda: pool.submit(run)


def people(count):
    upsert_users(users={f"p{n}": {"email": f"p{n}@example.com"} for n in range(count)})
    return list(User.objects.filter(id__startswith="p"))


def test_slow_provider_holds_up_no_other(
    worker, owner, member, subscribe, push, new_push_service, new_receiver, mail, settings
):
    settings.BELFRY_OUTBOUND_THREADS, settings.BELFRY_OUTBOUND_TIMEOUT, settings.BELFRY_EMAIL_DELAY = 2, 60, 0
    slow_push, slow_hook, hook, crowd = new_push_service(), new_receiver(), new_receiver(), people(6)
    for user in crowd:
        subscribe(user, slow_push)
    subscribe(member)
    slow_push.hang(2)
    slow_hook.hang(2)
    send(*crowd)
    running = worker()
    try:
        eventually(lambda: len(slow_push.received) == len(slow_hook.received) == 2)
        send(member)

        eventually(lambda: (len(push.received), len(mail.received), len(hook.received)) == (1, 7, 7))
        assert len(slow_push.received) == len(slow_hook.received) == 2
    finally:
        slow_push.released.set()
        slow_hook.released.set()
    running.result()
    assert deliveries("push") == [("sent", "", 1)] * 7


def test_call_that_waited_for_a_thread_is_checked_again(worker, owner, member, subscribe, push, monkeypatch):
    monkeypatch.setattr(dispatcher, "_FRESH_FOR", 0.3)
    subscribe(member)
    push.hang()
    send(member, entity=1)
    send(member, entity=2)
    running = worker()
    eventually(lambda: push.received)

    services.mark_all_read(user=member)
    threading.Timer(0.3, push.released.set).start()
    running.result()

    assert deliveries("push") == [("sent", "", 1), ("skipped", "read", 0)]


def test_workers_that_meet_send_everything_once(worker, owner, mail, receiver, settings, monkeypatch):
    monkeypatch.setattr(dispatcher, "_BATCH", 3)
    settings.BELFRY_EMAIL_DELAY = 0
    crowd = people(20)
    send(*crowd, entity=1)
    send(*crowd, entity=2)

    for running in [worker(), worker(), worker()]:
        running.result()

    assert sorted(each.recipients[0] for each in mail.received) == sorted(user.email for user in crowd)
    assert len({each["id"] for each in receiver.received}) == len(receiver.received) == 40


def test_lease_is_renewed_while_a_call_lasts(worker, owner, member, subscribe, push, receiver, settings):
    settings.BELFRY_OUTBOUND_LEASE = 2
    subscribe(member)
    push.hang()
    receiver.hang()
    send(member)
    running = worker()
    eventually(lambda: push.received and receiver.received)
    rows = [Alert.objects.filter(channel="push"), WebhookCall.objects.all()]
    first = [each.get().due_at for each in rows]

    eventually(lambda: all(each.get().due_at > due_at for each, due_at in zip(rows, first, strict=True)))

    push.released.set()
    receiver.released.set()
    running.result()


def test_work_of_a_dead_worker_is_taken_over(owner, member, subscribe, push, receiver, deliver, settings):
    settings.BELFRY_OUTBOUND_LEASE = 60
    subscribe(member)
    send(member)
    for queue in (sending, webhook_sending):
        assert queue.claim(*queue.due_destinations(), 10)

    deliver(after=30)
    assert (push.received, receiver.received) == ([], [])
    deliver(after=31)

    assert (len(push.received), len(receiver.received)) == (1, 1)


def test_slow_template_takes_one_thread_keeps_its_lease_and_goes_once(
    worker, owner, member, mail, key_client, settings, monkeypatch
):
    settings.BELFRY_EMAIL_DELAY, settings.BELFRY_OUTBOUND_THREADS, settings.BELFRY_OUTBOUND_LEASE = 0, 2, 2
    key_client.put("/api/v1/types/slow", {"template": "Slow", "email": {"subject": "Slow", "html": "Slow"}})
    may_finish, render = threading.Event(), email_templates.render
    monkeypatch.setattr(email_templates, "render", lambda *given: may_finish.wait(60) and render(*given))
    crowd = people(6)
    send(*crowd, type="slow")
    running = [worker(), worker()]
    try:
        first_lease = eventually(lambda: Alert.objects.aggregate(end=Max("busy_until"))["end"])
        send(member)
        eventually(lambda: deliveries("email", member) == [("sent", "", 1)])
        eventually(lambda: timezone.now() > first_lease + timedelta(seconds=1))
    finally:
        may_finish.set()
    for future in running:
        future.result()

    assert deliveries("email") == [("sent", "", 1)] * 7
    assert len(mail.received) == 7


def test_retry_after_pauses_the_provider_for_every_worker_until_an_admin_resumes_it(
    owner,
    subscribe,
    push,
    mail,
    deliver,
    settings,
    staff,  # noqa: F811
):
    settings.BELFRY_OUTBOUND_THREADS, settings.BELFRY_EMAIL_DELAY = 1, 0
    crowd = people(5)
    for user in crowd:
        subscribe(user)
    push.answer(503, {"Retry-After": "3000"})
    send(*crowd)

    deliver()
    deliver(after=60)  # Each run has a dispatcher of its own, as another worker would.
    assert (len(push.received), len(mail.received)) == (1, 5)
    assert [attempts for _state, _reason, attempts in deliveries("push")] == [0] * 5

    assert "Resumed: 1" in act(staff(), ProviderPause, "resume", ProviderPause.objects.get().pk)
    deliver()
    assert deliveries("push") == [("sent", "", 1)] * 5


@pytest.mark.parametrize("status", [406, 429])
def test_one_throttled_subscription_holds_up_nobody_else(member, outsider, subscribe, push, deliver, status):
    subscribe(member)
    subscribe(outsider)
    push.answer(status, {"Retry-After": "3000"})
    send(member)
    deliver()

    send(outsider)
    deliver(after=60)
    assert deliveries("push") == [("stored", f"http_{status}", 0), ("sent", "", 1)]

    deliver(after=3000)
    assert deliveries("push") == [("sent", "", 1)] * 2


def test_wake_ups_that_nobody_took_are_forgotten():
    waking.forget_wake_ups()
    for _ in range(3):
        waking._signature.apply_async(priority=0)

    assert [waking.forget_wake_ups(), waking.forget_wake_ups()] == [3, 0]
