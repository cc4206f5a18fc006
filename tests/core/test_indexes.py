"""Indexes that are built while their table is in use."""

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from core.db import sql

pytestmark = [pytest.mark.production, pytest.mark.django_db(transaction=True)]

MIGRATION = ("notifications", "0012_fewer_inbox_indexes")
INDEXES = """
    SELECT indexrelid::regclass::text, indisvalid FROM pg_index
    WHERE indexrelid::regclass::text ~ '(inbox_read|send_in_order)$' ORDER BY 1
"""


def test_a_migration_that_was_killed_halfway_ends_with_valid_indexes():
    whole = sql.fetch(INDEXES)
    sql.execute("DROP INDEX inbox_read")
    # A killed build leaves an index that is not attached, and that may not be what it should be.
    partition = "notifications_notification_default"
    sql.execute(f"CREATE INDEX {partition}_inbox_read ON {partition} (seq)")
    loader = MigrationExecutor(connection).loader

    for _ in range(2):
        with connection.schema_editor(atomic=False) as editor:
            loader.get_migration(*MIGRATION).apply(loader.project_state(MIGRATION, at_end=False), editor)

    rebuilt = dict(sql.fetch(INDEXES))
    assert all(rebuilt.values())
    assert {name for name, _ in whole} <= rebuilt.keys()
