"""What a release stored reads the same in this version, and goes on working.

The tests share one site, so each changes only people whom no other looks at.
"""

import json
import os
import re
from contextlib import ExitStack

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.harness import Site, eventually
from tests.harness.postgres import create_database, drop_database
from tests.upgrade.answers import Interview, Question, epoch_of
from tests.upgrade.calls import deliver, finished, inbox, listed, ok, outcomes
from tests.upgrade.comparing import assert_same
from tests.upgrade.history import CROWD, DATA, SETTINGS, SOON, post

# The first test also waits for the site to be filled, read, upgraded and read again.
pytestmark = pytest.mark.timeout(600)

RUN_TASKS_LATER = """
import datetime, time_machine
from config.celery import app
app.loader.import_default_modules()
with time_machine.travel(datetime.datetime.now(datetime.UTC) + datetime.timedelta(seconds={seconds})):
    app.tasks["sends"]()
    app.tasks["releases"]()
"""


def results(answers, path):
    return [
        each
        for question, answer in answers.items()
        if question.what.startswith(f"{path}?")
        for each in answer["body"]["results"]
    ]


def about(person, number, **filters):
    return [each for each in inbox(person, **filters) if (each["entity"] or {}).get("id") == str(number)]


def test_every_answer_is_the_same(upgraded):
    assert_same(upgraded.before, upgraded.after)


def test_the_answers_cover_every_state_and_reason(upgraded):
    deliveries = results(upgraded.before, "/deliveries")
    reasons = {each["reason"] for each in deliveries}
    states = {(each["channel"], each["state"]) for each in deliveries}
    notifications = results(upgraded.before, "/notifications")
    replayed = {
        frame["event"]
        for question, answer in upgraded.before.items()
        if question.how == "SOCKET"
        for frames in (answer["body"]["opening"], *answer["body"]["replays"].values())
        for frame in frames
    }

    assert reasons >= {
        *("unknown_user", "inactive", "self", "blocked", "muted_type", "muted_entity", "muted_room"),
        *("duplicate", "in_app_disabled", "channel_disabled", "paused", "quiet_hours"),
        *("retracted", "cancelled", "erased", "deleted", "unregistered", "digest"),
    }
    assert states >= {
        *(("in_app", state) for state in ("stored", "sent", "acknowledged", "held", "skipped")),
        *(("push", state) for state in ("stored", "sent", "failed")),
        *(("email", state) for state in ("held", "sent")),
    }
    assert {each["state"] for each in notifications} == {"visible", "held", "archived", "snoozed"}
    assert {(each["seen"], each["read"]) for each in notifications} >= {
        (False, False),
        (True, False),
        (True, True),
    }
    assert {each["status"] for each in results(upgraded.before, "/sends")} == {"done", "queued", "cancelled"}
    assert replayed >= {
        *("notification", "notification:updated", "noop", "message", "edited"),
        *(f"notifications:{what}" for what in ("pending", "read", "seen", "removed")),
    }


def test_the_comparison_notices_one_changed_notification(upgraded):
    site, history, veteran = upgraded.site, upgraded.history, upgraded.history.people["veteran"]
    unread = inbox(veteran, unread=True)[0]["id"]
    question = Question("veteran", "GET", f"/notifications/{unread}")
    ok(veteran.api.post("/notifications/read", json={"ids": [unread]}))

    again = Interview(site, history, upgraded.epoch).repeat([question])

    with pytest.raises(AssertionError, match=r"\.body\.read was False, and is True"):
        assert_same({question: upgraded.before[question]}, again)


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("comment", {}, "Bob commented on your post “First”"),
        ("keyed", {"message": "Build failed", "data": {"again": True}}, "Build failed"),
        ("announcement", {}, "Said twice"),
    ],
)
def test_a_repeat_updates_the_old_notification_of_its_recipient_alone(upgraded, name, changes, message):
    site, people = upgraded.site, upgraded.history.people
    mine, theirs = inbox(people["sibling"]), inbox(people["twin"])
    socket = site.connect(people["sibling"])
    repeat = upgraded.history.sends[name] | changes | {"recipients": ["sibling"]}

    send = deliver(site, **repeat)

    assert (send["created"], send["deduplicated"]) == (0, 1)
    updated = socket.expect("notification:updated")["data"]["id"]
    change = changes | {"message": message}
    assert updated in [each["id"] for each in mine]
    assert inbox(people["sibling"]) == [each | change if each["id"] == updated else each for each in mine]
    assert inbox(people["twin"]) == theirs


def test_a_retraction_removes_old_notifications(upgraded):
    site, people = upgraded.site, upgraded.history.people
    fan, reader, quiet = people["fan"], people["reader"], people["quiet"]
    [taken] = [each for each in about(fan, 81) if each["actor"]["id"] == "bob"]
    socket = site.connect(fan)

    ok(site.api.post("/notifications/retract", json={"entity": post(81), "type": "like", "actor": "bob"}))

    removed = socket.expect("notifications:removed")["data"]
    assert (removed["ids"], removed["unread_count"]) == ([taken["id"]], 1)
    for person, filters in ((fan, {}), (reader, {}), (quiet, {"held": True})):
        eventually(lambda: [each["actor"]["id"] for each in about(person, 81, **filters)] == ["cy"])  # noqa: B023
    assert outcomes(site, notification=taken["id"]) == [("skipped", "retracted")]


def test_what_was_held_arrives_when_the_pause_ends(upgraded):
    site, paused = upgraded.site, upgraded.history.people["paused"]
    held = {each["id"]: each["message"] for each in inbox(paused, held=True)}
    socket = site.connect(paused)

    ok(paused.api.patch("/preferences", json={"paused_until": None}))

    assert len(held) == 4
    assert {each["data"]["id"]: each["data"]["message"] for each in socket.take(4, "notification")} == held
    assert inbox(paused, held=True) == []
    assert [outcomes(site, notification=each) for each in held] == [[("sent", None)]] * 4


def test_a_scheduled_send_goes_out_and_a_snooze_ends_when_their_time_comes(upgraded):
    site, people, ids = upgraded.site, upgraded.history.people, upgraded.history.send_ids
    [snoozed] = inbox(people["dozing"], snoozed=True)
    assert inbox(people["patient"]) == []

    site.manage("shell", "-c", RUN_TASKS_LATER.format(seconds=SOON.total_seconds()))

    assert finished(site, ids["scheduled"])["created"] == len(CROWD) + 1
    assert [(each["message"], each["data"]) for each in inbox(people["patient"])] == [("scheduled", DATA)]
    assert ok(site.api.get(f"/sends/{ids['distant']}"))["status"] == "queued"
    back = inbox(people["dozing"])[0]
    assert (back["id"], back["data"], back["read"]) == (snoozed["id"], DATA, False)


def test_new_notifications_join_old_groups_and_follow_old_cursors(upgraded):
    site, berta = upgraded.site, upgraded.history.people["berta"]
    old = upgraded.before[Question("berta", "GET", "/notifications?limit=7")]["body"]
    socket = site.connect(berta, {berta.room: old["seq"]}, epoch=upgraded.epoch)

    deliver(site, type="like", actor=CROWD[1], entity=post(30), recipients=["berta"])

    frame = socket.expect("notification")
    assert (frame["seq"], frame["data"]["unread_count"]) == (old["seq"] + 1, old["unread_count"] + 1)
    assert [each["count"] for each in about(berta, 30, grouped=True)] == [6]


def test_an_acknowledgement_confirms_an_old_delivery(upgraded):
    site, online = upgraded.site, upgraded.history.people["online"]
    [waiting] = [each for each in inbox(online) if each["message"] == "Not confirmed"]
    assert outcomes(site, notification=waiting["id"]) == [("sent", None)]

    site.connect(online).send("ack", {"room": online.room, "seq": waiting["seq"]})

    eventually(lambda: outcomes(site, notification=waiting["id"]) == [("acknowledged", None)])


def test_old_notifications_can_be_moved_and_deleted(upgraded):
    woken = upgraded.history.people["woken"]
    first, second, *rest = inbox(woken)

    ok(woken.api.post("/notifications/archive", json={"ids": [first["id"]]}))
    left = ok(woken.api.post("/notifications/delete", json={"ids": [second["id"]]}))

    assert (inbox(woken), left["unread_count"]) == (rest, len(rest))
    assert [each["id"] for each in inbox(woken, archived=True)] == [first["id"]]


def test_erasure_reaches_old_notifications(upgraded):
    site, polling = upgraded.site, upgraded.history.people["polling"]
    [joined] = inbox(polling, type="group_join")
    assert joined["actor"]["id"] == "eve"

    ok(site.api.delete("/users/eve"))

    assert [(each["id"], each["actor"]) for each in inbox(polling, type="group_join")] == [
        (joined["id"], None)
    ]


def test_old_files_are_found_by_name_and_old_users_can_be_mentioned(upgraded):
    history, ada = upgraded.history, upgraded.history.people["ada"]
    path = f"/chats/{history.chat}/messages"
    [message] = [each for each in ok(ada.api.get(path))["results"] if each["attachments"]]
    earlier = len(inbox(ada, type="mention"))

    ok(history.people["bob"].api.post(path, json={"content": "请@ADA看"}))

    found = ok(ada.api.get("/messages/search", params={"q": message["attachments"][0]["name"]}))
    assert found["results"] == [message]
    eventually(lambda: len(inbox(ada, type="mention")) == earlier + 1)


@pytest.mark.parametrize(
    ("room", "reached"), [("task:unwatched", {"watcher", "bystander"}), ("task:watched", {"watcher"})]
)
def test_a_send_to_an_old_room_reaches_whom_it_did(upgraded, room, reached):
    site = upgraded.site

    send = deliver(site, type="system", message=room, room=room, **{"except": ["approver"]})

    assert {row["user"] for row in listed(site.api, "/deliveries", send=send["id"])} == reached


def test_an_old_webhook_without_events_names_all_that_it_got(upgraded):
    events = ok(upgraded.site.api.get(f"/webhooks/{upgraded.history.webhook}"))["events"]

    assert set(events) >= {"notification.created", "message.sent", "report.created"}


def test_refresh_tokens_and_idempotency_keys_still_count(upgraded):
    site, history = upgraded.site, upgraded.history

    tokens = ok(site.client().post("/auth/refresh", json={"refresh": history.people["cousin"].refresh}))
    again = site.api.post("/notifications", json=history.sends["once"], headers={"Idempotency-Key": "once"})

    assert ok(site.client(tokens["access"]).get("/me"))["id"] == "cousin"
    assert ok(again)["id"] == history.send_ids["once"]


def test_an_import_that_the_release_ran_adds_nothing_when_run_again(upgraded):
    site, veteran = upgraded.site, upgraded.history.people["veteran"]
    earlier = inbox(veteran)

    site.manage("import_notifications", "-", input=upgraded.history.imported)

    assert inbox(veteran) == earlier


def test_the_archive_files_of_the_release_import(upgraded):
    site, ancient = upgraded.site, upgraded.history.people["ancient"]
    assert inbox(ancient) == []

    for file in (site.data_dir / "files" / "archive" / "notifications").glob("*.jsonl.gz"):
        site.manage("import_notifications", file)

    assert len(upgraded.history.archived) == 4
    assert_same(
        {"inbox": upgraded.history.archived}, {"inbox": inbox(ancient) + inbox(ancient, archived=True)}
    )


def test_gauges_that_are_read_from_the_database_are_still_scraped(upgraded):
    """No registry lists them, so test_offered.py cannot see them."""

    def gauges(text):
        families = text_string_to_metric_families(text)
        return {each.name for each in families if each.type == "gauge" and each.name.startswith("belfry_")}

    site = upgraded.site
    assert "belfry_backlog" in gauges(upgraded.scraped)
    eventually(lambda: gauges(site.api.get(f"{site.url}/metrics").text) >= gauges(upgraded.scraped))


def test_counts_equal_a_recount_and_the_doctor_finds_nothing(upgraded):
    site = upgraded.site
    for person in upgraded.history.people.values():
        counted = ok(person.api.get("/notifications/unread_count"))["unread_count"]
        assert counted == len(inbox(person, unread=True)), person.id

    site.manage("recount", "--dry-run")
    report = site.manage("doctor").stdout
    # These two warn of the test's own set-up: links to loopback, and a PostgreSQL without fsync.
    assert set(re.findall(r"^warn +(.+)", report, re.MULTILINE)) <= {"Links", "Database"}, report
    assert listed(site.api, "/sends", status="failed") == []


def test_a_backup_of_the_release_restores_and_gives_the_same_answers(upgraded, tmp_path):
    with ExitStack() as stack:
        place = {"BELFRY_DATA_DIR": tmp_path / "restored"}
        if server := os.environ.get("DATABASE_URL"):
            place["DATABASE_URL"] = create_database(server)
            stack.callback(drop_database, server, place["DATABASE_URL"])
        site = Site(env=SETTINGS | place)
        stack.callback(site.stop)

        site.manage("restore", upgraded.backup, "--record-is-gone")
        site.start()

        interview = Interview(site, upgraded.history, epoch=None)
        interview.repeat([each for each in upgraded.before if each.how == "GET"])  # a poll moves `last_seen`
        interview.epoch = epoch = epoch_of(site, upgraded.history)
        answers = interview.repeat(upgraded.before)

    assert epoch != upgraded.epoch
    in_old_epoch = {
        question: json.loads(json.dumps(answer).replace(epoch, upgraded.epoch))
        for question, answer in answers.items()
    }
    assert_same(upgraded.before, in_old_epoch)
