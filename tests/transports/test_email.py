import email
import email.policy
import socket
from datetime import UTC, datetime, time, timedelta
from urllib.parse import urlsplit

import pytest
from django.test import Client

from accounts.personal_data.privacy import erase_user
from accounts.services import upsert_user
from notifications import services
from notifications.models import Preference
from notifications.transports import retention
from notifications.transports.channels import digests
from notifications.transports.models import Alert
from tests.transports.records import deliveries, prefer, send
from tests.transports.standins import HOST


@pytest.fixture(autouse=True)
def sender(owner, clock):
    pass


def unsubscribe_path(message):
    return urlsplit(str(message["List-Unsubscribe"]).strip("<>")).path


def test_what_waits_goes_as_one_message_in_text_and_html(member, mail, deliver, settings):
    settings.BELFRY_EMAIL_DELAY = 300
    send(member, entity=1)
    deliver(after=200)
    send(member, entity=2)
    send(member, entity=3)
    services.mark_read(user=member, ids=[member.notifications.get(content__entity_id="3").id])

    deliver(after=101)
    deliver(after=1000)

    [message] = mail.received
    assert (message.recipients, message["Subject"]) == (["member@example.com"], "2 new notifications")
    for part in (message.text, message.html):
        assert [f"http://127.0.0.1:8000/posts/{n}/" in part for n in (1, 2, 3)] == [True, True, False]


def test_one_that_was_read_does_not_bring_a_later_one_forward(member, mail, deliver):
    send(member, entity=1)
    services.mark_all_read(user=member)
    deliver(after=100)
    send(member, entity=2)

    deliver(after=21)
    assert not mail.received
    deliver(after=100)

    assert len(mail.received) == 1
    assert deliveries("email") == [("skipped", "read", 0), ("sent", "", 1)]


def test_long_list_is_cut_and_counted(member, mail, source, deliver, settings):
    settings.BELFRY_EMAIL_ITEMS = 2
    for number in range(5):
        source.alert(member, title=f"Item {number}")

    deliver(after=121)

    [message] = mail.received
    assert (message["Subject"], message.text.count("Item")) == ("5 new messages", 2)
    assert "Item 4" in message.text
    assert "And 3 more" in message.text


@pytest.mark.parametrize(
    "text",
    [
        "Hi\r\nBcc: x@example.com",
        "Hi\x0b\x1c\x85\u2028Bcc: x@example.com",
        "=?utf-8?q?Hi=0ABcc:_x?=",
        "é" * 3000,
    ],
    ids=["crlf", "other breaks", "encoded word", "long"],
)
def test_user_text_adds_no_header(member, mail, source, deliver, text):
    source.alert(member, title=text, body=text)

    deliver(after=121)

    [message] = mail.received
    assert (message.recipients, message["Bcc"]) == (["member@example.com"], None)
    assert str(message["Subject"]).isprintable()


def test_markup_stays_text(member, mail, source, deliver):
    source.alert(member, title="<b>A & B</b>", body="<script>", url="javascript:alert(1)")

    deliver(after=121)

    [message] = mail.received
    assert "<b>A & B</b>" in message.text
    assert not any(bad in message.html for bad in ("<b>", "<script>", "javascript:"))


def test_email_is_in_its_readers_language(member, mail, source, deliver):
    upsert_user(user_id=member.id, fields={"locale": "de-AT"})
    source.alert(member)
    source.alert(member)

    deliver(after=121)

    assert mail.received[0]["Subject"] == "2 neue Nachrichten"
    assert "Abbestellen" in mail.received[0].html


@pytest.mark.parametrize(
    ("code", "stage", "state"),
    [(450, "RCPT", "stored"), (451, "DATA", "stored"), (550, "RCPT", "failed"), (554, "DATA", "failed")],
)
def test_only_a_passing_refusal_is_retried(member, mail, deliver, code, stage, state):
    mail.answer(code, body=stage)
    send(member)

    deliver(after=121)
    assert deliveries("email") == [(state, f"smtp_{code}", 1)]
    deliver(after=6)

    assert len(mail.received) == (state == "stored")


def test_silent_mail_server_times_out(member, mail, deliver, settings):
    send(member)
    with socket.create_server((HOST, 0)) as silent:
        settings.EMAIL_PORT, settings.EMAIL_TIMEOUT = silent.getsockname()[1], 0.2
        deliver(after=121)
    assert deliveries("email") == [("stored", "timeout", 1)]

    settings.EMAIL_PORT, settings.EMAIL_TIMEOUT = mail.port, 10
    deliver(after=6)

    assert deliveries("email") == [("sent", "", 2)]


def test_email_goes_to_the_address_of_the_moment(member, outsider, mail, deliver):
    send(member, outsider)
    upsert_user(user_id=member.id, fields={"email": "new@example.com"})
    upsert_user(user_id=outsider.id, fields={"email": ""})

    deliver(after=121)

    assert [each.recipients for each in mail.received] == [["new@example.com"]]
    assert deliveries("email", outsider) == [("skipped", "no_address", 0)]


def test_a_mail_folder_gets_a_file_for_each_email(member, outsider, deliver, settings, clock):
    settings.BELFRY_EMAIL_CONFIGURED = True
    settings.EMAIL_BACKEND = "notifications.transports.providers.mail_folder.FolderBackend"
    settings.BELFRY_MAIL_FOLDER_RETENTION = 3600
    send(member, outsider)

    def recipients():
        files = settings.EMAIL_FILE_PATH.iterdir()
        return sorted(email.message_from_bytes(each.read_bytes())["To"] for each in files)

    deliver(after=121)
    retention.prune()
    assert recipients() == ["member@example.com", "outsider@example.com"]
    erase_user(user=member)
    assert recipients() == ["outsider@example.com"]
    clock.shift(timedelta(hours=2))
    retention.prune()
    assert recipients() == []


def test_without_a_mail_server_nothing_counts_as_sent(member, deliver, client, settings):
    dry_run = services.dry_run(type="system", message="Hello", recipients=[member.id])
    send(member)

    deliver(after=121)

    assert "email" in dry_run["not_configured"]
    assert deliveries("email") == [("skipped", "not_configured", 0)]
    assert "cannot send email" in client.post("/password-reset/", {"email": member.email}).text
    assert not Alert.objects.exists()
    assert not settings.EMAIL_FILE_PATH.exists()


def test_one_click_unsubscribes_and_a_get_does_not(member, mail, deliver):
    send(member, entity=1)
    deliver(after=121)
    [message] = mail.received
    path, mailbox = unsubscribe_path(message), Client(enforce_csrf_checks=True)
    assert message["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert f"List-Unsubscribe: <http://127.0.0.1:8000{path}>\r\n".encode() in message.raw
    assert path in message.text

    assert mailbox.get(path).status_code == mailbox.head(path).status_code == 200
    assert not Preference.objects.exists()
    send(member, entity=2)
    assert mailbox.post(path, {"List-Unsubscribe": "One-Click"}).status_code == 200
    deliver(after=121)

    assert deliveries("email")[1] == ("skipped", "channel_disabled", 0)


def test_stopping_all_email_can_be_undone(member, mail, deliver, client):
    send(member)
    deliver(after=121)
    path = unsubscribe_path(mail.received[0])
    prefer(member, email_frequency="weekly")

    undo = client.post(path, {"all": "yes"}).context["undo"]
    client.post(path, {"undo": undo})

    assert Preference.objects.get().email_frequency == "weekly"


def test_altered_or_outdated_link_does_nothing(member, mail, deliver, client):
    send(member)
    deliver(after=121)
    path = unsubscribe_path(mail.received[0])

    wrong = [path[:-1], path.replace("bWVtYmVy", "b3duZXI"), "/unsubscribe/AA.é", "/unsubscribe/é"]
    assert {client.post(each).status_code for each in wrong} == {404}
    upsert_user(user_id=member.id, fields={"email": "new@example.com"})
    assert client.post(path).status_code == 404
    assert not Preference.objects.exists()


def test_daily_digest_comes_at_the_readers_local_time(member, mail, deliver, clock, settings):
    settings.BELFRY_DIGEST_ITEMS = 2
    midnight = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1)
    clock.move_to(midnight)
    prefer(member, email_frequency="daily", digest_time=time(18), timezone="Asia/Tokyo")
    for number in range(3):
        send(member, entity=number)
        deliver(after=3600)
    assert deliveries("email") == [("held", "digest", 0)] * 3

    clock.move_to(midnight + timedelta(hours=8, minutes=59))
    deliver()
    assert not mail.received
    deliver(after=120)

    assert [each["Subject"] for each in mail.received] == ["Your daily digest: 3 new notifications"]
    assert "And 1 more" in mail.received[0].text


def test_leaving_the_digest_sends_what_it_held(member, mail, deliver):
    prefer(member, email_frequency="weekly", digest_weekday=(datetime.now(UTC).weekday() + 3) % 7)
    send(member)
    send(member, type="system", message="Fire", urgent=True)
    deliver(after=121)
    assert [each["Subject"] for each in mail.received] == ["Announcement: Fire"]

    prefer(member, email_frequency="immediate")
    deliver(after=6)

    assert len(mail.received) == 2


@pytest.mark.parametrize(
    ("frequency", "at", "since", "expected"),
    [
        ("daily", time(8), "2026-03-28T12:00", "2026-03-29T06:00"),  # the clocks go forward
        ("daily", time(2, 30), "2026-03-28T12:00", "2026-03-29T01:30"),  # and jump over it
        ("daily", time(2, 30), "2026-10-25T00:40", "2026-10-26T01:30"),  # it comes twice, the digest once
        ("daily", time(8), "2026-01-05T07:00:10", "2026-01-05T07:00"),  # released as the quiet ended
        ("weekly", time(8), "2026-01-05T07:01", "2026-01-12T07:00"),
        ("weekly", time(8), "2026-01-04T23:30", "2026-01-05T07:00"),
    ],
)
def test_digest_times_in_berlin(frequency, at, since, expected):
    preference = Preference(email_frequency=frequency, digest_time=at, digest_weekday=0)

    due_at = digests.due_at(preference, "Europe/Berlin", datetime.fromisoformat(f"{since}Z"))

    assert due_at == datetime.fromisoformat(f"{expected}Z") + digests.GRACE
