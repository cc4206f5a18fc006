import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import core.ids
import notifications.models.preferences
import notifications.models.types


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Acknowledgement",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("seq", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Inbox",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("unread_count", models.IntegerField(default=0)),
            ],
            options={
                "verbose_name_plural": "inboxes",
            },
        ),
        migrations.CreateModel(
            name="NotificationType",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                (
                    "label",
                    models.CharField(blank=True, help_text="Its name in the settings.", max_length=100),
                ),
                ("template", models.CharField(help_text="Such as: {actor} shipped {title}", max_length=500)),
                (
                    "translations",
                    models.JSONField(
                        blank=True, default=dict, help_text="A template for each other language."
                    ),
                ),
                (
                    "priority",
                    models.SmallIntegerField(
                        choices=[(0, "Critical"), (1, "High"), (2, "Normal"), (3, "Low")], default=2
                    ),
                ),
                ("grouped", models.BooleanField(default=False, help_text="Those on one entity read as one.")),
                (
                    "channels",
                    models.JSONField(
                        blank=True,
                        default=notifications.models.types.in_app_only,
                        help_text="On unless the user says otherwise.",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Preference",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="preference",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("muted_types", models.JSONField(blank=True, default=list)),
                ("in_app_enabled", models.BooleanField(default=True)),
                (
                    "channels",
                    models.JSONField(
                        blank=True,
                        default=dict,
                        help_text='The choices made, as in {"like": {"push": true}}.',
                    ),
                ),
                ("quiet_hours_start", models.TimeField(blank=True, null=True)),
                ("quiet_hours_end", models.TimeField(blank=True, null=True)),
                ("paused_until", models.DateTimeField(blank=True, null=True)),
                (
                    "email_frequency",
                    models.CharField(
                        choices=[
                            ("immediate", "Right away"),
                            ("daily", "Daily digest"),
                            ("weekly", "Weekly digest"),
                            ("never", "Never"),
                        ],
                        default="immediate",
                        max_length=10,
                    ),
                ),
                ("digest_time", models.TimeField(default=notifications.models.preferences.morning)),
                ("digest_weekday", models.SmallIntegerField(default=0, help_text="0 is Monday.")),
                (
                    "push_content",
                    models.BooleanField(default=True, help_text="Off: a push does not say what it is about."),
                ),
                ("sound", models.BooleanField(default=False)),
                ("read_receipts", models.BooleanField(default=True)),
            ],
        ),
        migrations.CreateModel(
            name="Retraction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entity_type", models.CharField(max_length=64)),
                ("entity_id", models.CharField(db_index=True, max_length=128)),
                ("type", models.CharField(blank=True, max_length=64)),
                ("actor_id", models.CharField(blank=True, max_length=128)),
                ("last_send", models.BigIntegerField(help_text="Sends with a higher number are left alone.")),
                ("due_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Send",
            fields=[
                ("type", models.CharField(max_length=64)),
                ("entity_type", models.CharField(blank=True, max_length=64)),
                ("entity_id", models.CharField(blank=True, max_length=128, null=True)),
                ("entity_title", models.CharField(blank=True, max_length=500)),
                ("entity_url", models.CharField(blank=True, max_length=2000)),
                (
                    "message",
                    models.TextField(blank=True, help_text="Its own wording, in place of the type's."),
                ),
                ("data", models.JSONField(blank=True, default=dict)),
                (
                    "room",
                    models.CharField(blank=True, help_text="If a room was the audience.", max_length=161),
                ),
                ("urgent", models.BooleanField(default=False)),
                (
                    "number",
                    models.BigAutoField(
                        help_text="The order of acceptance, on no server's clock.",
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("id", models.UUIDField(default=core.ids.new_id, editable=False, unique=True)),
                ("dedupe_key", models.CharField(blank=True, max_length=255)),
                ("everyone", models.BooleanField(default=False)),
                (
                    "recipients",
                    models.JSONField(blank=True, default=list, help_text="The next of those listed."),
                ),
                (
                    "reached",
                    models.CharField(
                        blank=True,
                        help_text="For a room or everyone: the last id dealt with.",
                        max_length=128,
                    ),
                ),
                (
                    "priority",
                    models.SmallIntegerField(
                        choices=[(0, "Critical"), (1, "High"), (2, "Normal"), (3, "Low")], default=2
                    ),
                ),
                ("lane", models.SmallIntegerField(default=0, help_text="The lowest goes first.")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("cancelled", "Cancelled"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        blank=True, help_text="Why it was cancelled, or last failed.", max_length=100
                    ),
                ),
                ("attempts", models.SmallIntegerField(default=0, help_text="Failures of the current chunk.")),
                ("request_id", models.CharField(blank=True, max_length=64)),
                ("total", models.IntegerField(default=0)),
                ("online", models.IntegerField(default=0)),
                ("offline", models.IntegerField(default=0)),
                ("deduplicated", models.IntegerField(default=0)),
                ("skipped", models.IntegerField(default=0)),
                ("held", models.IntegerField(default=0)),
                ("failed", models.IntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("send_at", models.DateTimeField(blank=True, null=True)),
                (
                    "due_at",
                    models.DateTimeField(blank=True, help_text="Empty once it is finished.", null=True),
                ),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "actor",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RecipientPage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("user_ids", models.JSONField()),
                (
                    "send",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pages",
                        to="notifications.send",
                        to_field="id",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Notification",
            fields=[
                ("type", models.CharField(max_length=64)),
                ("entity_type", models.CharField(blank=True, max_length=64)),
                ("entity_id", models.CharField(blank=True, max_length=128, null=True)),
                ("entity_title", models.CharField(blank=True, max_length=500)),
                ("entity_url", models.CharField(blank=True, max_length=2000)),
                (
                    "message",
                    models.TextField(blank=True, help_text="Its own wording, in place of the type's."),
                ),
                ("data", models.JSONField(blank=True, default=dict)),
                (
                    "room",
                    models.CharField(blank=True, help_text="If a room was the audience.", max_length=161),
                ),
                ("urgent", models.BooleanField(default=False)),
                (
                    "id",
                    models.UUIDField(
                        default=core.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "fingerprint",
                    models.UUIDField(editable=False, help_text="Equal for duplicates.", null=True),
                ),
                (
                    "group",
                    models.UUIDField(
                        editable=False, help_text="Equal for those that read as one.", null=True
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("visible", "Visible"),
                            ("held", "Held"),
                            ("snoozed", "Snoozed"),
                            ("archived", "Archived"),
                            ("unlisted", "Unlisted"),
                        ],
                        default="visible",
                        max_length=10,
                    ),
                ),
                (
                    "seq",
                    models.BigIntegerField(
                        default=0, help_text="Of the event that made it visible; 0 if none did."
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "visible_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="Its place in the inbox."
                    ),
                ),
                (
                    "due_at",
                    models.DateTimeField(blank=True, help_text="When its hold or snooze ends.", null=True),
                ),
                ("seen_at", models.DateTimeField(blank=True, null=True)),
                ("read_at", models.DateTimeField(blank=True, null=True)),
                (
                    "actor",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="notifications",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "send",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        help_text="The last one that wrote it. Sends are not kept as long as notifications.",
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="notifications.send",
                        to_field="id",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "reference",
                    models.CharField(
                        blank=True,
                        db_default="",
                        help_text="What it is about, if not a notification.",
                        max_length=200,
                    ),
                ),
                ("type", models.CharField(max_length=64)),
                ("channel", models.CharField(max_length=20)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("skipped", "Skipped"),
                            ("held", "Held"),
                            ("stored", "Stored"),
                            ("sent", "Sent"),
                            ("acknowledged", "Acknowledged"),
                            ("failed", "Failed"),
                        ],
                        max_length=12,
                    ),
                ),
                ("reason", models.CharField(blank=True, db_default="", max_length=40)),
                (
                    "detail",
                    models.CharField(
                        blank=True, db_default="", help_text="Never a user's text.", max_length=200
                    ),
                ),
                ("attempts", models.SmallIntegerField(db_default=0, default=0)),
                (
                    "seq",
                    models.BigIntegerField(
                        blank=True, help_text="Of the event that told the user's sockets.", null=True
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "due_at",
                    models.DateTimeField(
                        blank=True, help_text="For transports: when to try next.", null=True
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="deliveries",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "notification",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="deliveries",
                        to="notifications.notification",
                    ),
                ),
                (
                    "send",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="deliveries",
                        to="notifications.send",
                        to_field="id",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "deliveries",
            },
        ),
        migrations.CreateModel(
            name="Mute",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(choices=[("entity", "Entity"), ("room", "Room")], max_length=6)),
                (
                    "target",
                    models.CharField(help_text="A room's name, or an entity as type:id.", max_length=200),
                ),
                (
                    "entity_type",
                    models.CharField(blank=True, help_text="It may hold a colon.", max_length=64),
                ),
                ("until", models.DateTimeField(blank=True, null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="mutes",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("user", "target"), name="mute_once")],
            },
        ),
        migrations.AddIndex(
            model_name="send",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)),
                fields=["lane", "due_at", "number"],
                name="send_due",
            ),
        ),
        migrations.AddIndex(
            model_name="send",
            index=models.Index(
                condition=models.Q(("entity_id__isnull", False)),
                fields=["entity_id", "entity_type", "actor"],
                name="send_by_entity",
            ),
        ),
        migrations.AddIndex(
            model_name="send",
            index=models.Index(
                condition=models.Q(("actor__isnull", False)), fields=["actor"], name="send_by_actor"
            ),
        ),
        migrations.AddIndex(
            model_name="send",
            index=models.Index(
                condition=models.Q(("finished_at__isnull", False)),
                fields=["finished_at"],
                name="send_finished",
            ),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(fields=["user", "state", "visible_at", "id"], name="notification_recent"),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(
                condition=models.Q(("read_at__isnull", True)),
                fields=["user", "state", "visible_at", "id"],
                name="notification_unread",
            ),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(
                fields=["user", "state", "type", "visible_at", "id"], name="notification_by_type"
            ),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(
                condition=models.Q(("group__isnull", False)),
                fields=["group", "user", "state", "visible_at", "id"],
                name="notification_by_group",
            ),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(
                condition=models.Q(("fingerprint__isnull", False)),
                fields=["fingerprint", "user"],
                name="notification_duplicates",
            ),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(
                condition=models.Q(("entity_id__isnull", False)),
                fields=["entity_id", "entity_type", "actor"],
                name="notification_by_entity",
            ),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(
                condition=models.Q(("actor__isnull", False)), fields=["actor"], name="notification_by_actor"
            ),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)),
                fields=["due_at", "user"],
                name="notification_due",
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["user", "id"], name="delivery_by_user"),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["send", "id"], name="delivery_by_send"),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["notification"], name="delivery_by_notification"),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="delivery_due"
            ),
        ),
    ]
