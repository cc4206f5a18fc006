from django.db import migrations, models
from django.db.models.functions import Left, Substr
from django.db.models.lookups import Exact


class Migration(migrations.Migration):
    dependencies = [("realtime", "0002_epoch_and_storage")]

    operations = [
        migrations.AddField(
            model_name="room",
            name="unread_count",
            field=models.IntegerField(db_default=0, default=0, help_text="Of that user's notifications."),
        ),
        migrations.AddField(
            model_name="room",
            name="user_id",
            field=models.GeneratedField(
                db_persist=True,
                expression=models.Case(models.When(Exact(Left("key", 5), "user:"), Substr("key", 6))),
                help_text="Whose own room it is.",
                output_field=models.CharField(max_length=128, null=True),
            ),
        ),
        migrations.AddIndex(
            model_name="room",
            index=models.Index(
                condition=models.Q(("user_id__isnull", False)), fields=["user_id"], name="room_by_user"
            ),
        ),
    ]
