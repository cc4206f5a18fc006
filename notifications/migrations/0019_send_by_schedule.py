"""Adds an index while the site is up."""

from django.db import migrations, models

from core.db.indexes import AddIndexOnline


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("notifications", "0018_schedules")]

    operations = [
        AddIndexOnline(
            model_name="send",
            index=models.Index(
                condition=models.Q(("schedule__isnull", False)),
                fields=["schedule", "number"],
                name="send_by_schedule",
            ),
        ),
    ]
