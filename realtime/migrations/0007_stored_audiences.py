"""A child room without members used to hand its sends to its parent unasked. Those that do so now say it."""

from typing import Any

from django.db import migrations
from django.db.models import Q

_BATCH = 1000


def name_audiences(apps: Any, schema_editor: Any) -> None:
    """Each batch commits by itself, so no room is locked for long. A second run finishes the first."""
    rooms = apps.get_model("realtime", "Room").objects.using(schema_editor.connection.alias)
    for audience, condition in (
        ("own", Q(own_audience=True)),
        ("parent", Q(own_audience=False, parent__isnull=False, member_count=0)),
    ):
        unnamed, reached = rooms.filter(condition, audience="").order_by("key"), ""
        while keys := list(unnamed.filter(key__gt=reached).values_list("key", flat=True)[:_BATCH]):
            unnamed.filter(key__in=keys).update(audience=audience)
            reached = keys[-1]


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("realtime", "0006_audience")]

    operations = [
        migrations.RunPython(name_audiences, migrations.RunPython.noop),
        # The column stays, because processes of 0.2.0 read it until they are restarted. It has a default.
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.RemoveField("room", "own_audience")]
        ),
    ]
