"""A database that is migrated once, holds an API key, and is copied for each site."""

import atexit
import functools
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psycopg

from .commands import child_environment, manage
from .machine import scratch_folder, unique
from .postgres import create_database, drop_database


@dataclass(frozen=True)
class Template:
    data_dir: Path
    database_url: str | None
    key: str


@functools.cache
def template_on(server_url, redis_url, source):
    """The template on this PostgreSQL server, or the embedded one when there is none."""
    data_dir = scratch_folder("template")
    database_url = server_url and create_database(server_url)
    if database_url:
        atexit.register(discard_database, server_url, database_url)
    env = child_environment(
        {
            "BELFRY_DATA_DIR": data_dir,
            "BELFRY_REDIS_PREFIX": unique("template"),
            "DATABASE_URL": database_url,
            "REDIS_URL": redis_url,
        }
    )
    manage("migrate", env=env, source=source)
    key = manage("apikey", "create", "tests", env=env, source=source).stdout.strip()
    return Template(data_dir, database_url, key)


def discard_database(server_url, url):
    with suppress(psycopg.OperationalError):  # A test may have left its own server stopped.
        drop_database(server_url, url)
