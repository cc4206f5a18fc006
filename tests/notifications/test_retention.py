import gzip
import io
from datetime import UTC, datetime
from typing import NamedTuple
from uuid import UUID

import orjson
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage
from django.core.management import CommandError, call_command

from accounts.personal_data.privacy import erase_user
from core.db import sql
from core.ids import new_id
from notifications import services, writes
from notifications.models import Delivery, Inbox, Notification, Send, ZoneChange
from notifications.retention import expiry, partitions
from notifications.services import Imported
from notifications.tasks import drain
from notifications.transports.models import Receipt
from realtime.models import Event
from reports.models import Report
from tests.notifications.old_rows import store_old

pytestmark = pytest.mark.usefixtures("owner", "member", "clock")


@pytest.fixture(autouse=True)
def folder(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return tmp_path / "archive/notifications"


def old(day, **fields):
    created_at = datetime.fromisoformat(day).replace(tzinfo=UTC)
    return Imported(
        **{"id": new_id(), "recipient": "owner", "type": "system", "message": day, **fields},
        created_at=created_at,
    )


def retention(*arguments):
    call_command("retention", *arguments, stdout=(output := io.StringIO()))
    return output.getvalue()


def homes():
    found = sql.fetch("""SELECT message, row.tableoid::regclass::text FROM notifications_notification AS row
           JOIN notifications_content AS content ON content.id = content_id""")
    return {message: table.removeprefix("notifications_notification_") for message, table in found}


def test_an_import_is_silent_and_placed_by_date(backend, reader):
    backend.announce("Now")
    read = old("2031-02-01", read_at=datetime(2031, 2, 2, tzinfo=UTC))
    worded = old("2031-03-01", type="starred", actor="member", message="{actor} starred your rope")
    store_old([worded, read, old("2031-01-01")])
    assert reader.messages() == ["Now", "Member starred your rope", "2031-02-01", "2031-01-01"]
    assert (reader.count, reader.events()) == (3, ["notification"])
    assert reader.do("read", all=True) == 0


def test_a_recount_repairs_and_tells_the_devices(backend, reader):
    backend.announce()
    Inbox.objects.update(unread_count=9)
    assert services.miscounted() == services.recount() == {"owner": (9, 1)}
    assert (reader.count, reader.frames()[-1]["data"]["unread_count"], services.recount()) == (1, 1, {})


def test_the_command_also_purges_what_the_workers_other_tasks_do(owner, member, clock):
    ZoneChange.objects.create(user=owner, timezone="Asia/Tokyo")
    Receipt.objects.create(key="sent")
    Report.objects.create(entity_type="user", entity_id=member.id, resolved_at=datetime.now(UTC))
    models = ZoneChange, Receipt, Report
    clock.shift(91 * 86400)

    retention("--dry-run")
    assert [model.objects.count() for model in models] == [1] * 3
    retention()
    assert [model.objects.count() for model in models] == [0] * 3


def test_old_months_are_archived_then_dropped_and_can_be_imported_again(reader, folder, settings):
    settings.BELFRY_ARCHIVE_FILE_ROWS = 2
    read = old("2030-05-02", read_at=datetime(2030, 5, 3, tzinfo=UTC), data={"ü": [1]})
    liked = old(
        "2030-05-31T23:59:59", type="like", actor="member", entity_type="post", entity_id="007", message=""
    )
    store_old([old("1999-01-01"), old("2030-05-01"), read, liked, old("2030-06-01")])
    before = reader.items()

    assert "Would archive notifications: 4" in retention("--dry-run")
    assert (reader.items(), folder.exists()) == (before, False)
    assert "Archived notifications: 4" in retention()

    assert (reader.messages(), reader.count, reader.frames()[-1]["data"]["unread_count"]) == (
        ["2030-06-01"],
        1,
        1,
    )
    assert sorted(path.name[:7] for path in folder.iterdir()) == ["1999-01", "2030-05", "2030-05"]
    assert datetime(2030, 5, 1, tzinfo=UTC) not in partitions.existing()
    for path in folder.iterdir():
        call_command("import_notifications", path, stdout=io.StringIO(), stderr=io.StringIO())
    assert (reader.items(), reader.count) == (before, 4)


def test_a_rich_notification_comes_back_whole_from_the_archive(backend, reader, folder, clock):
    backend.call("put", "/rooms/team:1", {"visibility": "public"}, 201)
    rich = {"title": "Expenses", "image_url": "/a.png", "tenant": "acme", "within": "team:1"}
    for key in "ab":
        clock.shift(1)
        backend.send(**rich, actions=[{"id": "yes", "label": "Approve", "url": "/7"}], cancel_key=key)
    reader.call("post", f"/notifications/{reader.ids()[-1]}/actions/yes")
    before = [each | {"seq": 0} for each in reader.items()]
    backend.call("put", "/types/like", {"template": "Worded anew"})
    clock.shift(400 * 86400)

    retention()
    assert (reader.items(), reader.page(tenant="acme")["unread_count"]) == ([], 0)
    call_command("import_notifications", *folder.iterdir(), stdout=io.StringIO(), stderr=io.StringIO())

    assert (reader.items(tenant="acme"), reader.page(tenant="acme")["unread_count"]) == (before, 1)
    backend.retract(entity=None, cancel_key="b")
    drain()
    assert (reader.items(), services.miscounted()) == (before[1:], {})


def test_an_archive_holds_one_json_object_a_line(folder):
    store_old([row := old("2029-01-01")])
    retention()
    [line] = gzip.decompress(next(folder.iterdir()).read_bytes()).splitlines()
    assert (UUID(orjson.loads(line)["id"]), orjson.loads(line)["recipient"]) == (row.id, "owner")


def test_an_erasure_reaches_the_archive(folder, member, outsider, clock):
    def archived():
        lines = b"".join(gzip.decompress(path.read_bytes()) for path in folder.iterdir()).splitlines()
        return sorted(orjson.loads(line)["message"] for line in lines)

    store_old([old("2029-01-01"), old("2029-01-02", actor="member"), old("2029-02-01", recipient="outsider")])
    retention()
    for user, left in ((member, ["2029-01-01", "2029-02-01"]), (outsider, ["2029-01-01"])):
        erase_user(user=user)
        clock.shift(60)
        retention()
        assert archived() == left


def test_nothing_is_dropped_when_the_archive_does_not_read_back(reader, folder, monkeypatch):
    save = FileSystemStorage._save
    monkeypatch.setattr(
        FileSystemStorage, "_save", lambda self, name, file: save(self, name, ContentFile(file.read()[:-9]))
    )
    store_old([old("2029-01-01")])
    with pytest.raises(CommandError, match="did not read back"):
        retention()
    assert (reader.count, Notification.objects.count(), list(folder.iterdir())) == (1, 1, [])


class Touched(NamedTuple):
    id: UUID
    seen_at: datetime | None


def test_each_kind_has_its_own_period_and_waiting_work_stays(backend, reader, clock, settings):
    settings.BELFRY_SEND_RETENTION = 40 * 86400
    settings.BELFRY_NOTIFICATION_RETENTION_MONTHS = 1
    backend.send()
    writes.update([Touched(reader.ids()[0], None)])  # Its event and delivery become rows of their own.
    backend.accept(send_at="2040-01-01T00:00:00Z")
    left = []
    for days in (6, 2, 23, 10, 10):
        clock.shift(days * 86400)
        retention()
        left.append([model.objects.count() for model in (Event, Delivery, Send, Notification)])
    assert left == [[1, 1, 2, 1], [0, 1, 2, 1], [0, 0, 2, 1], [0, 0, 1, 1], [1, 0, 1, 0]]


@pytest.mark.production
def test_a_row_for_any_date_is_accepted_and_moves_to_its_month(backend, reader, clock):
    backend.announce("Now")
    store_old([old("2030-01-31T23:59:59"), old("1970-01-01"), old("2999-01-01")])
    assert homes()["Now"] == "default"
    partitions.make_ahead()
    assert homes() == {
        "Now": "2031_06",
        "2030-01-31T23:59:59": "2030_01",
        "1970-01-01": "default",
        "2999-01-01": "default",
    }
    assert (partitions.missing(), len(reader.items())) == ([], 4)


def test_a_failed_send_stays_until_it_is_replayed(backend, reader, member, clock, settings, monkeypatch):
    settings.BELFRY_SEND_ATTEMPTS = 1
    with monkeypatch.context() as patch:
        patch.setattr("notifications.engine.store.deliver", lambda parts: 1 / 0)
        send = backend.send()
    clock.shift(40 * 86400)

    expiry.apply()

    backend.call("post", f"/sends/{send['id']}/replay", status=202)
    drain()
    assert (send["status"], reader.count) == ("failed", 1)
