"""The tables whose admin is only a list that can be searched."""

from django.contrib import admin

from core.admin import ReadOnlyAdmin
from notifications import models
from notifications.transports import models as outbound

# Each has its columns, and the fields that a search looks in.
_LISTS = {
    models.AccessLoss: (["id", "due_at"], ["=id"]),
    models.Acknowledgement: (["user", "seq"], ["=user"]),
    models.Expiry: (["id", "due_at"], ["=id"]),
    models.Mute: (["id", "user", "kind", "target", "except_types", "until"], ["=user", "target"]),
    models.Preference: (
        ["user", "in_app_enabled", "quiet_hours_start", "quiet_hours_end", "paused_until"],
        ["=user"],
    ),
    models.RecipientPage: (["id", "send_id"], ["=send"]),
    models.Retraction: (
        ["id", "entity_type", "entity_id", "cancel_key", "type", "actor_id", "due_at"],
        ["=entity_id", "=cancel_key"],
    ),
    models.TenantInbox: (["id", "user", "tenant", "unread_count"], ["=user", "=tenant"]),
    models.TenantPreference: (["id", "user", "tenant"], ["=user", "tenant"]),
    models.Throttle: (["id", "user", "type", "expires_at"], ["=user", "type"]),
    models.ZoneChange: (["user", "timezone", "created_at"], ["=user"]),
    outbound.Badge: (["device_id", "user_id", "count", "due_at"], ["=user_id"]),
    outbound.LastOutcome: (["user_id", "channel", "state", "reason", "at"], ["=user_id"]),
    outbound.RecentSms: (["user_id", "at", "stopped_number"], ["=user_id"]),
    outbound.Reinstatement: (["digest", "at"], ["=digest"]),
}

for model, (columns, searched) in _LISTS.items():
    admin.site.register(model, ReadOnlyAdmin, list_display=columns, search_fields=searched)
