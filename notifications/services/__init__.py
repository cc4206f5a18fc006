"""Every change to notifications. The REST API, the pages, the admin and the commands all call these."""

# ruff: noqa: F401
from notifications.services.actions import take_action
from notifications.services.cancelling import cancel_send, replay_send
from notifications.services.categories import define_category, delete_category
from notifications.services.dry_runs import dry_run
from notifications.services.importing import Imported, insert_imported
from notifications.services.inbox import (
    archive,
    delete,
    mark_all_read,
    mark_read,
    mark_seen,
    mark_unread,
    snooze,
    unarchive,
)
from notifications.services.preferences import mute, unmute, update_preferences
from notifications.services.recounting import miscounted, recount
from notifications.services.retracting import retract
from notifications.services.sending import notify, notify_many
from notifications.services.tenants import define_tenant, delete_tenant, update_tenant_preferences
from notifications.services.types import define_type, delete_type
