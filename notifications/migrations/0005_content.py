from django.conf import settings
from django.db import migrations, models

import core.ids


class Migration(migrations.Migration):
    dependencies = [
        ("notifications", "0004_page_outcomes"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Content",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=core.ids.new_id,
                        editable=False,
                        help_text="Its send's, as a rule.",
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "send",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        help_text="Empty if it was imported. Sends are not kept as long as notifications.",
                        null=True,
                        on_delete=models.DO_NOTHING,
                        related_name="+",
                        to="notifications.send",
                        to_field="id",
                    ),
                ),
                ("type", models.CharField(max_length=64)),
                (
                    "actor",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=models.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("entity_type", models.CharField(blank=True, max_length=64)),
                ("entity_id", models.CharField(blank=True, max_length=128, null=True)),
                ("entity_title", models.CharField(blank=True, max_length=500)),
                ("entity_url", models.CharField(blank=True, max_length=2000)),
                (
                    "message",
                    models.TextField(blank=True, help_text="Its own wording, in place of the type's."),
                ),
                (
                    "room",
                    models.CharField(blank=True, help_text="If a room was the audience.", max_length=161),
                ),
                ("urgent", models.BooleanField(default=False)),
                ("data", models.JSONField(blank=True, default=dict)),
            ],
        ),
        # Not in the options above: Django would then note this migration as done in a later transaction.
        migrations.AddIndex(
            "content",
            models.Index(
                condition=models.Q(("entity_id__isnull", False)),
                fields=["entity_id", "entity_type", "actor"],
                name="content_by_entity",
            ),
        ),
        migrations.AddIndex(
            "content",
            models.Index(
                condition=models.Q(("actor__isnull", False)), fields=["actor"], name="content_by_actor"
            ),
        ),
        migrations.AddField(
            model_name="retraction",
            name="reached",
            field=models.UUIDField(
                blank=True, help_text="The last content that has been dealt with.", null=True
            ),
        ),
        # The next migration keeps its place here, and the one after that drops it.
        migrations.RunSQL(
            "CREATE TABLE notifications_upgrade (step text PRIMARY KEY, reached text NOT NULL, copied bigint NOT NULL)"
        ),
    ]
