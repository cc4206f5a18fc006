import json
import os
import subprocess
import sys

import psutil
import psycopg
import pytest
import redis

from scripts.environment import ROOT
from tests.harness import Postgres, Redis, eventually, reaper

pytestmark = pytest.mark.production

OWNER = """
import json, sys
from tests.harness import Postgres, Redis
with Postgres() as postgres, Redis() as redis:
    postgres.freeze()
    print(json.dumps({server.pid: str(server.folder) for server in (postgres, redis)}), flush=True)
    sys.stdin.read()
"""


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_postgres_keeps_its_data_and_address_through_a_kill():
    with Postgres() as postgres:
        with psycopg.connect(postgres.url) as connection:
            connection.execute("CREATE TABLE bells AS SELECT 8 AS count")

        postgres.kill()
        assert not postgres.is_ready()
        postgres.start()

        with psycopg.connect(postgres.url) as connection:
            assert connection.execute("SELECT count FROM bells").fetchone() == (8,)


def test_redis_is_silent_while_frozen_and_empty_after_a_restart():
    with Redis() as server:
        server.client.set("bell", "rung")

        server.freeze()
        with pytest.raises(redis.TimeoutError):
            redis.Redis.from_url(server.url, socket_timeout=0.1).ping()
        server.thaw()
        assert server.client.get("bell") == "rung"

        server.restart()
        assert server.client.get("bell") is None


def test_servers_and_their_folders_do_not_outlive_a_killed_owner():
    with subprocess.Popen(
        [sys.executable, "-c", OWNER], cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as owner:
        folders = json.loads(owner.stdout.readline())
        processes = reaper.family(owner.pid)
        assert {int(pid) for pid in folders} < {process.pid for process in processes}
        owner.kill()

    eventually(lambda: all(map(is_gone, processes)))
    assert not any(map(os.path.exists, folders.values()))
