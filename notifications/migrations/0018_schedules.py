import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("notifications", "0017_push_data"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Schedule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=255, unique=True)),
                ("send", models.JSONField(help_text="Its fields, without `recipients` and `except`.")),
                ("start", models.CharField(max_length=19)),
                ("timezone", models.CharField(max_length=64)),
                ("rule", models.CharField(blank=True, max_length=500)),
                (
                    "audience",
                    models.CharField(
                        blank=True, db_index=True, help_text="A room, * for all, or empty.", max_length=161
                    ),
                ),
                ("actor_id", models.CharField(blank=True, db_index=True, max_length=128)),
                (
                    "subject_id",
                    models.CharField(
                        blank=True, db_index=True, help_text="The user who is its entity.", max_length=128
                    ),
                ),
                (
                    "size",
                    models.IntegerField(
                        default=0, help_text="How many it names in `recipients` and `except`."
                    ),
                ),
                (
                    "anchor",
                    models.CharField(
                        help_text="The rule is worked out from this occurrence on.", max_length=19
                    ),
                ),
                (
                    "passed",
                    models.IntegerField(default=0, help_text="The occurrences before the anchor, for COUNT."),
                ),
                ("upcoming", models.JSONField(default=list, help_text="Its next local times.")),
                (
                    "checked_at",
                    models.DateTimeField(help_text="All that was due by this time has been sent."),
                ),
                (
                    "checking_until",
                    models.DateTimeField(blank=True, help_text="Set between a pass's steps.", null=True),
                ),
                ("reached", models.CharField(blank=True, help_text="That pass's last user.", max_length=128)),
                (
                    "due_at",
                    models.DateTimeField(
                        blank=True, db_index=True, help_text="Empty once it has ended.", null=True
                    ),
                ),
                ("error", models.TextField(blank=True, help_text="Why its latest send was refused.")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="ScheduleRecipient",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("recipient_id", models.CharField(max_length=128)),
                (
                    "address",
                    models.JSONField(
                        blank=True, help_text="The recipient's fields, if it is no user.", null=True
                    ),
                ),
                (
                    "left_out",
                    models.BooleanField(db_default=False, default=False, help_text="It is in `except`."),
                ),
                (
                    "last",
                    models.CharField(
                        blank=True, db_default="", help_text="The latest occurrence it got.", max_length=19
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ZoneChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("timezone", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.AddField(
            model_name="send",
            name="by_zone",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="Its schedule has listed those whose local time had come.",
            ),
        ),
        migrations.AddField(
            model_name="send",
            name="schedule",
            field=models.CharField(blank=True, max_length=255, null=True),
        ),
        migrations.AddIndex(
            model_name="schedule",
            index=models.Index(
                condition=models.Q(("due_at", None)), fields=["checked_at"], name="schedule_ended"
            ),
        ),
        migrations.AddField(
            model_name="schedulerecipient",
            name="schedule",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="recipients",
                to="notifications.schedule",
            ),
        ),
        migrations.AddField(
            model_name="zonechange",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="zone_changes",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddIndex(
            model_name="schedulerecipient",
            index=models.Index(fields=["recipient_id"], name="schedules_by_recipient"),
        ),
        migrations.AddConstraint(
            model_name="schedulerecipient",
            constraint=models.UniqueConstraint(
                fields=("schedule", "recipient_id"), name="schedule_recipient_once"
            ),
        ),
    ]
