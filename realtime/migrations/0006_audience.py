from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("realtime", "0005_kinds_and_features")]

    operations = [
        migrations.AddField(
            model_name="room",
            name="audience",
            field=models.CharField(
                blank=True,
                choices=[("own", "Own"), ("parent", "Parent")],
                db_default="",
                default="",
                help_text="A send to it reaches its own members. With Parent, it goes to the parent if it has none.",
                max_length=10,
            ),
        ),
    ]
