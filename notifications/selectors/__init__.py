"""Every read of notifications, for the REST API, the pages and the admin alike."""

# ruff: noqa: F401
from notifications.describing import describe, describe_all
from notifications.selectors.inbox import inbox_page, inbox_rows, notification_for, unread_count
from notifications.selectors.preferences import describe_mute, describe_preferences, mutes_of, preference_of
from notifications.selectors.sends import deliveries, describe_delivery, describe_send, send_by_id
from notifications.selectors.tenants import (
    describe_branding,
    describe_tenant,
    tenant_by_id,
    tenant_for,
    tenant_names,
    tenants_of,
)
from notifications.selectors.types import (
    category_by_key,
    describe_category,
    describe_type,
    describe_types,
    describe_types_to_user,
)
