import logging
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from core.db.transactions import OUTAGES, borrowed_connection
from core.errors import Problem

logger = logging.getLogger(__name__)


class Command(BaseCommand):
    """This is a command for operators.

    The database is ready when it runs, and a refusal is one line without a traceback.
    """

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            ensure_migrated()
            return super().execute(*args, **options)
        except Problem as problem:
            raise CommandError(problem.message) from None
        except OUTAGES as error:
            raise CommandError(f"The database failed: {error}") from None


def check_database() -> None:
    """Refuses an old schema. A server or a worker may start before its database answers."""
    try:
        with borrowed_connection():
            ensure_migrated()
    except OUTAGES as error:
        logger.warning("The database named by DATABASE_URL does not answer yet: %s", error)


def ensure_migrated() -> None:
    """Migrates in the embedded mode.

    In production it only checks, since migrating is the operator's own step.
    """
    if not pending_migrations():
        return
    if not settings.BELFRY_EMBEDDED:
        raise CommandError("The database needs migrating. Run `belfry migrate` first.")
    with FileLock(settings.BELFRY_DATA_DIR / "migrate.lock"):
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def pending_migrations() -> list[str]:
    executor = MigrationExecutor(connection)
    return [str(migration) for migration, _ in executor.migration_plan(executor.loader.graph.leaf_nodes())]
