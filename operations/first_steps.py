"""The steps from a new installation to its first notification, for the admin's first page."""

import shlex

from django.db.models import Q
from django.http import HttpRequest

from accounts.models import ApiKey
from core.http.paths import under_prefix
from core.text.jsontext import Json, dumps
from notifications import catalog
from notifications.models import Notification, Send

_MOST_SENDS = 10  # An installation with more is in use, whoever read them.


def first_steps(request: HttpRequest) -> Json | None:
    """Returns which steps are done, or None once they are needed no more."""
    if not request.user.is_superuser:
        return None
    sends = Send.objects.values("pk")[: _MOST_SENDS + 1].count()
    mine = Notification.objects.filter(user=str(request.user.pk))
    if sends > _MOST_SENDS or mine.exclude(Q(seen_at=None, read_at=None)).exists():
        return None
    body = {"type": catalog.SYSTEM, "message": "Hello from Belfry", "recipients": [request.user.pk]}
    command = [
        f"curl {shlex.quote(request.build_absolute_uri(under_prefix('/api/v1/notifications')))}",
        '-H "Authorization: Bearer $BELFRY_API_KEY"',
        '-H "Content-Type: application/json"',
        f"-d {shlex.quote(dumps(body).decode())}",
    ]
    return {
        "has_key": ApiKey.objects.filter(revoked_at=None).exists(),
        "has_sent": mine.exists(),
        "command": " \\\n  ".join(command),
    }
