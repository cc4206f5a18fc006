from typing import Any

from django.db import migrations
from django.db.models import F

from core.db.progress import Progress

BATCH = 1000


def show_readers(apps: Any, schema_editor: Any) -> None:
    """Posts made before now get what a new post's room has."""
    posts, rooms = apps.get_model("community", "Post").objects, apps.get_model("realtime", "Room").objects
    batch = list(posts.order_by("id").values_list("id", "room")[:BATCH])
    progress = Progress("Updating the rooms of posts")
    while batch:
        rooms.filter(key__in=[room for _, room in batch]).update(
            viewers=True, client_events=True, access_version=F("access_version") + 1
        )
        progress.add(len(batch))
        batch = list(posts.filter(id__gt=batch[-1][0]).order_by("id").values_list("id", "room")[:BATCH])


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("community", "0001_initial"), ("realtime", "0005_kinds_and_features")]
    operations = [migrations.RunPython(show_readers, migrations.RunPython.noop)]
