"""Adds categories, and makes each type's present wording its revision 1."""

from typing import Any

import django.utils.timezone
from django.db import migrations, models


def keep_first_revisions(apps: Any, schema_editor: Any) -> None:
    revisions = apps.get_model("notifications", "TypeRevision").objects
    for row in apps.get_model("notifications", "NotificationType").objects.values():
        revisions.create(type=row["key"], number=1, definition=row)


class Migration(migrations.Migration):
    dependencies = [
        ("notifications", "0014_delivered"),
    ]

    operations = [
        migrations.CreateModel(
            name="Category",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                (
                    "label",
                    models.CharField(blank=True, help_text="Its name in the settings.", max_length=100),
                ),
                (
                    "translations",
                    models.JSONField(blank=True, default=dict, help_text='As in {"de": "Abrechnung"}.'),
                ),
            ],
            options={
                "verbose_name_plural": "categories",
            },
        ),
        migrations.CreateModel(
            name="TypeRevision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("type", models.CharField(max_length=64)),
                ("number", models.IntegerField()),
                ("definition", models.JSONField(help_text="The fields of its NotificationType.")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.AddField(
            model_name="content",
            name="revision",
            field=models.IntegerField(
                db_default=1,
                default=None,
                help_text="Its type's, or 0 for a built-in type's own wording.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="mute",
            name="except_types",
            field=models.JSONField(blank=True, db_default=[], default=list, help_text="These still arrive."),
        ),
        migrations.AddField(
            model_name="notificationtype",
            name="batch_key",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                help_text="What a batch is about, in place of the entity. Such as: {data.project}",
                max_length=500,
            ),
        ),
        migrations.AddField(
            model_name="notificationtype",
            name="category",
            field=models.CharField(
                blank=True, db_default="", default="", help_text="A key, such as billing.", max_length=64
            ),
        ),
        migrations.AddField(
            model_name="notificationtype",
            name="digest",
            field=models.BooleanField(
                blank=True, help_text="Whether its email waits for the user's digest.", null=True
            ),
        ),
        migrations.AddField(
            model_name="notificationtype",
            name="listed",
            field=models.BooleanField(blank=True, help_text="Whether the settings pages show it.", null=True),
        ),
        migrations.AddField(
            model_name="notificationtype",
            name="revision",
            field=models.IntegerField(db_default=1, default=1, editable=False),
        ),
        migrations.AddField(
            model_name="preference",
            name="categories",
            field=models.JSONField(
                blank=True,
                db_default={},
                default=dict,
                help_text='The same, as in {"billing": {"push": true}}.',
            ),
        ),
        migrations.AddField(
            model_name="tenant",
            name="categories",
            field=models.JSONField(
                blank=True,
                db_default={},
                default=dict,
                help_text='Defaults, as in {"billing": {"push": true}}.',
            ),
        ),
        migrations.AddField(
            model_name="tenantpreference",
            name="categories",
            field=models.JSONField(blank=True, db_default={}, default=dict),
        ),
        migrations.AddConstraint(
            model_name="typerevision",
            constraint=models.UniqueConstraint(fields=("type", "number"), name="type_revision_once"),
        ),
        migrations.RunPython(keep_first_revisions, migrations.RunPython.noop),
    ]
