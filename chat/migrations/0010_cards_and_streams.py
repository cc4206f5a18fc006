import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("chat", "0009_started_with"),
        ("realtime", "0007_stored_audiences"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Choice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("action", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Decline",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Stream",
            fields=[
                (
                    "message",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="chat.message",
                    ),
                ),
                ("length", models.IntegerField(help_text="Of the text so far, in code points.")),
                ("due_at", models.DateTimeField(help_text="When it fails, unless more text comes.")),
            ],
        ),
        migrations.CreateModel(
            name="StreamPart",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("offset", models.IntegerField()),
                ("text", models.TextField()),
            ],
        ),
        migrations.AddField(
            model_name="chat",
            name="being_deleted",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.AddField(
            model_name="chat",
            name="tenant",
            field=models.CharField(blank=True, db_default="", default="", editable=False, max_length=128),
        ),
        migrations.AddField(
            model_name="chat",
            name="titled_by",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="archived",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="member",
            name="kept_title",
            field=models.CharField(
                blank=True,
                help_text="What they see in place of a title that was written by someone whom they block.",
                max_length=200,
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="message",
            name="actions",
            field=models.JSONField(blank=True, help_text="Its buttons.", null=True),
        ),
        migrations.AddField(
            model_name="message",
            name="data",
            field=models.JSONField(blank=True, help_text="The sender's own, such as a card.", null=True),
        ),
        migrations.AddField(
            model_name="message",
            name="stream",
            field=models.CharField(
                blank=True,
                choices=[("open", "Open"), ("done", "Done"), ("stopped", "Stopped"), ("failed", "Failed")],
                max_length=10,
                null=True,
            ),
        ),
        migrations.AlterField(
            model_name="notice",
            name="kind",
            field=models.CharField(
                choices=[
                    ("custom", "Custom"),
                    ("added", "Added"),
                    ("removed", "Removed"),
                    ("left", "Left"),
                    ("renamed", "Renamed"),
                    ("created", "Created"),
                    ("owner", "Owner"),
                    ("demoted", "Demoted"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="choice",
            name="message",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="choices",
                to="chat.message",
            ),
        ),
        migrations.AddField(
            model_name="choice",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="decline",
            name="other",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="decline",
            name="user",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="stream",
            name="chat",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="chat.chat"
            ),
        ),
        migrations.AddField(
            model_name="stream",
            name="sender",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="streampart",
            name="stream",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="parts",
                to="chat.stream",
            ),
        ),
        migrations.AddConstraint(
            model_name="choice",
            constraint=models.UniqueConstraint(fields=("message", "user"), name="one_choice_a_member"),
        ),
        migrations.AddConstraint(
            model_name="decline",
            constraint=models.UniqueConstraint(fields=("user", "other"), name="declined_once"),
        ),
        migrations.AddConstraint(
            model_name="streampart",
            constraint=models.UniqueConstraint(fields=("stream", "offset"), name="stream_part_once"),
        ),
    ]
