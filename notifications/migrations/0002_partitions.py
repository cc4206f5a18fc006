"""On PostgreSQL, notifications are partitioned by month before the table has held a row."""

from typing import Any

from django.db import migrations

TABLE = "notifications_notification"


def partition(apps: Any, schema_editor: Any) -> None:
    if schema_editor.connection.vendor != "postgresql":
        return
    model = apps.get_model("notifications", "Notification")
    for statement in (
        f"CREATE TABLE partitioned (LIKE {TABLE} INCLUDING DEFAULTS) PARTITION BY RANGE (created_at)",
        f"DROP TABLE {TABLE}",
        f"ALTER TABLE partitioned RENAME TO {TABLE}",
        f"ALTER TABLE {TABLE} ADD PRIMARY KEY (id, created_at)",
        f"CREATE TABLE {TABLE}_default PARTITION OF {TABLE} DEFAULT",
        # With space on the same page, changing a count or a position need not touch the indexes.
        "ALTER TABLE notifications_inbox SET (fillfactor = 50)",
        "ALTER TABLE notifications_acknowledgement SET (fillfactor = 50)",
        # It is a queue: its index of due rows fills with dead entries, however large the table is.
        "ALTER TABLE notifications_send SET (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 20000)",
    ):
        schema_editor.execute(statement)
    for index in model._meta.indexes:
        schema_editor.add_index(model, index)


class Migration(migrations.Migration):
    dependencies = [("notifications", "0001_initial")]

    operations = [migrations.RunPython(partition, migrations.RunPython.noop)]
