import subprocess
import sys
from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client import REGISTRY, Counter, Gauge

from accounts.auth.keys import create_key
from core.backends import redis
from notifications.models import Send
from notifications.services import notify
from operations.metrics import sharing
from operations.metrics.scrape import exposition
from scripts.environment import ROOT
from tests.harness import Redis, eventually
from tests.harness.machine import unique
from tests.operations.scraping import scrape, value

FORKING = """
import multiprocessing, os, django
os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
django.setup()
from realtime import metrics
metrics.closes.labels("forking").inc(5)
for _ in range(2):
    child = multiprocessing.get_context("fork").Process(target=metrics.closes.labels("forking").inc)
    child.start()
    child.join()
"""


@pytest.fixture
def register():
    made = []
    yield lambda metric: made.append(metric) or metric
    for metric in made:
        REGISTRY.unregister(metric)


@pytest.fixture
def shared(settings, monkeypatch, db):
    settings.BELFRY_METRICS_INTERVAL, settings.BELFRY_REDIS_PREFIX = 2, unique("metrics")
    monkeypatch.setattr(sharing, "share", sharing.Share())


def test_metrics_need_a_key_with_their_scope(client, db):
    def status(scope):
        secret = create_key(name="scraper", scopes=[scope])[1]
        return client.get("/metrics", HTTP_AUTHORIZATION=f"Bearer {secret}").status_code

    assert (client.get("/metrics").status_code, status("users"), status("metrics")) == (401, 403, 200)


def test_made_up_methods_and_paths_add_no_labels(key_client):
    key_client.generic("BREW", "/api/v1/users/some-id")
    key_client.get("/no-such-page")

    text = key_client.get("/metrics").content.decode()

    assert 'method="<invalid method>"' in text
    assert [word for word in ("BREW", "some-id", "no-such-page") if word in text] == []


def test_each_web_server_reports_the_sockets_of_all(site):
    eventually(lambda: value(scrape(site), "belfry_connections") == 0)
    sockets = [site.connect(site.new_user(), web=web) for web in (0, 1, 1)]

    eventually(lambda: [value(scrape(site, web), "belfry_connections") for web in (0, 1)] == [3, 3])
    closed = value(scrape(site), "belfry_connection_duration_seconds_count")
    sockets[1].close()

    eventually(lambda: value(scrape(site), "belfry_connections") == 2)
    assert value(scrape(site), "belfry_connection_duration_seconds_count") == closed + 1


def test_each_worker_process_is_counted_once(site, settings):
    expected = {"inbox": 1 if site.embedded else settings.BELFRY_WORKER_PROCESSES, "outbound": 1}

    eventually(lambda: {q: value(scrape(site), "belfry_workers", queue=q) for q in expected} == expected)


@pytest.mark.production
def test_counts_from_before_a_fork_are_counted_once_and_outlive_their_processes(site):
    subprocess.run([sys.executable, "-c", FORKING], cwd=ROOT, env=site.env, check=True)

    assert value(scrape(site), "belfry_closes_total", cause="forking") == 7


@pytest.mark.production
def test_a_batch_whose_answer_was_lost_counts_once(shared, register, monkeypatch):
    connected = redis.connected

    @contextmanager
    def losing_the_answer(use):
        with connected(use) as client:
            yield client
        raise redis.RedisDownError

    counter = register(Counter("belfry_test", "Test"))
    counter.inc(3)
    with monkeypatch.context() as patch:
        patch.setattr(redis, "connected", losing_the_answer)
        sharing.share.publish()
    counter.inc()

    assert value(exposition().decode(), "belfry_test_total") == 4


@pytest.mark.production
@pytest.mark.parametrize(("mode", "expected"), [("livesum", 9), ("livemax", 7), ("livemostrecent", 2)])
def test_gauges_combine_by_their_mode(shared, register, mode, expected):
    gauge, other_process = register(Gauge("belfry_test", "Test", multiprocess_mode=mode)), sharing.Share()
    gauge.set(7)
    other_process.publish()
    gauge.set(2)

    assert value(exposition().decode(), "belfry_test") == expected
    other_process.publish(leaving=True)
    assert value(exposition().decode(), "belfry_test") == 2


@pytest.mark.production
def test_a_killed_servers_sockets_expire_and_scrapes_outlast_redis(start_site):
    with Redis() as server:
        site = start_site(web=2, workers=0, redis=server)
        site.connect(site.new_user(), web=1)
        eventually(lambda: value(scrape(site), "belfry_connections") == 1)
        eventually(lambda: value(scrape(site), "belfry_handshake_seconds_count") == 1)

        site.webs[1].kill()
        eventually(lambda: value(scrape(site), "belfry_connections") == 0)
        server.kill()

        assert value(scrape(site), "belfry_handshake_seconds_count") == 1
        assert value(scrape(site), "belfry_redis_errors_total") > 0


def test_the_backlog_is_reported_without_any_worker(key_client, owner, settings):
    settings.BELFRY_OVERLOAD_WARN = 2
    for _ in range(2):
        notify(type="follow", recipients=[owner.id])
    Send.objects.update(due_at=timezone.now() - timedelta(seconds=90))

    text = key_client.get("/metrics").text

    assert (value(text, "belfry_backlog"), value(text, "belfry_overload_level")) == (2, 1)
    assert value(text, "belfry_oldest_send_seconds") >= 90


def test_counters_that_alerts_watch_start_at_zero(key_client):
    """Prometheus sees no increase in a series that first appears as 1."""
    text = key_client.get("/metrics").text

    assert 'belfry_send_failures_total{final="true"}' in text
    assert 'belfry_closes_total{cause="at_capacity"}' in text


def test_latency_is_measured_up_to_the_socket(site):
    def measured():
        return value(scrape(site), "belfry_accept_to_socket_seconds_count")

    ada, before = site.new_user(), measured()
    socket = site.connect(ada)
    site.api.post("/notifications", json={"type": "system", "message": "Hello", "recipients": [ada.id]})

    assert socket.expect("notification")
    eventually(lambda: measured() > before)
