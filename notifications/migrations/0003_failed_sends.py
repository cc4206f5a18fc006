from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("notifications", "0002_partitions"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddIndex(
            model_name="send",
            index=models.Index(
                condition=models.Q(("status", "failed")), fields=["number"], name="send_failed"
            ),
        ),
    ]
