"""Whose fault a mail server's refusal is, and what follows from that."""

import smtplib

import pytest

from notifications.transports.models import Alert, ProviderPause, Suppression
from notifications.transports.providers.email import refusals
from notifications.transports.queue import account_faults, outcomes
from operations.doctor import providers
from operations.metrics import state
from tests.transports import standins
from tests.transports.records import deliveries, send

API, HOUR = "/api/v1", 3600
NOT_VERIFIED = "554 Message rejected: Email address is not verified. The following identities failed: a@b.c"
OVER_QUOTA = "550 5.4.5 Daily user sending limit exceeded."


class PickyServer(standins.MailServer):
    """It gives the reply in `at_recipient` for an address, and that in `at_data` for a sender or for "*"."""

    def __init__(self):
        self.at_recipient, self.at_data, self.tries = {}, {}, 0
        super().__init__()

    async def handle_RCPT(self, server, session, envelope, address, options):
        self.tries += 1
        reply = self.at_recipient.get(address)
        return reply or await super().handle_RCPT(server, session, envelope, address, options)

    async def handle_DATA(self, server, session, envelope):
        reply = self.at_data.get(envelope.mail_from) or self.at_data.get("*")
        return reply or await super().handle_DATA(server, session, envelope)


@pytest.fixture
def picky(mail, running, settings):
    server = running(PickyServer())
    settings.EMAIL_PORT = server.port
    return server


@pytest.fixture
def code(key_client, owner, member, picky, deliver):
    """Sends a required email."""
    kind = {"template": "Code", "required": True, "email": {"subject": "Code", "html": "<p>1</p>"}}
    assert key_client.put(f"{API}/types/code", kind).status_code == 201
    numbers = iter(range(100))

    def send_code(**fields):
        send(member, type="code", entity=next(numbers), **fields)
        deliver()

    return send_code


@pytest.mark.once
@pytest.mark.parametrize(
    ("stage", "reply", "expected"),
    [
        ("RCPT", "550 5.1.1 <relay.quota@example.com>: User unknown in relay recipient table", "DeadAddress"),
        ("RCPT", "550 5.1.10 RESOLVER.ADR.RecipientNotFound", "DeadAddress"),
        ("RCPT", "550 5.2.1 The email account that you tried to reach is disabled", "DeadAddress"),
        ("RCPT", "550 <sender@example.com> mailbox unavailable", "DeadAddress"),
        ("RCPT", "552 5.2.2 Mailbox over quota", "GiveUp"),
        ("RCPT", "550 Mailbox full", "GiveUp"),
        ("RCPT", "450 4.1.1 Try later", "Retry"),
        ("RCPT", "550 5.7.1 Refused", "UnclearRefusal"),
        ("RCPT", "550 Your IP is on a blacklist", "UnclearRefusal"),
        ("RCPT", "554 5.7.1 <a@example.com>: Relay access denied", "account_refused"),
        ("RCPT", "550 relay not permitted", "account_refused"),
        ("RCPT", "550 5.1.0 <a@example.com>: Sender address rejected: User unknown", "sender_refused"),
        ("RCPT", "550 5.1.8 Access denied", "sender_refused"),
        ("RCPT", "530 5.7.0 Must log in", "provider_login_failed"),
        ("RCPT", OVER_QUOTA, "quota_exceeded"),
        ("MAIL", "550 No", "sender_refused"),
        ("MAIL", "552 5.3.4 Message size exceeds fixed limit", "GiveUp"),
        ("DATA", "454 Throttling failure: Daily message quota exceeded.", "quota_exceeded"),
        ("DATA", "454 Throttling failure: Maximum sending rate exceeded.", "Retry"),
        ("DATA", "554 Message rejected: Sending paused for this account.", "account_refused"),
        (
            "DATA",
            "554 5.2.252 SendAsDenied; a@example.com not allowed to send as b@example.com",
            "sender_refused",
        ),
        ("DATA", "554 Message contains a virus", "GiveUp"),
        ("DATA", "554 Transaction failed", "UnclearRefusal"),
    ],
)
def test_whose_fault_a_reply_is(stage, reply, expected):
    status, text = int(reply[:3]), reply[4:].encode()
    error = {
        "MAIL": smtplib.SMTPSenderRefused(status, text, "a@example.com"),
        "RCPT": smtplib.SMTPRecipientsRefused({"a@example.com": (status, text)}),
        "DATA": smtplib.SMTPDataError(status, text),
    }[stage]

    failure = refusals.of_smtp(error)

    assert expected in {type(failure).__name__, failure.reason}


def test_dead_address_is_tried_once(picky, code, key_client):
    picky.at_recipient["member@example.com"] = "550 5.1.1 No such user"

    code(email={"cc": ["boss@example.org"]})
    # The Django app's token route stores the profile again, each time.
    assert key_client.put(f"{API}/users/member", {"email": "member@example.com"}).status_code == 200
    code()

    assert deliveries("email") == [("failed", "smtp_550", 1), ("skipped", "suppressed", 0)]
    assert (picky.tries, picky.received) == (1, [])
    assert key_client.get(f"{API}/suppressions/member@example.com").json()["reason"] == "bounced"


def test_dead_copy_is_suppressed_and_the_others_get_it(picky, code):
    picky.at_recipient = {"gone@example.org": "550 5.1.1 No such user", "full@example.org": "552 Full"}

    code(email={"cc": ["gone@example.org", "full@example.org"], "bcc": ["files@example.org"]})

    assert picky.received[0].recipients == ["member@example.com", "files@example.org"]
    assert [row.address for row in Suppression.objects.all()] == ["gone@example.org"]
    assert deliveries("email") == [("sent", "copy_refused", 1)]


def test_an_email_waits_for_a_deferred_copy(picky, code, deliver):
    picky.at_recipient["boss@example.org"] = "450 4.7.1 Greylisted"
    code(email={"cc": ["boss@example.org"]})
    picky.at_recipient.clear()

    deliver(after=10)

    assert [message.recipients for message in picky.received] == [["member@example.com", "boss@example.org"]]
    assert deliveries("email") == [("sent", "", 2)]


@pytest.mark.parametrize(("fields", "attempts"), [({}, 5), ({"expires_at": "2999-01-01T00:00:00Z"}, 1)])
def test_a_copy_that_stays_deferred_does_not_cost_the_email(picky, code, deliver, fields, attempts):
    picky.at_recipient["boss@example.org"] = "450 4.7.1 Greylisted"

    code(email={"cc": ["boss@example.org"]}, **fields)
    for _ in range(4):
        deliver(after=HOUR)

    assert [message.recipients for message in picky.received] == [["member@example.com"]]
    assert deliveries("email") == [("sent", "copy_refused", attempts)]


@pytest.mark.parametrize(
    ("reply", "reason"), [(NOT_VERIFIED, "sender_refused"), (OVER_QUOTA, "quota_exceeded")]
)
def test_accounts_fault_keeps_the_mail_and_tells_the_operator(picky, code, deliver, caplog, reply, reason):
    picky.at_data["*"] = reply
    code()
    code()
    assert (picky.tries, ProviderPause.objects.get().reason) == (1, reason)
    assert f"email refuses this account: {reason}" in caplog.text
    for _ in range(12):
        deliver(after=4 * HOUR)

    assert deliveries("email") == [("stored", reason, 0), ("stored", "", 0)]
    assert reason in next(providers.accounts()).problem
    [sample] = next(gauge for gauge in state.read() if gauge.name == "belfry_account_faults").samples
    assert (sample.labels, sample.value) == ({"channel": "email", "reason": reason}, 1)

    picky.at_data.clear()
    account_faults.resume(["email"])
    deliver()
    assert deliveries("email") == [("sent", "", 1)] * 2
    assert not Suppression.objects.exists()
    assert not list(providers.accounts())


def test_one_workspaces_unverified_sender_holds_up_nobody_else(picky, code, deliver):
    picky.at_data["billing@acme.example"] = NOT_VERIFIED

    code(email={"from": "billing@acme.example"})
    code()
    assert deliveries("email") == [("stored", "sender_refused", 0), ("sent", "", 1)]

    picky.at_data.clear()
    deliver(after=61)
    assert deliveries("email") == [("sent", "", 1)] * 2


@pytest.mark.parametrize("reply", [NOT_VERIFIED, "554 Words that no rule knows"])
def test_what_fails_in_the_end_can_be_replayed(picky, code, deliver, reply):
    picky.at_data["*"] = reply
    code()
    for wait in (72 * HOUR, *[HOUR] * 7):
        deliver(after=wait)
    assert deliveries("email")[0][0] == "failed"

    picky.at_data.clear()
    outcomes.replay(Alert.objects.all())
    deliver(after=61)

    assert (deliveries("email")[0][0], len(picky.received)) == ("sent", 1)
