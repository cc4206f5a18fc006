"""Copying an embedded site into PostgreSQL, in one transaction. The embedded database is only read."""

import sqlite3
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection, models, transaction
from django.db.migrations.loader import MigrationLoader

from accounts.models import User
from core.db import sql
from core.errors import Conflict, Invalid, ServerFault
from notifications.retention import partitions
from operations.backup import folder
from realtime.events import epoch

quote = connection.ops.quote_name


def move_to_postgresql(source: Path) -> Iterator[tuple[str, int]]:
    """Yields each table's name and size when it has been copied."""
    if settings.BELFRY_EMBEDDED:
        raise Invalid(
            "Set DATABASE_URL, REDIS_URL and BELFRY_SECRET_KEY for the site that you are moving to."
        )
    if not (source / folder.DATABASE).is_file():
        raise Invalid(f"There is no embedded database in {source}. Name its folder with --from.")
    with folder.without_server(source), folder.open_database(source / folder.DATABASE) as embedded:
        embedded.execute("BEGIN IMMEDIATE")  # This keeps a command from writing what would be left behind.
        applied = set(embedded.execute("SELECT app, name FROM django_migrations"))
        if applied != set(MigrationLoader(None, replace_migrations=False).graph.nodes):
            raise Invalid(
                "The embedded database is from another version. "
                "Run `belfry migrate` on it first, without DATABASE_URL and REDIS_URL."
            )
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        tables = [
            model
            for model in apps.get_models(include_auto_created=True)
            if model._meta.managed and not model._meta.proxy
        ]
        with transaction.atomic():
            _empty(tables)
            _make_partitions(embedded)
            for model in tables:
                yield model._meta.db_table, _copy(embedded, model)
                _continue_numbering(embedded, model)
            epoch.renew()
            folder.copy_files(source)
    sql.execute("ANALYZE")


def _empty(tables: list[type[models.Model]]) -> None:
    """Empties the tables of what `migrate` put there, and of the keys and periodic tasks of a first start."""
    names = ", ".join(quote(model._meta.db_table) for model in tables)
    sql.execute(f"LOCK {names}")
    if User.objects.exists():
        raise Conflict("The PostgreSQL database has users already. Set DATABASE_URL to a new one.")
    sql.execute(f"TRUNCATE {names}")


def _make_partitions(embedded: sqlite3.Connection) -> None:
    months = embedded.execute("SELECT DISTINCT substr(created_at, 1, 7) FROM notifications_notification")
    partitions.ensure(datetime.fromisoformat(f"{month}-01T00:00Z") for (month,) in months)
    partitions.make_ahead()


def _copy(embedded: sqlite3.Connection, model: type[models.Model]) -> int:
    """Copies one table.

    PostgreSQL reads every value as SQLite stores it, except a duration, which is in microseconds there.
    """
    table = quote(model._meta.db_table)
    fields = [field for field in model._meta.local_concrete_fields if not field.generated]
    columns = ", ".join(quote(str(field.column)) for field in fields)
    durations = [at for at, field in enumerate(fields) if isinstance(field, models.DurationField)]
    with connection.cursor() as cursor, cursor.cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
        for stored in embedded.execute(f"SELECT {columns} FROM {table}"):
            row: list[Any] = list(stored)
            for at in durations:
                row[at] = None if row[at] is None else timedelta(microseconds=row[at])
            copy.write_row(row)
    counting = f"SELECT count(*) FROM {table}"
    expected, arrived = embedded.execute(counting).fetchone()[0], sql.fetch(counting)[0][0]
    if arrived != expected:
        raise ServerFault(f"{table} has {expected} rows, and {arrived} arrived. Nothing was moved.")
    return int(arrived)


def _continue_numbering(embedded: sqlite3.Connection, model: type[models.Model]) -> None:
    """Continues from the highest number ever given, which may be that of a deleted row."""
    table = model._meta.db_table
    last = embedded.execute("SELECT seq FROM sqlite_sequence WHERE name = ? AND seq > 0", [table]).fetchone()
    if last and model._meta.auto_field:
        column = model._meta.auto_field.column
        sql.fetch("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [quote(table), column, last[0]])
