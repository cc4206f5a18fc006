from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("belfry_client", "0001_initial")]

    operations = [
        migrations.AlterField(
            model_name="outboxentry",
            name="call",
            field=models.CharField(
                choices=[
                    ("notify", "Notify"),
                    ("retract", "Retract"),
                    ("put_user", "Put User"),
                    ("end_session", "End Session"),
                ],
                max_length=20,
            ),
        ),
    ]
