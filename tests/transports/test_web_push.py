from datetime import timedelta
from email.utils import format_datetime

import pytest
from django.contrib.auth.hashers import make_password
from django.utils import timezone

from accounts.models import User
from notifications.transports.models import Device, VapidKey
from notifications.transports.providers import http
from tests.transports.records import deliveries, prefer


@pytest.fixture
def browser(member, subscribe):
    return subscribe(member)


def test_push_is_signed_encrypted_and_says_where_to_go(member, browser, push, source, deliver, settings):
    settings.BELFRY_PUSH_TTL = 600
    User.objects.filter(id=member.id).update(password=make_password("tolling at nine"))
    source.alert(member, title="Ada", body="Lunch?", url="/chat/5/")

    deliver()
    deliver()

    [sent] = push.received
    assert (sent["title"], sent["body"], sent["url"]) == ("Ada", "Lunch?", "http://127.0.0.1:8000/chat/5/")
    assert (sent["headers"]["TTL"], sent["headers"]["Urgency"]) == ("600", "normal")
    assert sent["headers"]["Topic"] == sent["tag"]
    assert deliveries("push") == [("sent", "", 1)]


def test_vapid_key_is_made_once(member, client_for, key_client):
    first = client_for(member).get("/api/v1/push/key").json()

    assert key_client.get("/api/v1/push/key").json() == first
    assert VapidKey.objects.count() == 1


@pytest.mark.parametrize("letter", ["a", "😀", '"', "\x01"])
def test_long_text_is_cut_by_bytes(member, browser, push, source, deliver, letter):
    source.alert(member, body=letter * 10_000)
    source.alert(member, title=letter * 10_000, body="gone")

    deliver()

    assert [2794 <= each["bytes"] <= 2800 for each in push.received] == [True, True]
    assert push.received[0]["body"].endswith(f"{letter}…")
    assert push.received[1]["title"].endswith(f"{letter}…")


def test_link_that_leaves_no_room_gives_way_to_the_inbox(member, browser, push, source, deliver):
    User.objects.filter(id=member.id).update(password=make_password("tolling at nine"))
    ref = source.alert(member, title="Ada", url="/" + "a" * 1900)
    source.contents[ref].data["entity_id"] = "😀" * 200

    deliver()

    assert [(each["title"], each["url"]) for each in push.received] == [
        ("Ada", "http://127.0.0.1:8000/inbox/")
    ]


@pytest.mark.parametrize("by", ["user", "operator"])
def test_content_can_be_left_out(member, browser, push, source, deliver, settings, by):
    if by == "user":
        prefer(member, push_content=False)
    else:
        settings.BELFRY_PUSH_CONTENT = False
    source.alert(member, title="Secret", body="Secret", url="/Secret/")

    deliver()

    assert push.received[0]["title"] == "1 new message"
    assert "Secret" not in str(push.received)


@pytest.mark.parametrize("status", [404, 410])
def test_gone_subscription_is_dropped(member, browser, push, source, deliver, status):
    push.answer(status)
    source.alert(member)
    source.alert(member)

    deliver()

    assert not Device.objects.exists()
    assert deliveries("push") == [("failed", "unregistered", 1), ("skipped", "no_device", 0)]


@pytest.mark.parametrize("status", [406, 429, 500, 503])
def test_passing_fault_keeps_the_subscription_and_is_retried(member, browser, push, source, deliver, status):
    push.answer(status)
    source.alert(member)

    deliver()
    assert deliveries("push") == [("stored", f"http_{status}", 1)]
    deliver(after=6)

    assert deliveries("push") == [("sent", "", 2)]
    assert push.received[0]["tag"] == push.received[1]["tag"]


@pytest.mark.parametrize("form", ["seconds", "date"])
def test_retry_after_holds_back_later_pushes_too_and_spends_no_attempt(
    member, browser, push, source, deliver, form
):
    date = format_datetime(timezone.now() + timedelta(seconds=600), usegmt=True)
    push.answer(429, {"Retry-After": "600" if form == "seconds" else date})
    source.alert(member)
    deliver()
    source.alert(member)

    deliver(after=500)
    assert len(push.received) == 1
    deliver(after=101)

    assert deliveries("push") == [("sent", "", 1), ("sent", "", 1)]


def test_absurd_retry_after_is_capped(member, browser, push, source, deliver, settings):
    settings.BELFRY_MAX_RETRY_AFTER = 100
    push.answer(503, {"Retry-After": "9" * 400})
    source.alert(member)

    deliver()
    deliver(after=101)

    assert deliveries("push") == [("sent", "", 1)]


@pytest.mark.parametrize("header", ["soon", "-5", "9" * 5000, "Mon, 32 Jan 99999 00:00:00 GMT"], ids=len)
def test_malformed_retry_after_is_an_ordinary_failure(member, browser, push, source, deliver, header):
    push.answer(503, {"Retry-After": header})
    source.alert(member)

    deliver()
    deliver(after=6)

    assert deliveries("push") == [("sent", "", 2)]


def test_one_message_cannot_pause_its_provider_for_ever(member, browser, push, source, deliver, settings):
    settings.BELFRY_ALERT_ATTEMPTS = 2
    push.answer(429, {"Retry-After": "30"}, times=9)
    source.alert(member)

    for hours in (0, 1, 1, 24, 1, 1):
        deliver(after=hours * 3600)

    assert (len(push.received), deliveries("push")) == (5, [("failed", "http_429", 2)])


def test_waits_grow_to_a_limit_and_attempts_end(member, browser, push, source, deliver, settings):
    settings.BELFRY_ALERT_ATTEMPTS, settings.BELFRY_ALERT_BACKOFF, settings.BELFRY_MAX_BACKOFF = 4, 100, 500
    push.answer(500, times=9)
    source.alert(member)

    made = []
    for wait in (0, 60, 41, 250, 151, 501, 9999):
        deliver(after=wait)
        made.append(len(push.received))

    assert made == [1, 1, 2, 2, 3, 4, 4]
    assert deliveries("push") == [("failed", "http_500", 4)]
    assert Device.objects.exists()


@pytest.mark.parametrize("trickle", [False, True])
def test_silent_or_trickling_service_times_out(member, browser, push, source, deliver, settings, trickle):
    settings.BELFRY_OUTBOUND_TIMEOUT = 0.5
    push.answer(trickle=True) if trickle else push.hang()
    source.alert(member)

    deliver()

    assert deliveries("push") == [("stored", "timeout", 1)]
    assert Device.objects.exists()


def test_redirect_is_not_followed(member, browser, push, source, deliver, new_push_service):
    elsewhere = new_push_service()
    push.answer(307, {"Location": elsewhere.url})
    source.alert(member)

    deliver()

    assert not elsewhere.connections
    assert deliveries("push") == [("failed", "http_307", 1)]
    assert Device.objects.exists()


def test_untrusted_certificate_gets_nothing(member, browser, push, source, deliver, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    http._pools.cache_clear()
    source.alert(member)

    deliver()

    assert deliveries("push") == [("stored", "tls_error", 1)]
    assert not push.connections


@pytest.mark.parametrize(
    ("setting", "reason"),
    [("BELFRY_WEB_PUSH_PRIVATE_NETWORKS", "private_address"), ("BELFRY_WEB_PUSH_HOSTS", "endpoint_refused")],
)
def test_guards_apply_again_when_sending(member, browser, push, source, deliver, settings, setting, reason):
    source.alert(member)
    setattr(settings, setting, [])

    deliver()

    assert deliveries("push") == [("failed", reason, 1)]
    assert not push.connections


def test_only_the_device_that_failed_is_tried_again(member, browser, push, subscribe, source, deliver):
    second = subscribe(member)
    push.answer(503)
    source.alert(member)

    deliver()
    deliver(after=6)

    first_round, [again] = push.received[:2], push.received[2:]
    assert {each["endpoint"] for each in first_round} == {browser["endpoint"], second["endpoint"]}
    assert again["endpoint"] == first_round[0]["endpoint"]
    assert deliveries("push") == [("sent", "", 3)]


def test_connection_serves_many_pushes(member, browser, push, source, deliver):
    push.answer(201, body={"accepted": True})
    for _ in range(3):
        source.alert(member)

    deliver()

    assert (len(push.received), len(push.connections)) == (3, 1)
