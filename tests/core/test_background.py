import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from importlib import import_module

import psycopg
import pytest
import time_machine
from django.apps import apps
from django.contrib.auth.models import Permission
from django.db import connection
from django.utils import timezone

from core.background import schedule, tasks
from core.db.transactions import atomic
from core.models import PeriodicTask
from realtime.events import log


@pytest.mark.django_db
def test_periodic_task_runs_when_due_and_a_failed_one_is_tried_again_sooner(monkeypatch):
    runs = []
    monkeypatch.setattr(schedule, "periodic_tasks", {})
    schedule.add_periodic_task("broken", lambda: runs.append("broken") or 1 / 0, every=86400)
    schedule.add_periodic_task("sound", lambda: runs.append("sound"), every=86400)

    for minutes in (0, 1, 11):
        with time_machine.travel(timezone.now() + timedelta(minutes=minutes)):
            schedule.run_periodic_tasks()

    assert runs == ["broken", "sound", "broken"]
    assert dict(PeriodicTask.objects.values_list("name", "error")) == {
        "broken": "ZeroDivisionError",
        "sound": "",
    }


@pytest.mark.production
@pytest.mark.django_db(transaction=True)
def test_deadlock_is_retried():
    log.create_implicit(["user:a", "user:b"])
    both_hold_one, attempts = threading.Barrier(2), []

    @atomic
    def cross(first, second):
        log.lock([first])
        attempts.append(first)
        if len(attempts) <= 2:
            both_hold_one.wait(20)
        return log.append([log.NewEvent(second, "changed", {})])

    def run(pair):
        try:
            return cross(*pair)
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(run, [("user:a", "user:b"), ("user:b", "user:a")])) == [[1], [1]]
    assert len(attempts) == 3


class Nudged:
    name = "nudged"

    def __init__(self):
        self.priorities = []

    def apply_async(self, priority):
        self.priorities.append(priority)


@pytest.mark.django_db(transaction=True)
def test_wake_ups_during_a_rest_become_one_and_hold_up_no_other_priority(eventually):
    task = Nudged()
    tasks.wake(task, priority=3, rest=1)
    eventually(lambda: task.priorities == [3])

    for _ in range(20):
        tasks.wake(task, priority=3)
    tasks.wake(task, priority=0)

    eventually(lambda: task.priorities == [3, 0, 3])


@pytest.mark.production
@pytest.mark.django_db(transaction=True)
def test_pooled_connections_that_the_server_has_ended_are_replaced_unnoticed():
    connection.close()
    with psycopg.connect(**connection.get_connection_params()) as other:
        ended = other.execute(
            """SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity
               WHERE datname = current_database() AND pid <> pg_backend_pid()"""
        ).fetchall()

    assert ended
    assert PeriodicTask.objects.count() == 0


def test_staff_keep_a_permission_that_a_release_gave_for_periodic_tasks(owner):
    Permission.objects.filter(codename="view_periodictask").update(codename="view_chore")
    owner.user_permissions.add(Permission.objects.get(codename="view_chore"))
    renaming = import_module("core.migrations.0003_failures").Migration.operations[-1]

    renaming.code(apps, connection.schema_editor())

    assert owner.has_perm("core.view_periodictask")
