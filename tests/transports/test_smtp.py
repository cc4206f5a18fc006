"""From EMAIL_URL to a real SMTP server."""

import pytest
from django.core.mail import get_connection

from accounts.personal_data.privacy import erase_user
from accounts.services import upsert_user
from config import mail_url
from tests.harness import eventually
from tests.transports import standins
from tests.transports.records import deliveries, send

pytestmark = [pytest.mark.once, pytest.mark.usefixtures("owner", "clock")]

LOGIN = "ada%40example.com:p%2Fw@"
DJANGOS_BACKEND = "django.core.mail.backends.smtp.EmailBackend"


@pytest.fixture
def connect(read, settings, running, trusted):
    """Starts a server that speaks `plain`, `tls` or `starttls`, and points Belfry at it."""

    def start(speaks, scheme, query="", login=""):
        server = running(standins.MailServer(**{} if speaks == "plain" else {speaks: trusted}))
        login = login if speaks == "plain" else LOGIN
        found = read(EMAIL_URL=f"{scheme}://{login}{standins.HOST}:{server.port}{query}")
        for name in found:
            if name.startswith(("EMAIL_", "BELFRY_EMAIL_")):
                setattr(settings, name, found[name])
        return server

    return start


@pytest.mark.parametrize(
    ("speaks", "scheme", "query"),
    [
        ("plain", "smtp", ""),
        ("plain", "smtp", "/?EMAIL_USE_TLS=false"),
        ("starttls", "smtp+tls", ""),
        ("starttls", "smtp", "/?tls=True"),
        ("starttls", "smtp", "?EMAIL_USE_TLS=1"),
        ("starttls", "smtp", ""),
        ("tls", "smtp+ssl", ""),
        ("tls", "smtp", "?ssl=true"),
        ("tls", "smtps", ""),
    ],
)
def test_mail_is_encrypted_as_the_url_asks(member, connect, deliver, speaks, scheme, query):
    server = connect(speaks, scheme, query)
    send(member)

    deliver(after=121)

    assert [each.encrypted for each in server.received] == [speaks != "plain"]


def test_password_is_not_given_to_a_server_without_encryption(member, connect, deliver):
    server = connect("plain", "smtp", login=LOGIN)
    send(member)

    deliver(after=121)

    assert (server.received, deliveries("email")) == ([], [("stored", "tls_error", 1)])


@pytest.mark.parametrize(
    ("scheme", "query"),
    [("smtp+tls", ""), ("smtp+ssl", ""), ("smtps", ""), ("smtp", "?tls=True"), ("smtp", "?ssl=True")],
)
def test_server_without_encryption_gets_nothing(member, connect, deliver, scheme, query):
    server = connect("plain", scheme, query)
    send(member)

    deliver(after=121)

    assert (server.received, deliveries("email")) == ([], [("stored", "tls_error", 1)])


@pytest.mark.parametrize("speaks", ["tls", "starttls"])
def test_untrusted_certificate_gets_nothing(member, connect, deliver, monkeypatch, speaks):
    server = connect(speaks, "smtps" if speaks == "tls" else "smtp")
    monkeypatch.delenv("SSL_CERT_FILE")
    send(member)

    deliver(after=121)

    assert (server.received, deliveries("email")) == ([], [("stored", "tls_error", 1)])


@pytest.mark.parametrize(
    ("domain", "encoded"),
    [
        ("straße.example", "xn--strae-oqa.example"),
        ("βόλος.example", "xn--nxasmm1c.example"),
        ("BÜCHER.example", "xn--bcher-kva.example"),
        ("☃.example", "xn--n3h.example"),
    ],
)
def test_mail_goes_to_the_very_domain_whatever_the_backend(member, mail, deliver, settings, domain, encoded):
    settings.EMAIL_BACKEND = DJANGOS_BACKEND
    upsert_user(user_id=member.id, fields={"email": f"a@{domain}"})
    send(member)

    deliver(after=121)

    [message] = mail.received
    assert message.recipients == [message["To"]] == [f"a@{encoded}"]


@pytest.mark.parametrize("address", ["a@ß☃.example", "a@x\u200dy.example", "ß@example.com"])
def test_address_that_would_become_another_gets_nothing(member, mail, deliver, address):
    upsert_user(user_id=member.id, fields={"email": address})
    send(member)

    deliver(after=121)

    assert (mail.received, deliveries("email")) == ([], [("failed", "bad_address", 1)])


def test_password_reset_goes_to_the_very_domain(member, mail, client):
    upsert_user(user_id=member.id, fields={"email": "a@straße.example", "password": "correct horse battery"})

    client.post("/password-reset/", {"email": "a@straße.example"})

    assert eventually(lambda: mail.received)[0].recipients == ["a@xn--strae-oqa.example"]


def test_erasure_finds_written_mail_to_such_a_domain(member, deliver, settings):
    settings.BELFRY_EMAIL_CONFIGURED, settings.EMAIL_BACKEND = True, mail_url.FOLDER_BACKEND
    user, _ = upsert_user(user_id=member.id, fields={"email": "a@straße.example"})
    send(member)
    deliver(after=121)
    [written] = settings.EMAIL_FILE_PATH.iterdir()

    erase_user(user=user)

    assert not written.exists()


@pytest.mark.parametrize(("speaks", "scheme"), [("plain", "smtp"), ("starttls", "smtp+tls")])
def test_server_that_is_slow_to_accept_gets_one_copy(member, connect, deliver, settings, speaks, scheme):
    server = connect(speaks, scheme)
    assert settings.BELFRY_EMAIL_ACCEPT_TIMEOUT == 600
    settings.EMAIL_TIMEOUT, server.accepts_after = 1, 1.3
    send(member)

    deliver(after=121)
    deliver(after=6)

    assert (len(server.received), deliveries("email")) == (1, [("sent", "", 1)])


def test_wait_for_acceptance_has_a_limit(member, mail, deliver, settings):
    settings.BELFRY_EMAIL_ACCEPT_TIMEOUT, mail.accepts_after = 0.1, 5
    send(member)

    deliver(after=121)

    assert deliveries("email") == [("stored", "timeout", 1)]


def mail_three_people(deliver):
    send(*(upsert_user(user_id=name, fields={"email": f"{name}@example.com"})[0] for name in "abc"))
    deliver(after=121)


@pytest.mark.parametrize(("speaks", "scheme"), [("tls", "smtps"), ("starttls", "smtp+tls")])
def test_a_connection_serves_many_mails(connect, deliver, settings, speaks, scheme):
    server, settings.BELFRY_OUTBOUND_THREADS = connect(speaks, scheme), 1

    mail_three_people(deliver)

    assert (len(server.received), len({message.peer for message in server.received})) == (3, 1)
    assert get_connection().ssl_context is get_connection().ssl_context


@pytest.mark.parametrize("hangs_up", [False, True])
def test_a_used_connection_that_takes_no_more_costs_no_attempt(mail, deliver, settings, hangs_up):
    settings.BELFRY_OUTBOUND_THREADS, mail.mails_per_connection, mail.hangs_up = 1, 1, hangs_up

    mail_three_people(deliver)

    assert (len(mail.received), deliveries("email")) == (3, [("sent", "", 1)] * 3)


def test_a_mail_that_a_used_connection_may_have_taken_is_not_repeated_at_once(
    member, mail, deliver, settings
):
    send(member, entity=1)
    deliver(after=121)
    settings.BELFRY_EMAIL_ACCEPT_TIMEOUT, mail.accepts_after = 0.1, 5
    send(member, entity=2)

    deliver(after=121)

    assert (len(mail.received), deliveries("email")) == (2, [("sent", "", 1), ("stored", "timeout", 1)])
