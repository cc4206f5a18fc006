from typing import Any

from django.db import migrations


def start_epoch(apps: Any, schema_editor: Any) -> None:
    apps.get_model("realtime", "Epoch").objects.using(schema_editor.connection.alias).create(id=1)


def leave_room_for_updates(apps: Any, schema_editor: Any) -> None:
    """Each event updates its room. With space on the same page, PostgreSQL need not touch the indexes."""
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("ALTER TABLE realtime_room SET (fillfactor = 50)")


class Migration(migrations.Migration):
    dependencies = [("realtime", "0001_initial")]

    operations = [
        migrations.RunPython(leave_room_for_updates, migrations.RunPython.noop),
        migrations.RunPython(start_epoch, migrations.RunPython.noop),
    ]
