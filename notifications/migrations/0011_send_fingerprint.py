"""A large send keeps its fingerprint in its own row."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("notifications", "0010_duplicates_and_channels")]

    operations = [
        migrations.AddField(
            model_name="send",
            name="fingerprint",
            field=models.UUIDField(
                editable=False,
                help_text="A large send keeps it here, and not in each notification.",
                null=True,
            ),
        ),
    ]
