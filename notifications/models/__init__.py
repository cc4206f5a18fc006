from notifications.models.content import Content, Expiry
from notifications.models.deliveries import Channel, Delivery, DeliveryState, Reason
from notifications.models.emails import AddressRecipient, Envelope
from notifications.models.inbox import AccessLoss, Acknowledgement, Inbox, Notification, State, TenantInbox
from notifications.models.preferences import EmailFrequency, Mute, MuteKind, Preference, Strangers
from notifications.models.schedules import Schedule, ScheduleRecipient, ZoneChange
from notifications.models.sends import RecipientPage, Retraction, Send, SendStatus
from notifications.models.tenants import Tenant, TenantPreference
from notifications.models.types import Category, NotificationType, Priority, Throttle, TypeRevision

__all__ = [
    "AccessLoss",
    "Acknowledgement",
    "AddressRecipient",
    "Category",
    "Channel",
    "Content",
    "Delivery",
    "DeliveryState",
    "EmailFrequency",
    "Envelope",
    "Expiry",
    "Inbox",
    "Mute",
    "MuteKind",
    "Notification",
    "NotificationType",
    "Preference",
    "Priority",
    "Reason",
    "RecipientPage",
    "Retraction",
    "Schedule",
    "ScheduleRecipient",
    "Send",
    "SendStatus",
    "State",
    "Strangers",
    "Tenant",
    "TenantInbox",
    "TenantPreference",
    "Throttle",
    "TypeRevision",
    "ZoneChange",
]
