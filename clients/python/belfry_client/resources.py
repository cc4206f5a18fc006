"""The methods of the clients."""

# Made by scripts/generate from docs/openapi.yaml and methods.toml. Change those.

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Unpack

from belfry_client import models, operations, params
from belfry_client.base import Id, Operation
from belfry_client.pages import AsyncPages, Pages


class _Resource:
    def __init__(self, call: Callable[[Operation, Sequence[object], Mapping[str, Any]], Any]) -> None:
        self._call = call


class Attachments(_Resource):
    def download(self, attachment_id: Id) -> bytes:
        """Download a file."""
        return self._call(operations.ATTACHMENTS_DOWNLOAD, [attachment_id], {})

    def thumbnail(self, attachment_id: Id) -> bytes:
        """Download a picture at a size for lists."""
        return self._call(operations.ATTACHMENTS_THUMBNAIL, [attachment_id], {})

    def link(self, attachment_id: Id) -> models.FileLink:
        """Get a short-lived link to a file."""
        return self._call(operations.ATTACHMENTS_LINK, [attachment_id], {})

    def download_linked(
        self, attachment_id: Id, **fields: Unpack[params.AttachmentsDownloadLinkedQuery]
    ) -> bytes:
        """Download a file by its link."""
        return self._call(operations.ATTACHMENTS_DOWNLOAD_LINKED, [attachment_id], fields)

    def delete(self, attachment_id: Id) -> None:
        """Remove a file that you have not sent."""
        return self._call(operations.ATTACHMENTS_DELETE, [attachment_id], {})

    def upload(self, chat_id: Id, **fields: Unpack[params.AttachmentsUpload]) -> models.Attachment:
        """Upload a file, to send with a message."""
        return self._call(operations.ATTACHMENTS_UPLOAD, [chat_id], fields)


class Auth(_Resource):
    def log_in(self, **fields: Unpack[params.LoginRequest]) -> models.Tokens:
        """Log in with a password."""
        return self._call(operations.AUTH_LOG_IN, [], fields)

    def log_out(self, **fields: Unpack[params.LogoutRequest]) -> None:
        """End this login and close its sockets."""
        return self._call(operations.AUTH_LOG_OUT, [], fields)

    def refresh(self, **fields: Unpack[params.RefreshRequest]) -> models.Tokens:
        """Get new tokens."""
        return self._call(operations.AUTH_REFRESH, [], fields)


class Blocks(_Resource):
    def list(self, **fields: Unpack[params.BlocksListQuery]) -> Pages[models.BlockedPage, models.Blocked]:
        """List the people you block."""
        return Pages(partial(self._call, operations.BLOCKS_LIST, []), fields)

    def put(self, user_id: Id) -> None:
        """Block someone."""
        return self._call(operations.BLOCKS_PUT, [user_id], {})

    def delete(self, user_id: Id) -> None:
        """Unblock someone."""
        return self._call(operations.BLOCKS_DELETE, [user_id], {})


class Categories(_Resource):
    def list(self) -> Pages[models.CategoryPage, models.Category]:
        """List all categories."""
        return Pages(partial(self._call, operations.CATEGORIES_LIST, []), {})

    def get(self, key: Id) -> models.Category:
        """Read a category."""
        return self._call(operations.CATEGORIES_GET, [key], {})

    def put(self, key: Id, **fields: Unpack[params.CategoryRequest]) -> models.Category:
        """Give a category its label and translations."""
        return self._call(operations.CATEGORIES_PUT, [key], fields)

    def delete(self, key: Id) -> None:
        """Delete a category's label and translations."""
        return self._call(operations.CATEGORIES_DELETE, [key], {})


class Channels(_Resource):
    def list(self) -> Pages[models.ChannelStatusPage, models.ChannelStatus]:
        """See whether push and email reach you."""
        return Pages(partial(self._call, operations.CHANNELS_LIST, []), {})

    def test(self, channel: Id, **fields: Unpack[params.ChannelsTest]) -> None:
        """Send yourself a test by `push` or `email`."""
        return self._call(operations.CHANNELS_TEST, [channel], fields)


class Chats(_Resource):
    def list(self, **fields: Unpack[params.ChatsListQuery]) -> Pages[models.ChatPage, models.Chat]:
        """List chats."""
        return Pages(partial(self._call, operations.CHATS_LIST, []), fields)

    def create(self, **fields: Unpack[params.ChatsCreate]) -> models.Chat:
        """Start a chat, or find the pair's direct chat."""
        return self._call(operations.CHATS_CREATE, [], fields)

    def get(self, chat_id: Id) -> models.Chat:
        """Read a chat."""
        return self._call(operations.CHATS_GET, [chat_id], {})

    def update(self, chat_id: Id, **fields: Unpack[params.PatchedChatChangeRequest]) -> models.Chat:
        """Rename, mute, archive or freeze a chat."""
        return self._call(operations.CHATS_UPDATE, [chat_id], fields)

    def delete(self, chat_id: Id) -> None:
        """Delete a chat, with its messages and files."""
        return self._call(operations.CHATS_DELETE, [chat_id], {})

    def leave(self, chat_id: Id, **fields: Unpack[params.ChatsLeave]) -> None:
        """Leave a group."""
        return self._call(operations.CHATS_LEAVE, [chat_id], fields)

    def accept(self, chat_id: Id) -> models.Chat:
        """Accept a stranger's chat request."""
        return self._call(operations.CHATS_ACCEPT, [chat_id], {})

    def decline(self, chat_id: Id, **fields: Unpack[params.ChatsDecline]) -> None:
        """Decline a stranger's chat request."""
        return self._call(operations.CHATS_DECLINE, [chat_id], fields)

    def read(self, chat_id: Id, **fields: Unpack[params.ChatReadRequest]) -> models.Chat:
        """Mark a chat read up to a message."""
        return self._call(operations.CHATS_READ, [chat_id], fields)

    def typing(self, chat_id: Id, **fields: Unpack[params.TypingRequest]) -> None:
        """Say that you are typing, or have stopped."""
        return self._call(operations.CHATS_TYPING, [chat_id], fields)

    def add_notice(self, chat_id: Id, **fields: Unpack[params.ChatsAddNotice]) -> models.Message:
        """Add a line from nobody to a chat."""
        return self._call(operations.CHATS_ADD_NOTICE, [chat_id], fields)

    def members(
        self, chat_id: Id, **fields: Unpack[params.ChatsMembersQuery]
    ) -> Pages[models.ChatMemberPage, models.ChatMember]:
        """List the members, with their positions and presence."""
        return Pages(partial(self._call, operations.CHATS_MEMBERS, [chat_id]), fields)

    def change_members(
        self, chat_id: Id, **fields: Unpack[params.ChatsChangeMembers]
    ) -> models.ChatMemberChanges:
        """Add and remove members."""
        return self._call(operations.CHATS_CHANGE_MEMBERS, [chat_id], fields)

    def update_member(self, chat_id: Id, user_id: Id, **fields: Unpack[params.PatchedRoleRequest]) -> None:
        """Change a member's role."""
        return self._call(operations.CHATS_UPDATE_MEMBER, [chat_id, user_id], fields)

    def remove_member(self, chat_id: Id, user_id: Id) -> None:
        """Remove a member."""
        return self._call(operations.CHATS_REMOVE_MEMBER, [chat_id, user_id], {})


class Connections(_Resource):
    def summary(self) -> models.Connections:
        """Count connections, by server and by user."""
        return self._call(operations.CONNECTIONS_SUMMARY, [], {})

    def close(self, connection_id: Id, **fields: Unpack[params.ConnectionsCloseQuery]) -> models.Disconnected:
        """Close one connection."""
        return self._call(operations.CONNECTIONS_CLOSE, [connection_id], fields)


class Definitions(_Resource):
    def get(self) -> models.Definitions:
        """Read all types and categories, without their defaults."""
        return self._call(operations.DEFINITIONS_GET, [], {})

    def update(self, **fields: Unpack[params.PatchedNewDefinitionsRequest]) -> models.DefinitionChanges:
        """Replace or delete many types and categories, all or nothing."""
        return self._call(operations.DEFINITIONS_UPDATE, [], fields)


class Deliveries(_Resource):
    def list(
        self, **fields: Unpack[params.DeliveriesListQuery]
    ) -> Pages[models.DeliveryPage, models.Delivery]:
        """List what became of each recipient, by channel."""
        return Pages(partial(self._call, operations.DELIVERIES_LIST, []), fields)


class Devices(_Resource):
    def list(self, **fields: Unpack[params.DevicesListQuery]) -> Pages[models.DevicePage, models.Device]:
        """List your push devices."""
        return Pages(partial(self._call, operations.DEVICES_LIST, []), fields)

    def register(self, **fields: Unpack[params.DevicesRegister]) -> models.Device:
        """Register a push device, until this login ends."""
        return self._call(operations.DEVICES_REGISTER, [], fields)

    def delete(self, device_id: Id) -> None:
        """Remove one of your push devices."""
        return self._call(operations.DEVICES_DELETE, [device_id], {})


class Logins(_Resource):
    def list(
        self, **fields: Unpack[params.LoginsListQuery]
    ) -> Pages[models.ListedLoginPage, models.ListedLogin]:
        """List your logins, newest first."""
        return Pages(partial(self._call, operations.LOGINS_LIST, []), fields)

    def end(self, login_id: Id) -> None:
        """End one of your logins, with its sockets and its push."""
        return self._call(operations.LOGINS_END, [login_id], {})


class Me(_Resource):
    def get(self) -> models.Me:
        """Read your profile."""
        return self._call(operations.ME_GET, [], {})

    def update(self, **fields: Unpack[params.PatchedProfileRequest]) -> models.Me:
        """Change your profile."""
        return self._call(operations.ME_UPDATE, [], fields)

    def sync(self, **fields: Unpack[params.SyncRequest]) -> models.Synced:
        """Poll many rooms for what follows their cursors."""
        return self._call(operations.ME_SYNC, [], fields)

    def appearance(self, **fields: Unpack[params.MeAppearanceQuery]) -> models.Appearance:
        """Read your language, and a tenant's branding."""
        return self._call(operations.ME_APPEARANCE, [], fields)


class Messages(_Resource):
    def list(
        self, chat_id: Id, **fields: Unpack[params.MessagesListQuery]
    ) -> Pages[models.History, models.Message]:
        """Read a chat's messages, newest first."""
        return Pages(partial(self._call, operations.MESSAGES_LIST, [chat_id]), fields)

    def send(self, chat_id: Id, **fields: Unpack[params.MessagesSend]) -> models.Message:
        """Send a message."""
        return self._call(operations.MESSAGES_SEND, [chat_id], fields)

    def search(
        self, **fields: Unpack[params.MessagesSearchQuery]
    ) -> Pages[models.MessagePage, models.Message]:
        """Search your chats."""
        return Pages(partial(self._call, operations.MESSAGES_SEARCH, []), fields)

    def get(self, message_id: Id) -> models.Message:
        """Read a message."""
        return self._call(operations.MESSAGES_GET, [message_id], {})

    def update(self, message_id: Id, **fields: Unpack[params.PatchedMessageChangeRequest]) -> models.Message:
        """Edit your message."""
        return self._call(operations.MESSAGES_UPDATE, [message_id], fields)

    def delete(self, message_id: Id) -> models.Message:
        """Delete a message for everyone."""
        return self._call(operations.MESSAGES_DELETE, [message_id], {})

    def append(self, message_id: Id, **fields: Unpack[params.AppendRequest]) -> models.Appended:
        """Add text to a streamed message."""
        return self._call(operations.MESSAGES_APPEND, [message_id], fields)

    def stop(self, message_id: Id) -> models.Message:
        """Stop a streamed message."""
        return self._call(operations.MESSAGES_STOP, [message_id], {})

    def take_action(self, message_id: Id, action: Id) -> models.Message:
        """Choose one of a message's actions."""
        return self._call(operations.MESSAGES_TAKE_ACTION, [message_id, action], {})

    def hide(self, message_id: Id, **fields: Unpack[params.MessagesHide]) -> None:
        """Delete a message for yourself."""
        return self._call(operations.MESSAGES_HIDE, [message_id], fields)

    def react(self, message_id: Id, emoji: Id) -> models.Message:
        """React to a message."""
        return self._call(operations.MESSAGES_REACT, [message_id, emoji], {})

    def unreact(self, message_id: Id, emoji: Id) -> models.Message:
        """Take a reaction back."""
        return self._call(operations.MESSAGES_UNREACT, [message_id, emoji], {})

    def revisions(self, message_id: Id) -> Pages[models.RevisionPage, models.Revision]:
        """Read a message's edit history."""
        return Pages(partial(self._call, operations.MESSAGES_REVISIONS, [message_id]), {})


class Mutes(_Resource):
    def list(self, **fields: Unpack[params.MutesListQuery]) -> Pages[models.MutePage, models.Mute]:
        """List muted entities and rooms."""
        return Pages(partial(self._call, operations.MUTES_LIST, []), fields)

    def create(self, **fields: Unpack[params.MutesCreate]) -> models.Mute:
        """Mute an entity or a room."""
        return self._call(operations.MUTES_CREATE, [], fields)

    def delete(self, target: Id) -> None:
        """Unmute."""
        return self._call(operations.MUTES_DELETE, [target], {})


class Notifications(_Resource):
    def send(self, **fields: Unpack[params.NotificationsSend]) -> models.Accepted | models.DryRun:
        """Send a notification."""
        return self._call(operations.NOTIFICATIONS_SEND, [], fields)

    def send_many(self, **fields: Unpack[params.NotificationsSendMany]) -> models.BatchAccepted:
        """Send many, all or nothing."""
        return self._call(operations.NOTIFICATIONS_SEND_MANY, [], fields)

    def retract(self, **fields: Unpack[params.NotificationsRetract]) -> dict[str, Any]:
        """Take back the notifications about an entity, or with a cancel key."""
        return self._call(operations.NOTIFICATIONS_RETRACT, [], fields)

    def list(
        self, **fields: Unpack[params.NotificationsListQuery]
    ) -> Pages[models.NotificationPage, models.Notification]:
        """List the inbox."""
        return Pages(partial(self._call, operations.NOTIFICATIONS_LIST, []), fields)

    def get(self, notification_id: Id) -> models.Notification:
        """Read one notification."""
        return self._call(operations.NOTIFICATIONS_GET, [notification_id], {})

    def delete(self, notification_id: Id) -> None:
        """Delete one notification."""
        return self._call(operations.NOTIFICATIONS_DELETE, [notification_id], {})

    def take_action(
        self, notification_id: Id, action: Id, **fields: Unpack[params.NotificationsTakeAction]
    ) -> models.Notification:
        """Choose one of a notification's actions."""
        return self._call(operations.NOTIFICATIONS_TAKE_ACTION, [notification_id, action], fields)

    def unread_count(self, **fields: Unpack[params.NotificationsUnreadCountQuery]) -> models.UnreadCount:
        """Count what is unread."""
        return self._call(operations.NOTIFICATIONS_UNREAD_COUNT, [], fields)

    def read(self, **fields: Unpack[params.NotificationsRead]) -> models.UnreadCount:
        """Mark as read."""
        return self._call(operations.NOTIFICATIONS_READ, [], fields)

    def seen(self, **fields: Unpack[params.NotificationsSeen]) -> models.UnreadCount:
        """Mark as seen."""
        return self._call(operations.NOTIFICATIONS_SEEN, [], fields)

    def unread(self, **fields: Unpack[params.NotificationsUnread]) -> models.UnreadCount:
        """Mark as unread."""
        return self._call(operations.NOTIFICATIONS_UNREAD, [], fields)

    def archive(self, **fields: Unpack[params.NotificationsArchive]) -> models.UnreadCount:
        """Archive."""
        return self._call(operations.NOTIFICATIONS_ARCHIVE, [], fields)

    def unarchive(self, **fields: Unpack[params.NotificationsUnarchive]) -> models.UnreadCount:
        """Bring back from the archive, or from a snooze."""
        return self._call(operations.NOTIFICATIONS_UNARCHIVE, [], fields)

    def snooze(self, **fields: Unpack[params.NotificationsSnooze]) -> models.UnreadCount:
        """Snooze."""
        return self._call(operations.NOTIFICATIONS_SNOOZE, [], fields)

    def delete_many(self, **fields: Unpack[params.NotificationsDeleteMany]) -> models.UnreadCount:
        """Delete."""
        return self._call(operations.NOTIFICATIONS_DELETE_MANY, [], fields)


class Preferences(_Resource):
    def get(self, **fields: Unpack[params.PreferencesGetQuery]) -> models.Preferences:
        """Read the preferences."""
        return self._call(operations.PREFERENCES_GET, [], fields)

    def update(self, **fields: Unpack[params.PreferencesUpdate]) -> models.Preferences:
        """Change the preferences given."""
        return self._call(operations.PREFERENCES_UPDATE, [], fields)


class Presence(_Resource):
    def list(self, **fields: Unpack[params.PresenceListQuery]) -> Pages[models.PresencePage, models.Presence]:
        """Whether these users are online."""
        return Pages(partial(self._call, operations.PRESENCE_LIST, []), fields)


class Push(_Resource):
    def key(self) -> models.PushKey:
        """Read the public key for Web Push."""
        return self._call(operations.PUSH_KEY, [], {})

    def renew(self, **fields: Unpack[params.RenewalRequest]) -> None:
        """Replace a subscription that the browser has changed."""
        return self._call(operations.PUSH_RENEW, [], fields)


class PusherApps(_Resource):
    def list(
        self, **fields: Unpack[params.PusherAppsListQuery]
    ) -> Pages[models.PusherAppPage, models.PusherApp]:
        """List Pusher apps."""
        return Pages(partial(self._call, operations.PUSHER_APPS_LIST, []), fields)

    def create(self, **fields: Unpack[params.PusherAppsCreate]) -> models.PusherAppWithSecret:
        """Make a Pusher app."""
        return self._call(operations.PUSHER_APPS_CREATE, [], fields)

    def get(self, app_id: Id) -> models.PusherApp:
        """Read a Pusher app."""
        return self._call(operations.PUSHER_APPS_GET, [app_id], {})

    def update(self, app_id: Id, **fields: Unpack[params.PatchedPusherAppRequest]) -> models.PusherApp:
        """Change a Pusher app."""
        return self._call(operations.PUSHER_APPS_UPDATE, [app_id], fields)

    def delete(self, app_id: Id) -> None:
        """Delete a Pusher app and its events."""
        return self._call(operations.PUSHER_APPS_DELETE, [app_id], {})


class Reports(_Resource):
    def list(self, **fields: Unpack[params.ReportsListQuery]) -> Pages[models.ReportPage, models.Report]:
        """List reports, newest first."""
        return Pages(partial(self._call, operations.REPORTS_LIST, []), fields)

    def create(self, **fields: Unpack[params.ReportsCreate]) -> models.ReportId:
        """Report a message, a person or anything else."""
        return self._call(operations.REPORTS_CREATE, [], fields)

    def get(self, report_id: Id) -> models.Report:
        """Read a report."""
        return self._call(operations.REPORTS_GET, [report_id], {})

    def file(self, report_id: Id, file_id: Id) -> bytes:
        """Download a file as it was when it was reported."""
        return self._call(operations.REPORTS_FILE, [report_id, file_id], {})

    def resolve(self, report_id: Id, **fields: Unpack[params.ResolutionRequest]) -> models.Report:
        """Dismiss a report, remove what it is about, or suspend the author."""
        return self._call(operations.REPORTS_RESOLVE, [report_id], fields)


class RoomKinds(_Resource):
    def list(
        self, **fields: Unpack[params.RoomKindsListQuery]
    ) -> Pages[models.RoomKindPage, models.RoomKind]:
        """List room kinds."""
        return Pages(partial(self._call, operations.ROOM_KINDS_LIST, []), fields)

    def get(self, kind: Id) -> models.RoomKind:
        """Read a room kind."""
        return self._call(operations.ROOM_KINDS_GET, [kind], {})

    def put(self, kind: Id, **fields: Unpack[params.RoomKindRequest]) -> models.RoomKind:
        """Define every room of a kind."""
        return self._call(operations.ROOM_KINDS_PUT, [kind], fields)

    def delete(self, kind: Id) -> None:
        """Delete a room kind."""
        return self._call(operations.ROOM_KINDS_DELETE, [kind], {})


class Rooms(_Resource):
    def get(self, name: Id) -> models.Room:
        """Read a room."""
        return self._call(operations.ROOMS_GET, [name], {})

    def put(self, name: Id, **fields: Unpack[params.RoomRequest]) -> models.Room:
        """Define a room, or change who may see it."""
        return self._call(operations.ROOMS_PUT, [name], fields)

    def delete(self, name: Id) -> None:
        """Delete a room, the rooms under it, and their events."""
        return self._call(operations.ROOMS_DELETE, [name], {})

    def publish(self, name: Id, **fields: Unpack[params.RoomsPublish]) -> models.Published:
        """Publish an event."""
        return self._call(operations.ROOMS_PUBLISH, [name], fields)

    def publish_many(self, **fields: Unpack[params.RoomsPublishMany]) -> models.PublishedBatch:
        """Publish many events, all or nothing."""
        return self._call(operations.ROOMS_PUBLISH_MANY, [], fields)

    def events(
        self, name: Id, **fields: Unpack[params.RoomsEventsQuery]
    ) -> Pages[models.StoredEvents, models.StoredEvent]:
        """List a room's stored events."""
        return Pages(partial(self._call, operations.ROOMS_EVENTS, [name]), fields)

    def members(
        self, name: Id, **fields: Unpack[params.RoomsMembersQuery]
    ) -> Pages[models.PersonPage, models.Person]:
        """List a room's members."""
        return Pages(partial(self._call, operations.ROOMS_MEMBERS, [name]), fields)

    def change_members(self, name: Id, **fields: Unpack[params.RoomsChangeMembers]) -> models.MembersChanged:
        """Add and remove members."""
        return self._call(operations.ROOMS_CHANGE_MEMBERS, [name], fields)

    def presence(
        self, name: Id, **fields: Unpack[params.RoomsPresenceQuery]
    ) -> Pages[models.PresencePage, models.Presence]:
        """List who is present in a room."""
        return Pages(partial(self._call, operations.ROOMS_PRESENCE, [name]), fields)


class Schedules(_Resource):
    def list(
        self, **fields: Unpack[params.SchedulesListQuery]
    ) -> Pages[models.SchedulePage, models.Schedule]:
        """List schedules."""
        return Pages(partial(self._call, operations.SCHEDULES_LIST, []), fields)

    def get(self, key: Id) -> models.Schedule:
        """Read a schedule."""
        return self._call(operations.SCHEDULES_GET, [key], {})

    def put(self, key: Id, **fields: Unpack[params.NewScheduleRequest]) -> models.Schedule:
        """Add or replace a schedule."""
        return self._call(operations.SCHEDULES_PUT, [key], fields)

    def delete(self, key: Id) -> None:
        """Delete a schedule."""
        return self._call(operations.SCHEDULES_DELETE, [key], {})


class Sends(_Resource):
    def list(self, **fields: Unpack[params.SendsListQuery]) -> Pages[models.SendPage, models.Send]:
        """List sends."""
        return Pages(partial(self._call, operations.SENDS_LIST, []), fields)

    def get(self, send_id: Id) -> models.SendDetails:
        """Read a send's status and totals."""
        return self._call(operations.SENDS_GET, [send_id], {})

    def cancel(self, send_id: Id, **fields: Unpack[params.SendsCancel]) -> models.Send:
        """Cancel a send, even midway."""
        return self._call(operations.SENDS_CANCEL, [send_id], fields)

    def replay(self, send_id: Id, **fields: Unpack[params.SendsReplay]) -> models.Send:
        """Try a failed send again."""
        return self._call(operations.SENDS_REPLAY, [send_id], fields)


class Suppressions(_Resource):
    def list(
        self, **fields: Unpack[params.SuppressionsListQuery]
    ) -> Pages[models.SuppressionPage, models.Suppression]:
        """List the suppressed addresses."""
        return Pages(partial(self._call, operations.SUPPRESSIONS_LIST, []), fields)

    def get(self, address: Id) -> models.Suppression:
        """Read why an address is suppressed."""
        return self._call(operations.SUPPRESSIONS_GET, [address], {})

    def put(self, address: Id, **fields: Unpack[params.SuppressionRequest]) -> models.Suppression:
        """Stop email to an address."""
        return self._call(operations.SUPPRESSIONS_PUT, [address], fields)

    def delete(self, address: Id) -> None:
        """Let email go to an address again."""
        return self._call(operations.SUPPRESSIONS_DELETE, [address], {})


class Tenants(_Resource):
    def get(self, tenant_id: Id) -> models.Tenant:
        """Read a tenant."""
        return self._call(operations.TENANTS_GET, [tenant_id], {})

    def put(self, tenant_id: Id, **fields: Unpack[params.TenantRequest]) -> models.Tenant:
        """Describe a tenant, or change the fields given."""
        return self._call(operations.TENANTS_PUT, [tenant_id], fields)

    def delete(self, tenant_id: Id) -> None:
        """Delete a tenant's branding and defaults."""
        return self._call(operations.TENANTS_DELETE, [tenant_id], {})


class Types(_Resource):
    def list(self) -> Pages[models.KnownTypePage, models.KnownType]:
        """List all types."""
        return Pages(partial(self._call, operations.TYPES_LIST, []), {})

    def get(self, key: Id) -> models.KnownType:
        """Read a type."""
        return self._call(operations.TYPES_GET, [key], {})

    def put(self, key: Id, **fields: Unpack[params.TypeRequest]) -> models.KnownType:
        """Add or replace a type, or change a built-in one."""
        return self._call(operations.TYPES_PUT, [key], fields)

    def delete(self, key: Id) -> None:
        """Delete a type, or restore a built-in one."""
        return self._call(operations.TYPES_DELETE, [key], {})

    def preview(self, key: Id, **fields: Unpack[params.ToPreviewRequest]) -> models.Preview:
        """Show what a send of this type would say."""
        return self._call(operations.TYPES_PREVIEW, [key], fields)


class Users(_Resource):
    def get(self, user_id: Id) -> models.User:
        """Read a user."""
        return self._call(operations.USERS_GET, [user_id], {})

    def put(self, user_id: Id, **fields: Unpack[params.UserRequest]) -> models.User:
        """Create a user, or change the fields given."""
        return self._call(operations.USERS_PUT, [user_id], fields)

    def put_many(self, **fields: Unpack[params.UsersPutMany]) -> models.BulkResult:
        """Create or change many users, all or nothing."""
        return self._call(operations.USERS_PUT_MANY, [], fields)

    def delete(self, user_id: Id) -> None:
        """Erase a user and all that they wrote."""
        return self._call(operations.USERS_DELETE, [user_id], {})

    def export(self, user_id: Id) -> dict[str, Any]:
        """Export all of a user's data."""
        return self._call(operations.USERS_EXPORT, [user_id], {})

    def token(self, user_id: Id, **fields: Unpack[params.NewTokensRequest]) -> models.Tokens:
        """Issue tokens for a user."""
        return self._call(operations.USERS_TOKEN, [user_id], fields)

    def revoke_tokens(self, user_id: Id, **fields: Unpack[params.UsersRevokeTokensQuery]) -> None:
        """Revoke all of a user's tokens and sessions, or one session's."""
        return self._call(operations.USERS_REVOKE_TOKENS, [user_id], fields)

    def rooms(
        self, user_id: Id, **fields: Unpack[params.UsersRoomsQuery]
    ) -> Pages[models.RoomPage, models.Room]:
        """List the rooms that a user is a member of."""
        return Pages(partial(self._call, operations.USERS_ROOMS, [user_id]), fields)

    def channels(self, user_id: Id) -> Pages[models.ChannelStatusPage, models.ChannelStatus]:
        """See whether push and email reach a user."""
        return Pages(partial(self._call, operations.USERS_CHANNELS, [user_id]), {})

    def connections(self, user_id: Id) -> models.UserConnections:
        """List a user's connections."""
        return self._call(operations.USERS_CONNECTIONS, [user_id], {})

    def close_connections(
        self, user_id: Id, **fields: Unpack[params.UsersCloseConnectionsQuery]
    ) -> models.Disconnected:
        """Close a user's connections."""
        return self._call(operations.USERS_CLOSE_CONNECTIONS, [user_id], fields)

    def devices(
        self, user_id: Id, **fields: Unpack[params.UsersDevicesQuery]
    ) -> Pages[models.DevicePage, models.Device]:
        """List a user's push devices."""
        return Pages(partial(self._call, operations.USERS_DEVICES, [user_id]), fields)

    def register_device(self, user_id: Id, **fields: Unpack[params.NewDeviceRequest]) -> models.Device:
        """Register a push device for a user."""
        return self._call(operations.USERS_REGISTER_DEVICE, [user_id], fields)

    def delete_device(self, user_id: Id, device_id: Id) -> None:
        """Remove a user's push device."""
        return self._call(operations.USERS_DELETE_DEVICE, [user_id, device_id], {})


class Webhooks(_Resource):
    def list(self, **fields: Unpack[params.WebhooksListQuery]) -> Pages[models.WebhookPage, models.Webhook]:
        """List webhooks."""
        return Pages(partial(self._call, operations.WEBHOOKS_LIST, []), fields)

    def create(self, **fields: Unpack[params.WebhooksCreate]) -> models.WebhookWithSecret:
        """Add a webhook."""
        return self._call(operations.WEBHOOKS_CREATE, [], fields)

    def get(self, webhook_id: Id) -> models.Webhook:
        """Read a webhook."""
        return self._call(operations.WEBHOOKS_GET, [webhook_id], {})

    def update(self, webhook_id: Id, **fields: Unpack[params.PatchedWebhookRequest]) -> models.Webhook:
        """Change, enable or disable a webhook."""
        return self._call(operations.WEBHOOKS_UPDATE, [webhook_id], fields)

    def delete(self, webhook_id: Id) -> None:
        """Delete a webhook and its log."""
        return self._call(operations.WEBHOOKS_DELETE, [webhook_id], {})

    def test(self, webhook_id: Id, **fields: Unpack[params.WebhooksTest]) -> models.WebhookCall:
        """Send a webhook a test."""
        return self._call(operations.WEBHOOKS_TEST, [webhook_id], fields)

    def rotate(self, webhook_id: Id, **fields: Unpack[params.WebhooksRotate]) -> models.WebhookWithSecret:
        """Give a webhook a new secret."""
        return self._call(operations.WEBHOOKS_ROTATE, [webhook_id], fields)

    def calls(
        self, webhook_id: Id, **fields: Unpack[params.WebhooksCallsQuery]
    ) -> Pages[models.WebhookCallPage, models.WebhookCall]:
        """Read a webhook's log."""
        return Pages(partial(self._call, operations.WEBHOOKS_CALLS, [webhook_id]), fields)

    def get_call(self, webhook_id: Id, call_id: Id) -> models.WebhookCallWithPayload:
        """Read one call, with its payload."""
        return self._call(operations.WEBHOOKS_GET_CALL, [webhook_id, call_id], {})

    def replay_call(
        self, webhook_id: Id, call_id: Id, **fields: Unpack[params.WebhooksReplayCall]
    ) -> models.ReplayedCalls:
        """Replay one call."""
        return self._call(operations.WEBHOOKS_REPLAY_CALL, [webhook_id, call_id], fields)

    def replay_failed(
        self, webhook_id: Id, **fields: Unpack[params.WebhooksReplayFailed]
    ) -> models.ReplayedCalls:
        """Replay a webhook's failed calls."""
        return self._call(operations.WEBHOOKS_REPLAY_FAILED, [webhook_id], fields)


class Resources:
    def _call(self, operation: Operation, ids: Sequence[object], fields: Mapping[str, Any]) -> Any:
        raise NotImplementedError

    @property
    def attachments(self) -> Attachments:
        return Attachments(self._call)

    @property
    def auth(self) -> Auth:
        return Auth(self._call)

    @property
    def blocks(self) -> Blocks:
        return Blocks(self._call)

    @property
    def categories(self) -> Categories:
        return Categories(self._call)

    @property
    def channels(self) -> Channels:
        return Channels(self._call)

    @property
    def chats(self) -> Chats:
        return Chats(self._call)

    @property
    def connections(self) -> Connections:
        return Connections(self._call)

    @property
    def definitions(self) -> Definitions:
        return Definitions(self._call)

    @property
    def deliveries(self) -> Deliveries:
        return Deliveries(self._call)

    @property
    def devices(self) -> Devices:
        return Devices(self._call)

    @property
    def logins(self) -> Logins:
        return Logins(self._call)

    @property
    def me(self) -> Me:
        return Me(self._call)

    @property
    def messages(self) -> Messages:
        return Messages(self._call)

    @property
    def mutes(self) -> Mutes:
        return Mutes(self._call)

    @property
    def notifications(self) -> Notifications:
        return Notifications(self._call)

    @property
    def preferences(self) -> Preferences:
        return Preferences(self._call)

    @property
    def presence(self) -> Presence:
        return Presence(self._call)

    @property
    def push(self) -> Push:
        return Push(self._call)

    @property
    def pusher_apps(self) -> PusherApps:
        return PusherApps(self._call)

    @property
    def reports(self) -> Reports:
        return Reports(self._call)

    @property
    def room_kinds(self) -> RoomKinds:
        return RoomKinds(self._call)

    @property
    def rooms(self) -> Rooms:
        return Rooms(self._call)

    @property
    def schedules(self) -> Schedules:
        return Schedules(self._call)

    @property
    def sends(self) -> Sends:
        return Sends(self._call)

    @property
    def suppressions(self) -> Suppressions:
        return Suppressions(self._call)

    @property
    def tenants(self) -> Tenants:
        return Tenants(self._call)

    @property
    def types(self) -> Types:
        return Types(self._call)

    @property
    def users(self) -> Users:
        return Users(self._call)

    @property
    def webhooks(self) -> Webhooks:
        return Webhooks(self._call)


class AsyncAttachments(_Resource):
    async def download(self, attachment_id: Id) -> bytes:
        """Download a file."""
        return await self._call(operations.ATTACHMENTS_DOWNLOAD, [attachment_id], {})

    async def thumbnail(self, attachment_id: Id) -> bytes:
        """Download a picture at a size for lists."""
        return await self._call(operations.ATTACHMENTS_THUMBNAIL, [attachment_id], {})

    async def link(self, attachment_id: Id) -> models.FileLink:
        """Get a short-lived link to a file."""
        return await self._call(operations.ATTACHMENTS_LINK, [attachment_id], {})

    async def download_linked(
        self, attachment_id: Id, **fields: Unpack[params.AttachmentsDownloadLinkedQuery]
    ) -> bytes:
        """Download a file by its link."""
        return await self._call(operations.ATTACHMENTS_DOWNLOAD_LINKED, [attachment_id], fields)

    async def delete(self, attachment_id: Id) -> None:
        """Remove a file that you have not sent."""
        return await self._call(operations.ATTACHMENTS_DELETE, [attachment_id], {})

    async def upload(self, chat_id: Id, **fields: Unpack[params.AttachmentsUpload]) -> models.Attachment:
        """Upload a file, to send with a message."""
        return await self._call(operations.ATTACHMENTS_UPLOAD, [chat_id], fields)


class AsyncAuth(_Resource):
    async def log_in(self, **fields: Unpack[params.LoginRequest]) -> models.Tokens:
        """Log in with a password."""
        return await self._call(operations.AUTH_LOG_IN, [], fields)

    async def log_out(self, **fields: Unpack[params.LogoutRequest]) -> None:
        """End this login and close its sockets."""
        return await self._call(operations.AUTH_LOG_OUT, [], fields)

    async def refresh(self, **fields: Unpack[params.RefreshRequest]) -> models.Tokens:
        """Get new tokens."""
        return await self._call(operations.AUTH_REFRESH, [], fields)


class AsyncBlocks(_Resource):
    def list(
        self, **fields: Unpack[params.BlocksListQuery]
    ) -> AsyncPages[models.BlockedPage, models.Blocked]:
        """List the people you block."""
        return AsyncPages(partial(self._call, operations.BLOCKS_LIST, []), fields)

    async def put(self, user_id: Id) -> None:
        """Block someone."""
        return await self._call(operations.BLOCKS_PUT, [user_id], {})

    async def delete(self, user_id: Id) -> None:
        """Unblock someone."""
        return await self._call(operations.BLOCKS_DELETE, [user_id], {})


class AsyncCategories(_Resource):
    def list(self) -> AsyncPages[models.CategoryPage, models.Category]:
        """List all categories."""
        return AsyncPages(partial(self._call, operations.CATEGORIES_LIST, []), {})

    async def get(self, key: Id) -> models.Category:
        """Read a category."""
        return await self._call(operations.CATEGORIES_GET, [key], {})

    async def put(self, key: Id, **fields: Unpack[params.CategoryRequest]) -> models.Category:
        """Give a category its label and translations."""
        return await self._call(operations.CATEGORIES_PUT, [key], fields)

    async def delete(self, key: Id) -> None:
        """Delete a category's label and translations."""
        return await self._call(operations.CATEGORIES_DELETE, [key], {})


class AsyncChannels(_Resource):
    def list(self) -> AsyncPages[models.ChannelStatusPage, models.ChannelStatus]:
        """See whether push and email reach you."""
        return AsyncPages(partial(self._call, operations.CHANNELS_LIST, []), {})

    async def test(self, channel: Id, **fields: Unpack[params.ChannelsTest]) -> None:
        """Send yourself a test by `push` or `email`."""
        return await self._call(operations.CHANNELS_TEST, [channel], fields)


class AsyncChats(_Resource):
    def list(self, **fields: Unpack[params.ChatsListQuery]) -> AsyncPages[models.ChatPage, models.Chat]:
        """List chats."""
        return AsyncPages(partial(self._call, operations.CHATS_LIST, []), fields)

    async def create(self, **fields: Unpack[params.ChatsCreate]) -> models.Chat:
        """Start a chat, or find the pair's direct chat."""
        return await self._call(operations.CHATS_CREATE, [], fields)

    async def get(self, chat_id: Id) -> models.Chat:
        """Read a chat."""
        return await self._call(operations.CHATS_GET, [chat_id], {})

    async def update(self, chat_id: Id, **fields: Unpack[params.PatchedChatChangeRequest]) -> models.Chat:
        """Rename, mute, archive or freeze a chat."""
        return await self._call(operations.CHATS_UPDATE, [chat_id], fields)

    async def delete(self, chat_id: Id) -> None:
        """Delete a chat, with its messages and files."""
        return await self._call(operations.CHATS_DELETE, [chat_id], {})

    async def leave(self, chat_id: Id, **fields: Unpack[params.ChatsLeave]) -> None:
        """Leave a group."""
        return await self._call(operations.CHATS_LEAVE, [chat_id], fields)

    async def accept(self, chat_id: Id) -> models.Chat:
        """Accept a stranger's chat request."""
        return await self._call(operations.CHATS_ACCEPT, [chat_id], {})

    async def decline(self, chat_id: Id, **fields: Unpack[params.ChatsDecline]) -> None:
        """Decline a stranger's chat request."""
        return await self._call(operations.CHATS_DECLINE, [chat_id], fields)

    async def read(self, chat_id: Id, **fields: Unpack[params.ChatReadRequest]) -> models.Chat:
        """Mark a chat read up to a message."""
        return await self._call(operations.CHATS_READ, [chat_id], fields)

    async def typing(self, chat_id: Id, **fields: Unpack[params.TypingRequest]) -> None:
        """Say that you are typing, or have stopped."""
        return await self._call(operations.CHATS_TYPING, [chat_id], fields)

    async def add_notice(self, chat_id: Id, **fields: Unpack[params.ChatsAddNotice]) -> models.Message:
        """Add a line from nobody to a chat."""
        return await self._call(operations.CHATS_ADD_NOTICE, [chat_id], fields)

    def members(
        self, chat_id: Id, **fields: Unpack[params.ChatsMembersQuery]
    ) -> AsyncPages[models.ChatMemberPage, models.ChatMember]:
        """List the members, with their positions and presence."""
        return AsyncPages(partial(self._call, operations.CHATS_MEMBERS, [chat_id]), fields)

    async def change_members(
        self, chat_id: Id, **fields: Unpack[params.ChatsChangeMembers]
    ) -> models.ChatMemberChanges:
        """Add and remove members."""
        return await self._call(operations.CHATS_CHANGE_MEMBERS, [chat_id], fields)

    async def update_member(
        self, chat_id: Id, user_id: Id, **fields: Unpack[params.PatchedRoleRequest]
    ) -> None:
        """Change a member's role."""
        return await self._call(operations.CHATS_UPDATE_MEMBER, [chat_id, user_id], fields)

    async def remove_member(self, chat_id: Id, user_id: Id) -> None:
        """Remove a member."""
        return await self._call(operations.CHATS_REMOVE_MEMBER, [chat_id, user_id], {})


class AsyncConnections(_Resource):
    async def summary(self) -> models.Connections:
        """Count connections, by server and by user."""
        return await self._call(operations.CONNECTIONS_SUMMARY, [], {})

    async def close(
        self, connection_id: Id, **fields: Unpack[params.ConnectionsCloseQuery]
    ) -> models.Disconnected:
        """Close one connection."""
        return await self._call(operations.CONNECTIONS_CLOSE, [connection_id], fields)


class AsyncDefinitions(_Resource):
    async def get(self) -> models.Definitions:
        """Read all types and categories, without their defaults."""
        return await self._call(operations.DEFINITIONS_GET, [], {})

    async def update(self, **fields: Unpack[params.PatchedNewDefinitionsRequest]) -> models.DefinitionChanges:
        """Replace or delete many types and categories, all or nothing."""
        return await self._call(operations.DEFINITIONS_UPDATE, [], fields)


class AsyncDeliveries(_Resource):
    def list(
        self, **fields: Unpack[params.DeliveriesListQuery]
    ) -> AsyncPages[models.DeliveryPage, models.Delivery]:
        """List what became of each recipient, by channel."""
        return AsyncPages(partial(self._call, operations.DELIVERIES_LIST, []), fields)


class AsyncDevices(_Resource):
    def list(self, **fields: Unpack[params.DevicesListQuery]) -> AsyncPages[models.DevicePage, models.Device]:
        """List your push devices."""
        return AsyncPages(partial(self._call, operations.DEVICES_LIST, []), fields)

    async def register(self, **fields: Unpack[params.DevicesRegister]) -> models.Device:
        """Register a push device, until this login ends."""
        return await self._call(operations.DEVICES_REGISTER, [], fields)

    async def delete(self, device_id: Id) -> None:
        """Remove one of your push devices."""
        return await self._call(operations.DEVICES_DELETE, [device_id], {})


class AsyncLogins(_Resource):
    def list(
        self, **fields: Unpack[params.LoginsListQuery]
    ) -> AsyncPages[models.ListedLoginPage, models.ListedLogin]:
        """List your logins, newest first."""
        return AsyncPages(partial(self._call, operations.LOGINS_LIST, []), fields)

    async def end(self, login_id: Id) -> None:
        """End one of your logins, with its sockets and its push."""
        return await self._call(operations.LOGINS_END, [login_id], {})


class AsyncMe(_Resource):
    async def get(self) -> models.Me:
        """Read your profile."""
        return await self._call(operations.ME_GET, [], {})

    async def update(self, **fields: Unpack[params.PatchedProfileRequest]) -> models.Me:
        """Change your profile."""
        return await self._call(operations.ME_UPDATE, [], fields)

    async def sync(self, **fields: Unpack[params.SyncRequest]) -> models.Synced:
        """Poll many rooms for what follows their cursors."""
        return await self._call(operations.ME_SYNC, [], fields)

    async def appearance(self, **fields: Unpack[params.MeAppearanceQuery]) -> models.Appearance:
        """Read your language, and a tenant's branding."""
        return await self._call(operations.ME_APPEARANCE, [], fields)


class AsyncMessages(_Resource):
    def list(
        self, chat_id: Id, **fields: Unpack[params.MessagesListQuery]
    ) -> AsyncPages[models.History, models.Message]:
        """Read a chat's messages, newest first."""
        return AsyncPages(partial(self._call, operations.MESSAGES_LIST, [chat_id]), fields)

    async def send(self, chat_id: Id, **fields: Unpack[params.MessagesSend]) -> models.Message:
        """Send a message."""
        return await self._call(operations.MESSAGES_SEND, [chat_id], fields)

    def search(
        self, **fields: Unpack[params.MessagesSearchQuery]
    ) -> AsyncPages[models.MessagePage, models.Message]:
        """Search your chats."""
        return AsyncPages(partial(self._call, operations.MESSAGES_SEARCH, []), fields)

    async def get(self, message_id: Id) -> models.Message:
        """Read a message."""
        return await self._call(operations.MESSAGES_GET, [message_id], {})

    async def update(
        self, message_id: Id, **fields: Unpack[params.PatchedMessageChangeRequest]
    ) -> models.Message:
        """Edit your message."""
        return await self._call(operations.MESSAGES_UPDATE, [message_id], fields)

    async def delete(self, message_id: Id) -> models.Message:
        """Delete a message for everyone."""
        return await self._call(operations.MESSAGES_DELETE, [message_id], {})

    async def append(self, message_id: Id, **fields: Unpack[params.AppendRequest]) -> models.Appended:
        """Add text to a streamed message."""
        return await self._call(operations.MESSAGES_APPEND, [message_id], fields)

    async def stop(self, message_id: Id) -> models.Message:
        """Stop a streamed message."""
        return await self._call(operations.MESSAGES_STOP, [message_id], {})

    async def take_action(self, message_id: Id, action: Id) -> models.Message:
        """Choose one of a message's actions."""
        return await self._call(operations.MESSAGES_TAKE_ACTION, [message_id, action], {})

    async def hide(self, message_id: Id, **fields: Unpack[params.MessagesHide]) -> None:
        """Delete a message for yourself."""
        return await self._call(operations.MESSAGES_HIDE, [message_id], fields)

    async def react(self, message_id: Id, emoji: Id) -> models.Message:
        """React to a message."""
        return await self._call(operations.MESSAGES_REACT, [message_id, emoji], {})

    async def unreact(self, message_id: Id, emoji: Id) -> models.Message:
        """Take a reaction back."""
        return await self._call(operations.MESSAGES_UNREACT, [message_id, emoji], {})

    def revisions(self, message_id: Id) -> AsyncPages[models.RevisionPage, models.Revision]:
        """Read a message's edit history."""
        return AsyncPages(partial(self._call, operations.MESSAGES_REVISIONS, [message_id]), {})


class AsyncMutes(_Resource):
    def list(self, **fields: Unpack[params.MutesListQuery]) -> AsyncPages[models.MutePage, models.Mute]:
        """List muted entities and rooms."""
        return AsyncPages(partial(self._call, operations.MUTES_LIST, []), fields)

    async def create(self, **fields: Unpack[params.MutesCreate]) -> models.Mute:
        """Mute an entity or a room."""
        return await self._call(operations.MUTES_CREATE, [], fields)

    async def delete(self, target: Id) -> None:
        """Unmute."""
        return await self._call(operations.MUTES_DELETE, [target], {})


class AsyncNotifications(_Resource):
    async def send(self, **fields: Unpack[params.NotificationsSend]) -> models.Accepted | models.DryRun:
        """Send a notification."""
        return await self._call(operations.NOTIFICATIONS_SEND, [], fields)

    async def send_many(self, **fields: Unpack[params.NotificationsSendMany]) -> models.BatchAccepted:
        """Send many, all or nothing."""
        return await self._call(operations.NOTIFICATIONS_SEND_MANY, [], fields)

    async def retract(self, **fields: Unpack[params.NotificationsRetract]) -> dict[str, Any]:
        """Take back the notifications about an entity, or with a cancel key."""
        return await self._call(operations.NOTIFICATIONS_RETRACT, [], fields)

    def list(
        self, **fields: Unpack[params.NotificationsListQuery]
    ) -> AsyncPages[models.NotificationPage, models.Notification]:
        """List the inbox."""
        return AsyncPages(partial(self._call, operations.NOTIFICATIONS_LIST, []), fields)

    async def get(self, notification_id: Id) -> models.Notification:
        """Read one notification."""
        return await self._call(operations.NOTIFICATIONS_GET, [notification_id], {})

    async def delete(self, notification_id: Id) -> None:
        """Delete one notification."""
        return await self._call(operations.NOTIFICATIONS_DELETE, [notification_id], {})

    async def take_action(
        self, notification_id: Id, action: Id, **fields: Unpack[params.NotificationsTakeAction]
    ) -> models.Notification:
        """Choose one of a notification's actions."""
        return await self._call(operations.NOTIFICATIONS_TAKE_ACTION, [notification_id, action], fields)

    async def unread_count(
        self, **fields: Unpack[params.NotificationsUnreadCountQuery]
    ) -> models.UnreadCount:
        """Count what is unread."""
        return await self._call(operations.NOTIFICATIONS_UNREAD_COUNT, [], fields)

    async def read(self, **fields: Unpack[params.NotificationsRead]) -> models.UnreadCount:
        """Mark as read."""
        return await self._call(operations.NOTIFICATIONS_READ, [], fields)

    async def seen(self, **fields: Unpack[params.NotificationsSeen]) -> models.UnreadCount:
        """Mark as seen."""
        return await self._call(operations.NOTIFICATIONS_SEEN, [], fields)

    async def unread(self, **fields: Unpack[params.NotificationsUnread]) -> models.UnreadCount:
        """Mark as unread."""
        return await self._call(operations.NOTIFICATIONS_UNREAD, [], fields)

    async def archive(self, **fields: Unpack[params.NotificationsArchive]) -> models.UnreadCount:
        """Archive."""
        return await self._call(operations.NOTIFICATIONS_ARCHIVE, [], fields)

    async def unarchive(self, **fields: Unpack[params.NotificationsUnarchive]) -> models.UnreadCount:
        """Bring back from the archive, or from a snooze."""
        return await self._call(operations.NOTIFICATIONS_UNARCHIVE, [], fields)

    async def snooze(self, **fields: Unpack[params.NotificationsSnooze]) -> models.UnreadCount:
        """Snooze."""
        return await self._call(operations.NOTIFICATIONS_SNOOZE, [], fields)

    async def delete_many(self, **fields: Unpack[params.NotificationsDeleteMany]) -> models.UnreadCount:
        """Delete."""
        return await self._call(operations.NOTIFICATIONS_DELETE_MANY, [], fields)


class AsyncPreferences(_Resource):
    async def get(self, **fields: Unpack[params.PreferencesGetQuery]) -> models.Preferences:
        """Read the preferences."""
        return await self._call(operations.PREFERENCES_GET, [], fields)

    async def update(self, **fields: Unpack[params.PreferencesUpdate]) -> models.Preferences:
        """Change the preferences given."""
        return await self._call(operations.PREFERENCES_UPDATE, [], fields)


class AsyncPresence(_Resource):
    def list(
        self, **fields: Unpack[params.PresenceListQuery]
    ) -> AsyncPages[models.PresencePage, models.Presence]:
        """Whether these users are online."""
        return AsyncPages(partial(self._call, operations.PRESENCE_LIST, []), fields)


class AsyncPush(_Resource):
    async def key(self) -> models.PushKey:
        """Read the public key for Web Push."""
        return await self._call(operations.PUSH_KEY, [], {})

    async def renew(self, **fields: Unpack[params.RenewalRequest]) -> None:
        """Replace a subscription that the browser has changed."""
        return await self._call(operations.PUSH_RENEW, [], fields)


class AsyncPusherApps(_Resource):
    def list(
        self, **fields: Unpack[params.PusherAppsListQuery]
    ) -> AsyncPages[models.PusherAppPage, models.PusherApp]:
        """List Pusher apps."""
        return AsyncPages(partial(self._call, operations.PUSHER_APPS_LIST, []), fields)

    async def create(self, **fields: Unpack[params.PusherAppsCreate]) -> models.PusherAppWithSecret:
        """Make a Pusher app."""
        return await self._call(operations.PUSHER_APPS_CREATE, [], fields)

    async def get(self, app_id: Id) -> models.PusherApp:
        """Read a Pusher app."""
        return await self._call(operations.PUSHER_APPS_GET, [app_id], {})

    async def update(self, app_id: Id, **fields: Unpack[params.PatchedPusherAppRequest]) -> models.PusherApp:
        """Change a Pusher app."""
        return await self._call(operations.PUSHER_APPS_UPDATE, [app_id], fields)

    async def delete(self, app_id: Id) -> None:
        """Delete a Pusher app and its events."""
        return await self._call(operations.PUSHER_APPS_DELETE, [app_id], {})


class AsyncReports(_Resource):
    def list(self, **fields: Unpack[params.ReportsListQuery]) -> AsyncPages[models.ReportPage, models.Report]:
        """List reports, newest first."""
        return AsyncPages(partial(self._call, operations.REPORTS_LIST, []), fields)

    async def create(self, **fields: Unpack[params.ReportsCreate]) -> models.ReportId:
        """Report a message, a person or anything else."""
        return await self._call(operations.REPORTS_CREATE, [], fields)

    async def get(self, report_id: Id) -> models.Report:
        """Read a report."""
        return await self._call(operations.REPORTS_GET, [report_id], {})

    async def file(self, report_id: Id, file_id: Id) -> bytes:
        """Download a file as it was when it was reported."""
        return await self._call(operations.REPORTS_FILE, [report_id, file_id], {})

    async def resolve(self, report_id: Id, **fields: Unpack[params.ResolutionRequest]) -> models.Report:
        """Dismiss a report, remove what it is about, or suspend the author."""
        return await self._call(operations.REPORTS_RESOLVE, [report_id], fields)


class AsyncRoomKinds(_Resource):
    def list(
        self, **fields: Unpack[params.RoomKindsListQuery]
    ) -> AsyncPages[models.RoomKindPage, models.RoomKind]:
        """List room kinds."""
        return AsyncPages(partial(self._call, operations.ROOM_KINDS_LIST, []), fields)

    async def get(self, kind: Id) -> models.RoomKind:
        """Read a room kind."""
        return await self._call(operations.ROOM_KINDS_GET, [kind], {})

    async def put(self, kind: Id, **fields: Unpack[params.RoomKindRequest]) -> models.RoomKind:
        """Define every room of a kind."""
        return await self._call(operations.ROOM_KINDS_PUT, [kind], fields)

    async def delete(self, kind: Id) -> None:
        """Delete a room kind."""
        return await self._call(operations.ROOM_KINDS_DELETE, [kind], {})


class AsyncRooms(_Resource):
    async def get(self, name: Id) -> models.Room:
        """Read a room."""
        return await self._call(operations.ROOMS_GET, [name], {})

    async def put(self, name: Id, **fields: Unpack[params.RoomRequest]) -> models.Room:
        """Define a room, or change who may see it."""
        return await self._call(operations.ROOMS_PUT, [name], fields)

    async def delete(self, name: Id) -> None:
        """Delete a room, the rooms under it, and their events."""
        return await self._call(operations.ROOMS_DELETE, [name], {})

    async def publish(self, name: Id, **fields: Unpack[params.RoomsPublish]) -> models.Published:
        """Publish an event."""
        return await self._call(operations.ROOMS_PUBLISH, [name], fields)

    async def publish_many(self, **fields: Unpack[params.RoomsPublishMany]) -> models.PublishedBatch:
        """Publish many events, all or nothing."""
        return await self._call(operations.ROOMS_PUBLISH_MANY, [], fields)

    def events(
        self, name: Id, **fields: Unpack[params.RoomsEventsQuery]
    ) -> AsyncPages[models.StoredEvents, models.StoredEvent]:
        """List a room's stored events."""
        return AsyncPages(partial(self._call, operations.ROOMS_EVENTS, [name]), fields)

    def members(
        self, name: Id, **fields: Unpack[params.RoomsMembersQuery]
    ) -> AsyncPages[models.PersonPage, models.Person]:
        """List a room's members."""
        return AsyncPages(partial(self._call, operations.ROOMS_MEMBERS, [name]), fields)

    async def change_members(
        self, name: Id, **fields: Unpack[params.RoomsChangeMembers]
    ) -> models.MembersChanged:
        """Add and remove members."""
        return await self._call(operations.ROOMS_CHANGE_MEMBERS, [name], fields)

    def presence(
        self, name: Id, **fields: Unpack[params.RoomsPresenceQuery]
    ) -> AsyncPages[models.PresencePage, models.Presence]:
        """List who is present in a room."""
        return AsyncPages(partial(self._call, operations.ROOMS_PRESENCE, [name]), fields)


class AsyncSchedules(_Resource):
    def list(
        self, **fields: Unpack[params.SchedulesListQuery]
    ) -> AsyncPages[models.SchedulePage, models.Schedule]:
        """List schedules."""
        return AsyncPages(partial(self._call, operations.SCHEDULES_LIST, []), fields)

    async def get(self, key: Id) -> models.Schedule:
        """Read a schedule."""
        return await self._call(operations.SCHEDULES_GET, [key], {})

    async def put(self, key: Id, **fields: Unpack[params.NewScheduleRequest]) -> models.Schedule:
        """Add or replace a schedule."""
        return await self._call(operations.SCHEDULES_PUT, [key], fields)

    async def delete(self, key: Id) -> None:
        """Delete a schedule."""
        return await self._call(operations.SCHEDULES_DELETE, [key], {})


class AsyncSends(_Resource):
    def list(self, **fields: Unpack[params.SendsListQuery]) -> AsyncPages[models.SendPage, models.Send]:
        """List sends."""
        return AsyncPages(partial(self._call, operations.SENDS_LIST, []), fields)

    async def get(self, send_id: Id) -> models.SendDetails:
        """Read a send's status and totals."""
        return await self._call(operations.SENDS_GET, [send_id], {})

    async def cancel(self, send_id: Id, **fields: Unpack[params.SendsCancel]) -> models.Send:
        """Cancel a send, even midway."""
        return await self._call(operations.SENDS_CANCEL, [send_id], fields)

    async def replay(self, send_id: Id, **fields: Unpack[params.SendsReplay]) -> models.Send:
        """Try a failed send again."""
        return await self._call(operations.SENDS_REPLAY, [send_id], fields)


class AsyncSuppressions(_Resource):
    def list(
        self, **fields: Unpack[params.SuppressionsListQuery]
    ) -> AsyncPages[models.SuppressionPage, models.Suppression]:
        """List the suppressed addresses."""
        return AsyncPages(partial(self._call, operations.SUPPRESSIONS_LIST, []), fields)

    async def get(self, address: Id) -> models.Suppression:
        """Read why an address is suppressed."""
        return await self._call(operations.SUPPRESSIONS_GET, [address], {})

    async def put(self, address: Id, **fields: Unpack[params.SuppressionRequest]) -> models.Suppression:
        """Stop email to an address."""
        return await self._call(operations.SUPPRESSIONS_PUT, [address], fields)

    async def delete(self, address: Id) -> None:
        """Let email go to an address again."""
        return await self._call(operations.SUPPRESSIONS_DELETE, [address], {})


class AsyncTenants(_Resource):
    async def get(self, tenant_id: Id) -> models.Tenant:
        """Read a tenant."""
        return await self._call(operations.TENANTS_GET, [tenant_id], {})

    async def put(self, tenant_id: Id, **fields: Unpack[params.TenantRequest]) -> models.Tenant:
        """Describe a tenant, or change the fields given."""
        return await self._call(operations.TENANTS_PUT, [tenant_id], fields)

    async def delete(self, tenant_id: Id) -> None:
        """Delete a tenant's branding and defaults."""
        return await self._call(operations.TENANTS_DELETE, [tenant_id], {})


class AsyncTypes(_Resource):
    def list(self) -> AsyncPages[models.KnownTypePage, models.KnownType]:
        """List all types."""
        return AsyncPages(partial(self._call, operations.TYPES_LIST, []), {})

    async def get(self, key: Id) -> models.KnownType:
        """Read a type."""
        return await self._call(operations.TYPES_GET, [key], {})

    async def put(self, key: Id, **fields: Unpack[params.TypeRequest]) -> models.KnownType:
        """Add or replace a type, or change a built-in one."""
        return await self._call(operations.TYPES_PUT, [key], fields)

    async def delete(self, key: Id) -> None:
        """Delete a type, or restore a built-in one."""
        return await self._call(operations.TYPES_DELETE, [key], {})

    async def preview(self, key: Id, **fields: Unpack[params.ToPreviewRequest]) -> models.Preview:
        """Show what a send of this type would say."""
        return await self._call(operations.TYPES_PREVIEW, [key], fields)


class AsyncUsers(_Resource):
    async def get(self, user_id: Id) -> models.User:
        """Read a user."""
        return await self._call(operations.USERS_GET, [user_id], {})

    async def put(self, user_id: Id, **fields: Unpack[params.UserRequest]) -> models.User:
        """Create a user, or change the fields given."""
        return await self._call(operations.USERS_PUT, [user_id], fields)

    async def put_many(self, **fields: Unpack[params.UsersPutMany]) -> models.BulkResult:
        """Create or change many users, all or nothing."""
        return await self._call(operations.USERS_PUT_MANY, [], fields)

    async def delete(self, user_id: Id) -> None:
        """Erase a user and all that they wrote."""
        return await self._call(operations.USERS_DELETE, [user_id], {})

    async def export(self, user_id: Id) -> dict[str, Any]:
        """Export all of a user's data."""
        return await self._call(operations.USERS_EXPORT, [user_id], {})

    async def token(self, user_id: Id, **fields: Unpack[params.NewTokensRequest]) -> models.Tokens:
        """Issue tokens for a user."""
        return await self._call(operations.USERS_TOKEN, [user_id], fields)

    async def revoke_tokens(self, user_id: Id, **fields: Unpack[params.UsersRevokeTokensQuery]) -> None:
        """Revoke all of a user's tokens and sessions, or one session's."""
        return await self._call(operations.USERS_REVOKE_TOKENS, [user_id], fields)

    def rooms(
        self, user_id: Id, **fields: Unpack[params.UsersRoomsQuery]
    ) -> AsyncPages[models.RoomPage, models.Room]:
        """List the rooms that a user is a member of."""
        return AsyncPages(partial(self._call, operations.USERS_ROOMS, [user_id]), fields)

    def channels(self, user_id: Id) -> AsyncPages[models.ChannelStatusPage, models.ChannelStatus]:
        """See whether push and email reach a user."""
        return AsyncPages(partial(self._call, operations.USERS_CHANNELS, [user_id]), {})

    async def connections(self, user_id: Id) -> models.UserConnections:
        """List a user's connections."""
        return await self._call(operations.USERS_CONNECTIONS, [user_id], {})

    async def close_connections(
        self, user_id: Id, **fields: Unpack[params.UsersCloseConnectionsQuery]
    ) -> models.Disconnected:
        """Close a user's connections."""
        return await self._call(operations.USERS_CLOSE_CONNECTIONS, [user_id], fields)

    def devices(
        self, user_id: Id, **fields: Unpack[params.UsersDevicesQuery]
    ) -> AsyncPages[models.DevicePage, models.Device]:
        """List a user's push devices."""
        return AsyncPages(partial(self._call, operations.USERS_DEVICES, [user_id]), fields)

    async def register_device(self, user_id: Id, **fields: Unpack[params.NewDeviceRequest]) -> models.Device:
        """Register a push device for a user."""
        return await self._call(operations.USERS_REGISTER_DEVICE, [user_id], fields)

    async def delete_device(self, user_id: Id, device_id: Id) -> None:
        """Remove a user's push device."""
        return await self._call(operations.USERS_DELETE_DEVICE, [user_id, device_id], {})


class AsyncWebhooks(_Resource):
    def list(
        self, **fields: Unpack[params.WebhooksListQuery]
    ) -> AsyncPages[models.WebhookPage, models.Webhook]:
        """List webhooks."""
        return AsyncPages(partial(self._call, operations.WEBHOOKS_LIST, []), fields)

    async def create(self, **fields: Unpack[params.WebhooksCreate]) -> models.WebhookWithSecret:
        """Add a webhook."""
        return await self._call(operations.WEBHOOKS_CREATE, [], fields)

    async def get(self, webhook_id: Id) -> models.Webhook:
        """Read a webhook."""
        return await self._call(operations.WEBHOOKS_GET, [webhook_id], {})

    async def update(self, webhook_id: Id, **fields: Unpack[params.PatchedWebhookRequest]) -> models.Webhook:
        """Change, enable or disable a webhook."""
        return await self._call(operations.WEBHOOKS_UPDATE, [webhook_id], fields)

    async def delete(self, webhook_id: Id) -> None:
        """Delete a webhook and its log."""
        return await self._call(operations.WEBHOOKS_DELETE, [webhook_id], {})

    async def test(self, webhook_id: Id, **fields: Unpack[params.WebhooksTest]) -> models.WebhookCall:
        """Send a webhook a test."""
        return await self._call(operations.WEBHOOKS_TEST, [webhook_id], fields)

    async def rotate(
        self, webhook_id: Id, **fields: Unpack[params.WebhooksRotate]
    ) -> models.WebhookWithSecret:
        """Give a webhook a new secret."""
        return await self._call(operations.WEBHOOKS_ROTATE, [webhook_id], fields)

    def calls(
        self, webhook_id: Id, **fields: Unpack[params.WebhooksCallsQuery]
    ) -> AsyncPages[models.WebhookCallPage, models.WebhookCall]:
        """Read a webhook's log."""
        return AsyncPages(partial(self._call, operations.WEBHOOKS_CALLS, [webhook_id]), fields)

    async def get_call(self, webhook_id: Id, call_id: Id) -> models.WebhookCallWithPayload:
        """Read one call, with its payload."""
        return await self._call(operations.WEBHOOKS_GET_CALL, [webhook_id, call_id], {})

    async def replay_call(
        self, webhook_id: Id, call_id: Id, **fields: Unpack[params.WebhooksReplayCall]
    ) -> models.ReplayedCalls:
        """Replay one call."""
        return await self._call(operations.WEBHOOKS_REPLAY_CALL, [webhook_id, call_id], fields)

    async def replay_failed(
        self, webhook_id: Id, **fields: Unpack[params.WebhooksReplayFailed]
    ) -> models.ReplayedCalls:
        """Replay a webhook's failed calls."""
        return await self._call(operations.WEBHOOKS_REPLAY_FAILED, [webhook_id], fields)


class AsyncResources:
    async def _call(self, operation: Operation, ids: Sequence[object], fields: Mapping[str, Any]) -> Any:
        raise NotImplementedError

    @property
    def attachments(self) -> AsyncAttachments:
        return AsyncAttachments(self._call)

    @property
    def auth(self) -> AsyncAuth:
        return AsyncAuth(self._call)

    @property
    def blocks(self) -> AsyncBlocks:
        return AsyncBlocks(self._call)

    @property
    def categories(self) -> AsyncCategories:
        return AsyncCategories(self._call)

    @property
    def channels(self) -> AsyncChannels:
        return AsyncChannels(self._call)

    @property
    def chats(self) -> AsyncChats:
        return AsyncChats(self._call)

    @property
    def connections(self) -> AsyncConnections:
        return AsyncConnections(self._call)

    @property
    def definitions(self) -> AsyncDefinitions:
        return AsyncDefinitions(self._call)

    @property
    def deliveries(self) -> AsyncDeliveries:
        return AsyncDeliveries(self._call)

    @property
    def devices(self) -> AsyncDevices:
        return AsyncDevices(self._call)

    @property
    def logins(self) -> AsyncLogins:
        return AsyncLogins(self._call)

    @property
    def me(self) -> AsyncMe:
        return AsyncMe(self._call)

    @property
    def messages(self) -> AsyncMessages:
        return AsyncMessages(self._call)

    @property
    def mutes(self) -> AsyncMutes:
        return AsyncMutes(self._call)

    @property
    def notifications(self) -> AsyncNotifications:
        return AsyncNotifications(self._call)

    @property
    def preferences(self) -> AsyncPreferences:
        return AsyncPreferences(self._call)

    @property
    def presence(self) -> AsyncPresence:
        return AsyncPresence(self._call)

    @property
    def push(self) -> AsyncPush:
        return AsyncPush(self._call)

    @property
    def pusher_apps(self) -> AsyncPusherApps:
        return AsyncPusherApps(self._call)

    @property
    def reports(self) -> AsyncReports:
        return AsyncReports(self._call)

    @property
    def room_kinds(self) -> AsyncRoomKinds:
        return AsyncRoomKinds(self._call)

    @property
    def rooms(self) -> AsyncRooms:
        return AsyncRooms(self._call)

    @property
    def schedules(self) -> AsyncSchedules:
        return AsyncSchedules(self._call)

    @property
    def sends(self) -> AsyncSends:
        return AsyncSends(self._call)

    @property
    def suppressions(self) -> AsyncSuppressions:
        return AsyncSuppressions(self._call)

    @property
    def tenants(self) -> AsyncTenants:
        return AsyncTenants(self._call)

    @property
    def types(self) -> AsyncTypes:
        return AsyncTypes(self._call)

    @property
    def users(self) -> AsyncUsers:
        return AsyncUsers(self._call)

    @property
    def webhooks(self) -> AsyncWebhooks:
        return AsyncWebhooks(self._call)
