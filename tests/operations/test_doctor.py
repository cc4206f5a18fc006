from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from filelock import FileLock

from chat.models import AlertJob
from core.models import PeriodicTask
from notifications import services
from notifications.models import Inbox, Send
from notifications.retention import partitions
from notifications.transports.models import Webhook, WebhookCall
from operations.doctor import data, setup
from realtime.models import Event, Room
from realtime.services import rooms
from tests.harness import free_port


def problems(check):
    return [finding.problem for finding in check()]


def test_a_running_site_is_healthy_and_keeps_no_probe(site):
    report = site.manage("doctor").stdout

    assert "ok    Probe\nok    Web servers" in report
    assert "Belfry is healthy." in report
    with site.orm():
        assert not Send.objects.filter(content__message="Probe").exists()


def test_the_probe_fails_when_nothing_does_the_work(start_site):
    site = start_site(web=0, workers=0)

    with FileLock(site.data_dir / "server.lock"):  # as an embedded server that hangs would
        done = site.manage("doctor", "--timeout", "1", check=False)

    assert done.returncode == 1
    assert "Fix: Start or restart" in done.stdout
    assert "Not healthy: Probe." in done.stderr


@pytest.mark.production
def test_servers_that_do_not_answer_are_named_without_a_traceback(site):
    nowhere = {
        "DATABASE_URL": f"postgres://belfry:hunter2@127.0.0.1:{free_port()}/belfry",
        "REDIS_URL": f"redis://:hunter2@127.0.0.1:{free_port()}",
        "BELFRY_DATABASE_TIMEOUT": "0.5",
    }

    done = site.manage("doctor", env=nowhere, check=False)

    assert "Not healthy: Redis, Database." in done.stderr
    assert [word for word in ("Traceback", "hunter2") if word in done.stdout + done.stderr] == []


@pytest.mark.production
def test_a_missing_migration_is_found(db):
    assert problems(setup.migrations) == []
    MigrationRecorder.Migration.objects.filter(app="sessions").delete()

    assert problems(setup.migrations) == ["Migrations not applied: 1, from sessions.0001_initial."]


@pytest.mark.production
def test_a_missing_partition_is_found(db):
    partitions.make_ahead()
    assert problems(data.partitions) == []
    partitions.drop_if_empty(month := partitions.month_of(timezone.now(), 1))

    assert problems(data.partitions) == [f"Notifications have no partition for {month:%Y-%m}."]


def test_wrong_counters_are_found_and_the_named_fix_repairs_them(world):
    assert problems(data.counters) == []
    Inbox.objects.filter(user="owner").update(unread_count=7)
    Room.objects.filter(key=world.room).update(member_count=0)

    assert problems(data.counters) == [
        "Wrong counts: 2. Unread notifications of 'owner'. Members of 'group:1'."
    ]
    call_command("recount")
    assert problems(data.counters) == []


@pytest.mark.parametrize(("lost", "is_gap"), [(1, False), (2, True), (3, True)])
def test_a_missing_event_is_a_gap_unless_it_is_the_oldest(world, lost, is_gap):
    for _ in range(2):
        rooms.publish_event(room=world.room, event="posted", data={})
    Event.objects.filter(room=world.room, seq=lost).delete()

    assert bool(problems(data.gaps)) == is_gap


def test_overdue_work_and_failed_periodic_tasks_are_found(owner, settings):
    services.notify(type="follow", recipients=[owner.id])
    Send.objects.update(due_at=timezone.now() - timedelta(seconds=60))
    assert problems(data.stuck_work) == []
    settings.BELFRY_STUCK_AFTER = 30
    PeriodicTask.objects.create(name="retention", error="OSError")

    assert problems(data.stuck_work) == [
        "Sends overdue by more than 30 s: 1.",
        "The periodic task retention last failed with OSError.",
    ]


def test_overdue_chat_alerts_and_webhook_calls_are_found_unless_the_webhook_is_paused(world):
    long_ago = timezone.now() - timedelta(hours=1)
    AlertJob.objects.update(due_at=long_ago)
    for paused_until in (None, timezone.now() + timedelta(hours=1)):
        webhook = Webhook.objects.create(url="https://example.com/", paused_until=paused_until)
        WebhookCall.objects.create(webhook=webhook, event="test", ref={}, due_at=long_ago)

    assert problems(data.stuck_work) == [
        "Alerts for chat messages overdue by more than 300 s: 1.",
        "Webhook calls overdue by more than 300 s: 1.",
    ]


def test_a_data_folder_that_cannot_be_written_is_found(settings, tmp_path):
    (tmp_path / "file").touch()
    settings.BELFRY_DATA_DIR = tmp_path / "file" / "data"

    assert "cannot be written" in problems(setup.configuration)[-1]
