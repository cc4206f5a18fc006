"""Arranges the admin's lists by job. A test fails for a model that has no place here."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Model


class Section(NamedTuple):
    slug: str
    name: str
    purpose: str
    # Each is a model's label. After a colon comes its name here, if its own would be unclear.
    entries: Sequence[str]

    @property
    def names(self) -> dict[str, str]:
        """Returns the name, or an empty text, by the model's label."""
        return {label: name for label, _, name in (entry.partition(": ") for entry in self.entries)}


SECTIONS = (
    Section(
        "activity",
        "Activity",
        "What was sent, and what became of it.",
        [
            "notifications.Send",
            "notifications.Schedule",
            "notifications.Notification",
            "notifications.Delivery",
            "realtime.Event: Room events",
            "operations.RefusedCall: Refused API calls",
            "core.Failure: Failed background work",
        ],
    ),
    Section(
        "people",
        "People",
        "Users, how they can be reached, and where they belong.",
        [
            "accounts.User",
            "transports.Device",
            "notifications.Preference",
            "transports.Suppression: Suppressed addresses",
            "notifications.Tenant",
            "realtime.Room",
            "realtime.RoomKind",
            "realtime.Membership: Room members",
            "auth.Group: Staff groups",
        ],
    ),
    Section(
        "types",
        "Types",
        "What notifications say, and on which channels.",
        ["notifications.NotificationType", "notifications.Category", "notifications.TypeRevision"],
    ),
    Section(
        "integrations",
        "Integrations",
        "How your backend and the providers are connected.",
        [
            "accounts.ApiKey",
            "transports.Webhook",
            "transports.WebhookCall",
            "pusher_protocol.App: Pusher apps",
            "transports.ProviderPause: Paused providers",
        ],
    ),
    Section(
        "moderation",
        "Moderation",
        "What people reported and wrote, and what staff did about it.",
        [
            "reports.Report",
            "accounts.Block",
            "chat.Chat",
            "chat.Member: Chat members",
            "chat.Message: Chat messages",
            "community.Post",
            "community.Comment",
            "community.Group: Community groups",
            "admin.LogEntry: Staff log",
        ],
    ),
    INTERNALS := Section(
        "internals",
        "Internals",
        "Belfry keeps these tables for itself. You need them only to look into a fault.",
        [
            *(f"accounts.{name}" for name in ("EndedLogin", "Erasure", "Login")),
            *(f"axes.{name}" for name in ("AccessAttempt", "AccessFailureLog", "AccessLog")),
            *(f"chat.{name}" for name in ("Acceptance", "AlertJob", "Attachment", "Choice", "Decline")),
            *(f"chat.{name}" for name in ("HiddenMessage", "Notice", "Reaction", "ReceiptClock")),
            *(f"chat.{name}" for name in ("Revision", "SearchText", "Stream", "StreamPart")),
            *(f"community.{name}" for name in ("Follow", "Invitation", "Like")),
            *(f"core.{name}" for name in ("BulkJob", "IdempotencyRecord", "PeriodicTask")),
            *(f"notifications.{name}" for name in ("AccessLoss", "Acknowledgement", "AddressRecipient")),
            *(f"notifications.{name}" for name in ("Content", "Envelope", "Expiry", "Inbox", "Mute")),
            *(f"notifications.{name}" for name in ("RecipientPage", "Retraction", "ScheduleRecipient")),
            *(f"notifications.{name}" for name in ("TenantInbox", "TenantPreference", "Throttle")),
            "notifications.ZoneChange",
            *(f"operations.{name}" for name in ("Heartbeat", "ImportedChat", "ImportedRow", "Revocation")),
            *(f"pusher_protocol.{name}" for name in ("CachedEvent", "Occupant")),
            *(f"realtime.{name}" for name in ("Epoch", "Presence")),
            *(f"reports.{name}" for name in ("ContextLine", "ReportedFile")),
            *(f"transports.{name}" for name in ("Alert", "Badge", "LastOutcome", "Receipt", "RecentSms")),
            *(f"transports.{name}" for name in ("Reinstatement", "VapidKey")),
        ],
    ),
)

_BY_LABEL = {label: section for section in SECTIONS for label in section.names}


def section_of(model: type[Model]) -> Section:
    """The models of an adopter's own apps are listed with the internals."""
    return _BY_LABEL.get(model._meta.label, INTERNALS)
