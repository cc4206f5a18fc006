"""What Twilio reports after it has accepted an SMS, and a STOP or START in answer."""

import base64
import hmac
from itertools import count
from urllib.parse import urlencode

import pytest
from django.test import Client

from accounts.services import upsert_user
from notifications.models import Delivery
from tests.transports import text_standins
from tests.transports.records import deliveries, send

PHONE, URL = "+15005550001", "https://belfry.example.com/hooks/sms/twilio"


@pytest.fixture
def twilio(running, settings):
    stand_in = running(text_standins.Twilio())
    own = {
        "BELFRY_TWILIO_FROM": f"MG{'2' * 32}",
        "BELFRY_TWILIO_AUTH_TOKEN": stand_in.SECRET,
        "BELFRY_PUBLIC_URL": "https://belfry.example.com",
    }
    for name, value in (stand_in.settings | own).items():
        setattr(settings, name, value)
    return stand_in


@pytest.fixture
def text(twilio, key_client, owner, member, deliver):
    """Sends an SMS, and returns the id that Twilio gives it."""
    key_client.put("/api/v1/types/order", {"template": "Shipped", "channels": ["in_app", "sms"]})
    upsert_user(user_id="member", fields={"phone": PHONE})
    numbers = count()

    def send_one():
        sid = f"SM{next(numbers):032}"
        twilio.answers.clear()
        twilio.answer(201, {"Content-Type": "application/json"}, {"sid": sid, "status": "accepted"})
        send(member, type="order", entity=sid)
        deliver(after=1)
        return sid

    return send_one


def call_back(token=text_standins.Twilio.SECRET, **form):
    signed = URL + "".join(name + value for name, value in sorted(form.items()))
    signature = base64.b64encode(hmac.digest(token.encode(), signed.encode(), "sha1")).decode()
    return Client(enforce_csrf_checks=True).post(
        "/hooks/sms/twilio",
        urlencode(form),
        "application/x-www-form-urlencoded",
        headers={"X-Twilio-Signature": signature},
    )


def status(sid, name, **more):
    assert call_back(MessageSid=sid, MessageStatus=name, To=PHONE, **more).status_code == 200


def answer(sid, body, **more):
    reply = call_back(MessageSid=sid, SmsStatus="received", From=PHONE, Body=body, **more)
    assert (reply.status_code, reply.content) == (200, b"<Response/>")


def test_statuses_settle_the_delivery_in_any_order(twilio, text):
    good, bad = text(), text()

    for name in ("delivered", "sent", "queued", "delivered"):
        status(good, name)
    status(bad, "undelivered", ErrorCode="30003")
    status(bad, "sent")

    assert twilio.received[0]["StatusCallback"] == URL
    assert deliveries("sms") == [("delivered", "", 1), ("failed", "bounced", 1)]
    assert Delivery.objects.get(reason="bounced").detail == "twilio 30003"


def test_a_stop_that_only_the_status_tells_of_is_obeyed(twilio, text):
    status(text(), "failed", ErrorCode="21610")
    text()

    assert (deliveries("sms"), len(twilio.received)) == (
        [("failed", "stopped", 1), ("skipped", "stopped", 0)],
        1,
    )


@pytest.mark.parametrize(("stop", "more"), [(" stop ", {}), ("Arrêt", {"OptOutType": "STOP"})])
def test_stop_and_start_are_obeyed_once(text, stop, more):
    early = text()
    answer("SM-a", "Please stop by at six")
    text()
    answer("SM-b", stop, **more)
    text()
    answer("SM-c", "START")
    answer("SM-b", stop, **more)
    status(early, "failed", ErrorCode="21610")
    text()

    assert [state for state, *_ in deliveries("sms")] == ["failed", "sent", "skipped", "sent"]


@pytest.mark.parametrize("email_login", ["", "belfry:secret"])
def test_refused_callbacks_count_against_their_address(twilio, member, settings, email_login):
    settings.BELFRY_EMAIL_CALLBACK_LOGIN = email_login
    settings.BELFRY_ADDRESS_BURST, settings.BELFRY_ADDRESS_RATE = 2, 0.001
    stranger = Client(REMOTE_ADDR="192.0.2.77")

    answers = [stranger.post("/hooks/sms/twilio", {"MessageSid": "SM-a"}).status_code for _ in range(3)]

    assert answers == [403, 403, 429]


def test_only_twilio_is_believed(twilio, text, settings):
    form = {"MessageSid": text(), "MessageStatus": "delivered"}
    assert call_back("another-token", **form).status_code == 403

    settings.BELFRY_TWILIO_AUTH_TOKEN = ""
    assert call_back("", **form).status_code == 403
    text()

    assert deliveries("sms") == [("sent", "", 1)] * 2
    assert "StatusCallback" not in twilio.received[-1]
