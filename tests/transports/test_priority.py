"""What is urgent goes first, from the send's lane to the provider's thread."""

import threading

import pytest

from notifications import services
from notifications.models import Delivery
from notifications.tasks import drain
from notifications.transports.dispatch import dispatcher
from notifications.transports.queue import sending
from tests.transports.records import send
from tests.transports.test_dispatcher import people

pytestmark = pytest.mark.usefixtures("owner")


@pytest.fixture(autouse=True)
def types(key_client, settings):
    settings.BELFRY_EMAIL_DELAY, settings.BELFRY_EMAIL_CONFIGURED = 0, True
    for key, fields in {
        "news": {"priority": "low"},
        "update": {"priority": "normal"},
        "receipt": {"priority": "low", "required": True},
    }.items():
        definition = {"template": key, "channels": ["in_app", "email"], **fields}
        assert key_client.put(f"/api/v1/types/{key}", definition).status_code == 201


def test_alerts_are_claimed_by_their_types_priority_with_required_first():
    *crowd, first, second, third, fourth = people(15)
    send(first, type="news")
    send(second, type="update")
    send(*crowd, type="system", message="Hello")
    send(third, type="mention")
    send(fourth, type="receipt")

    claims = iter(lambda: sending.claim("email", 1), None)

    order = [call.subject.alerts[0].type for [[call]] in claims]
    assert order == ["receipt", "mention", *["system"] * 11, "update", "news"]


def test_a_required_email_goes_before_what_else_waits_for_its_reader(member):
    send(member, type="update")
    send(member, type="receipt")

    [calls] = sending.claim("email", 10)

    assert [call.subject.alerts[0].type for call in calls] == ["receipt", "update"]


def test_a_required_send_overtakes_the_waiting_sends_of_its_priority(member):
    for user in people(3):
        services.notify(type="news", recipients=[user.id])
    services.notify(type="receipt", recipients=[member.id])

    drain()

    emails = Delivery.objects.filter(channel="email").order_by("id")
    assert [delivery.type for delivery in emails] == ["receipt", "news", "news", "news"]


def test_an_urgent_call_takes_the_next_thread_from_those_claimed_before_it(member, settings, monkeypatch):
    monkeypatch.setattr(dispatcher, "_FRESH_FOR", 600)
    settings.BELFRY_OUTBOUND_THREADS, begun, may_finish, made = (
        2,
        threading.Semaphore(0),
        threading.Semaphore(0),
        [],
    )

    def call_provider(transport, to, notice, type_key):
        made.append(type_key)
        begun.release()
        may_finish.acquire(timeout=60)

    monkeypatch.setattr(sending, "_send", call_provider)
    destination = dispatcher._Destination(sending, "email")
    send(*people(3), type="news")
    destination.claim()
    assert begun.acquire(timeout=60)
    assert begun.acquire(timeout=60)
    send(member, type="receipt")
    destination.claim()

    may_finish.release()
    assert begun.acquire(timeout=60)
    may_finish.release(3)
    destination.threads.shutdown()

    assert made == ["news", "news", "receipt", "news"]
