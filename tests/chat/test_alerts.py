"""From a message to the push service, the mail server and a webhook, all played on loopback."""
# ruff: noqa: F401, F811 (fixtures are imported, then named as arguments)

from datetime import timedelta

import pytest
from django.contrib.auth.hashers import make_password
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import User
from accounts.services import block
from chat.alerts import jobs
from chat.models import AlertJob
from chat.services.positions import record_acks
from notifications import tasks
from notifications.engine import overload
from notifications.models import Notification
from realtime.registry import Ack
from tests.harness import eventually
from tests.transports import standins
from tests.transports.conftest import (
    certificate,
    clock,
    deliver,
    fresh_transports,
    loopback_only,
    mail,
    new_push_service,
    new_receiver,
    push,
    running,
    subscribe,
    trusted,
)
from tests.transports.records import deliveries, prefer


def work():
    while jobs.chat_alerts.take() + jobs.large_chat_alerts.take():
        pass
    tasks.drain()


def mentions_of(caller):
    work()
    return caller("get", "/notifications")["results"]


@pytest.fixture
def pushed(member, subscribe, push, deliver):
    """Lets the workers run, and returns the title and body of every push so far."""
    subscribe(member)

    def run(after=0):
        work()
        deliver(after)
        return [(each["title"], each["body"]) for each in push.received]

    return run


def test_offline_member_is_alerted_without_an_inbox_row(group, direct, member, as_owner, pushed, push):
    User.objects.filter(id=member.id).update(password=make_password("tolling at nine"))
    message = as_owner.say(direct, "Lunch?")
    as_owner.say(group, "Ring at six")

    assert pushed() == pushed() == [("Owner", "Lunch?"), ("Owner in Bell ringers", "Ring at six")]
    assert push.received[0]["url"].endswith(f"/chat/{direct['id']}/?message={message['id']}")
    assert not Notification.objects.exists()
    assert not AlertJob.objects.exists()


def test_alerts_lead_to_the_adopters_own_page(group, as_owner, as_member, pushed, push, settings):
    settings.BELFRY_CHAT_LINK = "https://shop.example.com/c/{chat_id}#{message_id}"

    def link_of(message):
        return f"https://shop.example.com/c/{group['id']}#{message['id']}"

    alone = as_owner.say(group)
    pushed()
    summed_up = [as_owner.say(group) for _ in range(11)]
    pushed()

    assert [each["url"] for each in push.received] == [link_of(alone), link_of(summed_up[-1])]
    mention = as_owner.say(group, "@member")
    assert mentions_of(as_member)[0]["entity"]["url"] == link_of(mention)


def test_many_messages_take_as_many_queries_to_alert_as_one(group, direct, as_owner, pushed):
    def queries_for(chats):
        for chat in chats:
            as_owner.say(chat)
        with CaptureQueriesContext(connection) as queries:
            assert not jobs.chat_alerts.run()
        return len(queries)

    assert queries_for([direct]) == queries_for([direct, group] * 4)
    assert len(pushed()) == 9


@pytest.mark.parametrize(("count", "titles"), [(10, ["Owner"] * 10), (11, ["11 new messages"])])
def test_more_than_ten_waiting_become_one_summary(direct, as_owner, pushed, count, titles):
    for _ in range(count):
        as_owner.say(direct)
    assert [title for title, _ in pushed()] == titles


@pytest.mark.parametrize(
    "reason", ["removed", "deleted", "read", "acknowledged", "muted_room", "left_chat", "blocked"]
)
def test_waiting_push_is_dropped_with_its_reason(group, owner, member, as_owner, as_member, pushed, reason):
    message = as_owner.say(group)
    work()
    {
        "removed": lambda: as_owner("delete", f"/messages/{message['id']}"),
        "deleted": lambda: as_member("post", f"/messages/{message['id']}/hide"),
        "read": lambda: as_member.read(message),
        "acknowledged": lambda: record_acks([Ack("member", group["room"], 1)]),
        "muted_room": lambda: as_member("patch", f"/chats/{group['id']}", {"muted": True}),
        "left_chat": lambda: as_member("post", f"/chats/{group['id']}/leave"),
        "blocked": lambda: block(blocker=member, blocked=owner),
    }[reason]()

    assert pushed() == []
    assert [each[1] for each in deliveries("push")] == [reason]


def test_quiet_hours_hold_a_push_which_then_shows_the_edit(direct, member, as_owner, pushed):
    now = timezone.now()
    prefer(
        member,
        quiet_hours_start=(now - timedelta(hours=1)).time(),
        quiet_hours_end=(now + timedelta(hours=1)).time(),
    )
    message = as_owner.say(direct, "Tpyo")
    assert pushed() == []
    as_owner("patch", f"/messages/{message['id']}", {"content": "Typo"})
    assert pushed(after=3700) == [("Owner", "Typo")]


def test_large_group_is_alerted_in_chunks_and_not_by_email(
    group, outsider, as_owner, mail, pushed, subscribe, settings
):
    settings.BELFRY_CHUNK_SIZE, settings.BELFRY_CHAT_EMAIL_GROUP_SIZE = 1, 2
    subscribe(outsider)
    as_owner.say(group, "Two of us")
    assert len(pushed(after=200)) == len(mail.received) == 1

    as_owner("post", f"/chats/{group['id']}/members", {"add": ["outsider"]})
    as_owner.say(group, "Three of us")
    assert jobs.chat_alerts.take()
    assert len(deliveries("push")) == 2
    assert [body for _, body in pushed(after=200)] == ["Two of us", "Three of us", "Three of us"]
    assert len(mail.received) == 1


def test_sweep_does_what_no_worker_came_for(direct, as_owner, pushed, clock):
    as_owner.say(direct)
    clock.move_to(AlertJob.objects.get().due_at, tick=False)
    jobs.chat_alerts.sweep()
    assert deliveries("push") == []
    clock.shift(timedelta(seconds=2))
    jobs.chat_alerts.sweep()
    assert len(deliveries("push")) == 1


def test_mention_notifies_members_only_and_buzzes_once(group, as_owner, as_member, as_outsider, pushed):
    message = as_owner.say(group, "Ask @Member, @outsider or @owner.")

    assert [title for title, _ in pushed()] == ["Owner mentioned you: “Bell ringers”"]
    [mention] = mentions_of(as_member)
    assert (mention["type"], mention["actor"]["id"], mention["entity"]["id"]) == (
        "mention",
        "owner",
        message["id"],
    )
    assert mentions_of(as_outsider) == mentions_of(as_owner) == []
    as_member.read(message)
    assert as_member("get", "/notifications")["unread_count"] == 0


@pytest.mark.parametrize(
    ("content", "count"),
    [
        ("Hi @member.", 1),
        ("**@member**", 1),
        ("`@member`", 0),
        ("a@member", 0),
        ("@members", 0),
        ("https://example.com/@member", 0),
    ],
)
def test_what_counts_as_a_mention(group, as_owner, as_member, content, count):
    as_member("patch", f"/chats/{group['id']}", {"muted": True})
    as_owner.say(group, content)
    assert len(mentions_of(as_member)) == count


def test_a_push_shows_plain_text(direct, as_owner, pushed):
    as_owner.say(direct, "**Ring** at `six`, see [the plan](https://example.com): 2*3*4 <b>")

    assert [body for _, body in pushed()] == ["Ring at six, see the plan: 2*3*4 <b>"]


def test_mentions_are_limited(as_owner, as_member, as_outsider, settings):
    settings.BELFRY_CHAT_MAX_MENTIONS = 1
    as_owner.say(as_owner("post", "/chats", {"members": ["member", "outsider"]}), "@member @outsider")
    assert len(mentions_of(as_member) + mentions_of(as_outsider)) == 1


def test_edit_mentions_once_and_delete_takes_it_back(group, as_owner, as_member, settings):
    settings.BELFRY_DEDUPE_WINDOW = 0
    path = f"/messages/{as_owner.say(group)['id']}"
    for content, count in [("@member", 1), ("@member!", 1), ("Nobody", 0), ("@member", 1)]:
        as_owner("patch", path, {"content": content})
        assert len(mentions_of(as_member)) == count
    as_owner("delete", path)
    as_owner("delete", f"/messages/{as_owner.say(group, '@member')['id']}")
    assert mentions_of(as_member) == []


def test_overload_delays_a_mention_and_nothing_else(
    group, direct, as_owner, as_member, pushed, clock, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(overload, "_backlog", lambda *_: (10**6, False))
        as_owner.say(group, "@member"), as_owner.say(direct, "Meanwhile")
        assert pushed() == [("Owner", "Meanwhile")]
    clock.shift(timedelta(minutes=1))
    assert len(mentions_of(as_member)) == 1


def test_webhook_gets_messages_that_still_stand(group, as_owner, new_receiver, deliver):
    receiver = new_receiver(events=["message.sent"])
    kept = as_owner.say(group)
    as_owner("delete", f"/messages/{as_owner.say(group)['id']}")
    deliver()
    assert [(each["id"], each["content"]) for each in receiver.events("message.sent")] == [
        (kept["id"], "Hello")
    ]


def test_group_of_fifty_with_twenty_online(start_site, running, certificate):
    service = running(standins.PushService(certificate))
    site = start_site(
        web=2,
        env={
            "SSL_CERT_FILE": certificate,
            "BELFRY_WEB_PUSH_HOSTS": service.host,
            "BELFRY_WEB_PUSH_PRIVATE_NETWORKS": standins.HOST,
            "BELFRY_PUSH_DELAY": 600,
        },
    )
    sender, *others = people = [site.new_user() for _ in range(50)]
    key = sender.api.get("/push/key").json()["public_key"]
    browsers = {each.id: service.subscribe(key) for each in people}
    for each in people:
        each.api.post("/devices", json=browsers[each.id]).raise_for_status()
    chat = sender.api.post("/chats", json={"members": [each.id for each in others]}).json()
    sockets = [site.connect(each, web=number % 2) for number, each in enumerate(people[:20])]

    sockets[0].call("message:send", {"chat_id": chat["id"], "content": "Ring at six"})

    for socket in sockets:
        socket.send(
            "ack", {"room": chat["room"], "seq": socket.expect("message", content="Ring at six")["seq"]}
        )
    delivered = {}
    while len(delivered) < 19:
        delivered |= sockets[0].expect("chat:delivered")["data"]["positions"]
    assert delivered == {each.id: 1 for each in people[1:20]}
    eventually(lambda: len(service.received) >= 30)
    assert sorted(each["endpoint"] for each in service.received) == sorted(
        browsers[each.id]["endpoint"] for each in people[20:]
    )
    for each in people[20:]:
        assert each.api.get("/chats").json()["results"][0]["unread_count"] == 1
        site.connect(each, {chat["room"]: 0}).expect("message", content="Ring at six")
