from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("transports", "0006_name_private_events"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="webhookcall",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)),
                fields=["webhook", "event", "due_at"],
                name="call_due_by_event",
            ),
        ),
        migrations.AddIndex(
            model_name="webhookcall",
            index=models.Index(
                condition=models.Q(("state", "failed")), fields=["webhook"], name="call_failed"
            ),
        ),
    ]
