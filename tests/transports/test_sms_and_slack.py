"""Through Twilio's and Slack's own packages, to stand-ins."""

import runpy
from datetime import time

import pytest
from django.utils import timezone

from accounts.personal_data.privacy import erase_user
from accounts.services import upsert_user
from config.env import BadSettingError
from config.settings import sms_and_slack
from notifications.models import Notification
from notifications.services import mark_read
from notifications.tasks import drain
from notifications.transports import retention
from notifications.transports.models import Device, RecentSms
from tests.harness import eventually, free_port
from tests.harness.exports import export_of
from tests.transports import standins, text_standins
from tests.transports.records import deliveries, prefer, send

API, PHONE, DAY = "/api/v1", "+15005550001", 24 * 3600
LINK = "http://127.0.0.1:8000/posts/1/"


@pytest.fixture(autouse=True)
def _nothing_of_the_developers(monkeypatch):
    for name in ("TWILIO_EDGE", "TWILIO_REGION", "HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def define(key_client, owner, member, clock):
    def put(status=200, **fields):
        kind = {"template": "Shipped", "channels": ["in_app", "sms", "slack"], **fields}
        assert key_client.put(f"{API}/types/order", kind).status_code == status

    put(201)
    upsert_user(user_id="member", fields={"phone": PHONE})
    return put


def use(stand_in, settings):
    for name, value in stand_in.settings.items():
        setattr(settings, name, value)
    return stand_in


@pytest.fixture
def twilio(running, settings, define):
    return use(running(text_standins.Twilio()), settings)


@pytest.fixture
def slack(running, settings, define, key_client):
    stand_in = use(running(text_standins.Slack()), settings)
    assert link(key_client, "member").status_code == 201
    return stand_in


@pytest.fixture
def order(member, deliver):
    def place(number=1, **fields):
        send_id = send(member, type="order", entity=number, **fields)
        deliver()
        return send_id

    return place


def link(key_client, user_id, token="U012AB3CD"):
    return key_client.post(f"{API}/users/{user_id}/devices", {"transport": "slack", "token": token})


def not_sent(key_client, send_id):
    rows = key_client.get(f"{API}/deliveries?send={send_id}").json()["results"]
    return {row["user"]: row["not_sent"] for row in rows if row["channel"] == "in_app"}


def test_sms_has_the_text_and_the_link(twilio, order):
    order()

    assert twilio.received == [
        {"To": PHONE, "From": twilio.NUMBER, "Body": f"Shipped\n{LINK}", "login": twilio.ACCOUNT}
    ]
    assert deliveries("sms") == [("sent", "", 1)]


@pytest.mark.parametrize(
    ("message", "sent"),
    [("Jörg\u2019s “Plan” \u2013 5\xa0€…", 'Jörg\'s "Plan" - 5 €...'), ("“计划”", "“计划”")],
)
def test_sms_stays_in_the_gsm_alphabet_if_only_its_punctuation_is_outside(twilio, order, message, sent):
    order(message=message)
    assert twilio.received[0]["Body"] == f"{sent}\n{LINK}"


def test_sms_goes_from_a_messaging_service_with_an_api_key(twilio, order, settings):
    settings.BELFRY_TWILIO_FROM, settings.BELFRY_TWILIO_KEY = f"MG{'a' * 32}", f"SK{'b' * 32}"
    order()

    [sms] = twilio.received
    assert (sms["MessagingServiceSid"][:2], sms["login"][:2], "From" in sms) == ("MG", "SK", False)


@pytest.mark.parametrize(("letter", "limit"), [("a", 306), ("🔔", 1600)])
def test_long_sms_is_cut_and_keeps_its_link(twilio, order, settings, letter, limit):
    settings.BELFRY_SMS_LENGTH = limit
    order(message=letter * 1500)

    [body] = [each["Body"] for each in twilio.received]
    assert body.endswith(f"{letter}...\n{LINK}")
    assert limit - 1 <= len(body.encode("utf-16-le")) // 2 <= limit


@pytest.mark.parametrize(
    ("status", "code", "state", "reason"),
    [
        (429, 20429, "stored", "http_429"),
        (503, 20503, "stored", "http_503"),
        (401, 20003, "stored", "provider_login_failed"),
        (400, 21611, "stored", "twilio_21611"),
        (400, 21211, "failed", "bad_address"),
        (400, 21408, "failed", "twilio_21408"),
    ],
)
def test_twilios_refusals(twilio, order, deliver, status, code, state, reason):
    twilio.refuse(status, code)

    order()
    spent = int(reason != "provider_login_failed")
    assert deliveries("sms") == [(state, reason, spent)]
    deliver(after=10 if spent else 61)

    assert deliveries("sms") == [("sent", "", spent + 1) if state == "stored" else (state, reason, 1)]


@pytest.mark.parametrize("start", ["a day passes", "a test", "a new number"])
def test_number_that_sent_stop_is_left_alone_until(twilio, order, define, member, deliver, client_for, start):
    define(required=True)
    twilio.stopped.add(PHONE)
    order(1)
    order(2)
    assert (deliveries("sms"), twilio.refused) == ([("failed", "stopped", 1), ("skipped", "stopped", 0)], 1)

    if start == "a new number":
        upsert_user(user_id="member", fields={"phone": "+15005550002"})
    else:
        twilio.stopped.clear()
    if start == "a test":
        assert client_for(member).post(f"{API}/channels/sms/test").status_code == 202
    deliver(after=DAY + 1 if start == "a day passes" else 0)
    order(3)

    assert deliveries("sms")[-1] == ("sent", "", 1)


@pytest.mark.parametrize("required", [False, True])
def test_cap_counts_what_went_in_the_last_day(twilio, order, define, member, deliver, settings, required):
    define(required=required)
    settings.BELFRY_SMS_PER_DAY = 3
    twilio.refuse(400, 21408)
    order(0)
    order(1)
    for number in (2, 3, 4):
        send(member, type="order", entity=number)
    deliver(after=DAY - 60)
    assert [reason for _, reason, _ in deliveries("sms")] == ["twilio_21408", "", "", "", "daily_cap"]

    deliver(after=61)
    retention.prune()
    order(5)
    order(6)

    assert [reason for _, reason, _ in deliveries("sms")][-2:] == ["", "daily_cap"]
    assert len(export_of(member)["push_email_and_webhooks"]["recent_sms"]) == 3
    erase_user(user=member)
    assert not RecentSms.objects.exists()


@pytest.mark.parametrize(("required", "urgent"), [(False, False), (False, True), (True, False)])
def test_sms_keeps_quiet_hours_unless_required(twilio, define, key_client, member, deliver, required, urgent):
    now = timezone.now()
    start, end = (time((now.hour + hours) % 24, now.minute) for hours in (-1, 1))
    prefer(member, quiet_hours_start=start, quiet_hours_end=end)
    kind = {"channels": ["in_app", "sms"], "required": required}
    assert key_client.put(f"{API}/types/system", kind).status_code == 200

    send(member, type="system", message="Hello", urgent=urgent)
    deliver()
    assert len(twilio.received) == required
    deliver(after=3660)
    drain()
    deliver(after=60)

    assert len(twilio.received) == 1


def test_sms_is_the_last_step_of_an_escalation_and_stops_once_read(twilio, order, define, member, deliver):
    define(delays={"sms": 1800})
    order(1)
    mark_read(user=member, ids=[Notification.objects.get().id])
    order(2)
    assert twilio.received == []

    deliver(after=1801)

    assert deliveries("sms") == [("skipped", "read", 0), ("sent", "", 1)]


def test_channel_that_is_not_set_up_says_so(define, member, outsider, key_client, client_for, deliver):
    send_id = send(member, outsider, type="order")
    deliver()

    assert deliveries("sms") == [("skipped", "not_configured", 0)]
    reasons = not_sent(key_client, send_id)
    assert {reasons["member"]["slack"], reasons["outsider"]["sms"]} == {"not_configured"}
    assert link(key_client, "member").json()["error"]["code"] == "not_configured"
    assert client_for(member).post(f"{API}/channels/sms/test").json()["error"]["code"] == "not_configured"


def test_user_without_an_address_has_that_reason(twilio, slack, outsider, key_client):
    reasons = not_sent(key_client, send(outsider, type="order"))["outsider"]
    assert (reasons["sms"], reasons["slack"]) == ("no_address", "no_device")


def test_text_pings_nobody_on_slack_and_makes_no_link(slack, order):
    text = "<!channel> @here <@U1> <https://example.com/a|your bank> https://example.com/b R&D */10 * * * *"
    order({"type": "post", "id": "1", "url": "/posts/1/?a=1&b=|Bank"}, message=text)

    [posted] = slack.received
    assert (posted["channel"], posted["special"]) == ("U012AB3CD", [f"{LINK}?a=1&amp;b=%7CBank"])
    assert posted["text"].startswith("&lt;!channel&gt; @here &lt;@U1&gt;")
    assert deliveries("slack") == [("sent", "", 1)]


def test_long_text_fits_slack_after_escaping(slack, order):
    order(message="<" * 1500)
    assert slack.received[0]["text"].endswith(f"&lt;…\n<{LINK}>")


@pytest.mark.parametrize(
    ("error", "state", "reason"),
    [
        ("token_revoked", "stored", "provider_login_failed"),
        ("internal_error", "stored", "slack_internal_error"),
        ("channel_not_found", "failed", "slack_channel_not_found"),
    ],
)
def test_slacks_refusals_keep_the_device(slack, order, error, state, reason):
    slack.refuse(error)
    order()
    assert (deliveries("slack"), Device.objects.count()) == (
        [(state, reason, int(reason != "provider_login_failed"))],
        1,
    )


def test_slacks_rate_limit_is_waited_out(slack, order, deliver):
    slack.refuse("ratelimited", 429, **{"retry-after": "30"})
    order()

    deliver(after=25)
    assert deliveries("slack") == [("stored", "http_429", 0)]
    deliver(after=6)

    assert deliveries("slack") == [("sent", "", 1)]


@pytest.mark.parametrize("provider", ["twilio", "slack"])
@pytest.mark.parametrize("fault", ["timeout", "unreachable", "http_502"])
def test_provider_that_is_out_is_tried_again(request, order, settings, provider, fault):
    stand_in = request.getfixturevalue(provider)
    if fault == "timeout":
        settings.BELFRY_OUTBOUND_TIMEOUT = 0.2
        stand_in.hang()
    elif fault == "unreachable":
        setattr(settings, f"BELFRY_{provider.upper()}_API", f"http://{standins.HOST}:{free_port()}")
    else:
        stand_in.answer(502, body=b"<html>Bad gateway</html>")

    order()

    assert deliveries("sms" if provider == "twilio" else "slack") == [("stored", fault, 1)]


def test_only_a_key_links_slack_and_users_may_share_a_channel(
    slack, key_client, client_for, member, outsider
):
    own = client_for(outsider).post(f"{API}/devices", {"transport": "slack", "token": "C1234"})
    assert own.status_code == 403
    assert "token" in link(key_client, "outsider", "#general").json()["error"]["fields"]

    answers = [link(key_client, each, "C1234").status_code for each in ("member", "outsider", "outsider")]

    assert answers == [201, 201, 200]
    assert sorted(Device.objects.filter(token="C1234").values_list("user", flat=True)) == [
        "member",
        "outsider",
    ]


def test_browsers_do_not_crowd_out_slack(slack, subscribe, member, settings):
    settings.BELFRY_MAX_PUSH_DEVICES = 1
    subscribe(member)
    assert Device.objects.count() == 2


def test_adopters_own_slack_keeps_its_devices_and_its_channel(define, member, client_for, settings, deliver):
    settings.BELFRY_TRANSPORTS = ["tests.transports.adopter.OwnSlack"]
    assert (
        client_for(member).post(f"{API}/devices", {"transport": "slack", "token": "@ada"}).status_code == 201
    )

    send(member)
    deliver()

    assert deliveries("push") == [("failed", "own_slack_for_@ada", 1)]


@pytest.mark.once
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("BELFRY_TWILIO_ACCOUNT", text_standins.Twilio.ACCOUNT),
        ("BELFRY_TWILIO_FROM", "+1 555 123 4567"),
        ("BELFRY_SLACK_TOKEN", "a-signing-secret"),
        ("BELFRY_SLACK_API", "http://slack.example"),
        ("BELFRY_SMS_LENGTH", "1601"),
    ],
)
def test_setting_that_cannot_work_stops_the_start(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(BadSettingError, match=name):
        runpy.run_path(sms_and_slack.__file__, run_name=sms_and_slack.__name__)


def test_running_site_sends_both_and_two_workers_keep_the_cap(running, start_site):
    twilio, slack = running(text_standins.Twilio()), running(text_standins.Slack())
    site = start_site(workers=2, env=twilio.settings | slack.settings | {"BELFRY_SMS_PER_DAY": 3})
    ada = site.new_user(phone=PHONE)
    site.api.put("/types/order", json={"template": "Shipped {entity_id}", "channels": ["sms", "slack"]})
    site.api.post(f"/users/{ada.id}/devices", json={"transport": "slack", "token": "U012AB3CD"})

    for number in range(8):
        entity = {"type": "order", "id": number}
        site.api.post("/notifications", json={"type": "order", "entity": entity, "recipients": [ada.id]})

    def reasons():
        rows = site.api.get("/deliveries", params={"user": ada.id}).json()["results"]
        return [row["reason"] for row in rows if row["channel"] == "sms"]

    eventually(lambda: reasons().count("daily_cap") == 5 and len(slack.received) == 8)
    eventually(lambda: len(twilio.received) == 3)
