from typing import Any

from django.db import migrations, models

EVENTS = [
    "notification.created",
    "notification.read",
    "notification.action",
    "message.sent",
    "report.created",
    "delivery.failed",
    "user.online",
    "user.offline",
]


def name_events(apps: Any, schema_editor: Any) -> None:
    """A webhook that names no events gets no private text, so those that got everything name it all."""
    webhooks = apps.get_model("transports", "Webhook").objects.using(schema_editor.connection.alias)
    webhooks.filter(events__isnull=True).update(events=EVENTS)


class Migration(migrations.Migration):
    dependencies = [("transports", "0005_badges")]

    operations = [
        migrations.AlterField(
            model_name="webhook",
            name="events",
            field=models.JSONField(
                blank=True, help_text="Empty for all that carry no private text.", null=True
            ),
        ),
        migrations.RunPython(name_events, migrations.RunPython.noop),
    ]
