from datetime import UTC, datetime, time, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import User
from accounts.personal_data.privacy import erase_user
from accounts.services import block, upsert_user, upsert_users
from notifications import services
from notifications.models import Acknowledgement, Delivery, Notification
from notifications.tasks import drain
from notifications.transports import retention
from notifications.transports.models import Alert
from realtime.services import presence
from tests.transports.records import deliveries, prefer, send

POST = {"type": "post", "id": "1"}


@pytest.fixture(autouse=True)
def reachable(clock, owner, member, subscribe, mail):
    subscribe(member)


@pytest.fixture
def online(monkeypatch, member):
    monkeypatch.setattr(
        presence, "leases", lambda: type("Leases", (), {"servers_of": lambda ids: {member.id: []}})
    )


def ids(user):
    return list(user.notifications.values_list("id", flat=True))


def titles(push):
    return [each["title"] for each in push.received]


def test_away_user_gets_a_push_at_once_and_an_email_later(member, push, mail, deliver, key_client):
    send_id = send(member)

    deliver()
    [pushed] = push.received
    assert pushed["title"].startswith("Owner mentioned you")
    assert (pushed["url"], pushed["badge"]) == ("http://127.0.0.1:8000/posts/1/", 1)
    assert pushed["data"] == {
        "type": "mention",
        "notification_id": str(*ids(member)),
        "entity_type": "post",
        "entity_id": "1",
    }
    deliver(after=100)
    assert not mail.received
    deliver(after=21)

    assert [each["Subject"] for each in mail.received] == [pushed["title"]]
    rows = key_client.get(f"/api/v1/deliveries?user=member&send={send_id}").json()["results"]
    assert {row["channel"]: row["state"] for row in rows} == {
        "in_app": "stored",
        "push": "sent",
        "email": "sent",
    }


def test_connected_user_gets_a_push_only_without_an_ack(member, online, push, mail, deliver, settings):
    settings.BELFRY_PUSH_DELAY = 60
    send(member, entity=1)
    send(member, entity=2)
    Acknowledgement.objects.create(user=member, seq=1)

    deliver(after=30)
    assert not push.received
    deliver(after=31)

    assert [each["data"]["entity_id"] for each in push.received] == ["2"]
    assert deliveries("push") == [("skipped", "acknowledged", 0), ("sent", "", 1)]
    deliver(after=60)
    assert mail.received[0]["Subject"] == "2 new notifications"


def test_with_in_app_off_there_is_no_ack_to_wait_for(member, online, push, deliver):
    prefer(member, in_app_enabled=False)
    send(member)

    deliver()

    assert len(push.received) == 1


@pytest.mark.parametrize(
    ("kind", "count"),
    [("mention", 1), ("reply", 1), ("group_invite", 1), ("system", 1), ("like", 0), ("follow", 0)],
)
def test_default_channels(member, push, mail, deliver, kind, count):
    send(member, type=kind, message="Hello")

    deliver(after=121)

    assert (len(push.received), len(mail.received)) == (count, count)


def test_duplicate_alerts_nobody_again(member, push, deliver):
    send(member)
    send(member)

    deliver()

    assert len(push.received) == 1


CHANGES = {
    "read": lambda user: services.mark_read(user=user, ids=ids(user)),
    "retracted": lambda user: (services.retract(entity=POST), drain()),
    "retracted just now": lambda user: services.retract(entity=POST),
    "deleted": lambda user: services.delete(user=user, ids=ids(user)),
    "archived": lambda user: services.archive(user=user, ids=ids(user)),
    "snoozed": lambda user: services.snooze(
        user=user, ids=ids(user), until=timezone.now() + timedelta(days=1)
    ),
    "muted_type": lambda user: prefer(user, muted_types=["mention"]),
    "muted_entity": lambda user: services.mute(user=user, entity=POST),
    "channel_disabled": lambda user: prefer(user, channels={"mention": {"push": False, "email": False}}),
    "blocked": lambda user: block(blocker=user, blocked=User.objects.get(id="owner")),
    "inactive": lambda user: upsert_user(user_id=user.id, fields={"is_active": False}),
}


@pytest.mark.parametrize("change", CHANGES)
def test_change_before_sending_stops_it_with_its_reason(member, push, mail, deliver, change):
    send(member)
    CHANGES[change](member)

    deliver(after=121)

    assert (push.received, mail.received) == ([], [])
    assert deliveries("push") == deliveries("email") == [("skipped", change.split()[0], 0)]
    assert not Alert.objects.exists()


def test_retry_looks_again(member, push, deliver):
    push.answer(503)
    send(member)
    deliver()
    services.mark_read(user=member, ids=ids(member))

    deliver(after=6)

    assert deliveries("push") == [("skipped", "read", 1)]


def test_erased_reader_gets_nothing_and_leaves_nothing(member, push, mail, deliver):
    send(member)
    erase_user(user=member)

    deliver(after=121)

    assert (push.received, mail.received) == ([], [])
    assert not Alert.objects.exists()
    assert not Delivery.objects.exists()


def test_erased_actor_is_not_named_or_quoted(owner, member, push, mail, deliver):
    send(member, entity={**POST, "title": "Private words"})
    erase_user(user=owner)

    deliver(after=121)

    sent = f"{push.received}{mail.received[0].text}"
    assert "Someone mentioned you" in sent
    assert "Owner" not in sent
    assert "Private words" not in sent


@pytest.mark.parametrize(("count", "expected"), [(10, 10), (11, 1)])
def test_more_than_ten_waiting_become_one_summary(member, push, deliver, count, expected):
    for number in range(count):
        send(member, entity=number)

    deliver()

    assert len(push.received) == expected
    assert ("11 new notifications" in titles(push)) == (count == 11)
    assert {state for state, _, _ in deliveries("push")} == {"sent"}


def flood(source, deliver, user, count):
    for number in range(count):
        source.alert(user, title=str(number), channels=["push"])
        deliver()


def test_unseen_pushes_count_towards_a_summary(member, push, source, deliver, settings):
    settings.BELFRY_SUMMARY_THRESHOLD, settings.BELFRY_SUMMARY_INTERVAL = 3, 1000

    flood(source, deliver, member, 7)
    assert titles(push) == ["0", "1", "2", "4 new messages"]
    assert deliveries("push")[-1] == ("held", "summary", 0)
    deliver(after=1001)

    assert titles(push)[4:] == ["3 new messages"]
    deliver(after=1001)
    retention.prune()
    assert not Alert.objects.exists()


def test_reading_starts_the_count_afresh(member, push, source, deliver, settings):
    settings.BELFRY_SUMMARY_THRESHOLD = 2
    flood(source, deliver, member, 3)
    source.contents = dict.fromkeys(source.contents, "read")

    flood(source, deliver, member, 2)

    assert titles(push) == ["0", "1", "3 new messages", "0", "1"]


def test_busy_chat_keeps_no_mention_waiting(member, push, source, deliver, settings):
    settings.BELFRY_SUMMARY_THRESHOLD = 2
    flood(source, deliver, member, 4)

    send(member)
    deliver()

    assert titles(push)[-1].startswith("Owner mentioned you")


@pytest.fixture
def quiet(member):
    """For the next hour."""
    now = datetime.now(UTC)
    start, end = (now + timedelta(hours=hours) for hours in (-1, 1))
    prefer(
        member, quiet_hours_start=time(start.hour, start.minute), quiet_hours_end=time(end.hour, end.minute)
    )
    return end.replace(second=0, microsecond=0)


def test_end_of_quiet_hours_is_one_push_and_one_email(member, quiet, push, mail, source, deliver, clock):
    send(member, entity=1)
    send(member, entity=2)
    source.alert(member)
    deliver(after=121)
    assert deliveries("push") == deliveries("email") == [("held", "quiet_hours", 0)]

    clock.move_to(quiet)
    drain()
    for wait in (0, 10, 111, 10):
        deliver(after=wait)

    assert titles(push) == [each["Subject"] for each in mail.received] == ["3 new notifications"]
    send(member, entity=3)
    deliver()
    assert titles(push)[-1].startswith("Owner mentioned you")


def test_urgent_announcement_passes_quiet_hours(member, quiet, push, deliver):
    send(member, type="system", message="Fire", urgent=True)

    deliver()

    [sent] = push.received
    assert (sent["title"], sent["body"], sent["headers"]["Urgency"]) == ("Announcement", "Fire", "high")


def test_pause_holds_what_is_queued_until_it_is_lifted(member, push, deliver):
    send(member)
    prefer(member, paused_until=timezone.now() + timedelta(days=9))
    deliver()
    assert deliveries("push") == [("held", "paused", 0)]

    prefer(member, paused_until=None)
    deliver(after=6)

    assert deliveries("push") == [("sent", "", 1)]


def test_source_that_fails_on_one_alert_puts_off_only_that(member, push, source, deliver):
    del source.contents[source.alert(member)]
    source.contents["0"] = "read"
    source.alert(member, title="Fine")

    deliver()

    assert titles(push) == ["Fine"]
    assert deliveries("push") == [("stored", "error", 1), ("sent", "", 1)]


def test_links_follow_the_settings(member, push, deliver, settings):
    settings.BELFRY_LINK_BASE_URL = "https://www.example.com"
    settings.BELFRY_INBOX_URL = "https://www.example.com/bell"
    send(member)
    send(member, type="system", message="Hello", entity=POST)

    deliver()

    assert [each["url"] for each in push.received] == [
        "https://www.example.com/posts/1/",
        settings.BELFRY_INBOX_URL,
    ]


@pytest.mark.parametrize("when", ["from the start", "while it waits"])
def test_staging_system_sends_nothing(member, push, mail, receiver, deliver, settings, when):
    settings.BELFRY_OUTBOUND = when != "from the start"
    send(member)
    settings.BELFRY_OUTBOUND = False

    deliver(after=121)

    assert (push.connections, mail.received, receiver.connections) == (set(), [], set())
    assert deliveries("push") == deliveries("email") == [("skipped", "outbound_off", 0)]
    assert receiver.webhook.calls.get().reason == "outbound_off"


def crowd(size, **fields):
    names = {f"{size}-{number}": fields for number in range(size)}
    upsert_users(users=names)
    return list(User.objects.filter(id__in=names))


def our_queries(users):
    with CaptureQueriesContext(connection) as queries:
        send(*users, entity=len(users))
    return [each["sql"] for each in queries if "transports_" in each["sql"]]


def test_people_who_cannot_be_reached_cost_two_reads_and_no_rows():
    queries = our_queries(crowd(200))

    assert [each.split()[0] for each in queries] == ["WITH", "SELECT"]
    assert not Delivery.objects.filter(channel__in=["push", "email"]).exists()


def test_channel_without_a_row_is_explained(member, outsider, subscribe, key_client):
    def not_sent(send_id):
        rows = key_client.get(f"/api/v1/deliveries?send={send_id}&channel=in_app").json()["results"]
        return {row["user"]: row["not_sent"] for row in rows}

    upsert_user(user_id=outsider.id, fields={"email": ""})
    mention, repeat, like = send(member, outsider), send(member), send(member, type="like")

    assert not_sent(mention) == {"member": {}, "outsider": {"push": "no_device", "email": "no_address"}}
    assert not_sent(repeat) == {"member": {"push": "duplicate", "email": "duplicate"}}
    assert not_sent(like) == {"member": {"push": "channel_disabled", "email": "channel_disabled"}}
    subscribe(outsider)
    assert not_sent(mention)["outsider"]["push"] == "set_up_later"


def test_queries_do_not_grow_with_the_recipients(receiver):
    few, many = (our_queries(crowd(size, email="someone@example.com")) for size in (2, 200))

    assert len(few) == len(many)
    assert Alert.objects.count() == Notification.objects.count() == receiver.webhook.calls.count() == 202
