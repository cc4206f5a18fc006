from notifications.admin import (
    categories,
    contents,
    emails,
    inboxes,
    revisions,
    schedules,
    sends,
    tenants,
    types,
)

__all__ = [
    "categories",
    "contents",
    "emails",
    "inboxes",
    "revisions",
    "schedules",
    "sends",
    "tenants",
    "types",
]
