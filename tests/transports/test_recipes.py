"""Makes the calls of docs/start/recipes.md as they are written."""

import json
import re
from datetime import UTC, datetime

import pytest

from accounts.services import upsert_user
from notifications import services
from notifications.models import Notification
from notifications.schedules.work import schedules
from notifications.tasks import drain
from notifications.transports.models import Alert
from scripts.environment import ROOT
from tests.harness.fixtures.cast import make_user
from tests.transports.records import prefer


@pytest.fixture
def ada(owner, subscribe, mail, clock):
    make_user("bob")
    subscribe(user := make_user("ada"))
    return user


@pytest.fixture
def follow(key_client, client_for, ada):
    called = {"/types/mention"}

    def follow(heading):
        [recipe] = [
            each
            for each in (ROOT / "docs/start/recipes.md").read_text().split("\n## ")
            if each.startswith(heading)
        ]
        for method, path, body in re.findall(r"```http\n(\w+) (\S+)\n(.*?)```", recipe, re.S):
            is_adas = path in {"/preferences", "/mutes"}
            client = client_for(ada) if is_adas else key_client
            answer = getattr(client, method.lower())(f"/api/v1{path}", json.loads(body))
            usual = 202 if path.startswith("/notifications") else 200 if path in called else 201
            assert answer.status_code == (200 if is_adas else usual)
            called.add(path)
            drain()

    return follow


def test_a_receipt(follow, ada, mail, deliver):
    prefer(ada, email_frequency="never")
    for _ in range(2):
        follow("A receipt")
        deliver()
        deliver(after=3600)
    [receipt] = mail.received
    assert (receipt["Subject"], "<li>Bell &amp; rope: €12</li>" in receipt.html) == (
        "Receipt for order 7",
        True,
    )


def test_a_batch_and_a_limit_for_each_project(follow, ada, deliver):
    follow("A batch and a limit")
    assert Alert.objects.values("batch").distinct().count() == 1 < Alert.objects.count()
    assert ada.notifications.count() == 2


def test_one_switch_for_billing(follow, ada, mail, deliver):
    follow("One switch for billing")
    services.notify(type="system", message="A marker", recipients=[ada.id])
    drain()
    deliver(after=121)
    assert [message["Subject"] for message in mail.received] == ["Announcement: A marker"]
    assert ada.notifications.filter(type="refund").count() == 1


def test_only_mentions_from_a_project(follow, ada):
    follow("Only mentions")
    assert [notification.type for notification in ada.notifications.all()] == ["mention"]


def test_mentions_that_skip_the_digest(follow, mail, deliver, clock):
    clock.move_to(datetime(2031, 6, 16, 12, tzinfo=UTC))
    follow("Mentions that skip")
    deliver(after=121)
    assert [message["Subject"] for message in mail.received] == ["Bob mentioned you"]
    deliver(after=24 * 3600)
    assert "Bob replied to you" in mail.received[1].text


def test_new_words_for_a_type(follow, ada, client_for):
    follow("New words")
    assert client_for(ada).get("/api/v1/notifications").json()["results"][0]["message"] == "New task: Ship it"


def test_an_approval(follow, ada, client_for, new_receiver, deliver):
    receiver = new_receiver(events=["notification.action"])
    follow("An approval")
    client_for(ada).post(f"/api/v1/notifications/{ada.notifications.get().id}/actions/approve")
    deliver()
    [told] = receiver.events("notification.action")
    assert (told["action"], told["user_id"], told["entity"]["id"]) == ("approve", "ada", "7")
    assert told["message"] == "Bob asks you to approve a train ticket"


def test_a_batch(follow, push, deliver):
    for _ in range(30):
        follow("A batch\n")
    deliver(after=500)
    assert not push.received
    deliver(after=100)
    assert [(each["title"], each["body"]) for each in push.received] == [
        ("Bob edited the plan", "30 updates")
    ]


@pytest.mark.parametrize(("reads", "emails"), [(False, 1), (True, 0)])
def test_an_escalation(follow, ada, push, mail, deliver, reads, emails):
    follow("An escalation")
    deliver(after=30)
    assert (ada.notifications.count(), len(push.received)) == (1, 0)
    deliver(after=300)
    assert (len(push.received), len(mail.received)) == (1, 0)
    if reads:
        services.mark_all_read(user=ada)
    deliver(after=300)
    assert len(mail.received) == emails


def test_a_cancelled_reminder(follow, ada, clock):
    follow("A cancelled reminder")
    clock.move_to(datetime(2040, 2, 1, tzinfo=UTC))
    drain()
    assert (ada.notifications.count(), make_user("bob").notifications.count()) == (0, 1)


def test_a_push_that_opens_a_screen(follow, expo, deliver):
    follow("A push that opens a screen")
    deliver()
    [push] = expo.received
    assert (push["body"], push["data"]["screen"], push["data"]["order"]) == (
        "Your order has shipped",
        "Order",
        7,
    )


def test_every_monday_at_nine(follow, ada, clock):
    upsert_user(user_id="ada", fields={"timezone": "Asia/Tokyo"})
    clock.move_to(datetime(2040, 1, 1, tzinfo=UTC))
    follow("Every Monday")
    clock.move_to(datetime(2040, 1, 2, tzinfo=UTC))
    schedules.sweep()
    drain()
    assert [*Notification.objects.values_list("user_id", "content__message")] == [("ada", "Plan your week")]
