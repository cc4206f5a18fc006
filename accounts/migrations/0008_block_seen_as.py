from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0007_block_any_id"),
    ]

    operations = [
        migrations.AddField(
            model_name="block",
            name="seen_as",
            field=models.JSONField(
                editable=False,
                help_text="The person's name and picture at that time. The blocker sees no later ones.",
                null=True,
            ),
        ),
    ]
