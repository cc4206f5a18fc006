"""Settings, and the servers that they name."""

import tempfile
from collections.abc import Iterator

from django.conf import settings
from django.core import checks
from django.db import connection

from core.backends import redis
from core.commands import ensure_migrated, pending_migrations
from core.db import sql
from core.db.postgresql.session import PLANNER
from operations.doctor.findings import Caution, Finding

_OLDEST_POSTGRESQL = 15
_OLDEST_REDIS = (6, 2)


def configuration() -> Iterator[Finding]:
    for message in checks.run_checks(include_deployment_checks=not settings.BELFRY_EMBEDDED):
        if message.is_serious(checks.WARNING):
            kind = Finding if message.is_serious() else Caution
            yield kind(f"{message.id}: {message.msg}", message.hint or "See `belfry check --deploy`.")
    threads = settings.BELFRY_HTTP_THREADS + settings.BELFRY_SOCKET_THREADS
    if not settings.BELFRY_EMBEDDED and threads >= settings.BELFRY_DATABASE_POOL_SIZE:
        yield Caution(
            "A busy web process has more threads than database connections.",
            f"Set BELFRY_DATABASE_POOL_SIZE above {threads}.",
        )
    try:
        settings.BELFRY_DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=settings.BELFRY_DATA_DIR, buffering=0) as file:
            file.write(b"probe")
    except OSError as error:
        yield Finding(
            f"{settings.BELFRY_DATA_DIR} cannot be written: {error.strerror}.",
            "Free some space, or set BELFRY_DATA_DIR to a folder that this user may write.",
        )


def database() -> Iterator[Finding]:
    if not sql.is_postgresql():
        if settings.BELFRY_DATA_DIR_IS_RELATIVE and not connection.introspection.table_names():
            yield Finding(
                f"There is no database in {settings.BELFRY_DATA_DIR}, which depends on the working folder.",
                "Set BELFRY_DATA_DIR to the absolute path of your data folder, or start `belfry serve` here.",
            )
        if (verdict := sql.fetch("PRAGMA quick_check(1)")[0][0]) != "ok":
            yield Finding(f"The database file is damaged: {verdict}", "Restore a backup.")
        return
    version, fsync, synchronous = sql.fetch(
        """SELECT current_setting('server_version_num')::int / 10000,
                  current_setting('fsync'), current_setting('synchronous_commit')"""
    )[0]
    if version < _OLDEST_POSTGRESQL:
        yield Finding(f"PostgreSQL {version} is too old.", f"Upgrade it to {_OLDEST_POSTGRESQL} or newer.")
    if "off" in (fsync, synchronous):
        yield Caution(
            "PostgreSQL confirms commits before they are on disk, so a crash can lose what was accepted.",
            "Turn on fsync and synchronous_commit.",
        )


def pooler() -> Iterator[Finding]:
    """Reports a pooler.

    Belfry's planner settings do not reach a query of the ORM's that is in no transaction.
    """
    lasting = dict(
        sql.fetch("SELECT name, reset_val FROM pg_settings WHERE name IN ('jit', 'random_page_cost')")
    )
    if lasting["jit"] == "on" or float(lasting["random_page_cost"]) > 2:
        [(role,)] = sql.fetch("SELECT quote_ident(current_user)")
        commands = " ".join(f"ALTER ROLE {role} SET {name} = {value};" for name, value in PLANNER.items())
        yield Caution(
            "DATABASE_URL leads to a pooler. That is safe, but some queries may get slow plans there.",
            f"Run this in PostgreSQL, and let the pooler reconnect: {commands}",
        )


def migrations() -> Iterator[Finding]:
    if settings.BELFRY_EMBEDDED:
        ensure_migrated()
    if pending := pending_migrations():
        yield Finding(f"Migrations not applied: {len(pending)}, from {pending[0]}.", "Run `belfry migrate`.")


def redis_server() -> Iterator[Finding]:
    try:
        with redis.connected("doctor") as client:
            version = str(client.info("server")["redis_version"])
    except redis.RedisDownError as error:
        yield Finding(f"Redis does not answer. {error.__cause__ or ''}", "Start it, or correct REDIS_URL.")
        return
    if tuple(map(int, version.split(".")[:2])) < _OLDEST_REDIS:
        yield Finding(f"Redis {version} is too old.", "Upgrade it to 6.2 or newer.")
