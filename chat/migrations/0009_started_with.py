from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("chat", "0008_governed_chats"),
    ]

    operations = [
        migrations.AddField(
            model_name="chat",
            name="started_with",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                editable=False,
                help_text="With a key: a digest of the call that started it.",
                max_length=64,
            ),
        ),
    ]
