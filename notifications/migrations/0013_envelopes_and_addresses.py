"""A send may go to an address, have an envelope, and expire. A tenant may have a sender."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("notifications", "0012_fewer_inbox_indexes"),
    ]

    operations = [
        migrations.CreateModel(
            name="Envelope",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        editable=False, help_text="Its send's.", primary_key=True, serialize=False
                    ),
                ),
                ("fields", models.JSONField(help_text="The sender, Reply-To, cc, bcc and headers.")),
                ("attachments", models.JSONField(help_text="Each has its content in base64.")),
                ("size", models.IntegerField(help_text="Of the attachments together, in bytes.")),
            ],
        ),
        migrations.CreateModel(
            name="Expiry",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        editable=False, help_text="Its content's.", primary_key=True, serialize=False
                    ),
                ),
                ("due_at", models.DateTimeField(db_index=True)),
            ],
            options={
                "verbose_name_plural": "expiries",
            },
        ),
        migrations.AddField(
            model_name="content",
            name="enclosures",
            field=models.UUIDField(
                blank=True,
                help_text="A digest of its email's attachments, cc and bcc, if it has any.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="content",
            name="expires_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="tenant",
            name="email_from",
            field=models.CharField(
                blank=True,
                db_default="",
                help_text="As in: Acme <hello@acme.example>",
                max_length=400,
                verbose_name="sender of email",
            ),
        ),
        migrations.AddField(
            model_name="tenant",
            name="email_reply_to",
            field=models.CharField(
                blank=True, db_default="", max_length=400, verbose_name="Reply-To of email"
            ),
        ),
        migrations.CreateModel(
            name="AddressRecipient",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("recipient_id", models.CharField(db_index=True, max_length=128)),
                ("address", models.CharField(max_length=254)),
                ("locale", models.CharField(max_length=35)),
                ("timezone", models.CharField(max_length=64)),
                (
                    "send",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="notifications.send",
                        to_field="id",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("send", "recipient_id"), name="address_once")
                ],
            },
        ),
    ]
