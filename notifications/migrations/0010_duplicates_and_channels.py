"""Brings what 0.2.0 stored under the rules for duplicates and for a type's channels."""

import hashlib
import json
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import migrations
from django.db.models import Q
from django.utils import timezone

from core.text import jsontext

_BATCH = 500


def _fingerprint(content: Any) -> UUID:
    """A copy of `drafts.fingerprint` as it was when this migration was written."""
    texts = content.message, content.title, content.entity_title, content.entity_url
    words = json.dumps(json.loads(jsontext.dumps([*texts, content.data, content.actions])), sort_keys=True)
    optional = [
        (name, value) for name in ("tenant", "within", "cancel_key") if (value := getattr(content, name))
    ]
    parts = [content.type, content.actor_id, content.entity_type, content.entity_id, words, *optional]
    return UUID(bytes=hashlib.sha256(jsontext.dumps(parts)).digest()[:16])


def renew_fingerprints(apps: Any, schema_editor: Any) -> None:
    """Only a notification that is still in its window can get a duplicate, so the others are left alone."""
    contents, notifications, sends, types = (
        apps.get_model("notifications", name).objects.using(schema_editor.connection.alias)
        for name in ("Content", "Notification", "Send", "NotificationType")
    )
    now, windows = timezone.now(), dict(types.filter(dedupe_window__gt=0).values_list("key", "dedupe_window"))

    def renew(window: float, of_type: Q) -> None:
        since, reached = now - timedelta(seconds=window), 0
        recent = sends.filter(Q(finished_at=None) | Q(finished_at__gte=since), dedupe_key="").order_by(
            "number"
        )
        while batch := dict(recent.filter(number__gt=reached).values_list("number", "id")[:_BATCH]):
            found = contents.filter(of_type, id__in=batch.values())
            for content in found.exclude(type__in=["like", "follow", "group_join"]):
                theirs = notifications.filter(
                    content=content, created_at__gte=since, fingerprint__isnull=False
                )
                theirs.update(fingerprint=_fingerprint(content))
            reached = max(batch)

    renew(settings.BELFRY_DEDUPE_WINDOW, ~Q(type__in=windows))
    for key, window in windows.items():
        renew(window, Q(type=key))


def let_required_emails_go(apps: Any, schema_editor: Any) -> None:
    """A type that listed no channels was stored as if it had listed `in_app`, so the two look alike.

    A required type tells them apart: no user can turn its email on, so nobody wrote one to leave it off.
    """
    types = apps.get_model("notifications", "NotificationType").objects.using(schema_editor.connection.alias)
    meant = [row.key for row in types.filter(required=True) if row.email and row.channels == ["in_app"]]
    types.filter(key__in=meant).update(channels=["in_app", "email"])


class Migration(migrations.Migration):
    atomic = False  # Each statement commits by itself, and repeating one is harmless.
    dependencies = [("notifications", "0009_types_and_tenants")]

    operations = [
        migrations.RunPython(renew_fingerprints, migrations.RunPython.noop),
        migrations.RunPython(let_required_emails_go, migrations.RunPython.noop),
    ]
