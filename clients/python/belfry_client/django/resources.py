"""The methods of the outbox."""

# Made by scripts/generate from docs/openapi.yaml and methods.toml. Change those.

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Annotated, Any, NotRequired, Unpack

from pydantic import Field
from typing_extensions import TypedDict

from belfry_client import operations
from belfry_client.base import Id, Moment, Operation
from belfry_client.django.people import Person
from belfry_client.django.storing import store
from belfry_client.params import (
    AppendRequest,
    BulkUserRequest,
    CategoryRequest,
    ChannelsTest,
    ChatReadRequest,
    ChatsAddNotice,
    ChatsDecline,
    ChatsLeave,
    ConnectionsCloseQuery,
    DevicesRegister,
    EntityRequest,
    EnvelopeRequest,
    LogoutRequest,
    MessagesHide,
    MutesCreate,
    NewDeviceRequest,
    NotificationsArchive,
    NotificationsDeleteMany,
    NotificationsRead,
    NotificationsSeen,
    NotificationsSnooze,
    NotificationsTakeAction,
    NotificationsUnarchive,
    NotificationsUnread,
    PatchedChatChangeRequest,
    PatchedMessageChangeRequest,
    PatchedNewDefinitionsRequest,
    PatchedProfileRequest,
    PatchedPusherAppRequest,
    PatchedRoleRequest,
    PatchedWebhookRequest,
    PreferencesUpdate,
    PusherAppsCreate,
    ReportsCreate,
    ResolutionRequest,
    RoomKindRequest,
    RoomRequest,
    RoomsPublish,
    RoomsPublishMany,
    SendsCancel,
    SendsReplay,
    SuppressionRequest,
    TenantRequest,
    TypeRequest,
    TypingRequest,
    UserRequest,
    UsersCloseConnectionsQuery,
    UsersPutMany,
    UsersRevokeTokensQuery,
    WebhooksCreate,
    WebhooksReplayCall,
    WebhooksReplayFailed,
    WebhooksRotate,
    WebhooksTest,
)

__all__ = [
    "categories",
    "chats",
    "connections",
    "definitions",
    "messages",
    "notifications",
    "pusher_apps",
    "reports",
    "room_kinds",
    "rooms",
    "schedules",
    "sends",
    "suppressions",
    "tenants",
    "types",
    "users",
    "webhooks",
]


class NewChatRequest(TypedDict):
    members: Iterable[Person]
    """One other member and no title is the pair's direct chat."""
    title: NotRequired[str | None]
    creator: NotRequired[Person | None]
    """With an API key: a group's owner. By default the first member."""
    managed: NotRequired[bool | None]
    """With an API key: no owner, and only a key changes members and title. It is the default with a `key`
    and no `creator`."""
    key: NotRequired[Id | None]
    """With an API key: your own id. The same key returns the same chat."""
    tenant: NotRequired[Id | None]
    """With an API key: its alerts take this tenant's branding."""
    data: NotRequired[dict[str, Any] | None]
    """With an API key: for the members to see."""


class ChatsCreate(NewChatRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class ChatMembersRequest(TypedDict):
    add: NotRequired[Iterable[Person] | None]
    remove: NotRequired[Iterable[Person] | None]


class ChatsChangeMembers(ChatMembersRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class NewMessageRequest(TypedDict):
    content: NotRequired[str | None]
    """Light Markdown."""
    request_id: NotRequired[Annotated[str, Field(max_length=128)] | None]
    """A repeat returns the first message, and other text is 409."""
    reply_to: NotRequired[Id | None]
    """The id of the message to quote."""
    attachments: NotRequired[Sequence[Id] | None]
    """The ids of uploaded files."""
    sender: NotRequired[Person | None]
    """With an API key: the member on whose behalf it posts."""
    data: NotRequired[dict[str, Any] | None]
    """Your own, such as a card. Up to 4 KB."""
    actions: NotRequired[Annotated[Sequence[dict[str, Any]], Field(max_length=3)] | None]
    """With an API key: its buttons."""
    streaming: NotRequired[bool | None]
    """With an API key: appends bring the rest of its text."""


class MessagesSend(NewMessageRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class NewSendRequest(TypedDict):
    type: Annotated[str, Field(min_length=1, max_length=64)]
    """One of GET /types."""
    actor: NotRequired[Person | None]
    entity: NotRequired[EntityRequest | None]
    message: NotRequired[str | None]
    """Required for system. For other types it replaces the wording."""
    data: NotRequired[dict[str, Any] | None]
    title: NotRequired[Annotated[str, Field(max_length=200)] | None]
    image_url: NotRequired[Annotated[str, Field(max_length=2000)] | None]
    """http(s), or relative."""
    actions: NotRequired[Annotated[Sequence[dict[str, Any]], Field(max_length=3)] | None]
    push_data: NotRequired[dict[str, Any] | None]
    """Reaches the app in a push's data. At most 1024 bytes."""
    within: NotRequired[Annotated[str, Field(max_length=161, pattern="^[a-z][a-z0-9_]*:[^/]+$")] | None]
    """Only those who may see this room get the notification, or keep it."""
    tenant: NotRequired[Id | None]
    """Your id for a workspace."""
    urgent: NotRequired[bool | None]
    """It then passes quiet hours and a pause."""
    send_at: NotRequired[Moment | None]
    expires_at: NotRequired[Moment | None]
    """It is retracted then, and what it said is removed."""
    email: NotRequired[EnvelopeRequest | None]
    dedupe_key: NotRequired[Annotated[str, Field(max_length=255)] | None]
    cancel_key: NotRequired[Annotated[str, Field(max_length=255)] | None]
    """What a later retraction can name."""
    dry_run: NotRequired[bool | None]
    """Answers what would happen, and stores nothing."""
    recipients: NotRequired[Iterable[Person | BulkUserRequest | dict[str, Any]] | None]
    """Ids, users to store, or addresses. Give exactly one of recipients, room and everyone."""
    room: NotRequired[Annotated[str, Field(max_length=161, pattern="^[a-z][a-z0-9_]*:[^/]+$")] | None]
    """Its members. Unless it is public, the send is also `within` it."""
    outlives_access: NotRequired[bool | None]
    """Those who lose access to `room` keep the notification."""
    everyone: NotRequired[bool | None]
    except_: NotRequired[
        Annotated[Annotated[Iterable[Person], Field(max_length=10000)] | None, Field(alias="except")]
    ]
    """Users to leave out of the audience."""


class NotificationsSend(NewSendRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class BatchRequest(TypedDict):
    sends: Sequence[NewSendRequest]


class NotificationsSendMany(BatchRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class RetractionRequest(TypedDict):
    entity: NotRequired[EntityRequest | None]
    cancel_key: NotRequired[Annotated[str, Field(min_length=1, max_length=255)] | None]
    """Give this or entity."""
    type: NotRequired[Annotated[str, Field(min_length=1, max_length=64)] | None]
    actor: NotRequired[Person | None]
    recipients: NotRequired[Annotated[Iterable[Person], Field(max_length=1000)] | None]
    """Takes it back only from these users."""


class NotificationsRetract(RetractionRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class MemberChangesRequest(TypedDict):
    add: NotRequired[Annotated[Iterable[Person], Field(max_length=10000)] | None]
    remove: NotRequired[Annotated[Iterable[Person], Field(max_length=10000)] | None]


class RoomsChangeMembers(MemberChangesRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class ScheduledSendRequest(TypedDict):
    type: Annotated[str, Field(min_length=1, max_length=64)]
    """One of GET /types."""
    actor: NotRequired[Person | None]
    entity: NotRequired[EntityRequest | None]
    message: NotRequired[str | None]
    """Required for system. For other types it replaces the wording."""
    data: NotRequired[dict[str, Any] | None]
    title: NotRequired[Annotated[str, Field(max_length=200)] | None]
    image_url: NotRequired[Annotated[str, Field(max_length=2000)] | None]
    """http(s), or relative."""
    actions: NotRequired[Annotated[Sequence[dict[str, Any]], Field(max_length=3)] | None]
    push_data: NotRequired[dict[str, Any] | None]
    """Reaches the app in a push's data. At most 1024 bytes."""
    within: NotRequired[Annotated[str, Field(max_length=161, pattern="^[a-z][a-z0-9_]*:[^/]+$")] | None]
    """Only those who may see this room get the notification, or keep it."""
    tenant: NotRequired[Id | None]
    """Your id for a workspace."""
    urgent: NotRequired[bool | None]
    """It then passes quiet hours and a pause."""
    email: NotRequired[EnvelopeRequest | None]
    dedupe_key: NotRequired[Annotated[str, Field(max_length=255)] | None]
    cancel_key: NotRequired[Annotated[str, Field(max_length=255)] | None]
    """What a later retraction can name."""
    recipients: NotRequired[Iterable[Person | BulkUserRequest | dict[str, Any]] | None]
    """Ids, users to store, or addresses. Give exactly one of recipients, room and everyone."""
    room: NotRequired[Annotated[str, Field(max_length=161, pattern="^[a-z][a-z0-9_]*:[^/]+$")] | None]
    """Its members. Unless it is public, the send is also `within` it."""
    outlives_access: NotRequired[bool | None]
    """Those who lose access to `room` keep the notification."""
    everyone: NotRequired[bool | None]
    except_: NotRequired[
        Annotated[Annotated[Iterable[Person], Field(max_length=10000)] | None, Field(alias="except")]
    ]
    """Users to leave out of the audience."""


class NewScheduleRequest(TypedDict):
    send: ScheduledSendRequest
    start: str
    """A local date and time, without an offset."""
    timezone: str
    """A time zone, or 'recipient' for each person's own."""
    rule: NotRequired[Annotated[str, Field(min_length=1, max_length=500)] | None]
    """An RFC 5545 RRULE, hourly at most, such as FREQ=WEEKLY;BYDAY=MO. Without one, it is sent once."""
    dry_run: NotRequired[bool | None]
    """Answers what would happen, and stores nothing."""


class _Resource:
    def __init__(self, call: Callable[[Operation, Sequence[object], Mapping[str, Any]], Any]) -> None:
        self._call = call


class Attachments(_Resource):
    def delete(self, attachment_id: Id) -> None:
        """Remove a file that you have not sent."""
        self._call(operations.ATTACHMENTS_DELETE, [attachment_id], {})


class Auth(_Resource):
    def log_out(self, **fields: Unpack[LogoutRequest]) -> None:
        """End this login and close its sockets."""
        self._call(operations.AUTH_LOG_OUT, [], fields)


class Blocks(_Resource):
    def put(self, user_id: Person) -> None:
        """Block someone."""
        self._call(operations.BLOCKS_PUT, [user_id], {})

    def delete(self, user_id: Person) -> None:
        """Unblock someone."""
        self._call(operations.BLOCKS_DELETE, [user_id], {})


class Categories(_Resource):
    def put(self, key: Id, **fields: Unpack[CategoryRequest]) -> None:
        """Give a category its label and translations."""
        self._call(operations.CATEGORIES_PUT, [key], fields)

    def delete(self, key: Id) -> None:
        """Delete a category's label and translations."""
        self._call(operations.CATEGORIES_DELETE, [key], {})


class Channels(_Resource):
    def test(self, channel: Id, **fields: Unpack[ChannelsTest]) -> None:
        """Send yourself a test by `push` or `email`."""
        self._call(operations.CHANNELS_TEST, [channel], fields)


class Chats(_Resource):
    def create(self, **fields: Unpack[ChatsCreate]) -> None:
        """Start a chat, or find the pair's direct chat."""
        self._call(operations.CHATS_CREATE, [], fields)

    def update(self, chat_id: Id, **fields: Unpack[PatchedChatChangeRequest]) -> None:
        """Rename, mute, archive or freeze a chat."""
        self._call(operations.CHATS_UPDATE, [chat_id], fields)

    def delete(self, chat_id: Id) -> None:
        """Delete a chat, with its messages and files."""
        self._call(operations.CHATS_DELETE, [chat_id], {})

    def leave(self, chat_id: Id, **fields: Unpack[ChatsLeave]) -> None:
        """Leave a group."""
        self._call(operations.CHATS_LEAVE, [chat_id], fields)

    def accept(self, chat_id: Id) -> None:
        """Accept a stranger's chat request."""
        self._call(operations.CHATS_ACCEPT, [chat_id], {})

    def decline(self, chat_id: Id, **fields: Unpack[ChatsDecline]) -> None:
        """Decline a stranger's chat request."""
        self._call(operations.CHATS_DECLINE, [chat_id], fields)

    def read(self, chat_id: Id, **fields: Unpack[ChatReadRequest]) -> None:
        """Mark a chat read up to a message."""
        self._call(operations.CHATS_READ, [chat_id], fields)

    def typing(self, chat_id: Id, **fields: Unpack[TypingRequest]) -> None:
        """Say that you are typing, or have stopped."""
        self._call(operations.CHATS_TYPING, [chat_id], fields)

    def add_notice(self, chat_id: Id, **fields: Unpack[ChatsAddNotice]) -> None:
        """Add a line from nobody to a chat."""
        self._call(operations.CHATS_ADD_NOTICE, [chat_id], fields)

    def change_members(self, chat_id: Id, **fields: Unpack[ChatsChangeMembers]) -> None:
        """Add and remove members."""
        self._call(operations.CHATS_CHANGE_MEMBERS, [chat_id], fields)

    def update_member(self, chat_id: Id, user_id: Person, **fields: Unpack[PatchedRoleRequest]) -> None:
        """Change a member's role."""
        self._call(operations.CHATS_UPDATE_MEMBER, [chat_id, user_id], fields)

    def remove_member(self, chat_id: Id, user_id: Person) -> None:
        """Remove a member."""
        self._call(operations.CHATS_REMOVE_MEMBER, [chat_id, user_id], {})


class Connections(_Resource):
    def close(self, connection_id: Id, **fields: Unpack[ConnectionsCloseQuery]) -> None:
        """Close one connection."""
        self._call(operations.CONNECTIONS_CLOSE, [connection_id], fields)


class Definitions(_Resource):
    def update(self, **fields: Unpack[PatchedNewDefinitionsRequest]) -> None:
        """Replace or delete many types and categories, all or nothing."""
        self._call(operations.DEFINITIONS_UPDATE, [], fields)


class Devices(_Resource):
    def register(self, **fields: Unpack[DevicesRegister]) -> None:
        """Register a push device, until this login ends."""
        self._call(operations.DEVICES_REGISTER, [], fields)

    def delete(self, device_id: Id) -> None:
        """Remove one of your push devices."""
        self._call(operations.DEVICES_DELETE, [device_id], {})


class Logins(_Resource):
    def end(self, login_id: Id) -> None:
        """End one of your logins, with its sockets and its push."""
        self._call(operations.LOGINS_END, [login_id], {})


class Me(_Resource):
    def update(self, **fields: Unpack[PatchedProfileRequest]) -> None:
        """Change your profile."""
        self._call(operations.ME_UPDATE, [], fields)


class Messages(_Resource):
    def send(self, chat_id: Id, **fields: Unpack[MessagesSend]) -> None:
        """Send a message."""
        self._call(operations.MESSAGES_SEND, [chat_id], fields)

    def update(self, message_id: Id, **fields: Unpack[PatchedMessageChangeRequest]) -> None:
        """Edit your message."""
        self._call(operations.MESSAGES_UPDATE, [message_id], fields)

    def delete(self, message_id: Id) -> None:
        """Delete a message for everyone."""
        self._call(operations.MESSAGES_DELETE, [message_id], {})

    def append(self, message_id: Id, **fields: Unpack[AppendRequest]) -> None:
        """Add text to a streamed message."""
        self._call(operations.MESSAGES_APPEND, [message_id], fields)

    def stop(self, message_id: Id) -> None:
        """Stop a streamed message."""
        self._call(operations.MESSAGES_STOP, [message_id], {})

    def take_action(self, message_id: Id, action: Id) -> None:
        """Choose one of a message's actions."""
        self._call(operations.MESSAGES_TAKE_ACTION, [message_id, action], {})

    def hide(self, message_id: Id, **fields: Unpack[MessagesHide]) -> None:
        """Delete a message for yourself."""
        self._call(operations.MESSAGES_HIDE, [message_id], fields)

    def react(self, message_id: Id, emoji: Id) -> None:
        """React to a message."""
        self._call(operations.MESSAGES_REACT, [message_id, emoji], {})

    def unreact(self, message_id: Id, emoji: Id) -> None:
        """Take a reaction back."""
        self._call(operations.MESSAGES_UNREACT, [message_id, emoji], {})


class Mutes(_Resource):
    def create(self, **fields: Unpack[MutesCreate]) -> None:
        """Mute an entity or a room."""
        self._call(operations.MUTES_CREATE, [], fields)

    def delete(self, target: Id) -> None:
        """Unmute."""
        self._call(operations.MUTES_DELETE, [target], {})


class Notifications(_Resource):
    def send(self, **fields: Unpack[NotificationsSend]) -> None:
        """Send a notification."""
        self._call(operations.NOTIFICATIONS_SEND, [], fields)

    def send_many(self, **fields: Unpack[NotificationsSendMany]) -> None:
        """Send many, all or nothing."""
        self._call(operations.NOTIFICATIONS_SEND_MANY, [], fields)

    def retract(self, **fields: Unpack[NotificationsRetract]) -> None:
        """Take back the notifications about an entity, or with a cancel key."""
        self._call(operations.NOTIFICATIONS_RETRACT, [], fields)

    def delete(self, notification_id: Id) -> None:
        """Delete one notification."""
        self._call(operations.NOTIFICATIONS_DELETE, [notification_id], {})

    def take_action(self, notification_id: Id, action: Id, **fields: Unpack[NotificationsTakeAction]) -> None:
        """Choose one of a notification's actions."""
        self._call(operations.NOTIFICATIONS_TAKE_ACTION, [notification_id, action], fields)

    def read(self, **fields: Unpack[NotificationsRead]) -> None:
        """Mark as read."""
        self._call(operations.NOTIFICATIONS_READ, [], fields)

    def seen(self, **fields: Unpack[NotificationsSeen]) -> None:
        """Mark as seen."""
        self._call(operations.NOTIFICATIONS_SEEN, [], fields)

    def unread(self, **fields: Unpack[NotificationsUnread]) -> None:
        """Mark as unread."""
        self._call(operations.NOTIFICATIONS_UNREAD, [], fields)

    def archive(self, **fields: Unpack[NotificationsArchive]) -> None:
        """Archive."""
        self._call(operations.NOTIFICATIONS_ARCHIVE, [], fields)

    def unarchive(self, **fields: Unpack[NotificationsUnarchive]) -> None:
        """Bring back from the archive, or from a snooze."""
        self._call(operations.NOTIFICATIONS_UNARCHIVE, [], fields)

    def snooze(self, **fields: Unpack[NotificationsSnooze]) -> None:
        """Snooze."""
        self._call(operations.NOTIFICATIONS_SNOOZE, [], fields)

    def delete_many(self, **fields: Unpack[NotificationsDeleteMany]) -> None:
        """Delete."""
        self._call(operations.NOTIFICATIONS_DELETE_MANY, [], fields)


class Preferences(_Resource):
    def update(self, **fields: Unpack[PreferencesUpdate]) -> None:
        """Change the preferences given."""
        self._call(operations.PREFERENCES_UPDATE, [], fields)


class PusherApps(_Resource):
    def create(self, **fields: Unpack[PusherAppsCreate]) -> None:
        """Make a Pusher app."""
        self._call(operations.PUSHER_APPS_CREATE, [], fields)

    def update(self, app_id: Id, **fields: Unpack[PatchedPusherAppRequest]) -> None:
        """Change a Pusher app."""
        self._call(operations.PUSHER_APPS_UPDATE, [app_id], fields)

    def delete(self, app_id: Id) -> None:
        """Delete a Pusher app and its events."""
        self._call(operations.PUSHER_APPS_DELETE, [app_id], {})


class Reports(_Resource):
    def create(self, **fields: Unpack[ReportsCreate]) -> None:
        """Report a message, a person or anything else."""
        self._call(operations.REPORTS_CREATE, [], fields)

    def resolve(self, report_id: Id, **fields: Unpack[ResolutionRequest]) -> None:
        """Dismiss a report, remove what it is about, or suspend the author."""
        self._call(operations.REPORTS_RESOLVE, [report_id], fields)


class RoomKinds(_Resource):
    def put(self, kind: Id, **fields: Unpack[RoomKindRequest]) -> None:
        """Define every room of a kind."""
        self._call(operations.ROOM_KINDS_PUT, [kind], fields)

    def delete(self, kind: Id) -> None:
        """Delete a room kind."""
        self._call(operations.ROOM_KINDS_DELETE, [kind], {})


class Rooms(_Resource):
    def put(self, name: Id, **fields: Unpack[RoomRequest]) -> None:
        """Define a room, or change who may see it."""
        self._call(operations.ROOMS_PUT, [name], fields)

    def delete(self, name: Id) -> None:
        """Delete a room, the rooms under it, and their events."""
        self._call(operations.ROOMS_DELETE, [name], {})

    def publish(self, name: Id, **fields: Unpack[RoomsPublish]) -> None:
        """Publish an event."""
        self._call(operations.ROOMS_PUBLISH, [name], fields)

    def publish_many(self, **fields: Unpack[RoomsPublishMany]) -> None:
        """Publish many events, all or nothing."""
        self._call(operations.ROOMS_PUBLISH_MANY, [], fields)

    def change_members(self, name: Id, **fields: Unpack[RoomsChangeMembers]) -> None:
        """Add and remove members."""
        self._call(operations.ROOMS_CHANGE_MEMBERS, [name], fields)


class Schedules(_Resource):
    def put(self, key: Id, **fields: Unpack[NewScheduleRequest]) -> None:
        """Add or replace a schedule."""
        self._call(operations.SCHEDULES_PUT, [key], fields)

    def delete(self, key: Id) -> None:
        """Delete a schedule."""
        self._call(operations.SCHEDULES_DELETE, [key], {})


class Sends(_Resource):
    def cancel(self, send_id: Id, **fields: Unpack[SendsCancel]) -> None:
        """Cancel a send, even midway."""
        self._call(operations.SENDS_CANCEL, [send_id], fields)

    def replay(self, send_id: Id, **fields: Unpack[SendsReplay]) -> None:
        """Try a failed send again."""
        self._call(operations.SENDS_REPLAY, [send_id], fields)


class Suppressions(_Resource):
    def put(self, address: Id, **fields: Unpack[SuppressionRequest]) -> None:
        """Stop email to an address."""
        self._call(operations.SUPPRESSIONS_PUT, [address], fields)

    def delete(self, address: Id) -> None:
        """Let email go to an address again."""
        self._call(operations.SUPPRESSIONS_DELETE, [address], {})


class Tenants(_Resource):
    def put(self, tenant_id: Id, **fields: Unpack[TenantRequest]) -> None:
        """Describe a tenant, or change the fields given."""
        self._call(operations.TENANTS_PUT, [tenant_id], fields)

    def delete(self, tenant_id: Id) -> None:
        """Delete a tenant's branding and defaults."""
        self._call(operations.TENANTS_DELETE, [tenant_id], {})


class Types(_Resource):
    def put(self, key: Id, **fields: Unpack[TypeRequest]) -> None:
        """Add or replace a type, or change a built-in one."""
        self._call(operations.TYPES_PUT, [key], fields)

    def delete(self, key: Id) -> None:
        """Delete a type, or restore a built-in one."""
        self._call(operations.TYPES_DELETE, [key], {})


class Users(_Resource):
    def put(self, user_id: Person, **fields: Unpack[UserRequest]) -> None:
        """Create a user, or change the fields given."""
        self._call(operations.USERS_PUT, [user_id], fields)

    def put_many(self, **fields: Unpack[UsersPutMany]) -> None:
        """Create or change many users, all or nothing."""
        self._call(operations.USERS_PUT_MANY, [], fields)

    def delete(self, user_id: Person) -> None:
        """Erase a user and all that they wrote."""
        self._call(operations.USERS_DELETE, [user_id], {})

    def revoke_tokens(self, user_id: Person, **fields: Unpack[UsersRevokeTokensQuery]) -> None:
        """Revoke all of a user's tokens and sessions, or one session's."""
        self._call(operations.USERS_REVOKE_TOKENS, [user_id], fields)

    def close_connections(self, user_id: Person, **fields: Unpack[UsersCloseConnectionsQuery]) -> None:
        """Close a user's connections."""
        self._call(operations.USERS_CLOSE_CONNECTIONS, [user_id], fields)

    def register_device(self, user_id: Person, **fields: Unpack[NewDeviceRequest]) -> None:
        """Register a push device for a user."""
        self._call(operations.USERS_REGISTER_DEVICE, [user_id], fields)

    def delete_device(self, user_id: Person, device_id: Id) -> None:
        """Remove a user's push device."""
        self._call(operations.USERS_DELETE_DEVICE, [user_id, device_id], {})


class Webhooks(_Resource):
    def create(self, **fields: Unpack[WebhooksCreate]) -> None:
        """Add a webhook."""
        self._call(operations.WEBHOOKS_CREATE, [], fields)

    def update(self, webhook_id: Id, **fields: Unpack[PatchedWebhookRequest]) -> None:
        """Change, enable or disable a webhook."""
        self._call(operations.WEBHOOKS_UPDATE, [webhook_id], fields)

    def delete(self, webhook_id: Id) -> None:
        """Delete a webhook and its log."""
        self._call(operations.WEBHOOKS_DELETE, [webhook_id], {})

    def test(self, webhook_id: Id, **fields: Unpack[WebhooksTest]) -> None:
        """Send a webhook a test."""
        self._call(operations.WEBHOOKS_TEST, [webhook_id], fields)

    def rotate(self, webhook_id: Id, **fields: Unpack[WebhooksRotate]) -> None:
        """Give a webhook a new secret."""
        self._call(operations.WEBHOOKS_ROTATE, [webhook_id], fields)

    def replay_call(self, webhook_id: Id, call_id: Id, **fields: Unpack[WebhooksReplayCall]) -> None:
        """Replay one call."""
        self._call(operations.WEBHOOKS_REPLAY_CALL, [webhook_id, call_id], fields)

    def replay_failed(self, webhook_id: Id, **fields: Unpack[WebhooksReplayFailed]) -> None:
        """Replay a webhook's failed calls."""
        self._call(operations.WEBHOOKS_REPLAY_FAILED, [webhook_id], fields)


class OnBehalf(_Resource):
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
    def channels(self) -> Channels:
        return Channels(self._call)

    @property
    def chats(self) -> Chats:
        return Chats(self._call)

    @property
    def connections(self) -> Connections:
        return Connections(self._call)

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
    def reports(self) -> Reports:
        return Reports(self._call)


categories = Categories(store)
chats = Chats(store)
connections = Connections(store)
definitions = Definitions(store)
messages = Messages(store)
notifications = Notifications(store)
pusher_apps = PusherApps(store)
reports = Reports(store)
room_kinds = RoomKinds(store)
rooms = Rooms(store)
schedules = Schedules(store)
sends = Sends(store)
suppressions = Suppressions(store)
tenants = Tenants(store)
types = Types(store)
users = Users(store)
webhooks = Webhooks(store)
