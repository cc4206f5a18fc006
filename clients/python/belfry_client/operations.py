"""How each call is made."""

# Made by scripts/generate from docs/openapi.yaml and methods.toml. Change those.

from typing import Any

from belfry_client import models, params
from belfry_client.base import Operation

ATTACHMENTS_DOWNLOAD = Operation("attachments.download", "GET", "/attachments/{}", ("user",), {200: bytes})
ATTACHMENTS_THUMBNAIL = Operation(
    "attachments.thumbnail", "GET", "/attachments/{}/thumbnail", ("user",), {200: bytes}
)
ATTACHMENTS_LINK = Operation(
    "attachments.link", "GET", "/attachments/{}/link", ("user",), {200: models.FileLink}
)
ATTACHMENTS_DOWNLOAD_LINKED = Operation(
    "attachments.download_linked",
    "GET",
    "/attachments/{}/file",
    (),
    {200: bytes},
    query=params.AttachmentsDownloadLinkedQuery,
)
ATTACHMENTS_DELETE = Operation("attachments.delete", "DELETE", "/attachments/{}", ("user",), {204: None})
ATTACHMENTS_UPLOAD = Operation(
    "attachments.upload",
    "POST",
    "/chats/{}/attachments",
    ("user",),
    {201: models.Attachment},
    body=params.UploadRequest,
    is_upload=True,
    is_idempotent=True,
)
AUTH_LOG_IN = Operation(
    "auth.log_in", "POST", "/auth/token", (), {200: models.Tokens}, body=params.LoginRequest
)
AUTH_LOG_OUT = Operation(
    "auth.log_out", "POST", "/auth/logout", ("user",), {204: None}, body=params.LogoutRequest
)
AUTH_REFRESH = Operation(
    "auth.refresh", "POST", "/auth/refresh", (), {200: models.Tokens}, body=params.RefreshRequest
)
BLOCKS_LIST = Operation(
    "blocks.list", "GET", "/blocks", ("user",), {200: models.BlockedPage}, query=params.BlocksListQuery
)
BLOCKS_PUT = Operation("blocks.put", "PUT", "/blocks/{}", ("user",), {204: None})
BLOCKS_DELETE = Operation("blocks.delete", "DELETE", "/blocks/{}", ("user",), {204: None})
CATEGORIES_LIST = Operation(
    "categories.list", "GET", "/categories", ("key", "user"), {200: models.CategoryPage}
)
CATEGORIES_GET = Operation("categories.get", "GET", "/categories/{}", ("key",), {200: models.Category})
CATEGORIES_PUT = Operation(
    "categories.put",
    "PUT",
    "/categories/{}",
    ("key",),
    {200: models.Category, 201: models.Category},
    body=params.CategoryRequest,
    nullable=("label", "translations"),
)
CATEGORIES_DELETE = Operation("categories.delete", "DELETE", "/categories/{}", ("key",), {204: None})
CHANNELS_LIST = Operation("channels.list", "GET", "/channels", ("user",), {200: models.ChannelStatusPage})
CHANNELS_TEST = Operation(
    "channels.test", "POST", "/channels/{}/test", ("user",), {202: None}, is_idempotent=True
)
CHATS_LIST = Operation(
    "chats.list", "GET", "/chats", ("key", "user"), {200: models.ChatPage}, query=params.ChatsListQuery
)
CHATS_CREATE = Operation(
    "chats.create",
    "POST",
    "/chats",
    ("key", "user"),
    {200: models.Chat, 201: models.Chat},
    body=params.NewChatRequest,
    nullable=("title", "key", "tenant", "data"),
    is_idempotent=True,
)
CHATS_GET = Operation("chats.get", "GET", "/chats/{}", ("key", "user"), {200: models.Chat})
CHATS_UPDATE = Operation(
    "chats.update",
    "PATCH",
    "/chats/{}",
    ("key", "user"),
    {200: models.Chat},
    body=params.PatchedChatChangeRequest,
    nullable=("data",),
)
CHATS_DELETE = Operation("chats.delete", "DELETE", "/chats/{}", ("key",), {204: None})
CHATS_LEAVE = Operation("chats.leave", "POST", "/chats/{}/leave", ("user",), {204: None}, is_idempotent=True)
CHATS_ACCEPT = Operation("chats.accept", "POST", "/chats/{}/accept", ("user",), {200: models.Chat})
CHATS_DECLINE = Operation(
    "chats.decline", "POST", "/chats/{}/decline", ("user",), {204: None}, is_idempotent=True
)
CHATS_READ = Operation(
    "chats.read", "POST", "/chats/{}/read", ("user",), {200: models.Chat}, body=params.ChatReadRequest
)
CHATS_TYPING = Operation(
    "chats.typing", "POST", "/chats/{}/typing", ("user",), {204: None}, body=params.TypingRequest
)
CHATS_ADD_NOTICE = Operation(
    "chats.add_notice",
    "POST",
    "/chats/{}/notices",
    ("key",),
    {201: models.Message},
    body=params.NewNoticeRequest,
    is_idempotent=True,
)
CHATS_MEMBERS = Operation(
    "chats.members",
    "GET",
    "/chats/{}/members",
    ("key", "user"),
    {200: models.ChatMemberPage},
    query=params.ChatsMembersQuery,
)
CHATS_CHANGE_MEMBERS = Operation(
    "chats.change_members",
    "POST",
    "/chats/{}/members",
    ("key", "user"),
    {200: models.ChatMemberChanges},
    body=params.ChatMembersRequest,
    is_idempotent=True,
)
CHATS_UPDATE_MEMBER = Operation(
    "chats.update_member",
    "PATCH",
    "/chats/{}/members/{}",
    ("key", "user"),
    {204: None},
    body=params.PatchedRoleRequest,
)
CHATS_REMOVE_MEMBER = Operation(
    "chats.remove_member", "DELETE", "/chats/{}/members/{}", ("key", "user"), {204: None}
)
CONNECTIONS_SUMMARY = Operation(
    "connections.summary", "GET", "/connections", ("key",), {200: models.Connections}
)
CONNECTIONS_CLOSE = Operation(
    "connections.close",
    "DELETE",
    "/connections/{}",
    ("key", "user"),
    {200: models.Disconnected},
    query=params.ConnectionsCloseQuery,
)
DEFINITIONS_GET = Operation("definitions.get", "GET", "/definitions", ("key",), {200: models.Definitions})
DEFINITIONS_UPDATE = Operation(
    "definitions.update",
    "PATCH",
    "/definitions",
    ("key",),
    {200: models.DefinitionChanges},
    body=params.PatchedNewDefinitionsRequest,
)
DELIVERIES_LIST = Operation(
    "deliveries.list",
    "GET",
    "/deliveries",
    ("key",),
    {200: models.DeliveryPage},
    query=params.DeliveriesListQuery,
)
DEVICES_LIST = Operation(
    "devices.list", "GET", "/devices", ("user",), {200: models.DevicePage}, query=params.DevicesListQuery
)
DEVICES_REGISTER = Operation(
    "devices.register",
    "POST",
    "/devices",
    ("user",),
    {200: models.Device, 201: models.Device},
    body=params.NewDeviceRequest,
    nullable=("expirationTime",),
    is_idempotent=True,
)
DEVICES_DELETE = Operation("devices.delete", "DELETE", "/devices/{}", ("user",), {204: None})
LOGINS_LIST = Operation(
    "logins.list", "GET", "/logins", ("user",), {200: models.ListedLoginPage}, query=params.LoginsListQuery
)
LOGINS_END = Operation("logins.end", "DELETE", "/logins/{}", ("user",), {204: None})
ME_GET = Operation("me.get", "GET", "/me", ("user",), {200: models.Me})
ME_UPDATE = Operation(
    "me.update",
    "PATCH",
    "/me",
    ("user",),
    {200: models.Me},
    body=params.PatchedProfileRequest,
    nullable=("display_name",),
)
ME_SYNC = Operation(
    "me.sync",
    "POST",
    "/sync",
    (),
    {200: models.Synced},
    body=params.SyncRequest,
    nullable=("cursors", "epoch", "acks"),
)
ME_APPEARANCE = Operation(
    "me.appearance", "GET", "/appearance", ("user",), {200: models.Appearance}, query=params.MeAppearanceQuery
)
MESSAGES_LIST = Operation(
    "messages.list",
    "GET",
    "/chats/{}/messages",
    ("key", "user"),
    {200: models.History},
    query=params.MessagesListQuery,
)
MESSAGES_SEND = Operation(
    "messages.send",
    "POST",
    "/chats/{}/messages",
    ("key", "user"),
    {200: models.Message, 201: models.Message},
    body=params.NewMessageRequest,
    nullable=("request_id", "reply_to", "data", "actions"),
    is_idempotent=True,
)
MESSAGES_SEARCH = Operation(
    "messages.search",
    "GET",
    "/messages/search",
    ("user",),
    {200: models.MessagePage},
    query=params.MessagesSearchQuery,
)
MESSAGES_GET = Operation("messages.get", "GET", "/messages/{}", ("key", "user"), {200: models.Message})
MESSAGES_UPDATE = Operation(
    "messages.update",
    "PATCH",
    "/messages/{}",
    ("user",),
    {200: models.Message},
    body=params.PatchedMessageChangeRequest,
)
MESSAGES_DELETE = Operation(
    "messages.delete", "DELETE", "/messages/{}", ("key", "user"), {200: models.Message}
)
MESSAGES_APPEND = Operation(
    "messages.append",
    "POST",
    "/messages/{}/append",
    ("key",),
    {200: models.Appended},
    body=params.AppendRequest,
)
MESSAGES_STOP = Operation(
    "messages.stop", "POST", "/messages/{}/stop", ("key", "user"), {200: models.Message}
)
MESSAGES_TAKE_ACTION = Operation(
    "messages.take_action", "POST", "/messages/{}/actions/{}", ("user",), {200: models.Message}
)
MESSAGES_HIDE = Operation(
    "messages.hide", "POST", "/messages/{}/hide", ("user",), {204: None}, is_idempotent=True
)
MESSAGES_REACT = Operation(
    "messages.react", "PUT", "/messages/{}/reactions/{}", ("user",), {200: models.Message}
)
MESSAGES_UNREACT = Operation(
    "messages.unreact", "DELETE", "/messages/{}/reactions/{}", ("user",), {200: models.Message}
)
MESSAGES_REVISIONS = Operation(
    "messages.revisions", "GET", "/messages/{}/revisions", ("user",), {200: models.RevisionPage}
)
MUTES_LIST = Operation(
    "mutes.list", "GET", "/mutes", ("user",), {200: models.MutePage}, query=params.MutesListQuery
)
MUTES_CREATE = Operation(
    "mutes.create",
    "POST",
    "/mutes",
    ("user",),
    {200: models.Mute},
    body=params.MuteRequest,
    nullable=("entity", "room", "except_types", "until"),
    is_idempotent=True,
)
MUTES_DELETE = Operation("mutes.delete", "DELETE", "/mutes/{}", ("user",), {204: None})
NOTIFICATIONS_SEND = Operation(
    "notifications.send",
    "POST",
    "/notifications",
    ("key",),
    {202: models.Accepted, 200: models.DryRun},
    body=params.NewSendRequest,
    is_idempotent=True,
)
NOTIFICATIONS_SEND_MANY = Operation(
    "notifications.send_many",
    "POST",
    "/notifications/batch",
    ("key",),
    {202: models.BatchAccepted},
    body=params.BatchRequest,
    is_idempotent=True,
    split={"sends": 1000},
)
NOTIFICATIONS_RETRACT = Operation(
    "notifications.retract",
    "POST",
    "/notifications/retract",
    ("key",),
    {202: dict[str, Any]},
    body=params.RetractionRequest,
    nullable=("type", "actor", "recipients"),
    is_idempotent=True,
)
NOTIFICATIONS_LIST = Operation(
    "notifications.list",
    "GET",
    "/notifications",
    ("user",),
    {200: models.NotificationPage},
    query=params.NotificationsListQuery,
)
NOTIFICATIONS_GET = Operation(
    "notifications.get", "GET", "/notifications/{}", ("user",), {200: models.Notification}
)
NOTIFICATIONS_DELETE = Operation(
    "notifications.delete", "DELETE", "/notifications/{}", ("user",), {204: None}
)
NOTIFICATIONS_TAKE_ACTION = Operation(
    "notifications.take_action",
    "POST",
    "/notifications/{}/actions/{}",
    ("user",),
    {200: models.Notification},
    is_idempotent=True,
)
NOTIFICATIONS_UNREAD_COUNT = Operation(
    "notifications.unread_count",
    "GET",
    "/notifications/unread_count",
    ("user",),
    {200: models.UnreadCount},
    query=params.NotificationsUnreadCountQuery,
)
NOTIFICATIONS_READ = Operation(
    "notifications.read",
    "POST",
    "/notifications/read",
    ("user",),
    {200: models.UnreadCount},
    body=params.ChoiceOrAllRequest,
    nullable=("up_to_seq", "tenant"),
    is_idempotent=True,
    split={"ids": 1000},
)
NOTIFICATIONS_SEEN = Operation(
    "notifications.seen",
    "POST",
    "/notifications/seen",
    ("user",),
    {200: models.UnreadCount},
    body=params.ChoiceOrAllRequest,
    nullable=("up_to_seq", "tenant"),
    is_idempotent=True,
    split={"ids": 1000},
)
NOTIFICATIONS_UNREAD = Operation(
    "notifications.unread",
    "POST",
    "/notifications/unread",
    ("user",),
    {200: models.UnreadCount},
    body=params.ChoiceRequest,
    is_idempotent=True,
    split={"ids": 1000},
)
NOTIFICATIONS_ARCHIVE = Operation(
    "notifications.archive",
    "POST",
    "/notifications/archive",
    ("user",),
    {200: models.UnreadCount},
    body=params.ChoiceRequest,
    is_idempotent=True,
    split={"ids": 1000},
)
NOTIFICATIONS_UNARCHIVE = Operation(
    "notifications.unarchive",
    "POST",
    "/notifications/unarchive",
    ("user",),
    {200: models.UnreadCount},
    body=params.ChoiceRequest,
    is_idempotent=True,
    split={"ids": 1000},
)
NOTIFICATIONS_SNOOZE = Operation(
    "notifications.snooze",
    "POST",
    "/notifications/snooze",
    ("user",),
    {200: models.UnreadCount},
    body=params.SnoozeRequest,
    is_idempotent=True,
    split={"ids": 1000},
)
NOTIFICATIONS_DELETE_MANY = Operation(
    "notifications.delete_many",
    "POST",
    "/notifications/delete",
    ("user",),
    {200: models.UnreadCount},
    body=params.ChoiceRequest,
    is_idempotent=True,
    split={"ids": 1000},
)
PREFERENCES_GET = Operation(
    "preferences.get",
    "GET",
    "/preferences",
    ("user",),
    {200: models.Preferences},
    query=params.PreferencesGetQuery,
)
PREFERENCES_UPDATE = Operation(
    "preferences.update",
    "PATCH",
    "/preferences",
    ("user",),
    {200: models.Preferences},
    body=params.PatchedPreferencesRequest,
    nullable=("muted_types", "quiet_hours_start", "quiet_hours_end", "paused_until"),
    query=params.PreferencesUpdateQuery,
)
PRESENCE_LIST = Operation(
    "presence.list",
    "GET",
    "/presence",
    ("key", "user"),
    {200: models.PresencePage},
    query=params.PresenceListQuery,
)
PUSH_KEY = Operation("push.key", "GET", "/push/key", ("key", "user"), {200: models.PushKey})
PUSH_RENEW = Operation("push.renew", "POST", "/push/renew", (), {204: None}, body=params.RenewalRequest)
PUSHER_APPS_LIST = Operation(
    "pusher_apps.list",
    "GET",
    "/pusher-apps",
    ("key",),
    {200: models.PusherAppPage},
    query=params.PusherAppsListQuery,
)
PUSHER_APPS_CREATE = Operation(
    "pusher_apps.create",
    "POST",
    "/pusher-apps",
    ("key",),
    {201: models.PusherAppWithSecret},
    body=params.PusherAppRequest,
    nullable=("webhook_url",),
    is_idempotent=True,
)
PUSHER_APPS_GET = Operation("pusher_apps.get", "GET", "/pusher-apps/{}", ("key",), {200: models.PusherApp})
PUSHER_APPS_UPDATE = Operation(
    "pusher_apps.update",
    "PATCH",
    "/pusher-apps/{}",
    ("key",),
    {200: models.PusherApp},
    body=params.PatchedPusherAppRequest,
    nullable=("webhook_url",),
)
PUSHER_APPS_DELETE = Operation("pusher_apps.delete", "DELETE", "/pusher-apps/{}", ("key",), {204: None})
REPORTS_LIST = Operation(
    "reports.list", "GET", "/reports", ("key",), {200: models.ReportPage}, query=params.ReportsListQuery
)
REPORTS_CREATE = Operation(
    "reports.create",
    "POST",
    "/reports",
    ("user",),
    {201: models.ReportId},
    body=params.NewReportRequest,
    nullable=("comment",),
    is_idempotent=True,
)
REPORTS_GET = Operation("reports.get", "GET", "/reports/{}", ("key",), {200: models.Report})
REPORTS_FILE = Operation("reports.file", "GET", "/reports/{}/files/{}", ("key",), {200: bytes})
REPORTS_RESOLVE = Operation(
    "reports.resolve",
    "POST",
    "/reports/{}/resolve",
    ("key",),
    {200: models.Report},
    body=params.ResolutionRequest,
    nullable=("note",),
)
ROOM_KINDS_LIST = Operation(
    "room_kinds.list",
    "GET",
    "/room-kinds",
    ("key",),
    {200: models.RoomKindPage},
    query=params.RoomKindsListQuery,
)
ROOM_KINDS_GET = Operation("room_kinds.get", "GET", "/room-kinds/{}", ("key",), {200: models.RoomKind})
ROOM_KINDS_PUT = Operation(
    "room_kinds.put",
    "PUT",
    "/room-kinds/{}",
    ("key",),
    {200: models.RoomKind, 201: models.RoomKind},
    body=params.RoomKindRequest,
)
ROOM_KINDS_DELETE = Operation("room_kinds.delete", "DELETE", "/room-kinds/{}", ("key",), {204: None})
ROOMS_GET = Operation("rooms.get", "GET", "/rooms/{}", ("key",), {200: models.Room})
ROOMS_PUT = Operation(
    "rooms.put",
    "PUT",
    "/rooms/{}",
    ("key",),
    {200: models.Room, 201: models.Room},
    body=params.RoomRequest,
    nullable=("visibility", "parent", "audience"),
)
ROOMS_DELETE = Operation("rooms.delete", "DELETE", "/rooms/{}", ("key",), {204: None})
ROOMS_PUBLISH = Operation(
    "rooms.publish",
    "POST",
    "/rooms/{}/events",
    ("key",),
    {200: models.Published},
    body=params.RoomEventRequest,
    nullable=("origin",),
    is_idempotent=True,
)
ROOMS_PUBLISH_MANY = Operation(
    "rooms.publish_many",
    "POST",
    "/events",
    ("key",),
    {200: models.PublishedBatch},
    body=params.EventBatchRequest,
    is_idempotent=True,
)
ROOMS_EVENTS = Operation(
    "rooms.events",
    "GET",
    "/rooms/{}/events",
    ("key", "user"),
    {200: models.StoredEvents},
    query=params.RoomsEventsQuery,
)
ROOMS_MEMBERS = Operation(
    "rooms.members",
    "GET",
    "/rooms/{}/members",
    ("key",),
    {200: models.PersonPage},
    query=params.RoomsMembersQuery,
)
ROOMS_CHANGE_MEMBERS = Operation(
    "rooms.change_members",
    "POST",
    "/rooms/{}/members",
    ("key",),
    {200: models.MembersChanged},
    body=params.MemberChangesRequest,
    is_idempotent=True,
    split={"add": 10000, "remove": 10000},
)
ROOMS_PRESENCE = Operation(
    "rooms.presence",
    "GET",
    "/rooms/{}/presence",
    ("key", "user"),
    {200: models.PresencePage},
    query=params.RoomsPresenceQuery,
)
SCHEDULES_LIST = Operation(
    "schedules.list",
    "GET",
    "/schedules",
    ("key",),
    {200: models.SchedulePage},
    query=params.SchedulesListQuery,
)
SCHEDULES_GET = Operation("schedules.get", "GET", "/schedules/{}", ("key",), {200: models.Schedule})
SCHEDULES_PUT = Operation(
    "schedules.put",
    "PUT",
    "/schedules/{}",
    ("key",),
    {200: models.Schedule, 201: models.Schedule},
    body=params.NewScheduleRequest,
)
SCHEDULES_DELETE = Operation("schedules.delete", "DELETE", "/schedules/{}", ("key",), {204: None})
SENDS_LIST = Operation(
    "sends.list", "GET", "/sends", ("key",), {200: models.SendPage}, query=params.SendsListQuery
)
SENDS_GET = Operation("sends.get", "GET", "/sends/{}", ("key",), {200: models.SendDetails})
SENDS_CANCEL = Operation(
    "sends.cancel", "POST", "/sends/{}/cancel", ("key",), {200: models.Send}, is_idempotent=True
)
SENDS_REPLAY = Operation(
    "sends.replay", "POST", "/sends/{}/replay", ("key",), {202: models.Send}, is_idempotent=True
)
SUPPRESSIONS_LIST = Operation(
    "suppressions.list",
    "GET",
    "/suppressions",
    ("key",),
    {200: models.SuppressionPage},
    query=params.SuppressionsListQuery,
)
SUPPRESSIONS_GET = Operation(
    "suppressions.get", "GET", "/suppressions/{}", ("key",), {200: models.Suppression}
)
SUPPRESSIONS_PUT = Operation(
    "suppressions.put",
    "PUT",
    "/suppressions/{}",
    ("key",),
    {200: models.Suppression, 201: models.Suppression},
    body=params.SuppressionRequest,
)
SUPPRESSIONS_DELETE = Operation("suppressions.delete", "DELETE", "/suppressions/{}", ("key",), {204: None})
TENANTS_GET = Operation("tenants.get", "GET", "/tenants/{}", ("key",), {200: models.Tenant})
TENANTS_PUT = Operation(
    "tenants.put",
    "PUT",
    "/tenants/{}",
    ("key",),
    {200: models.Tenant, 201: models.Tenant},
    body=params.TenantRequest,
    nullable=(
        "channels",
        "categories",
        "name",
        "logo_url",
        "accent",
        "link_base_url",
        "email_from",
        "email_reply_to",
    ),
)
TENANTS_DELETE = Operation("tenants.delete", "DELETE", "/tenants/{}", ("key",), {204: None})
TYPES_LIST = Operation("types.list", "GET", "/types", ("key", "user"), {200: models.KnownTypePage})
TYPES_GET = Operation("types.get", "GET", "/types/{}", ("key",), {200: models.KnownType})
TYPES_PUT = Operation(
    "types.put",
    "PUT",
    "/types/{}",
    ("key",),
    {200: models.KnownType, 201: models.KnownType},
    body=params.TypeRequest,
    nullable=(
        "label",
        "template",
        "title",
        "grouped_template",
        "email",
        "translations",
        "category",
        "listed",
        "digest",
        "grouped",
        "required",
        "dedupe_window",
        "delays",
        "batch_window",
        "batch_key",
        "throttle",
    ),
)
TYPES_DELETE = Operation("types.delete", "DELETE", "/types/{}", ("key",), {204: None})
TYPES_PREVIEW = Operation(
    "types.preview",
    "POST",
    "/types/{}/preview",
    ("key",),
    {200: models.Preview},
    body=params.ToPreviewRequest,
)
USERS_GET = Operation("users.get", "GET", "/users/{}", ("key",), {200: models.User})
USERS_PUT = Operation(
    "users.put",
    "PUT",
    "/users/{}",
    ("key",),
    {200: models.User, 201: models.User},
    body=params.UserRequest,
    nullable=("display_name", "email", "avatar_url", "phone", "password", "data"),
)
USERS_PUT_MANY = Operation(
    "users.put_many",
    "POST",
    "/users/bulk",
    ("key",),
    {200: models.BulkResult},
    body=params.BulkUsersRequest,
    is_idempotent=True,
    split={"users": 1000},
)
USERS_DELETE = Operation("users.delete", "DELETE", "/users/{}", ("key",), {204: None})
USERS_EXPORT = Operation("users.export", "GET", "/users/{}/export", ("key",), {200: dict[str, Any]})
USERS_TOKEN = Operation(
    "users.token", "POST", "/users/{}/tokens", ("key",), {200: models.Tokens}, body=params.NewTokensRequest
)
USERS_REVOKE_TOKENS = Operation(
    "users.revoke_tokens",
    "DELETE",
    "/users/{}/tokens",
    ("key",),
    {204: None},
    nullable=("session",),
    query=params.UsersRevokeTokensQuery,
)
USERS_ROOMS = Operation(
    "users.rooms", "GET", "/users/{}/rooms", ("key",), {200: models.RoomPage}, query=params.UsersRoomsQuery
)
USERS_CHANNELS = Operation(
    "users.channels", "GET", "/users/{}/channels", ("key",), {200: models.ChannelStatusPage}
)
USERS_CONNECTIONS = Operation(
    "users.connections", "GET", "/users/{}/connections", ("key",), {200: models.UserConnections}
)
USERS_CLOSE_CONNECTIONS = Operation(
    "users.close_connections",
    "DELETE",
    "/users/{}/connections",
    ("key",),
    {200: models.Disconnected},
    query=params.UsersCloseConnectionsQuery,
)
USERS_DEVICES = Operation(
    "users.devices",
    "GET",
    "/users/{}/devices",
    ("key",),
    {200: models.DevicePage},
    query=params.UsersDevicesQuery,
)
USERS_REGISTER_DEVICE = Operation(
    "users.register_device",
    "POST",
    "/users/{}/devices",
    ("key",),
    {200: models.Device, 201: models.Device},
    body=params.NewDeviceRequest,
    nullable=("expirationTime",),
)
USERS_DELETE_DEVICE = Operation(
    "users.delete_device", "DELETE", "/users/{}/devices/{}", ("key",), {204: None}
)
WEBHOOKS_LIST = Operation(
    "webhooks.list", "GET", "/webhooks", ("key",), {200: models.WebhookPage}, query=params.WebhooksListQuery
)
WEBHOOKS_CREATE = Operation(
    "webhooks.create",
    "POST",
    "/webhooks",
    ("key",),
    {201: models.WebhookWithSecret},
    body=params.WebhookRequest,
    nullable=("events",),
    is_idempotent=True,
)
WEBHOOKS_GET = Operation("webhooks.get", "GET", "/webhooks/{}", ("key",), {200: models.Webhook})
WEBHOOKS_UPDATE = Operation(
    "webhooks.update",
    "PATCH",
    "/webhooks/{}",
    ("key",),
    {200: models.Webhook},
    body=params.PatchedWebhookRequest,
    nullable=("events",),
)
WEBHOOKS_DELETE = Operation("webhooks.delete", "DELETE", "/webhooks/{}", ("key",), {204: None})
WEBHOOKS_TEST = Operation(
    "webhooks.test", "POST", "/webhooks/{}/test", ("key",), {202: models.WebhookCall}, is_idempotent=True
)
WEBHOOKS_ROTATE = Operation(
    "webhooks.rotate",
    "POST",
    "/webhooks/{}/rotate",
    ("key",),
    {200: models.WebhookWithSecret},
    body=params.RotationRequest,
    is_idempotent=True,
)
WEBHOOKS_CALLS = Operation(
    "webhooks.calls",
    "GET",
    "/webhooks/{}/calls",
    ("key",),
    {200: models.WebhookCallPage},
    query=params.WebhooksCallsQuery,
)
WEBHOOKS_GET_CALL = Operation(
    "webhooks.get_call", "GET", "/webhooks/{}/calls/{}", ("key",), {200: models.WebhookCallWithPayload}
)
WEBHOOKS_REPLAY_CALL = Operation(
    "webhooks.replay_call",
    "POST",
    "/webhooks/{}/calls/{}/replay",
    ("key",),
    {202: models.ReplayedCalls},
    is_idempotent=True,
)
WEBHOOKS_REPLAY_FAILED = Operation(
    "webhooks.replay_failed",
    "POST",
    "/webhooks/{}/replay",
    ("key",),
    {202: models.ReplayedCalls},
    body=params.ReplayFailedRequest,
    is_idempotent=True,
)
