"""Expo's tickets and receipts."""

import pytest

from notifications.services import mark_read
from notifications.transports.models import Device, ProviderPause, Receipt
from operations.doctor import providers
from tests.transports.records import deliveries, send

API, QUARTER = "/api/v1", 15 * 60 + 1
PHONE, TABLET = "ExponentPushToken[phone]", "ExpoPushToken[tablet]"


@pytest.fixture
def register(expo, client_for, owner, member, clock):
    def post(token=PHONE):
        return client_for(member).post(f"{API}/devices", {"transport": "expo", "token": token}).status_code

    assert post() == 201
    return post


def test_a_push_has_its_text_link_and_badge(expo, register, member, deliver):
    send(member, message="🔔" * 3000, image_url="https://example.com/a.png")
    deliver()
    mark_read(user=member, ids=[member.notifications.get().id])
    deliver(after=2)

    push, badge = expo.received
    assert (push["to"], push["title"][-2:], push["badge"], push["ttl"]) == (PHONE, "🔔…", 1, 86400)
    assert (push["data"]["type"], push["data"]["url"]) == ("mention", "http://127.0.0.1:8000/posts/1/")
    assert (badge["badge"], "title" in badge) == (0, False)
    assert register("ab" * 32) == 400


def test_receipts_are_asked_for_together_and_until_they_are_ready(expo, register, member, deliver):
    expo.is_ready = False
    for entity in range(3):
        send(member, entity=entity)
    deliver()
    deliver(after=QUARTER - 10)
    assert not expo.asked

    deliver(after=10)
    expo.is_ready = True
    expo.answer(503)
    for _ in range(3):
        deliver(after=QUARTER)

    assert [len(ids) for ids in expo.asked] == [3, 3]
    assert (deliveries("push"), Receipt.objects.count()) == ([("sent", "", 1)] * 3, 0)


def test_a_receipt_that_never_comes_is_given_up_after_a_day(expo, register, member, deliver):
    expo.is_ready = False
    send(member)
    for wait in (0, 25 * 3600, QUARTER):
        deliver(after=wait)

    assert len(expo.asked) == 1


@pytest.mark.parametrize(
    ("told_in", "error", "outcome", "devices"),
    [
        ("tickets", "DeviceNotRegistered", ("failed", "unregistered"), 0),
        ("tickets", "MessageRateExceeded", ("stored", "rate_exceeded"), 1),
        ("tickets", "InvalidCredentials", ("stored", "provider_login_failed"), 1),
        ("receipts", "DeviceNotRegistered", ("failed", "unregistered"), 0),
        ("receipts", "MessageTooBig", ("failed", "too_large"), 1),
        ("receipts", "MismatchSenderId", ("failed", "provider_login_failed"), 1),
    ],
)
def test_errors(expo, register, member, deliver, told_in, error, outcome, devices):
    getattr(expo, told_in)[PHONE] = error
    send(member)
    deliver()
    deliver(after=QUARTER)

    assert (deliveries("push")[0][:2], Device.objects.count()) == (outcome, devices)
    assert len(list(providers.accounts())) == (outcome[1] == "provider_login_failed")
    assert not ProviderPause.objects.exists()


@pytest.mark.parametrize(("gone", "state"), [([PHONE], "sent"), ([PHONE, TABLET], "failed")])
def test_a_delivery_fails_only_with_its_last_device(expo, register, member, deliver, gone, state):
    register(TABLET)
    expo.receipts = dict.fromkeys(gone, "DeviceNotRegistered")
    send(member)
    deliver()
    deliver(after=QUARTER)

    assert (deliveries("push")[0][0], Device.objects.count()) == (state, 2 - len(gone))


def test_a_device_that_has_registered_again_outlives_an_older_receipt(expo, register, member, deliver):
    expo.receipts[PHONE] = "DeviceNotRegistered"
    send(member)
    deliver()
    register()
    deliver(after=QUARTER)

    assert (len(expo.asked), Device.objects.count()) == (1, 1)


def test_a_push_waits_for_the_right_access_token_and_for_the_rate(expo, register, member, deliver, settings):
    expo.access_token = "secret"
    send(member)
    deliver()
    assert deliveries("push") == [("stored", "provider_login_failed", 0)]

    settings.BELFRY_EXPO_ACCESS_TOKEN = "secret"
    expo.answer(429)
    deliver(after=61)
    assert ProviderPause.objects.get().provider == "expo"
    deliver(after=2)

    assert deliveries("push") == [("sent", "", 1)]
