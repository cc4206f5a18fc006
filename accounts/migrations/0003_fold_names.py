"""Each batch commits by itself. After a kill, the users who have no folded name yet are what is left."""

from typing import Any

from django.db import migrations, transaction

from core.db.progress import Progress

BATCH = 1000


def fold_names(apps: Any, schema_editor: Any) -> None:
    users = apps.get_model("accounts", "User").objects
    left, last = users.filter(folded_username="").order_by("id"), ""
    progress = Progress("Indexing names")
    while True:
        with transaction.atomic():
            if not (batch := list(left.filter(id__gt=last).select_for_update()[:BATCH])):
                return
            users.bulk_create(
                batch,
                update_conflicts=True,
                unique_fields=["id"],
                update_fields=["folded_username", "folded_name"],
            )
        last = batch[-1].id
        progress.add(len(batch))


class Migration(migrations.Migration):
    atomic = False

    dependencies = [("accounts", "0002_folded_names")]

    operations = [migrations.RunPython(fold_names, migrations.RunPython.noop)]
