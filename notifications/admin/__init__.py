# ruff: noqa: F401
from notifications.admin import (
    categories,
    contents,
    emails,
    inboxes,
    plain_lists,
    revisions,
    schedules,
    sends,
    tenants,
    types,
)
