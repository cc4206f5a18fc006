"""Content leaves the tables of sends and notifications, and unread counts move into the rooms.

`_store_once` moves the data.
"""

from django.conf import settings
from django.db import migrations, models

from notifications.migrations import _store_once

TEXTS = ["entity_type", "entity_id", "entity_title", "entity_url", "message", "data", "room"]
OLD_INDEXES = ["recent", "unread", "by_type", "by_group", "duplicates", "by_entity", "by_actor", "due"]
IN_ORDER = ["visible_at", "id"]


def index(name: str, fields: list[str], **condition: bool) -> migrations.AddIndex:
    where = models.Q(**condition) if condition else None
    return migrations.AddIndex("notification", models.Index(fields=fields, name=name, condition=where))


class Migration(migrations.Migration):
    atomic = False

    dependencies = [
        ("notifications", "0005_content"),
        ("realtime", "0003_unread_count"),
        ("transports", "0002_is_summary"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                *[migrations.RemoveIndex("send", name) for name in ("send_by_entity", "send_by_actor")],
                *[migrations.RemoveField("send", name) for name in (*TEXTS, "type", "actor", "urgent")],
                migrations.AddField(
                    "send",
                    "content",
                    models.ForeignObject(
                        editable=False,
                        from_fields=["id"],
                        on_delete=models.DO_NOTHING,
                        related_name="+",
                        to="notifications.content",
                        to_fields=["id"],
                    ),
                ),
                *[migrations.RemoveIndex("notification", f"notification_{name}") for name in OLD_INDEXES],
                *[migrations.RemoveField("notification", name) for name in (*TEXTS, "send")],
                migrations.AddField(
                    "notification",
                    "content",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=models.DO_NOTHING,
                        related_name="notifications",
                        to="notifications.content",
                    ),
                ),
                migrations.AlterField(
                    "notification",
                    "urgent",
                    models.BooleanField(default=False, help_text="Its send was, or a duplicate of it."),
                ),
                migrations.AddField(
                    "notification", "delivery_id", models.BigIntegerField(editable=False, null=True)
                ),
                migrations.AddField(
                    "notification", "was_online", models.BooleanField(editable=False, null=True)
                ),
                migrations.AddField(
                    "notification",
                    "unread_then",
                    models.IntegerField(
                        editable=False, help_text="The count that its event carries.", null=True
                    ),
                ),
                index("inbox_recent", ["user", "state", *IN_ORDER]),
                index("inbox_unread", ["user", "state", *IN_ORDER], read_at__isnull=True),
                index("inbox_by_type", ["user", "state", "type", *IN_ORDER]),
                index("inbox_by_group", ["group", "user", "state", *IN_ORDER], group__isnull=False),
                index("inbox_duplicates", ["fingerprint", "user"], fingerprint__isnull=False),
                index("inbox_due", ["due_at", "user"], due_at__isnull=False),
                index("inbox_by_content", ["content", "delivery_id"]),
                index("inbox_events", ["user", "seq"], delivery_id__isnull=False),
                index("inbox_deliveries", ["delivery_id"], delivery_id__isnull=False),
                migrations.DeleteModel("Inbox"),
                migrations.CreateModel(
                    name="Inbox",
                    fields=[
                        (
                            "user",
                            models.OneToOneField(
                                db_constraint=False,
                                on_delete=models.DO_NOTHING,
                                primary_key=True,
                                related_name="+",
                                serialize=False,
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        ("unread_count", models.IntegerField(default=0)),
                    ],
                    options={"verbose_name_plural": "inboxes", "db_table": "realtime_room", "managed": False},
                ),
            ]
        ),
        migrations.RunPython(_store_once.run),
    ]
