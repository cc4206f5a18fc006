"""Schedules, on a clock that starts at noon UTC on Monday, 16 June 2031."""

import json
import re
from collections import defaultdict
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import User
from accounts.personal_data import privacy
from accounts.services import upsert_users
from core.background import runner
from notifications.models import AddressRecipient, Notification, Schedule, ScheduleRecipient, Send, ZoneChange
from notifications.schedules.work import forget_old, schedules
from notifications.tasks import drain
from scripts.environment import ROOT
from tests.notifications.acting import Reader, make_users
from tests.operations.admin_pages import url
from tests.operations.conftest import staff  # noqa: F401

ZONES = {"tokyo": "Asia/Tokyo", "berlin": "Europe/Berlin", "la": "America/Los_Angeles"}
MONDAYS = {"start": "2031-06-23T09:00", "timezone": "recipient", "rule": "FREQ=WEEKLY;BYDAY=MO"}
AUDIENCES = [{"recipients": [*ZONES]}, {"room": "team:1"}, {"everyone": True}]

pytestmark = pytest.mark.usefixtures("clock")
for_each_audience = pytest.mark.parametrize("audience", AUDIENCES, ids=lambda audience: next(iter(audience)))


@pytest.fixture(autouse=True)
def _team(backend, clock):
    upsert_users(users={user_id: {"timezone": zone} for user_id, zone in ZONES.items()})
    backend.call("put", "/rooms/team:1", {"visibility": "members"}, 201)
    backend.call("post", "/rooms/team:1/members", {"add": [*ZONES]})


@pytest.fixture
def put(backend):
    def put(send=None, *, key="weekly", status=201, **fields):
        audience = {} if (send or {}).keys() & {"room", "everyone"} else {"recipients": [*ZONES]}
        send = {"type": "system", "message": "Plan your week", **audience, **(send or {})}
        return backend.call("put", f"/schedules/{key}", {"send": send, **MONDAYS, **fields}, status)

    return put


@pytest.fixture
def run_until(clock):
    """A worker is up until this time, and wakes whenever a schedule is due."""

    def run_until(time):
        end = utc(time)
        while due := Schedule.objects.filter(due_at__lte=end).order_by("due_at").first():
            clock.move_to(max(due.due_at, timezone.now()))
            assert schedules.sweep()
            assert not schedules.failures().exists()
            drain()
        clock.move_to(end)

    return run_until


def utc(time):
    return datetime.fromisoformat(f"2031-{time}").replace(tzinfo=UTC)


def arrivals():
    found = defaultdict(list)
    for user_id, time in Notification.objects.order_by("created_at").values_list("user_id", "created_at"):
        found[user_id].append(f"{time:%m-%d %H:%M}")
    return dict(found)


def move(user_id, zone):
    upsert_users(users={user_id: {"timezone": zone}})


@for_each_audience
def test_each_person_gets_monday_at_nine_in_their_own_zone(backend, put, run_until, audience):
    assert put(audience)["next"] == [
        f"2031-{day}T09:00:00" for day in ("06-23", "06-30", "07-07", "07-14", "07-21")
    ]
    run_until("07-01 00:00")

    assert arrivals() == {
        "tokyo": ["06-23 00:00", "06-30 00:00"],
        "berlin": ["06-23 07:00", "06-30 07:00"],
        "la": ["06-23 16:00", "06-30 16:00"],
    }
    sends = backend.call("get", "/sends", {"schedule": "weekly"})["results"]
    assert [(send["schedule"], send["status"], send["created"]) for send in sends] == [
        ("weekly", "done", 1)
    ] * 6
    assert backend.call("get", "/sends", {"schedule": "other"})["results"] == []
    assert backend.call("get", "/schedules/weekly")["next"][0] == "2031-07-07T09:00:00"


@for_each_audience
def test_one_zone_gives_everyone_the_same_moment_in_one_send(put, run_until, audience):
    put(audience, timezone="Europe/Berlin", rule="FREQ=DAILY;COUNT=2")
    run_until("07-01 00:00")

    assert arrivals() == {user_id: ["06-23 07:00", "06-24 07:00"] for user_id in ZONES}
    assert Send.objects.count() == 2
    assert Schedule.objects.get().upcoming == []


@for_each_audience
def test_a_change_of_zone_neither_repeats_nor_loses_an_occurrence(put, run_until, audience):
    put(audience)
    run_until("06-23 03:10")
    move("tokyo", "America/Los_Angeles")  # They have had it, and nine o'clock comes again.
    move("la", "Europe/London")
    move("la", "Asia/Tokyo")  # They have not had it, and nine o'clock is over.
    move("berlin", "Asia/Kolkata")
    run_until("07-01 00:00")

    assert arrivals() == {
        "tokyo": ["06-23 00:00", "06-30 16:00"],
        "la": ["06-23 03:10", "06-30 00:00"],
        "berlin": ["06-23 03:30", "06-30 03:30"],
    }


def test_a_schedule_that_names_its_recipients_is_due_only_in_their_zones(put):
    put({"recipients": ["berlin"]})
    assert Schedule.objects.get().due_at == utc("06-23 07:00")


def test_the_last_person_of_a_single_time_still_gets_it_after_moving_east(put, run_until):
    put(rule=None)
    run_until("06-23 15:00")
    move("la", "Asia/Tokyo")
    run_until("07-01 00:00")

    assert arrivals()["la"] == ["06-23 15:00"]


@for_each_audience
def test_someone_who_arrives_in_time_gets_it_and_someone_who_is_late_does_not(
    backend, put, run_until, audience
):
    put({"recipients": ["early", "late"]} if "recipients" in audience else audience, rule=None)
    run_until("06-23 08:00")
    upsert_users(users={"early": {"timezone": "America/New_York"}, "late": {"timezone": "Europe/Berlin"}})
    backend.call("post", "/rooms/team:1/members", {"add": ["early", "late"]})
    run_until("07-01 00:00")

    assert (arrivals()["early"], arrivals().get("late")) == (["06-23 13:00"], None)


@pytest.mark.parametrize("zone", ["Europe/Berlin", "recipient"])
def test_a_time_that_comes_twice_or_is_skipped_goes_once(clock, put, run_until, zone):
    clock.move_to(utc("03-01 00:00"))
    for key, start in {"spring": "2031-03-29T02:30", "autumn": "2031-10-25T02:30"}.items():
        put({"recipients": ["berlin"]}, key=key, start=start, timezone=zone, rule="FREQ=DAILY;COUNT=3")
    run_until("12-01 00:00")

    assert arrivals()["berlin"] == [
        *("03-29 01:30", "03-30 01:30", "03-31 00:30"),
        *("10-25 00:30", "10-26 00:30", "10-27 01:30"),
    ]


@pytest.mark.parametrize("zone", ["UTC", "recipient"])
def test_after_an_outage_only_the_latest_goes(clock, put, run_until, zone):
    put({"everyone": True}, timezone=zone, rule="FREQ=HOURLY")
    clock.move_to(utc("06-26 10:20"))
    run_until("06-26 11:00")

    assert arrivals() == {user_id: ["06-26 10:20", "06-26 11:00"] for user_id in ZONES}


def test_occurrences_with_the_same_words_are_no_duplicates(backend, put, run_until):
    backend.call("put", "/types/nudge", {"template": "Drink water", "dedupe_window": 86400}, 201)
    put({"type": "nudge", "message": None}, timezone="UTC", rule="FREQ=HOURLY;COUNT=3")
    run_until("06-24 00:00")

    assert arrivals()["la"] == ["06-23 09:00", "06-23 10:00", "06-23 11:00"]


def test_a_large_audience_goes_in_steps_that_survive_an_outage(settings, clock, put, run_until):
    settings.BELFRY_CHUNK_SIZE = 2
    users = make_users(50)
    put({"everyone": True, "except": users[:2]}, rule="FREQ=DAILY")
    run_until("06-23 08:59")
    clock.move_to(utc("06-23 09:00"))
    schedules.take()
    drain()
    assert Notification.objects.filter(user__in=users).count() == 18

    clock.move_to(utc("06-25 09:30"))
    run_until("06-25 10:00")

    assert [arrivals().get(user_id) for user_id in users] == [
        *[None] * 2,
        *[["06-23 09:00", "06-25 09:30"]] * 18,
        *[["06-25 09:30"]] * 30,
    ]


def test_a_send_to_a_room_keeps_its_mutes_and_its_access(backend, put, run_until):
    backend.call("put", "/types/nudge", {"template": "Stand-up"}, 201)
    backend.call("put", "/rooms/open:1", {"visibility": "public"}, 201)
    backend.call("post", "/rooms/open:1/members", {"add": ["tokyo", "la"]})
    Reader(User.objects.get(id="la")).call("post", "/mutes", {"room": "open:1"})
    put({"type": "nudge", "room": "open:1"}, key="open", rule=None)
    put({"type": "nudge", "room": "team:1", "except": ["tokyo", "la"]}, key="private", rule=None)
    run_until("07-01 00:00")

    got = Notification.objects.order_by("user_id").values_list("user_id", "content__within")
    assert list(got) == [("berlin", "team:1"), ("tokyo", None)]


def test_putting_it_again_changes_its_words_and_repeats_nothing(clock, put, run_until):
    first = put()
    assert put(status=200) == first
    run_until("06-23 06:00")
    clock.move_to(utc("06-23 07:01"))  # Berlin's is due, and no worker has come yet.
    put({"message": "New words"}, status=200)
    run_until("06-24 00:00")

    got = Notification.objects.order_by("created_at").values_list("user_id", "content__message")
    assert list(got) == [("tokyo", "Plan your week"), ("berlin", "New words"), ("la", "New words")]


def test_a_start_in_the_past_gives_only_the_times_to_come(put, run_until):
    answer = put(start="2031-06-02T09:00", rule="FREQ=WEEKLY;COUNT=4")
    run_until("08-01 00:00")

    assert answer["next"] == ["2031-06-16T09:00:00", "2031-06-23T09:00:00"]
    assert arrivals() == {
        "la": ["06-16 16:00", "06-23 16:00"],
        "tokyo": ["06-23 00:00"],
        "berlin": ["06-23 07:00"],
    }


def test_it_is_listed_read_and_deleted(backend, put, run_until):
    stored = [put({"room": "team:1", "except": ["la"]}, key="a"), put(key="b")]
    first = backend.call("get", "/schedules", {"limit": 1})

    assert first["results"] + backend.client.get(first["next"]).json()["results"] == stored
    assert (stored[0]["send"]["except"], stored[1]["send"]["recipients"]) == (["la"], sorted(ZONES))
    for key in "ab":
        backend.call("delete", f"/schedules/{key}", status=204)
    assert backend.call("get", "/schedules/a", status=404)["error"]["code"] == "unknown_schedule"
    run_until("07-01 00:00")
    assert (arrivals(), ScheduleRecipient.objects.count()) == ({}, 0)


@pytest.mark.parametrize("zone", ["UTC", "recipient"])
def test_a_refused_send_is_shown_and_the_schedule_goes_on(backend, put, run_until, zone):
    put({"room": "team:1"}, timezone=zone)
    backend.call("delete", "/rooms/team:1", status=204)
    run_until("06-25 00:00")
    assert "room" in backend.call("get", "/schedules/weekly")["error"]

    backend.call("put", "/rooms/team:1", {"visibility": "members"}, 201)
    backend.call("post", "/rooms/team:1/members", {"add": ["la"]})
    run_until("07-01 00:00")
    assert (len(arrivals()["la"]), backend.call("get", "/schedules/weekly")["error"]) == (1, None)


def test_overload_puts_an_occurrence_off_and_loses_nothing(settings, backend, clock, put):
    settings.BELFRY_OVERLOAD_SHED = 1
    put({"type": "like", "message": None}, rule=None)
    clock.move_to(utc("06-23 00:00"))
    backend.accept(recipients=["nobody"])
    schedules.sweep()
    drain()
    assert arrivals() == {}

    clock.shift(timedelta(minutes=1))
    runner.retry_failures()
    drain()
    assert arrivals() == {"tokyo": ["06-23 00:01"]}


@pytest.mark.parametrize("zone", ["Asia/Tokyo", "recipient"])
def test_it_takes_recipient_objects_and_an_envelope(backend, put, run_until, zone):
    email = {"subject": "Hello", "html": "<p>Hello</p>"}
    backend.call("put", "/types/letter", {"template": "Hello", "email": email}, 201)
    guest = {"email": "guest@example.com", "timezone": "Asia/Tokyo"}
    recipients = [{"id": "new", "timezone": "Asia/Tokyo", "password": "a long passphrase"}, guest]
    send = {"type": "letter", "recipients": recipients, "email": {"reply_to": "help@example.com"}}

    assert "passphrase" not in str(put(send, timezone=zone, rule=None))
    run_until("06-23 00:00")
    assert arrivals()["new"] == ["06-23 00:00"]
    assert [*AddressRecipient.objects.values_list("address", flat=True)] == ["guest@example.com"]
    assert Send.objects.get().total == 2


def test_a_dry_run_tells_the_times_and_the_outcome_and_stores_nothing(put):
    answer = put({"recipients": ["la", {"id": "new"}]}, timezone="UTC", dry_run=True, status=200)

    assert (answer["next"][0], answer["dry_run"]["created"]) == ("2031-06-23T09:00:00", 2)
    assert not (Schedule.objects.exists())
    assert not (User.objects.filter(id="new").exists())


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({"start": "2031-06-23T09:00Z"}, "start", "without Z"),
        ({"start": "2031-06-23"}, "start", "date and time"),
        ({"start": "2031-06-01T09:00", "rule": None}, "start", "has passed"),
        ({"start": "1990-01-01T09:00", "rule": "FREQ=HOURLY"}, "start", "later start"),
        ({"timezone": "Mars/Olympus"}, "timezone", "Europe/Berlin"),
        ({"rule": "FREQ=MINUTELY"}, "rule", "hourly at most"),
        ({"rule": "FREQ=HOURLY;BYMONTH=2;BYMONTHDAY=30"}, "rule", "never occurs"),
        ({"rule": "FREQ=DAILY;UNTIL=20300101"}, "rule", "never occurs"),
        ({"send": {"type": "unknown"}}, "send.type", "no such type"),
        ({"send": {"colour": "red"}}, "send.colour", "no such field"),
        ({"send": {"send_at": "2032-01-01T00:00Z"}}, "send.send_at", "`start`"),
        ({"send": {"expires_at": "2032-01-01T00:00Z"}}, "send.expires_at", "does not fit"),
        ({"send": {"email": {"attachments": [{}]}}}, "send.email.attachments", "no files"),
        ({"every": "week"}, "every", "no such field"),
    ],
)
def test_bad_input_is_refused_and_leaves_the_schedule_as_it_was(backend, put, fields, field, words):
    before = put()

    assert words in put(**fields, status=400)["error"]["fields"][field][0]
    assert backend.call("get", "/schedules/weekly") == before


def test_export_and_erasure_cover_recipients_actors_and_entities(backend, put, run_until):
    put(key="listing")
    put({"everyone": True, "except": ["la"]}, key="excepting")
    put({"actor": "la", "recipients": ["tokyo"]}, key="by")
    put({"entity": {"type": "user", "id": "la"}, "recipients": ["tokyo"]}, key="about")
    move("la", "America/Denver")
    exported = privacy.sections_of(la := User.objects.get(id="la"))["schedules"]
    assert [row["key"] for row in exported["recipient_of"]] == ["listing", "excepting"]
    assert [row["key"] for row in exported["actor_of"]] == ["by"]
    assert [row["timezone"] for row in exported["former_timezones"]] == [ZONES["la"]]
    assert [*privacy.sections_of(la, for_self=True)["schedules"]["recipient_of"]] == []

    privacy.erase_user(user=la)
    left = backend.call("get", "/schedules")["results"]
    assert [schedule["key"] for schedule in left] == ["excepting", "listing"]
    assert "'la'" not in str(left)
    run_until("06-24 00:00")
    assert {user_id: len(times) for user_id, times in arrivals().items()} == {"tokyo": 2, "berlin": 2}


def test_what_has_ended_is_forgotten_with_its_sends(put, run_until):
    put(key="once", rule=None)
    put(key="yearly", rule="FREQ=YEARLY")
    move("la", "UTC")
    run_until("07-20 00:00")
    forget_old()
    assert (Schedule.objects.count(), ZoneChange.objects.count()) == (2, 0)
    run_until("07-25 00:00")
    forget_old()
    assert [schedule.key for schedule in Schedule.objects.all()] == ["yearly"]


def test_an_idle_sweep_is_one_query_on_an_index(put):
    put()
    with CaptureQueriesContext(connection) as queries:
        assert not schedules.sweep()
    assert len(queries) == 1
    if connection.vendor == "sqlite":
        assert "SEARCH notifications_schedule USING" in schedules.waiting().explain()


def test_the_admin_shows_a_schedule_with_its_sends_and_deletes_it(staff, put, run_until):  # noqa: F811
    put()
    run_until("06-23 01:00")
    browser, pk = staff(), Schedule.objects.get().pk

    assert "2031-06-30 09:00:00" in browser.get(url(Schedule, "change", pk)).text
    assert str(Send.objects.get().id) in browser.get(url(Send, "changelist"), {"q": "weekly"}).text
    assert browser.get(url(Schedule, "delete", pk)).status_code == 200
    assert browser.post(url(Schedule, "delete", pk), {"post": "yes"}).url == url(Schedule)
    assert not Schedule.objects.exists()


def test_the_guides_example_and_its_rules_work(backend, clock, put, run_until):
    guide = (ROOT / "docs/guides/schedules.md").read_text()
    path, body = re.search(r"```http\nPUT (\S+)\n(.*?)```", guide, re.S).groups()
    backend.call("put", path, json.loads(body.replace("team:design", "team:1")), 201)
    run_until("06-23 08:00")
    assert arrivals() == {"la": ["06-16 16:00"], "tokyo": ["06-23 00:00"], "berlin": ["06-23 07:00"]}

    clock.move_to(datetime(2030, 1, 1, tzinfo=UTC))
    rules = re.findall(r"^\| `(FREQ=\S+)`", guide, re.M)
    seconds = [put(key=n, start="2030-01-11T09:00", rule=rule)["next"][1] for n, rule in enumerate(rules)]
    assert [time[5:13] for time in seconds] == ["01-14T09", "01-25T09", "02-28T09", "03-04T09", "01-11T13"]
