"""Adds an index while the site is up."""

from django.db import migrations, models

from core.db.indexes import AddIndexOnline


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("accounts", "0009_names_of_the_blocked")]

    operations = [
        AddIndexOnline(model_name="user", index=models.Index(fields=["timezone"], name="user_by_timezone")),
    ]
