"""Through django-anymail to stand-ins of five providers, and back through their callbacks."""

import base64
import json
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import pytest
from django.db import connection
from django.test import Client

from config.env import BadSettingError
from notifications.models import Delivery
from notifications.tasks import drain
from notifications.transports import retention
from notifications.transports.models import ProviderPause, Receipt, Suppression
from notifications.transports.queue import receipts
from operations.doctor import providers
from tests.transports import email_standins
from tests.transports.records import deliveries

API = "/api/v1"
FILES = {"a.pdf": b"%PDF\x00\xff\r\n", "latin.csv": b"M\xfcller;1\r\n", "notes.txt": "é\r\nb\n".encode()}
_APPLIED = ("ANYMAIL", "EMAIL_BACKEND", "BELFRY_EMAIL_")

every_provider = pytest.mark.parametrize("provider", email_standins.ALL, indirect=True)


def only(stand_in):
    return pytest.mark.parametrize("provider", [stand_in], indirect=True)


@pytest.fixture
def configure(read, settings):
    def apply(**variables):
        for name, value in read(**variables).items():
            if name.startswith(_APPLIED):
                setattr(settings, name, value)

    return apply


@pytest.fixture
def provider(request, running, configure):
    stand_in = running(request.param())
    configure(**stand_in.variables)
    return stand_in


@pytest.fixture
def invoice(key_client, member, provider, deliver):
    """Sends a required email, and returns what the provider has last received."""
    kind = {
        "template": "Invoice",
        "required": True,
        "email": {"subject": "Invoice", "html": "<p>Für dich</p>"},
    }
    assert key_client.put(f"{API}/types/invoice", kind).status_code == 201
    numbers = iter(range(100))

    def send(**fields):
        body = {"type": "invoice", "recipients": ["member"], "data": {"n": next(numbers)}, **fields}
        assert key_client.post(f"{API}/notifications", body).status_code == 202
        drain()
        deliver()
        return provider.received and provider.received[-1]

    return send


def post(provider, body, headers):
    url = f"/hooks/email/{provider.name}/tracking/"
    return Client(enforce_csrf_checks=True).post(url, body, "application/json", headers=headers)


def report(provider, *args):
    assert post(provider, *provider.callback(*args)).status_code == 200


def listed():
    return dict(Suppression.objects.values_list("address", "reason"))


@every_provider
def test_the_whole_envelope_arrives(provider, invoice, key_client):
    key_client.put(f"{API}/suppressions/gone@example.org", {})
    types = {"a.pdf": "application/octet-stream", "latin.csv": "text/csv", "notes.txt": "text/plain"}
    files = [
        {"name": name, "content_type": types[name], "content": base64.b64encode(content).decode()}
        for name, content in FILES.items()
    ]
    envelope = {
        "from": "Büro <billing@acme.example>",
        "reply_to": "help@acme.example",
        "cc": ["boss@example.org", "Gone <GONE@example.org>", "member@example.com"],
        "bcc": ["files@example.org", "gone@example.org", "boss@example.org"],
        "headers": {"X-Invoice": "7"},
        "attachments": files,
    }

    message = invoice(email=envelope)

    assert [message[name] for name in ("from", "reply_to", "to", "cc", "bcc")] == [
        ["billing@acme.example"],
        ["help@acme.example"],
        ["member@example.com"],
        ["boss@example.org"],
        ["files@example.org"],
    ]
    assert (message["headers"]["X-Invoice"], message["files"]) == ("7", FILES)
    assert deliveries("email") == [("sent", "", 1)]


@every_provider
def test_callbacks_settle_the_delivery_and_the_address(provider, invoice, new_receiver, deliver, key_client):
    receiver = new_receiver(events=["delivery.failed"])
    good, full, spam, dead = (invoice() for _ in range(4))

    for event, message in [("delivered", good), ("soft", full)] * 2:
        report(provider, event, message)
    assert not listed()
    report(provider, "complained", spam)
    assert listed() == {"member@example.com": "complained"}
    for event, message in [("hard", dead), ("complained", spam)] * 2:
        report(provider, event, message)
    invoice()
    deliver()

    assert listed() == {"member@example.com": "bounced"}
    assert [row[:2] for row in deliveries("email")] == [
        ("delivered", ""),
        ("failed", "bounced"),
        ("sent", ""),
        ("failed", "bounced"),
        ("skipped", "suppressed"),
    ]
    assert [event["reason"] for event in receiver.events("delivery.failed")] == ["bounced"] * 2
    [delivered] = key_client.get(f"{API}/deliveries?state=delivered").json()["results"]
    counts = key_client.get(f"{API}/sends/{delivered['send']}").json()["channels"]
    assert counts["email"] == {"delivered": 1}


@every_provider
def test_only_a_verified_callback_counts(provider, invoice, configure):
    message = invoice()
    body, headers = provider.callback("hard", message)
    wrong = {name: f"{value[:-8]}AAAAAAA=" for name, value in headers.items()}
    unsigned = json.dumps(provider.event("hard", message["id"], "member@example.com", 1))

    for refused in ((unsigned, {}), (unsigned, wrong), ("[[", {}), ("[]", {})):
        assert post(provider, *refused).status_code in {401, 403}
    configure(BELFRY_EMAIL_CALLBACK_LOGIN="", BELFRY_EMAIL_SIGNING_KEY="")
    assert post(provider, body, headers).json()["error"]["code"] == "unverified"

    assert (listed(), deliveries("email")) == ({}, [("sent", "", 1)])
    assert "cannot be verified" in next(providers.accounts()).problem


@every_provider
def test_faults_of_the_account_keep_the_email_and_pause_the_provider(provider, invoice, deliver):
    reasons = {"login": {"provider_login_failed", "account_refused"}, "sender": {"sender_refused"}}
    for fault in provider.refusals:
        provider.refuse(fault)
        invoice()
        state, reason, attempts = deliveries("email")[-1]
        assert (state, attempts, ProviderPause.objects.get().reason) == ("stored", 0, reason)
        assert reason in reasons.get(fault, {"quota_exceeded"})
        deliver(after=61)
        assert deliveries("email")[-1] == ("sent", "", 1)

    provider.answer(503, body={"message": "Later"})
    invoice()
    assert (deliveries("email")[-1], listed()) == (("stored", "http_503", 1), {})


@only(email_standins.Postmark)
@pytest.mark.parametrize(
    ("events", "outcome"),
    [(["soft", "delivered"], ("delivered", "")), (["soft", "delivered", "hard"], ("failed", "bounced"))],
)
def test_the_order_of_callbacks_does_not_matter(provider, invoice, events, outcome):
    orders = list(permutations(events))
    messages = [invoice() for _order in orders]

    for message, order in zip(messages, orders, strict=True):
        for event in order:
            report(provider, event, message)

    assert {row[:2] for row in deliveries("email")} == {outcome}


@only(email_standins.Postmark)
def test_callback_that_overtakes_the_worker_is_kept_for_it(provider, invoice):
    provider.answer(
        200, email_standins.JSON, provider.accepted({"id": "1", "to": ["member@example.com"]}).body
    )

    report(provider, "delivered", {"id": "1"}, "Member@example.com")
    invoice()

    assert deliveries("email") == [("delivered", "", 1)]


@pytest.mark.production
@pytest.mark.django_db(transaction=True)
@only(email_standins.Postmark)
def test_callback_and_worker_at_the_same_time_find_each_other(provider, invoice, monkeypatch):
    expect, waiting = receipts.expect, []

    def call_back():
        report(provider, "delivered", provider.received[-1])
        connection.close()

    def expect_while_the_callback_comes(calls):
        expect(calls)
        waiting.append(pool.submit(call_back))
        with pytest.raises(TimeoutError):  # It waits for this transaction.
            waiting[0].result(0.3)

    monkeypatch.setattr(receipts, "expect", expect_while_the_callback_comes)
    with ThreadPoolExecutor(1) as pool:
        invoice()
        waiting[0].result(10)

    assert deliveries("email") == [("delivered", "", 1)]


@only(email_standins.Postmark)
def test_a_repeat_does_not_undo_a_lifted_suppression(provider, invoice, key_client, deliver):
    first, second = (provider.callback("hard", invoice()) for _ in range(2))
    post(provider, *first)
    deliver(after=5)

    assert key_client.delete(f"{API}/suppressions/member@example.com").status_code == 204
    assert [post(provider, *late).status_code for late in (first, second)] == [200, 200]
    assert not listed()

    deliver(after=5)
    report(provider, "hard", message := invoice())
    assert listed()
    report(provider, "reactivated", message)
    assert not listed()


@only(email_standins.Postmark)
def test_a_copy_that_bounces_leaves_the_recipient_alone(provider, invoice):
    message = invoice(email={"cc": ["boss@example.org"]})

    report(provider, "hard", message, "boss@example.org")

    assert (listed(), deliveries("email")) == ({"boss@example.org": "bounced"}, [("sent", "", 1)])


@only(email_standins.Postmark)
def test_address_on_the_providers_own_list_is_suppressed(provider, invoice):
    text = "Found inactive addresses: guest@example.org. Inactive recipients are ones that have bounced."
    provider.answer(422, email_standins.JSON, {"ErrorCode": 406, "Message": text})

    invoice(recipients=[{"email": "Guest@example.org"}])
    invoice(recipients=[{"email": "guest@example.org"}])

    assert deliveries("email") == [("failed", "bounced", 1), ("skipped", "suppressed", 0)]


@only(email_standins.Ses)
def test_amazon_is_asked_for_the_password(provider, invoice):
    body, headers = provider.callback("delivered", invoice())
    del headers["Authorization"]

    answer = post(provider, body, headers)

    assert (answer.status_code, answer["WWW-Authenticate"]) == (401, 'Basic realm="Belfry"')
    assert post(email_standins.Postmark, body, headers).status_code == 404


@only(email_standins.SendGrid)
def test_a_long_batch_takes_few_queries(provider, invoice, django_assert_max_num_queries, deliver):
    ids = [*map(str, range(999)), invoice()["id"]]
    events = [event for key in ids for event in provider.event("delivered", key, "member@example.com", 1)]
    assert len(body := json.dumps(events)) > 64 * 1024

    with django_assert_max_num_queries(80):
        assert post(provider, *provider.signed(body)).status_code == 200

    assert post(provider, *provider.signed("[7]")).status_code == 400
    assert Delivery.objects.get(channel="email").state == "delivered"
    deliver(after=8 * 24 * 3600)
    retention.prune()
    assert not Receipt.objects.exists()


@pytest.mark.once
@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({"PROVIDER": "pigeon"}, "PROVIDER"),
        ({"API_KEY": "key"}, "PROVIDER"),
        ({"PROVIDER": "postmark"}, "API_KEY"),
        ({"PROVIDER": "amazon_ses"}, "REGION"),
        ({"PROVIDER": "postmark", "API_KEY": "key", "SIGNING_KEY": "key"}, "SIGNING_KEY"),
        ({"PROVIDER": "postmark", "API_KEY": "key", "CALLBACK_LOGIN": "a:short"}, "CALLBACK_LOGIN"),
        ({"PROVIDER": "postmark", "API_KEY": "key", "API": "http://mail.example.com"}, "API"),
        ({"PROVIDER": "postmark", "API_KEY": "key", "OPTIONS": "[]"}, "OPTIONS"),
    ],
)
def test_a_bad_setting_is_named(read, variables, named):
    with pytest.raises(BadSettingError, match=f"BELFRY_EMAIL_{named} "):
        read(**{f"BELFRY_EMAIL_{name}": value for name, value in variables.items()})
