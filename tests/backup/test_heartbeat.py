"""A database that goes back in time with no sign of it gives out seqs again, so the epoch must change."""

import shutil
import subprocess

import pytest

from operations.backup.heartbeat import Witness
from operations.models import Heartbeat
from realtime.events import epoch
from tests.harness import Postgres, Redis, Site, eventually
from tests.harness.postgres import query

ROOM = "post:1"


def test_only_a_count_that_fell_changes_the_epoch_and_only_once(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    before = epoch.renew()  # An earlier test may have emptied its table.
    first, second = Witness(), Witness()
    for witness in (first, second, first, Witness()):
        witness.beat()
    assert epoch.current() == before
    Heartbeat.objects.update(count=1)

    Witness().beat()
    after = epoch.current()
    first.beat()
    second.beat()

    assert before != after == epoch.current()
    assert len([path for path in tmp_path.rglob("*") if path.is_file()]) == 1


def test_restore_by_belfry_beside_the_same_files_raises_no_alarm(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    Witness().beat()
    Heartbeat.objects.all().delete()
    before = epoch.current()

    Witness().catch_up()
    Witness().beat()

    assert epoch.current() == before


@pytest.mark.production
@pytest.mark.parametrize("remembering", ["process", "redis", "files"])
def test_restore_that_keeps_the_timeline_resets_clients_and_a_restart_does_not(remembering):
    with Postgres() as postgres, Redis() as redis, Site(workers=0, postgres=postgres, redis=redis) as site:
        data, snapshot, web = postgres.folder / "data", postgres.folder / "snapshot", site.webs[0]
        site.api.put(f"/rooms/{ROOM}", json={"visibility": "public"}).raise_for_status()
        ada = site.new_user()

        def publish():
            path, event = f"/rooms/{ROOM}/events", {"event": "happened"}
            return eventually(lambda: site.client(site.key).post(path, json=event).json().get("seq"))

        def sync(**body):
            return site.client(ada.token).post("/sync", json=body).raise_for_status().json()

        def count():
            return query(site.database_url, "SELECT coalesce(max(count), 0) FROM operations_heartbeat")[0][0]

        before = sync()["epoch"]
        postgres.stop()
        subprocess.run(["cp", "-a", data, snapshot], check=True)
        postgres.start()
        copied, lost = count(), publish()
        eventually(lambda: count() > copied + 1)
        if remembering == "files":  # A process writes its file when it starts, and then once a minute.
            shutil.rmtree(site.data_dir / "files" / "heartbeat")
            web.kill()
            web.start()
            eventually(lambda: list(site.data_dir.glob("files/heartbeat/*/*")))
        assert sync()["epoch"] == before

        postgres.stop()
        if remembering != "process":
            web.kill()
        if remembering != "redis":
            redis.kill()
            redis.start()
        if remembering != "files":
            shutil.rmtree(site.data_dir / "files" / "heartbeat")
        shutil.rmtree(data)
        snapshot.rename(data)
        postgres.start()
        if remembering != "process":
            web.start()

        assert publish() == lost
        eventually(lambda: sync()["epoch"] != before)
        answer = sync(cursors={ROOM: lost}, epoch=before)
        assert answer["epoch"].partition(".")[2] == before.partition(".")[2], "The timeline has changed."
        assert [event["event"] for event in answer["events"] if event["room"] == ROOM] == ["room:reset"]
