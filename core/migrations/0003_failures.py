from collections.abc import Callable
from typing import Any

import django.utils.timezone
from django.db import migrations, models


def rename_permissions(old: str, new: str) -> Callable[[Any, Any], None]:
    def rename(apps: Any, schema_editor: Any) -> None:
        ours = apps.get_model("auth", "Permission").objects.filter(content_type__app_label="core")
        for action in ("add", "change", "delete", "view"):
            ours.using(schema_editor.connection.alias).filter(
                codename=f"{action}_{old.replace(' ', '')}"
            ).update(codename=f"{action}_{new.replace(' ', '')}", name=f"Can {action} {new}")

    return rename


class Migration(migrations.Migration):
    dependencies = [("auth", "0012_alter_user_first_name_max_length"), ("core", "0002_bulk_jobs")]

    operations = [
        migrations.CreateModel(
            name="Failure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=50)),
                (
                    "key",
                    models.CharField(
                        help_text="The primary key of the row.", max_length=50, verbose_name="row"
                    ),
                ),
                ("error", models.CharField(help_text="The worker's log has the traceback.", max_length=100)),
                ("attempts", models.SmallIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "retry_at",
                    models.DateTimeField(
                        blank=True,
                        db_index=True,
                        help_text="Empty once it has failed and waits for a replay.",
                        null=True,
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("kind", "key"), name="one_failure_per_row")]
            },
        ),
        # The column stays in the database, because workers of release 0.2.0 use it during an upgrade.
        migrations.AlterField(
            "bulkjob", "error", models.CharField(blank=True, db_default="", max_length=100)
        ),
        migrations.SeparateDatabaseAndState(state_operations=[migrations.RemoveField("bulkjob", "error")]),
        migrations.AlterModelTable("chore", "core_chore"),
        migrations.RenameModel("Chore", "PeriodicTask"),
        migrations.RunPython(
            rename_permissions("chore", "periodic task"), rename_permissions("periodic task", "chore")
        ),
    ]
