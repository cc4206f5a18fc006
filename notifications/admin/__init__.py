# ruff: noqa: F401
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
