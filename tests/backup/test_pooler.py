"""An installation's life behind a real PgBouncer, with Belfry's default settings."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg
import pytest
from django.db import connection, transaction
from django.test import override_settings

from accounts.models import User
from core.db import sql, timeouts
from core.db.postgresql import session
from tests.backup import life
from tests.harness import Site
from tests.harness.pgbouncer import PgBouncer
from tests.harness.postgres import create_database, drop_database, query

pytestmark = pytest.mark.production

LEFT_BEHIND = """
    SELECT name FROM pg_prepared_statements UNION ALL SELECT name FROM pg_cursors
    UNION ALL SELECT name FROM pg_settings WHERE source = 'session' AND setting <> reset_val
        AND name NOT IN ('application_name', 'client_encoding', 'TimeZone')  -- PgBouncer sets these itself
"""
CHOSEN = "SELECT current_setting('jit'), current_setting('idle_in_transaction_session_timeout')"


@pytest.fixture(scope="module")
def pooler():
    with PgBouncer(os.environ["DATABASE_URL"]) as running:
        yield running


@pytest.fixture(scope="module")
def pooled(pooler):
    server = os.environ["DATABASE_URL"]
    direct = create_database(server)
    site = Site(env={"DATABASE_URL": pooler.in_front_of(direct)})
    site.direct_url = direct
    site.manage("migrate")
    site.api = site.client(site.manage("apikey", "create", "tests").stdout.strip())
    with site:
        yield site
    drop_database(server, direct)


def left_behind(url):
    """In any of the pooler's sessions. An open transaction keeps one, so the next client gets another."""
    with ExitStack() as stack:
        clients = [stack.enter_context(psycopg.connect(url)) for _ in range(PgBouncer.SESSIONS)]
        return [row for client in clients for row in client.execute(LEFT_BEHIND)]


def test_main_flows_and_commands_work_and_leave_nothing_in_a_session(pooled):
    site = pooled
    ada, chat, file = life.fill(site)
    socket, people = site.connect(ada, {ada.room: 0}), [site.new_user() for _ in range(8)]

    def own_inbox(person):
        for turn in range(3):
            life.notify(site.api, person.api, person.id, f"{person.id} {turn}")
        return {each["message"] for each in life.inbox(person.api)["results"]}

    with ThreadPoolExecutor(len(people)) as threads:
        for person, seen in zip(people, threads.map(own_inbox, people), strict=True):
            assert seen == {f"{person.id} {turn}" for turn in range(3)}
    assert socket.expect("notification")["data"]["message"] == life.AWKWARD
    life.succeeded(ada.api.post(f"/chats/{chat}/messages", json={"content": "Live", "request_id": "2"}))
    assert socket.expect("message")["data"]["content"] == "Live"
    assert life.view(site, ada, chat, file)["file"]

    site.manage("retention")
    assert [each["message"] for each in life.inbox(ada.api)["results"]] == [life.AWKWARD]
    report = site.manage("doctor").stdout
    assert "warn  Connection pooler" in report
    assert "SET jit = off" in report
    assert life.succeeded(site.api.get(f"/users/{ada.id}/export"))["user"]["id"] == ada.id
    assert site.api.delete(f"/users/{ada.id}").is_success
    assert site.api.get(f"/users/{ada.id}").status_code == 404

    assert left_behind(site.env["DATABASE_URL"]) == []
    assert not [each for each in site.processes if "Traceback" in each.log()]


@pytest.mark.parametrize("shares_round_trips", [True, False])
def test_each_transaction_has_the_settings_and_an_iterator_works(pooled, monkeypatch, shares_round_trips):
    people = {pooled.new_user().id for _ in range(3)}
    monkeypatch.setattr(timeouts, "_limit", 5)
    with pooled.orm(), override_settings(BELFRY_PREPARED_STATEMENTS=shares_round_trips):
        with transaction.atomic():
            assert sql.fetch(CHOSEN) == [("off", "30s")]
        with transaction.atomic(), connection.cursor() as cursor:
            assert cursor.execute(CHOSEN).fetchall() == [("off", "30s")]
        assert left_behind(pooled.env["DATABASE_URL"]) == []
        assert people <= {each.id for each in User.objects.iterator(chunk_size=1)}


def test_backup_names_the_way_round_the_pooler_and_restores_through_it(pooled, pooler, new_place, tmp_path):
    ada, path = pooled.new_user(), tmp_path / "backup"
    assert "BELFRY_DATABASE_POOLING" in pooled.manage("backup", path, check=False).stderr
    pooled.manage("backup", path, env={"DATABASE_URL": pooled.direct_url})
    site = new_place()
    url = pooler.in_front_of(site.env["DATABASE_URL"])

    site.manage("restore", path, "--record-is-gone", env={"DATABASE_URL": url})

    assert (ada.id,) in query(url, "SELECT id FROM accounts_user")
    assert left_behind(url) == []


@pytest.mark.parametrize(("pooling", "shared"), [("auto", False), ("transaction", True)])
def test_a_direct_connection_is_not_taken_for_a_pooler_unless_the_setting_says_so(
    db, settings, pooling, shared
):
    settings.BELFRY_DATABASE_POOLING = pooling
    assert session.is_shared(connection.connection) == shared
