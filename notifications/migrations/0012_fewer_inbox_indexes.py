"""Changes indexes while the site is up. The inbox's old index goes last, once its successor is there."""

from django.db import migrations, models

from core.db.indexes import AddIndexOnline, RemoveIndexOnline


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("notifications", "0011_send_fingerprint")]

    operations = [
        AddIndexOnline(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("state", "sent"), _negated=True),
                fields=["state", "id"],
                name="delivery_by_state",
            ),
        ),
        AddIndexOnline(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("reason", ""), _negated=True),
                fields=["reason", "id"],
                name="delivery_by_reason",
            ),
        ),
        AddIndexOnline(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("channel", "in_app"), _negated=True),
                fields=["channel", "id"],
                name="delivery_by_channel",
            ),
        ),
        AddIndexOnline(
            model_name="notification",
            index=models.Index(
                condition=models.Q(("read_at__isnull", False)),
                fields=["user", "state", "visible_at", "id"],
                name="inbox_read",
            ),
        ),
        AddIndexOnline(
            model_name="send",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)),
                fields=["priority", "send_at", "number"],
                name="send_in_order",
            ),
        ),
        AddIndexOnline(
            model_name="send",
            index=models.Index(
                condition=models.Q(("fingerprint__isnull", False)),
                fields=["fingerprint", "finished_at"],
                name="send_duplicates",
            ),
        ),
        AddIndexOnline(
            model_name="send",
            index=models.Index(
                condition=models.Q(("status", "done"), _negated=True),
                fields=["status", "number"],
                name="send_by_status",
            ),
        ),
        RemoveIndexOnline(model_name="notification", name="inbox_recent"),
    ]
