# ruff: noqa: F401
from notifications.models.content import Content, Expiry
from notifications.models.deliveries import Channel, Delivery, DeliveryState, Reason
from notifications.models.emails import AddressRecipient, Envelope
from notifications.models.inbox import AccessLoss, Acknowledgement, Inbox, Notification, State, TenantInbox
from notifications.models.preferences import EmailFrequency, Mute, MuteKind, Preference, Strangers
from notifications.models.schedules import Schedule, ScheduleRecipient, ZoneChange
from notifications.models.sends import RecipientPage, Retraction, Send, SendStatus
from notifications.models.tenants import Tenant, TenantPreference
from notifications.models.types import Category, NotificationType, Priority, Throttle, TypeRevision
