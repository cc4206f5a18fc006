"""Gives each stored block the name and picture that its person has at the upgrade."""

from typing import Any

from django.db import migrations

from core.db.batches import in_batches


def forwards(apps: Any, schema_editor: Any) -> None:
    blocks, users = apps.get_model("accounts", "Block").objects, apps.get_model("accounts", "User").objects
    blocked = users.filter(id__in=blocks.filter(seen_as__isnull=True).values("blocked"))
    for people in in_batches(blocked.values("id", "username", "display_name", "avatar_url")):
        for person in people:
            blocks.filter(blocked=person["id"]).update(seen_as=person)


class Migration(migrations.Migration):
    atomic = False  # Each update commits, and a second run finds only the rest.
    dependencies = [("accounts", "0008_block_seen_as")]
    operations = [migrations.RunPython(forwards, migrations.RunPython.noop)]
