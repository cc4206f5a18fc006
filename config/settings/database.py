"""The database, and the threads that use it."""

from typing import Any

import environ

from config.env import BadSettingError, Reader
from config.settings.base import BELFRY_DATA_DIR, BELFRY_EMBEDDED, DATABASE_URL
from core.db.timeouts import BoundedConnection

env = Reader(__name__)

BELFRY_HTTP_THREADS = env.integer("BELFRY_HTTP_THREADS", 8, "Threads that answer HTTP, in each web process.")
BELFRY_SOCKET_THREADS = env.integer(
    "BELFRY_SOCKET_THREADS", 4, "Threads that run socket commands, in each web process."
)
BELFRY_SLOW_THREADS = env.integer(
    "BELFRY_SLOW_THREADS",
    2,
    "Threads for each kind of slow request, such as hashing a password or an upload, in each web process.",
)
BELFRY_SLOW_QUEUE = env.integer(
    "BELFRY_SLOW_QUEUE",
    64,
    "Slow requests of one kind that may wait for a thread. Half of them may come from one address.",
)
BELFRY_SLOW_WAIT = env.seconds(
    "BELFRY_SLOW_WAIT", 30, "How long a slow request waits for a thread before it gets 503."
)
BELFRY_BULK_WAIT = env.seconds(
    "BELFRY_BULK_WAIT",
    20,
    "How long a call works on a large change, such as reading a whole inbox. A worker does the rest.",
    minimum=0,
)
BELFRY_MAX_BULK_JOBS = env.integer(
    "BELFRY_MAX_BULK_JOBS", 10, "Unfinished large changes to one inbox. One more gets 429."
)
BELFRY_DATABASE_POOL_SIZE = env.integer(
    "BELFRY_DATABASE_POOL_SIZE",
    16,
    "Most PostgreSQL connections of one process. Keep it above the two thread counts together.",
)
BELFRY_PREPARED_STATEMENTS = env.flag(
    "BELFRY_PREPARED_STATEMENTS",
    True,
    "Frequent queries share round trips, and are prepared unless a pooler is in between.",
)
BELFRY_DATABASE_POOLING = env.choice(
    "BELFRY_DATABASE_POOLING",
    "auto",
    "`transaction` is safe behind a pooler such as PgBouncer. `session` is faster, and needs a direct "
    "connection or a pooler in session mode. `auto` takes the first if it finds a pooler.",
    among=("auto", "transaction", "session"),
)
BELFRY_DATABASE_TIMEOUT = env.seconds(
    "BELFRY_DATABASE_TIMEOUT", 5, "How long a web process waits for PostgreSQL before it answers 503."
)
BELFRY_WORKER_DATABASE_TIMEOUT = env.seconds(
    "BELFRY_WORKER_DATABASE_TIMEOUT", 60, "How long a worker waits for PostgreSQL before it starts over."
)
BELFRY_TRANSACTION_IDLE_TIMEOUT = env.seconds(
    "BELFRY_TRANSACTION_IDLE_TIMEOUT",
    30,
    "How long PostgreSQL lets a server that has frozen, or is cut off, keep its locks.",
    minimum=1,
)


def _sqlite() -> dict[str, Any]:
    return {
        "ENGINE": "core.db.sqlite",
        "NAME": BELFRY_DATA_DIR / "belfry.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            # FULL: in WAL mode, NORMAL may lose the last commits when the power fails. On macOS so may
            # FULL, without `fullfsync`.
            "init_command": (
                "PRAGMA fullfsync=ON; PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; "
                "PRAGMA cache_size=-16000"
            ),
        },
    }


def _postgresql() -> dict[str, Any]:
    bad_url = BadSettingError("DATABASE_URL", "must look like postgres://user:password@host:5432/name.")
    if DATABASE_URL.partition("://")[0] not in {"postgres", "postgresql"}:
        raise bad_url
    try:
        database: dict[str, Any] = environ.Env.db_url_config(DATABASE_URL)
    except ValueError:
        raise bad_url from None
    if not database.get("NAME"):
        raise bad_url
    options = {
        "connect_timeout": 3,
        "application_name": "belfry",
        "pool": {
            "connection_class": BoundedConnection,
            "min_size": 1,
            "max_size": BELFRY_DATABASE_POOL_SIZE,
            "timeout": BELFRY_DATABASE_TIMEOUT,
            # The pool's retries back off without limit. Giving up early lets the next caller start afresh.
            "reconnect_timeout": 3,
        },
    }
    return database | {
        "ENGINE": "core.db.postgresql",
        "OPTIONS": options | database.get("OPTIONS", {}),
    }


DATABASES = {"default": _sqlite() if BELFRY_EMBEDDED else _postgresql()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
