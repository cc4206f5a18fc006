import json
import subprocess
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from core.db import sql
from notifications import removal, services
from notifications.models import Content, Delivery, Inbox, Notification, Send
from notifications.retention import expiry
from realtime.models import Event, Room
from realtime.services import kinds, rooms
from tests.harness import eventually
from tests.harness.commands import MANAGE

CLEAN = """recipient,type,actor,entity_type,entity_id,message,read,created_at
owner,like,member,post,007,,false,2021-03-23T10:00:00Z
owner,system,,,,"Café; open, again",true,2022-04-05T11:30:00Z
"""
FROM_EXCEL = """Notifications, 2021 to 2022;;;;;;;\r
;;;;;;;\r
Recipient;Type;Actor;Entity Type;Entity ID;Message;Read?;Created At\r
owner;Like;member;post;007;;no;23.03.2021 11:00\r
owner;System;;;;"Café; open, again";YES;05.04.2022 13:30\r
""".encode("cp1252")


def many(count, recipient="owner"):
    rows = (f"{recipient},like,post,{n},{1_750_000_000 + n}" for n in range(count))
    return "\n".join(["recipient,type,entity_type,entity_id,created_at", *rows])


def test_times_and_read_state_are_kept_and_nobody_is_alerted(load, owner, member, client_for):
    result = load("notifications", CLEAN)

    inbox = client_for(owner).get("/api/v1/notifications").json()
    assert [(each["message"], each["read"], each["created_at"]) for each in inbox["results"]] == [
        ("Café; open, again", True, "2022-04-05T11:30:00Z"),
        ("Member liked your post", False, "2021-03-23T10:00:00Z"),
    ]
    assert (inbox["unread_count"], inbox["results"][1]["entity"]["id"]) == (1, "007")
    assert [model.objects.count() for model in (Event, Delivery, Send)] == [0, 0, 0]
    assert "BELFRY_NOTIFICATION_RETENTION_MONTHS" in result.err


def test_a_spreadsheets_copy_holds_the_same_rows(load, owner, member):
    assert load("notifications", CLEAN, "--dry-run").counts == {"imported": 2}
    assert load("notifications", FROM_EXCEL, "--timezone", "Europe/Berlin").counts == {"imported": 2}
    assert load("notifications", CLEAN).counts == {"already there": 2}


def test_what_was_read_or_deleted_since_stays_so(load, owner, member, client_for):
    load("notifications", CLEAN)
    removal.remove_all(Notification.objects.filter(type="system"), "deleted")
    client_for(owner).post("/api/v1/notifications/read", {"all": True})

    assert load("notifications", CLEAN).counts == {"already there": 2}
    assert [each.read_at is not None for each in Notification.objects.all()] == [True]


def test_a_table_may_hold_tenants_and_choices(load, owner, client_for):
    actions = '"[{""id"": ""yes"", ""label"": ""Approve""}]"'
    rows = [f"owner,follow,1750000000,{each}" for each in (f"a,{actions},yes", "b,,followed")]
    table = "\n".join(["recipient,type,created_at,tenant,actions,action", *rows])
    assert load("notifications", table).counts == {"imported": 2}
    inbox = client_for(owner).get("/api/v1/notifications").json()["results"]
    chosen = {"id": "yes", "at": "2025-06-15T15:06:40Z"}
    assert {each["tenant"]: each["action_taken"] for each in inbox} == {"a": chosen, "b": None}


def test_a_private_row_waits_for_its_room_and_goes_with_it(load, owner):
    rows = [{"recipient": "owner", "type": "follow", "created_at": 1_750_000_000, "within": "doc:1"}]
    refused = load("notifications", rows)
    assert (refused.counts, "within: 'owner' cannot see" in refused.err) == ({"rejected": 1}, True)

    kinds.define_kind(kind="doc", visibility="public")
    assert load("notifications", rows).counts == {"imported": 1}
    kinds.delete_kind(kind="doc")
    assert (Notification.objects.count(), Inbox.objects.get().unread_count) == (0, 0)


def test_an_id_counts_once_for_each_recipient_and_source(load, owner, member):
    rows = [
        {"id": 1, "recipient": user, "type": "follow", "created_at": 1_750_000_000 + n}
        for n, user in enumerate(["owner", "owner", "member"])
    ]
    assert load("notifications", rows).counts == {"imported": 2, "already there": 1}
    assert load("notifications", rows, "--source", "forum").counts == {"imported": 2, "already there": 1}


def test_an_ambiguous_date_stops_it_before_any_row(load, owner):
    content = many(3) + "\nowner,like,,,03/04/2025"
    assert "line 5 is ambiguous. Add --date-order" in load("notifications", content, "--batch-size", 1).error
    assert not Notification.objects.exists()
    assert load("notifications", content, "--date-order", "dmy").counts == {"imported": 4}
    assert Notification.objects.earliest("created_at").created_at == datetime(2025, 4, 3, tzinfo=UTC)


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ({"recipient": "ghost"}, "recipient: there is no user 'ghost'"),
        ({"recipient": None}, "recipient: this is missing"),
        ({"type": "poke"}, "type: there is no type 'poke'"),
        ({"type": "system"}, "message:"),
        ({"message": "x" * 4001}, "message:"),
        ({"message": "a\0b"}, "message:"),
        ({"created_at": "soon"}, "created_at:"),
        ({"read": "maybe"}, "read:"),
        ({"entity_id": 4}, "entity_type:"),
        ({"entity": {"type": "post", "id": 4, "url": "javascript:x"}}, "entity_url:"),
        ({"data": [1]}, "data:"),
        ({"data": {"n": 2**70}}, "data:"),
        ({"actor": 1.5}, "actor:"),
    ],
)
def test_a_bad_row_is_named_and_the_good_one_goes_in(load, owner, fault, reason):
    good = {"recipient": "owner", "type": "like", "created_at": "2025-01-01"}
    result = load("notifications", f"{json.dumps(good)}\n{json.dumps(good | fault)}")
    assert result.counts == {"imported": 1, "rejected": 1}
    assert f"line 2: {reason}" in result.err


def test_an_actor_who_is_gone_is_kept_and_pointed_out(load, owner):
    rows = [{"recipient": "owner", "type": "follow", "actor": 7.0, "created_at": "2025-01-01"}]
    assert "such as '7', are not users" in load("notifications", rows).err
    assert Notification.objects.get().actor_id == "7"


def test_entity_ids_that_were_saved_as_decimals_are_pointed_out(load, owner):
    assert "7.0 is not 7" in load("notifications", many(1).replace(",0,", ",7.0,"), "--dry-run").err


def test_the_files_types_can_be_mapped(load, owner):
    content = many(1).replace("like", "Thumbs Up")
    assert "no type 'lkie'" in load("notifications", content, "--map", "thumbs up=lkie").error
    load("notifications", content, "--map", "thumbs up=like")
    assert Notification.objects.get().type == "like"


def test_the_number_of_queries_does_not_grow_with_a_batch(load, owner):
    load("notifications", many(1))
    counts = []
    for size in (3, 300):
        with CaptureQueriesContext(connection) as queries:
            load("notifications", many(size))
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert Inbox.objects.get().unread_count == 300


@pytest.mark.production
def test_old_rows_get_their_months_partition(load, owner, member):
    load("notifications", CLEAN)
    places = sql.fetch("SELECT tableoid::regclass::text FROM notifications_notification ORDER BY created_at")
    assert [place[-7:] for (place,) in places] == ["2021_03", "2022_04"]


@pytest.mark.django_db(transaction=True)
def test_an_archive_comes_back_as_it_was_every_time(load, owner, member, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    load("notifications", CLEAN)
    fields = [each.name for each in Notification._meta.fields if each.name != "content"]
    fields += [f"content__{each.name}" for each in Content._meta.fields if each.name != "id"]
    before = list(Notification.objects.order_by("id").values(*fields))

    for _ in range(2):
        assert expiry.archive_notifications() == 2
        for path in settings.MEDIA_ROOT.rglob("*.jsonl.gz"):
            assert not load("notifications", path).error
            assert load("notifications", path).counts == {"already there": 1}
        assert list(Notification.objects.order_by("id").values(*fields)) == before
        assert sum(Inbox.objects.values_list("unread_count", flat=True)) == 1
        assert not services.miscounted()


def test_recount_repairs_unread_and_member_counts(load, owner, capsys):
    load("notifications", many(3))
    rooms.define_room(room="group:1", visibility="members")
    Inbox.objects.update(unread_count=9)
    Room.objects.filter(key="group:1").update(member_count=4)

    with pytest.raises(CommandError, match="Wrong counts: 2"):
        call_command("recount", "--dry-run")
    call_command("recount")

    assert "'owner': 9 should be 3" in capsys.readouterr().out
    assert (Inbox.objects.get().unread_count, Room.objects.get(key="group:1").member_count) == (3, 0)
    assert not services.miscounted()


def test_a_killed_import_is_finished_by_running_it_again(site, tmp_path):
    ada, path = site.new_user(), tmp_path / "old.csv"
    path.write_text(many(3000, ada.id))

    def unread():
        return ada.api.get("/notifications").json()["unread_count"]

    with subprocess.Popen(
        [*MANAGE, "import_notifications", path, "--batch-size", "1"], env=site.env
    ) as first:
        try:
            eventually(unread)
        finally:
            first.kill()
    part = unread()

    assert (
        f"{3000 - part:,} imported, {part:,} already there"
        in site.manage("import_notifications", path).stdout
    )
    assert part < unread() == 3000


def test_send_notification_reaches_a_socket(site):
    ada = site.new_user()
    socket = site.connect(ada)
    send = (
        "send_notification",
        "--to",
        ada.id,
        "--message",
        "Hello",
        "--entity",
        "post:1",
        "--data",
        '{"a": 1}',
    )

    assert json.loads(site.manage(*send, "--wait", 60).stdout)["created"] == 1

    arrived = socket.expect("notification")["data"]
    assert (arrived["message"], arrived["entity"]["id"], arrived["data"]) == ("Hello", "1", {"a": 1})


def test_send_notification_can_be_tried_first_and_refuses_a_bad_send(owner, capsys):
    call_command("send_notification", "--everyone", "--message", "Hello", "--dry-run")
    assert json.loads(capsys.readouterr().out)["created"] == 1
    with pytest.raises(CommandError, match="needs a message"):
        call_command("send_notification", "--everyone")
    assert not Send.objects.exists()
