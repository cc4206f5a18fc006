"""Records the requests that were declined in direct chats, and builds indexes while the tables are in use."""

from typing import Any

from django.db import migrations, models

from core.db.batches import in_batches
from core.db.indexes import AddIndexOnline


def record_declines(apps: Any, schema_editor: Any) -> None:
    decline = apps.get_model("chat", "Decline")
    declined = apps.get_model("chat", "Member").objects.filter(standing="declined", asked_by__isnull=False)
    for members in in_batches(declined):
        rows = [decline(user_id=member.user_id, other_id=member.asked_by_id) for member in members]
        decline.objects.bulk_create(rows, ignore_conflicts=True)


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("chat", "0010_cards_and_streams")]
    operations = [
        migrations.RunPython(record_declines, migrations.RunPython.noop),
        AddIndexOnline(
            model_name="chat",
            index=models.Index(
                condition=models.Q(("tenant", ""), _negated=True),
                fields=["tenant", "id"],
                name="chat_by_tenant",
            ),
        ),
        AddIndexOnline(
            model_name="chat",
            index=models.Index(
                condition=models.Q(("titled_by__isnull", False)), fields=["titled_by"], name="chat_by_titler"
            ),
        ),
        AddIndexOnline(
            model_name="member",
            index=models.Index(
                condition=models.Q(("archived", True)), fields=["chat"], name="member_archived"
            ),
        ),
    ]
