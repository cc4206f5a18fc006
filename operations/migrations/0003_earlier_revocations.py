import hashlib
from itertools import islice
from typing import Any

from django.db import migrations
from django.db.models import Max


def record_earlier(apps: Any, schema_editor: Any) -> None:
    """Starts the record with what has been revoked so far, which an older backup may not know of."""

    def rows(model: str) -> Any:
        return apps.get_model(model).objects.using(schema_editor.connection.alias)

    def record(kind: str, found: Any, *, of_users: bool = False, detail: str | None = None) -> None:
        ids = map(str, found.values_list("id", flat=True).iterator())
        subjects = (hashlib.sha256(user_id.encode()).hexdigest() for user_id in ids) if of_users else ids
        while batch := list(islice(subjects, 1000)):
            rows("operations.Revocation").create(kind=kind, subjects=batch, detail=detail)

    record("key", rows("accounts.ApiKey").exclude(revoked_at=None))
    record("all_logins", rows("accounts.User").exclude(revoked_at=None), of_users=True)
    record("deactivated", rows("accounts.User").filter(is_active=False), of_users=True)
    if last := rows("accounts.EndedLogin").aggregate(last=Max("expires_at"))["last"]:
        record("login", rows("accounts.EndedLogin"), detail=last.isoformat())


class Migration(migrations.Migration):
    dependencies = [
        ("operations", "0002_revocations_and_heartbeat"),
        ("accounts", "0006_avatar_phone_data"),
    ]

    operations = [migrations.RunPython(record_earlier, migrations.RunPython.noop)]
