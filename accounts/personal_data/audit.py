"""What an API key reads of users' private words goes into the admin's log, beside what staff read."""

from collections.abc import Sequence

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import Model

from accounts.models import ApiKey, User
from core import security_log
from core.admin import PRIVATE_READ
from core.ids import new_text_id


def log_private_read(key: ApiKey, rows: Sequence[Model]) -> None:
    if not rows:
        return
    # An entry needs a user, so an inactive one stands for the key. No call can name an id with a slash.
    fields = {"display_name": f"API key {key}"[:150], "password": "!", "is_active": False}
    reader, _ = User.objects.get_or_create(id=f"key/{key.id}", defaults={"username": new_text_id(), **fields})
    LogEntry.objects.bulk_create(
        LogEntry(
            user=reader,
            content_type=ContentType.objects.get_for_model(row),
            object_id=str(row.pk),
            object_repr=f"{row._meta.verbose_name} {row.pk}",
            action_flag=CHANGE,
            change_message=PRIVATE_READ,
        )
        for row in rows
    )
    for row in rows:
        security_log.logger.warning(
            "A key read private content: key=%s model=%s id=%s", key.prefix, row._meta.label, row.pk
        )
