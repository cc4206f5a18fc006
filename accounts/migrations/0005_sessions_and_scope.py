from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations
from django.utils import timezone
from django.utils.crypto import salted_hmac

from core.db.batches import in_batches
from core.db.progress import Progress

_RELEASED_SCOPES = {"users", "tokens", "notifications", "rooms", "chat", "connections", "webhooks", "metrics"}


def grant_reports(apps: Any, schema_editor: Any) -> None:
    """A key that could do everything still can."""
    for key in apps.get_model("accounts", "ApiKey").objects.all():
        if key.scopes and set(key.scopes) >= _RELEASED_SCOPES:
            key.scopes = sorted({*key.scopes, "reports"})
            key.save(update_fields=["scopes"])


def list_sessions(apps: Any, schema_editor: Any) -> None:
    """So that a browser that was lost before the upgrade can be logged out after it."""
    login, users = apps.get_model("accounts", "Login"), apps.get_model("accounts", "User").objects
    sessions = apps.get_model("sessions", "Session").objects.filter(expire_date__gt=timezone.now())
    progress = Progress("Listing logins")
    for batch in in_batches(sessions):
        held = [(each, SessionStore().decode(each.session_data)) for each in batch]
        owners = users.in_bulk({data.get("_auth_user_id", "") for _, data in held})
        login.objects.bulk_create(
            (
                login(
                    id=data["login_id"],
                    user=user,
                    stamp=user.stamp,
                    session_key=session.session_key,
                    created_at=session.expire_date - timedelta(seconds=settings.SESSION_COOKIE_AGE),
                    expires_at=session.expire_date,
                )
                for session, data in held
                if (user := owners.get(data.get("_auth_user_id"))) and _is_valid(data, user)
            ),
            ignore_conflicts=True,
        )
        progress.add(len(batch))


def _is_valid(data: dict[str, str], user: Any) -> bool:
    proof = salted_hmac("accounts.User.session", f"{user.password}:{user.stamp}", algorithm="sha256")
    return "login_id" in data and data.get("_auth_user_hash") == proof.hexdigest()


class Migration(migrations.Migration):
    dependencies = [("accounts", "0004_logins"), ("sessions", "0001_initial")]

    operations = [
        migrations.RunPython(grant_reports, migrations.RunPython.noop),
        migrations.RunPython(list_sessions, migrations.RunPython.noop),
    ]
