"""A send's content is one row, and a new notification is also its own event and delivery."""

import re
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection

from accounts.personal_data.privacy import erase_user
from core.db import sql
from core.ids import new_id
from notifications import selectors, services
from notifications.engine import queue
from notifications.models import Content, Delivery, Notification, Send
from notifications.retention import expiry
from notifications.tasks import drain
from operations.doctor.data import gaps
from realtime.events import replay
from realtime.models import Event
from scripts.environment import ROOT
from tests.harness.plans import fresh_statistics
from tests.notifications.acting import make_users

pytestmark = pytest.mark.usefixtures("owner", "member", "clock")


@pytest.fixture(autouse=True)
def _archive_elsewhere(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


def deliveries(backend, **query):
    page = backend.call("get", "/deliveries", query)
    found = page["results"]
    while page["next"]:
        page = backend.client.get(page["next"]).json()
        found += page["results"]
    return [{name: value for name, value in each.items() if name != "not_sent"} for each in found]


def test_a_send_writes_one_content_and_one_row_for_each_recipient(backend):
    send = backend.send(recipients=make_users(30), data={"text": "x" * 5000})
    counts = [model.objects.count() for model in (Content, Notification, Event, Delivery)]
    assert counts == [1, 30, 0, 0]
    assert set(backend.outcomes(send).values()) == {("stored", None)}


def snooze_and_return(backend, reader, clock, member):
    reader.do("snooze", ids=reader.ids(), until="2031-06-16T13:00:00Z")
    clock.shift(timedelta(hours=2))
    drain()


def archive_and_return(backend, reader, clock, member):
    reader.do("archive", ids=(ids := reader.ids()))
    reader.do("unarchive", ids=ids)


CHANGES = {
    "deleted": (lambda backend, reader, clock, member: reader.do("delete", ids=reader.ids()), "noop"),
    "repeated": (lambda backend, reader, clock, member: backend.send(message="Again"), "notification"),
    "erased": (lambda backend, reader, clock, member: erase_user(user=member), "notification"),
    "snoozed": (snooze_and_return, "noop"),
    "archived": (archive_and_return, "noop"),
}


@pytest.mark.parametrize(("change", "replayed_as"), CHANGES.values(), ids=CHANGES)
def test_the_event_and_the_delivery_outlast_a_change(backend, reader, clock, member, change, replayed_as):
    send = backend.send()
    before = deliveries(backend, send=send["id"])

    change(backend, reader, clock, member)

    frames = reader.frames()
    assert [frame["seq"] for frame in frames] == list(range(1, replay.head_of(reader.room).seq + 1))
    assert frames[0]["event"] == replayed_as
    assert deliveries(backend, send=send["id"]) == before
    assert list(gaps()) == []


def test_a_replay_has_the_counts_of_the_time_across_both_kinds_of_event(backend, reader):
    backend.announce("One")
    backend.announce("Two")
    reader.do("read", all=True)
    backend.announce("Three")
    assert [(each["seq"], each["data"]["unread_count"]) for each in reader.frames()] == [
        (1, 1),
        (2, 2),
        (3, 0),
        (4, 1),
    ]


def test_a_cursor_from_before_the_events_period_is_reset(backend, reader, clock):
    backend.announce("Old")
    clock.shift(timedelta(days=8))
    backend.announce("New")
    assert replay.read({reader.room: (0, 2)}, limit=10) == {reader.room: None}
    assert reader.events(after=1) == ["notification"]


def test_deliveries_of_both_kinds_page_as_one_list_newest_first(backend):
    users = make_users(4)
    sends = [backend.announce(f"{n}", recipients=[*users, "nobody"])["id"] for n in range(3)]
    listed = deliveries(backend, limit=2)
    ids = [int(each["id"]) for each in listed]
    assert ids == sorted(set(ids), reverse=True)
    assert [each["send"] for each in listed] == [send for send in reversed(sends) for _ in range(5)]
    assert len(deliveries(backend, state="skipped")) == len(deliveries(backend, user=users[0])) == 3


def test_a_derived_delivery_ends_with_the_deliveries_period(backend, reader, clock):
    backend.send()
    clock.shift(timedelta(days=31))
    assert deliveries(backend) == []
    reader.do("delete", ids=reader.ids())
    assert not Delivery.objects.exists()


@pytest.mark.parametrize("only", [{}, {"user": "user0001"}, {"send": new_id()}])
def test_a_page_of_deliveries_is_read_through_indexes(backend, only):
    with fresh_statistics(Notification, Delivery):
        backend.send(recipients=make_users(50))
    if sql.is_postgresql():
        sql.execute("SET LOCAL enable_seqscan = off")
        sql.execute(f"SET LOCAL enable_sort = {'user' in only}")
    plan = selectors.deliveries(**only).order_by("-id")[:51].explain()
    assert "Seq Scan" not in plan
    assert "SCAN notifications_notification\n" not in f"{plan}\n"
    assert "user" in only or not ("Sort  (" in plan or "TEMP B-TREE" in plan), plan


@pytest.mark.embedded
@pytest.mark.django_db(transaction=True)
def test_deliveries_keep_distinct_ids_after_sqlite_rebuilds_their_table(backend):
    backend.send()
    with connection.schema_editor() as editor:
        editor._remake_table(Delivery)
    call_command("migrate", verbosity=0)
    backend.send(recipients=["nobody"])
    assert len({each["id"] for each in deliveries(backend)}) == 2


def test_a_content_outlives_its_send_and_goes_with_its_last_notification(backend, reader, member, clock):
    backend.announce("Kept", recipients=["owner", "member"])
    backend.announce("Nobody has it", recipients=[])
    clock.shift(timedelta(days=31))
    expiry.apply()
    assert (Send.objects.count(), reader.messages()) == (0, ["Kept"])
    reader.do("delete", ids=reader.ids())
    assert list(Content.objects.values_list("message", flat=True)) == ["Kept"]
    services.delete(user=member, ids=[Notification.objects.get().id])
    assert not Content.objects.exists()


def test_retention_finds_a_content_that_two_removals_left_to_each_other(clock):
    Content.objects.create(type="system", message="Forgotten")
    clock.shift(timedelta(days=400))
    expiry.apply()
    assert not Content.objects.exists()


def test_a_retraction_gets_through_more_contents_and_more_recipients_than_a_chunk(backend, settings):
    settings.BELFRY_CHUNK_SIZE = 2
    users = make_users(5)
    for actor in users:
        backend.send(actor=actor, recipients=["owner", "member", *users[:1]])
    backend.retract()
    spared = backend.accept(actor="member")
    drain()
    assert [str(each.content.send_id) for each in Notification.objects.all()] == [spared]


def test_a_sends_first_part_is_committed_alone_and_later_chunks_whole(backend, settings):
    settings.BELFRY_CHUNK_SIZE, settings.BELFRY_FIRST_PART_SIZE = 5, 2
    backend.accept(recipients=make_users(12))
    stored = []
    while queue.step().sends:
        stored.append(Notification.objects.count())
    assert stored == [2, 5, 10, 12]


def test_a_long_send_does_not_overwrite_what_a_later_duplicate_says(backend, settings, clock):
    settings.BELFRY_FIRST_PART_SIZE = 2
    people = make_users(4)
    backend.accept(recipients=people, dedupe_key="k", message="First")
    queue.step()
    clock.shift(timedelta(seconds=1))
    backend.send(recipients=[people[0], people[3]], dedupe_key="k", message="Second")

    messages = Notification.objects.order_by("user").values_list("content__message", flat=True)
    assert list(messages) == ["Second", "First", "First", "Second"]


@pytest.mark.parametrize("change", [{"seq": 9}, {"content": None}, {"content_id": None}])
def test_the_orm_refuses_to_change_a_seq_or_a_content(change):
    with pytest.raises(TypeError, match=r"notifications\.writes"):
        Notification.objects.update(**change)


def test_the_orm_refuses_to_delete_notifications(owner):
    with pytest.raises(TypeError, match=r"notifications\.removal"):
        owner.notifications.all().delete()


def test_one_module_has_the_sql_that_deletes_notifications_or_changes_their_seq_or_content():
    writing = re.compile(
        r"""DELETE\s+FROM\s+notifications_notification\b
          | UPDATE\s+notifications_notification\b ((?!\bFROM\b|\bWHERE\b).)*?
            (\b(seq|content_id)"?\s*=|SET\s+\{)
          | \bnotification\.(save|delete)\(""",
        re.VERBOSE | re.DOTALL,
    )
    apps = [folder.parent for folder in ROOT.glob("*/apps.py")]
    modules = [path for app in apps for path in app.rglob("*.py") if "migrations" not in path.parts]

    writers = [path for path in modules if writing.search(path.read_text())]

    assert writers == [ROOT / "notifications" / "writes.py"]
