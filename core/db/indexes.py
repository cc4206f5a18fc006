"""Migration operations that add and remove an index while the table is in use.

Their migration needs `atomic = False`. They can be repeated, so `migrate` goes on after a kill. Django's own
AddIndexConcurrently runs only on PostgreSQL, and not on a partitioned table.
"""

import time
from typing import Any

from django.db import OperationalError, migrations, transaction
from psycopg.errors import DeadlockDetected, LockNotAvailable

_PARTITIONS_WITHOUT = """
    SELECT inhrelid::regclass::text FROM pg_inherits WHERE inhparent = %s::regclass AND inhrelid NOT IN (
        SELECT indrelid FROM pg_inherits JOIN pg_index ON indexrelid = inhrelid WHERE inhparent = %s::regclass
    )
"""
# This gives no row for an index that does not exist.
_IS_VALID = "SELECT indisvalid FROM pg_index WHERE indexrelid = to_regclass(%s)"


class AddIndexOnline(migrations.AddIndex):
    def database_forwards(self, app_label: str, schema_editor: Any, from_state: Any, to_state: Any) -> None:
        model = to_state.apps.get_model(app_label, self.model_name)
        table, name = model._meta.db_table, self.index.name
        # This is what follows the table's name: the columns and the condition.
        definition = str(self.index.create_sql(model, schema_editor)).partition(f'ON "{table}"')[2]
        if schema_editor.connection.vendor != "postgresql":
            schema_editor.execute(f"CREATE INDEX IF NOT EXISTS {name} ON {table} {definition}", None)
        elif _fetch(schema_editor, "SELECT relkind FROM pg_class WHERE oid = %s::regclass", table) != ["p"]:
            if _fetch(schema_editor, _IS_VALID, name) != [True]:
                _build(schema_editor, name, table, definition)
        else:
            if not _fetch(schema_editor, _IS_VALID, name):
                _briefly(schema_editor, f"CREATE INDEX {name} ON ONLY {table} {definition}")
            for partition in _fetch(schema_editor, _PARTITIONS_WITHOUT, table, name):
                _build(schema_editor, f"{partition}_{name}", partition, definition)
                _briefly(schema_editor, f"ALTER INDEX {name} ATTACH PARTITION {partition}_{name}")


class RemoveIndexOnline(migrations.RemoveIndex):
    def database_forwards(self, app_label: str, schema_editor: Any, from_state: Any, to_state: Any) -> None:
        if schema_editor.connection.vendor != "postgresql":
            schema_editor.execute(f"DROP INDEX IF EXISTS {self.name}", None)
        elif _fetch(schema_editor, _IS_VALID, self.name):
            _briefly(schema_editor, f"DROP INDEX {self.name}")


def _build(schema_editor: Any, name: str, table: str, definition: str) -> None:
    """A build that was killed leaves an invalid index behind, so that goes first."""
    schema_editor.execute(f"DROP INDEX CONCURRENTLY IF EXISTS {name}", None)
    schema_editor.execute(f"CREATE INDEX CONCURRENTLY {name} ON {table} {definition}", None)


def _briefly(schema_editor: Any, statement: str) -> None:
    """Every query queues behind a waiting lock, so this gives way after half a second, and tries again."""
    while True:
        try:
            with transaction.atomic(using=schema_editor.connection.alias):
                schema_editor.execute("SET LOCAL lock_timeout = '500ms'", None)
                schema_editor.execute(statement, None)
            return
        except OperationalError as error:
            if not isinstance(error.__cause__, LockNotAvailable | DeadlockDetected):
                raise
            time.sleep(1)


def _fetch(schema_editor: Any, query: str, *params: str) -> list[Any]:
    with schema_editor.connection.cursor() as cursor:
        cursor.execute(query, params)
        return [value for (value,) in cursor.fetchall()]
