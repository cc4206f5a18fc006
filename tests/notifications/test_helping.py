"""A second process that takes pages of a long send."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.db import connection

from accounts.models import User
from core.db import sql
from core.db.transactions import borrowed_connection
from notifications import selectors, services
from notifications.engine import queue
from notifications.models import Notification, RecipientPage, Send
from notifications.tasks import drain, help_with_sends
from notifications.transports import follow_ups
from realtime.services import rooms
from tests.harness import eventually
from tests.notifications.acting import POST, make_users

pytestmark = [pytest.mark.production, pytest.mark.django_db(transaction=True)]

AUDIENCES = ("recipients", "room", "everyone")


@pytest.fixture(autouse=True)
def people(settings):
    settings.BELFRY_CHUNK_SIZE = 2
    ids = make_users(13)
    rooms.define_room(room="group:1", visibility="members")
    rooms.change_members(room="group:1", add=ids)
    return ids


def under_way(people, audience="recipients"):
    """Two chunks are done, and a page is waiting."""
    whom = {"recipients": people, "room": "group:1", "everyone": True}[audience]
    send_id = services.notify(type="system", message="Hello", entity=POST, **{audience: whom})
    queue.step()
    queue.step()
    return Send.objects.get(id=send_id)


def test_everyone_on_a_short_list_gets_a_delivery_when_it_is_cancelled(people, settings):
    settings.BELFRY_CHUNK_SIZE, settings.BELFRY_FIRST_PART_SIZE = 20, 3
    send_id = services.notify(type="system", message="Hello", recipients=people)
    queue.step()

    services.cancel_send(send_id=send_id)

    reasons = dict(selectors.deliveries(send=send_id).values_list("user", "reason"))
    assert reasons == dict.fromkeys(people[:3], "") | dict.fromkeys(people[3:], "cancelled")


def notified():
    return sorted(Notification.objects.values_list("user", flat=True))


def on_own_connection(job, **arguments):
    with borrowed_connection():
        return job(**arguments)


@contextmanager
def helper_in_a_page(monkeypatch, *, dies=False):
    """Yields a function that runs a job, which must have to wait for the helper, to its end."""
    inside, go_on = threading.Event(), threading.Event()

    def pause(created, online):
        if not inside.is_set():
            inside.set()
            assert go_on.wait(30)
            if dies:
                raise KeyError

    def behind_it(job, **arguments):
        running = pool.submit(on_own_connection, job, **arguments)
        eventually(lambda: sql.fetch("SELECT 1 FROM pg_locks WHERE NOT granted"))
        go_on.set()
        running.result()

    monkeypatch.setattr(follow_ups, "on_created", pause)
    with ThreadPoolExecutor(2) as pool:
        helping = pool.submit(on_own_connection, queue.deliver_page)
        assert inside.wait(30)
        try:
            yield behind_it
        finally:
            go_on.set()
        assert helping.result() is not dies
    connection.close()


@pytest.mark.parametrize("audience", AUDIENCES)
@pytest.mark.parametrize("dies", [False, True])
def test_each_recipient_gets_one_and_is_counted_once(people, monkeypatch, audience, dies):
    send = under_way(people, audience)
    with helper_in_a_page(monkeypatch, dies=dies) as behind_it:
        behind_it(drain)
    send.refresh_from_db()
    assert notified() == people
    assert (send.status, send.total, send.created, send.deduplicated) == ("done", 13, 13, 0)
    assert not RecipientPage.objects.exists()


def test_a_cancellation_waits_for_the_helper_and_counts_its_page(people, monkeypatch):
    send = under_way(people)
    with helper_in_a_page(monkeypatch) as behind_it:
        behind_it(services.cancel_send, send_id=send.id)
    help_with_sends()
    drain()
    send.refresh_from_db()
    assert notified() == people[:6]
    assert (send.status, send.created) == ("cancelled", 6)


def test_a_retraction_takes_back_the_helpers_page_too(people, monkeypatch):
    under_way(people)
    with helper_in_a_page(monkeypatch) as behind_it:
        behind_it(services.retract, entity=POST)
    help_with_sends()
    drain()
    assert notified() == []
    assert services.miscounted() == {}


@pytest.mark.parametrize("audience", AUDIENCES)
def test_a_failed_send_gets_no_help_and_is_replayed_whole(people, monkeypatch, settings, audience):
    settings.BELFRY_SEND_ATTEMPTS = 1
    send = under_way(people, audience)
    assert queue.deliver_page()
    queue.step()
    with monkeypatch.context() as patch:
        patch.setattr(follow_ups, "on_created", lambda *_: 1 / 0)
        queue.step()
    send.refresh_from_db()
    assert not queue.deliver_page()
    assert (send.status, send.created, send.failed, len(notified())) == ("failed", 8, 5, 8)

    services.replay_send(send_id=send.id)
    drain()
    assert notified() == people


@pytest.mark.parametrize("finish", [drain, help_with_sends])
def test_someone_who_leaves_the_room_is_not_reached_from_a_page(people, finish):
    send = under_way(people, "room")
    leaving = send.pages.get().user_ids[0]
    rooms.change_members(room="group:1", remove=[leaving])
    finish()
    drain()
    send.refresh_from_db()
    assert notified() == sorted(User.objects.exclude(id=leaving).values_list("id", flat=True))
    assert (send.status, send.total) == ("done", 12)


def test_a_send_whose_pages_are_gone_fails(people, settings):
    settings.BELFRY_SEND_ATTEMPTS = 1
    send = under_way(people)
    send.pages.all().delete()
    drain()
    send.refresh_from_db()
    assert (send.status, send.failed) == ("failed", 9)
