"""Emails to addresses, their envelopes, and sends that expire."""

import base64
import json
from datetime import timedelta
from email.utils import getaddresses
from urllib.parse import urlsplit

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import ApiKey, User
from accounts.services import upsert_user
from notifications import services
from notifications.models import AddressRecipient, Content, Delivery, Envelope, Notification, Send
from notifications.retention import expiry
from notifications.services.expiring import expiries
from notifications.tasks import drain, sends
from notifications.transports import retention
from notifications.transports.channels import addressing
from tests.transports.records import prefer
from tests.transports.standins import Answer

GUEST = {"email": "guest@example.org"}
FILE = b"%PDF-1.7\r\n\x00\xff\nline\r"
EMAIL = {"subject": "Code {{ data.code }}", "html": "<p>{{ data.code }} for {{ user.email }}</p>"}


def attached(content=FILE, name="invoice.pdf", content_type="application/pdf"):
    return {"name": name, "content_type": content_type, "content": base64.b64encode(content).decode()}


def files_of(message):
    return [(part.get_filename(), part.get_payload(decode=True)) for part in message.iter_attachments()]


def mailboxes(message, header):
    return getaddresses([str(message[header])])


@pytest.fixture(autouse=True)
def types(db, owner, mail, clock):
    german = {"de": {"email": {"subject": "Ihr Code", "html": "<p>Hallo</p>"}}}
    services.define_type(
        key="code", template="A code", email=EMAIL, translations=german, channels=["email"], required=True
    )
    services.define_type(key="news", template="News", email=EMAIL)
    services.define_type(key="plain", template="Plain")


@pytest.fixture
def post(key_client):
    def post(*recipients, status=202, **fields):
        body = {"type": "code", "data": {"code": "1234"}, "recipients": list(recipients) or None, **fields}
        answer = key_client.post("/api/v1/notifications", body)
        assert answer.status_code == status, answer.json()
        return answer.json().get("id") or answer.json().get("error") or answer.json()

    return post


@pytest.fixture
def work(deliver):
    def work(after=0):
        drain()
        deliver(after)

    return work


@pytest.fixture
def get(key_client):
    return lambda path: key_client.get(f"/api/v1{path}").json()


def test_an_address_gets_the_email_at_once_and_becomes_no_user(post, work, mail, get, receiver):
    users = User.objects.count()
    send_id = post(GUEST, {"email": "GUEST@example.org"} | GUEST, type="news")

    work()

    [message] = mail.received
    assert (message.recipients, "1234 for guest@example.org" in message.text) == (["guest@example.org"], True)
    assert User.objects.count() == users
    assert get(f"/sends/{send_id}")["channels"] == {"email": {"sent": 1}}
    [delivery] = get("/deliveries?address=Guest@example.org")["results"]
    assert (delivery["address"], delivery["send"], "user" in delivery) == (GUEST["email"], send_id, False)
    assert not receiver.events("notification.created")


def test_each_send_gives_an_address_its_own_language(post, work, mail):
    post(GUEST | {"locale": "de"})
    post(GUEST)

    work()

    found = {str(message["Subject"]): 'lang="de"' in message.html for message in mail.received}
    assert found == {"Ihr Code": True, "Code 1234": False}


def test_an_address_is_deduplicated_retracted_and_cancelled_like_a_user(post, work, mail, get, key_client):
    post(GUEST, dedupe_key="once")
    repeat = post(GUEST, dedupe_key="once")
    taken_back = post({"email": "late@example.org"}, cancel_key="invite-1")
    drain()
    scheduled = post(GUEST, send_at=(timezone.now() + timedelta(hours=1)).isoformat())
    key_client.post("/api/v1/notifications/retract", {"cancel_key": "invite-1"})
    key_client.post(f"/api/v1/sends/{scheduled}/cancel")

    work()

    assert [message.recipients for message in mail.received] == [["guest@example.org"]]
    for send_id, reason in [(repeat, "duplicate"), (taken_back, "retracted"), (scheduled, "cancelled")]:
        [row] = get(f"/deliveries?send={send_id}")["results"]
        assert (row["channel"], row["state"], row["reason"]) == ("email", "skipped", reason)
    assert [send["id"] for send in get("/sends?cancel_key=invite-1")["results"]] == [taken_back]


def test_a_failure_names_the_address(post, work, mail, new_receiver):
    receiver = new_receiver(events=["delivery.failed"])
    mail.answers.append(Answer(550))
    post(GUEST)

    work()
    work()

    [told] = receiver.events("delivery.failed")
    assert (told["address"], told["user_id"]) == (GUEST["email"], None)


def test_two_addresses_and_fifty_take_the_same_queries(post, mail):
    def queries(count):
        with CaptureQueriesContext(connection) as made:
            post(*({"email": f"{count}.{number}@example.org"} for number in range(count)))
            drain()
        return len(made)

    queries(1)
    assert queries(2) == queries(50)


def test_users_are_stored_with_the_send_or_not_at_all(post, work, mail, member):
    ada = {"id": "ada", "email": "ada@example.org", "locale": "de"}
    refused = post(ada, {"id": "bob", "username": member.username}, status=409)
    assert (refused["code"], Send.objects.count()) == ("username_taken", 0)
    post(ada, type="unknown", status=400)
    forecast = post(ada, GUEST, dry_run=True, status=200)["results"]
    assert [(row.get("user"), row.get("address"), row["channels"]) for row in forecast] == [
        ("ada", None, ["email"]),
        (None, GUEST["email"], ["email"]),
    ]
    assert not User.objects.filter(id="ada").exists()

    post(ada, {"id": member.id, "display_name": "Renamed"})
    work()

    assert sorted(str(message["Subject"]) for message in mail.received) == ["Code 1234", "Ihr Code"]
    member.refresh_from_db()
    assert (member.display_name, member.email) == ("Renamed", "member@example.com")


def test_storing_a_user_needs_the_scope_users(post, key_client):
    ApiKey.objects.update(scopes=["notifications"])
    post(GUEST)
    for dry_run in (False, True):
        assert post({"id": "ada"}, dry_run=dry_run, status=403)["code"] == "missing_scope"
    batch = {"sends": [{"type": "code", "recipients": [{"id": "ada"}]}]}
    assert key_client.post("/api/v1/notifications/batch", batch).status_code == 403


@pytest.mark.parametrize(
    ("field", "fields"),
    [
        ("recipients.0.email", {"recipients": [{"email": "a@example.org, b@example.org"}]}),
        ("recipients.0.email", {"recipients": [{"email": "a@example.org\n"}]}),
        ("recipients.1.timezone", {"recipients": ["owner", GUEST | {"timezone": "Mars"}]}),
        ("recipients.0.display_name", {"recipients": [GUEST | {"display_name": "Guest"}]}),
        ("recipients.0.is_staff", {"recipients": [{"id": "ada", "is_staff": True}]}),
        ("recipients.0", {"recipients": [{}]}),
        ("recipients", {"recipients": [GUEST] * 1001}),
        ("recipients", {"type": "plain"}),
        ("within", {"within": "team:1"}),
        ("actions", {"actions": [{"id": "yes", "label": "Yes"}]}),
        ("expires_at", {"expires_at": "2001-01-01T00:00:00Z"}),
        ("expires_at", {"expires_at": "2101-01-01T00:00:00Z", "send_at": "2102-01-01T00:00:00Z"}),
        ("email", {"type": "mention", "email": {"reply_to": "a@example.org"}}),
        ("email.cc", {"recipients": ["owner", GUEST], "email": {"cc": ["a@example.org"]}}),
        ("email.bcc", {"recipients": None, "everyone": True, "email": {"bcc": ["a@example.org"]}}),
        ("email.cc", {"email": {"cc": "a@example.org"}}),
        ("email.from", {"email": {"from": "A <a@example.org>\r\nBcc: b@example.org"}}),
        ("email.from", {"email": {"from": "=?utf-8?q?A=0ABcc:?= <a@example.org>"}}),
        ("email.reply_to", {"email": {"reply_to": "a@example.org, B <b@example.org>"}}),
        ("email.headers", {"email": {"headers": {"X-A: b\nBcc": "c"}}}),
        ("email.headers.X-A", {"email": {"headers": {"X-A": "b\u2028Bcc: c@example.org"}}}),
        *(
            (f"email.headers.{name}", {"email": {"headers": {name: "x"}}})
            for name in ("BCC", "message-id", "List-Unsubscribe-Post", "Content-Type", "Resent-To")
        ),
        ("email.attachments.0.name", {"email": {"attachments": [attached(name="a\nb.pdf")]}}),
        (
            "email.attachments.0.content_type",
            {"email": {"attachments": [attached(content_type="a/b\nC: d")]}},
        ),
        ("email.attachments.0.content", {"email": {"attachments": [attached() | {"content": "no base64"}]}}),
    ],
)
@pytest.mark.once
def test_bad_input_is_refused_by_name(post, field, fields):
    assert list(post(GUEST, status=400, **fields)["fields"]) == [field]


def test_the_envelope_arrives(post, work, mail):
    email = {
        "from": "Müller, Inc. <billing@acme.example>",
        "reply_to": '"Help \\"desk\\"" <help@acme.example>',
        "cc": ["Books <books@example.org>"],
        "bcc": ["archive@acme.example"],
        "headers": {"X-Invoice": "Nº 7"},
        "attachments": [attached(), attached(b"a;\xe4\nb\r\n", "März.csv", "text/csv; charset=latin-1")],
    }
    post(GUEST, email=email)

    work()

    [message] = mail.received
    assert message.recipients == ["guest@example.org", "books@example.org", "archive@acme.example"]
    assert mailboxes(message, "From") == [("Müller, Inc.", "billing@acme.example")]
    assert mailboxes(message, "Reply-To") == [('Help "desk"', "help@acme.example")]
    assert (message["Cc"], message["X-Invoice"]) == ("Books <books@example.org>", "Nº 7")
    assert b"archive@" not in message.raw
    assert files_of(message) == [("invoice.pdf", FILE), ("März.csv", b"a;\xe4\nb\r\n")]
    assert "1234" in message.html


def test_the_sender_is_the_sends_the_types_the_tenants_or_the_settings(
    post, work, mail, settings, key_client
):
    settings.DEFAULT_FROM_EMAIL, settings.BELFRY_EMAIL_REPLY_TO = "from@site.example", "reply@site.example"

    def senders(**fields):
        post(GUEST | {"locale": "de"}, **fields)
        work()
        return mail.received[-1]["From"], mail.received[-1]["Reply-To"]

    tenant = {"email_from": "from@tenant.example", "email_reply_to": "reply@tenant.example"}
    assert key_client.put("/api/v1/tenants/acme", tenant).json().items() >= tenant.items()
    assert senders() == ("from@site.example", "reply@site.example")
    assert senders(tenant="acme") == senders(tenant="acme", type="mention") == tuple(tenant.values())
    translations = {"de": {"email": EMAIL}}
    own = EMAIL | {"from": "from@type.example"}
    services.define_type(key="code", template="A code", required=True, email=own, translations=translations)
    assert senders(tenant="acme") == ("from@type.example", "reply@tenant.example")
    given = {"from": "from@send.example", "reply_to": "reply@send.example"}
    assert senders(tenant="acme", email=given) == tuple(given.values())


@pytest.mark.parametrize("locale", ["en", "de"])
def test_a_corrected_sender_applies_to_mail_that_waits(post, work, mail, locale):
    def define(**email):
        translations = {"de": {"email": EMAIL | email}}
        services.define_type(key="news", template="News", email=EMAIL | email, translations=translations)

    define(**{"from": "wrong@example.org", "reply_to": "gone@example.org"})
    post(GUEST | {"locale": locale}, type="news")
    define(**{"from": "right@example.org", "subject": "Newer"})

    work()

    [message] = mail.received
    assert (message["From"], message["Reply-To"], message["Subject"]) == (
        "right@example.org",
        None,
        "Code 1234",
    )


def test_a_send_that_expires_does_not_take_away_a_lasting_one_with_its_words(post, work, member, clock):
    lasting = post(member.id, type="plain")
    post(member.id, type="plain", expires_at=(timezone.now() + timedelta(seconds=60)).isoformat())
    work()

    clock.shift(timedelta(seconds=61))
    expiries.sweep()

    assert [str(row.content_id) for row in Notification.objects.all()] == [lasting]


def test_a_line_with_only_a_dot_does_not_end_the_email(post, work, mail):
    services.define_type(
        key="code", template="A code", required=True, email=EMAIL | {"text": "{{ data.code }}"}
    )
    post(GUEST, data={"code": "a\n.\n..b\r.\rQUIT"})

    work()

    assert mail.received[0].text.splitlines()[:5] == ["a", ".", "..b", ".", "QUIT"]


def test_emails_about_one_entity_form_a_thread(post, work, mail):
    for number, tenant in [("1", "a"), ("1", "a"), ("2", "a"), ("1", "b")]:
        post(GUEST, entity={"type": "issue", "id": number}, tenant=tenant)
        work()
    post(GUEST)
    work()

    first, second, *others = [message["References"] for message in mail.received]
    assert (first, len({first, *others}), others[-1]) == (second, 4, None)
    assert mail.received[0]["In-Reply-To"] == first
    assert len({message["Message-ID"] for message in mail.received}) == 5


def test_an_attachment_is_kept_once_and_only_while_an_email_needs_it(post, work, mail, member, owner, clock):
    def kept():
        retention.prune()
        return Envelope.objects.count()

    prefer(member, paused_until=timezone.now() + timedelta(hours=1))
    post(member.id, owner.id, type="news", email={"attachments": [attached()]})
    assert kept() == 1
    work(after=200)
    assert (len(mail.received), kept()) == (1, 1)
    clock.shift(timedelta(hours=1))
    mail.answers.append(Answer(451))
    work(after=200)
    assert (len(mail.received), kept()) == (1, 1)
    work(after=200)

    assert [files_of(message) for message in mail.received] == [[("invoice.pdf", FILE)]] * 2
    assert kept() == 0


def test_no_duplicate_batch_or_digest_swallows_an_attachment(post, work, mail, member):
    services.define_type(key="news", template="News", email=EMAIL, batch_window=60, dedupe_window=600)
    prefer(member, email_frequency="daily")
    for content in (b"one", b"two"):
        post(member.id, type="news", email={"attachments": [attached(content)]})

    work(after=200)

    assert sorted(files_of(message)[0][1] for message in mail.received) == [b"one", b"two"]


def test_a_duplicate_with_a_key_brings_its_attachment(post, work, mail, member):
    for content in (b"draft", b"final"):
        post(member.id, type="news", dedupe_key="report", email={"attachments": [attached(content)]})
        drain()
    retention.prune()

    work(after=200)

    assert [files_of(message)[0][1] for message in mail.received] == [b"final"]


def test_attachments_beyond_one_claims_memory_go_in_the_next(post, work, mail, monkeypatch):
    monkeypatch.setattr(addressing, "_MAX_LOADED_BYTES", len(FILE))
    load, loaded = addressing.with_envelopes, []
    monkeypatch.setattr(
        addressing, "with_envelopes", lambda *given: loaded.append(len(given[0])) or load(*given)
    )
    for number in range(3):
        post({"email": f"{number}@example.org"}, email={"attachments": [attached()]})

    work()

    assert (len(mail.received), loaded) == (3, [1, 1, 1])


@pytest.mark.once
def test_ten_megabytes_of_attachments_pass_the_server_and_nothing_else_does(any_site):
    key = f"large-{any_site.new_user('ada').id}"
    any_site.api.put(f"/types/{key}", json={"template": "A file", "email": EMAIL})

    def status(size, **fields):
        email = {"attachments": [attached(bytes(size))]}
        send = {"type": key, "recipients": [GUEST], "email": email, "dry_run": True, **fields}
        return any_site.api.post("/notifications", json=send).status_code

    assert [status(10 * 2**20), status(10 * 2**20 + 1), status(1, message="x " * 2**22)] == [200, 400, 413]


def test_a_required_email_reaches_a_user_who_was_deactivated_after_it_was_accepted(post, work, mail, member):
    post(member.id, data={"code": "queued for email"})
    drain()
    post(member.id, data={"code": "accepted"})
    post(member.id, type="news")
    post({"id": member.id, "is_active": False}, data={"code": "same call"})
    post(member.id, data={"code": "too late"})

    work(after=200)

    assert sorted(message["Subject"][5:] for message in mail.received) == [
        "accepted",
        "queued for email",
        "same call",
    ]


def test_an_expired_send_is_taken_back_and_its_words_are_removed(post, work, mail, member, clock, get):
    soon = (timezone.now() + timedelta(seconds=60)).isoformat()
    said = {"message": "Use 1234", "title": "1234", "dedupe_key": "1234", "expires_at": soon}
    waiting = post(member.id, type="news", email={"attachments": [attached()]}, **said)
    drain()
    unstarted = post(GUEST, **said)
    lasting = post(member.id, type="plain")

    clock.shift(timedelta(seconds=200))
    expiries.sweep()
    work()

    assert not mail.received
    assert [str(row.content_id) for row in Notification.objects.all()] == [lasting]
    assert (get(f"/sends/{unstarted}")["status"], Envelope.objects.count()) == ("cancelled", 0)
    assert get(f"/sends/{waiting}")["channels"] == {"in_app": {"skipped": 1}, "email": {"skipped": 1}}
    left = Content.objects.exclude(id=lasting).values_list("message", "title", "data", "send__dedupe_key")
    assert list(left) == [("", None, {}, "")] * 2


def test_nothing_goes_after_its_time_though_the_removal_is_late(post, deliver, mail, member, clock):
    soon = (timezone.now() + timedelta(seconds=60)).isoformat()
    post(GUEST, expires_at=soon)
    sends.run()
    post(member.id, type="news", expires_at=soon)

    deliver(after=61)
    sends.run()

    assert (mail.received, member.notifications.count()) == ([], 0)
    assert set(Delivery.objects.values_list("reason", flat=True)) == {"retracted"}


def test_a_large_send_counts_its_channels_from_its_totals(post, work, get, member, owner, settings):
    send_id = post(member.id, owner.id, "nobody", GUEST, type="news")
    work()
    exact = get(f"/sends/{send_id}")["channels"]

    settings.BELFRY_CHUNK_SIZE = 2

    assert exact == {"in_app": {"stored": 2, "skipped": 1}, "email": {"sent": 1, "stored": 2}}
    assert get(f"/sends/{send_id}")["channels"] == exact


def test_an_address_is_forgotten_with_its_send(post, work, clock):
    post(GUEST)
    work()
    retention.prune()
    assert AddressRecipient.objects.count() == 1

    clock.shift(timedelta(days=31))
    expiry.apply()
    retention.prune()

    assert [model.objects.count() for model in (AddressRecipient, Notification, Content, Delivery)] == [0] * 4


def test_export_and_erasure_cover_what_went_to_a_users_address(post, work, mail, key_client):
    post(GUEST)
    work()
    post(GUEST, send_at=(timezone.now() + timedelta(seconds=60)).isoformat())
    upsert_user(user_id="guest", fields=GUEST)

    export = json.loads(key_client.get("/api/v1/users/guest/export").getvalue())
    assert [delivery["address"] for delivery in export["deliveries"]] == [GUEST["email"]]
    key_client.delete("/api/v1/users/guest")
    work(after=61)
    work()

    assert len(mail.received) == 1
    assert [model.objects.count() for model in (AddressRecipient, Notification, Delivery)] == [0] * 3


def test_erasure_takes_a_users_address_out_of_the_copies_that_wait(post, work, mail, key_client):
    upsert_user(user_id="ada", fields={"email": "ada@example.org"})
    email = {"cc": ["Ada <ADA@example.org>", "ben@example.org"], "bcc": ["ada@example.org"]}
    post(GUEST, email=email, send_at=(timezone.now() + timedelta(seconds=60)).isoformat())
    send = {"type": "code", "recipients": [GUEST], "email": email}
    key_client.put("/api/v1/schedules/later", {"send": send, "start": "2999-01-01T09:00", "timezone": "UTC"})

    key_client.delete("/api/v1/users/ada")
    work(after=61)
    work()

    [message] = mail.received
    assert message.recipients == ["guest@example.org", "ben@example.org"]
    stored = key_client.get("/api/v1/schedules/later").json()["send"]["email"]
    assert stored == {"cc": ["ben@example.org"], "bcc": []}


def test_a_preview_reads_as_its_first_recipient_would_and_stores_nobody(key_client):
    def html(recipient):
        send = {"recipients": [recipient], "data": {"code": "1"}}
        return key_client.post("/api/v1/types/news/preview", send).json()["email"]["html"]

    assert "1 for guest@example.org" in html(GUEST)
    assert "your account" in html({"id": "ada", **GUEST})
    assert "account" not in html(GUEST)
    assert not User.objects.filter(id="ada").exists()


def test_the_admin_shows_an_address_and_its_envelope(post, work, client, owner):
    User.objects.update(is_staff=True, is_superuser=True)
    client.force_login(owner)
    send_id = post(GUEST, email={"attachments": [attached()]})
    work()

    pages = {
        "delivery/?q=Guest@example.org": f'"field-recipient">{GUEST["email"]}',
        f"delivery/{Delivery.objects.get().id}/change/": GUEST["email"],
        "addressrecipient/?q=Guest@example.org": send_id,
        f"envelope/{send_id}/change/": "invoice.pdf",
        f"send/{Send.objects.get().pk}/change/": "1 sent",
        f"notification/{Notification.objects.get().pk}/change/": "1234",
    }
    for path, text in pages.items():
        assert text in client.get(f"/admin/notifications/{path}").content.decode(), path


def test_an_address_unsubscribes_from_all_but_required_email(post, work, mail, client, key_client):
    def arrives(type_key, code):
        before = len(mail.received)
        post(GUEST, type=type_key, data={"code": code})
        work()
        return len(mail.received) > before

    assert arrives("news", 1)
    path = urlsplit(str(mail.received[0]["List-Unsubscribe"]).strip("<>")).path
    assert (client.get(path).status_code, client.post(path[:-1]).status_code) == (200, 404)
    assert arrives("news", 2)
    client.post(path, {"List-Unsubscribe": "One-Click"})
    assert (arrives("news", 3), arrives("code", 4)) == (False, True)
    client.post(path, {"undo": "1"})
    assert arrives("news", 5)
    key_client.put(f"/api/v1/suppressions/{GUEST['email']}", {"reason": "manual"})
    client.post(path)
    client.post(path, {"undo": "1"})
    assert not arrives("code", 6)
