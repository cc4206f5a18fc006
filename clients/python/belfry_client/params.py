"""The keywords of each method, and the objects within them."""

# Made by scripts/generate from docs/openapi.yaml and methods.toml. Change those.

from collections.abc import Sequence
from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from belfry_client.base import File, Id, Moment


class AttachmentsDownloadLinkedQuery(TypedDict):
    thumbnail: NotRequired[bool | None]
    """Gives a picture at a size for lists."""
    token: Annotated[str, Field(min_length=1, max_length=2000)]
    """As in the link."""


class UploadRequest(TypedDict):
    file: File


class AttachmentsUpload(UploadRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class LoginRequest(TypedDict):
    username: NotRequired[Annotated[str, Field(min_length=1, max_length=254)] | None]
    email: NotRequired[Annotated[str, Field(min_length=1, max_length=254)] | None]
    password: Annotated[str, Field(min_length=1, max_length=1024)]


class LogoutRequest(TypedDict):
    everywhere: NotRequired[bool | None]
    """Ends all of the user's logins, not only this one."""


class RefreshRequest(TypedDict):
    refresh: Annotated[str, Field(min_length=1)]


class BlocksListQuery(TypedDict):
    cursor: NotRequired[Annotated[str, Field(min_length=1)] | None]
    """From the `next` of the page before."""
    limit: NotRequired[Annotated[int, Field(ge=1)] | None]
    """Up to 100."""


class CategoryRequest(TypedDict):
    label: NotRequired[Annotated[str, Field(max_length=100)] | None]
    translations: NotRequired[
        dict[str, Annotated[str, Field(min_length=1, max_length=100)] | dict[str, Any]] | None
    ]
    """By language: a label, or an object that holds one."""


class ChannelsTest(TypedDict):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class ChatsListQuery(TypedDict):
    archived: NotRequired[bool | None]
    """Lists the archived chats instead."""
    cursor: NotRequired[Annotated[str, Field(min_length=1)] | None]
    """From the `next` of the page before."""
    key: NotRequired[Id | None]
    """With an API key: the chat with this key."""
    limit: NotRequired[Annotated[int, Field(ge=1)] | None]
    """Up to 100."""
    q: NotRequired[Annotated[str, Field(min_length=1, max_length=200)] | None]
    """Words of the title or, without one, of a member's name."""
    requests: NotRequired[bool | None]
    """Lists strangers' requests instead."""
    tenant: NotRequired[Id | None]
    """Only this tenant's."""
    user: NotRequired[Id | None]
    """With an API key: only this user's."""


class NewChatRequest(TypedDict):
    members: Sequence[Id]
    """One other member and no title is the pair's direct chat."""
    title: NotRequired[str | None]
    creator: NotRequired[Id | None]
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


class PatchedChatChangeRequest(TypedDict):
    title: NotRequired[str | None]
    muted: NotRequired[bool | None]
    archived: NotRequired[bool | None]
    """Takes it off your list, until a message comes."""
    frozen: NotRequired[bool | None]
    """With an API key: members can read, and change nothing."""
    data: NotRequired[dict[str, Any] | None]
    """With an API key. It replaces the earlier one."""


class ChatsLeave(TypedDict):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class ChatsDecline(TypedDict):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class ChatReadRequest(TypedDict):
    message_id: Id


class TypingRequest(TypedDict):
    active: NotRequired[bool | None]


class NewNoticeRequest(TypedDict):
    content: str
    """Plain text."""


class ChatsAddNotice(NewNoticeRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class ChatsMembersQuery(TypedDict):
    cursor: NotRequired[Annotated[str, Field(min_length=1)] | None]
    """From the `next` of the page before."""
    limit: NotRequired[Annotated[int, Field(ge=1)] | None]
    """Up to 100."""


class ChatMembersRequest(TypedDict):
    add: NotRequired[Sequence[Id] | None]
    remove: NotRequired[Sequence[Id] | None]


class ChatsChangeMembers(ChatMembersRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class PatchedRoleRequest(TypedDict):
    role: NotRequired[Literal["owner", "member"] | None]


class ConnectionsCloseQuery(TypedDict):
    reconnect: NotRequired[bool | None]
    """Close with 4005, not 4502, so that it comes back."""


class PatchedNewDefinitionsRequest(TypedDict):
    types: NotRequired[dict[str, dict[str, Any] | None] | None]
    """By key, the body of PUT /types/{key}. Null deletes one."""
    categories: NotRequired[dict[str, dict[str, Any] | None] | None]
    """By key, the body of PUT /categories/{key}. Null deletes one."""
    dry_run: NotRequired[bool | None]
    """Answers what would change, and stores nothing."""


class DeliveriesListQuery(TypedDict):
    address: NotRequired[Annotated[str, Field(min_length=1)] | None]
    """Of a recipient who was named by it."""
    channel: NotRequired[Annotated[str, Field(min_length=1)] | None]
    cursor: NotRequired[Annotated[str, Field(min_length=1)] | None]
    """From the `next` of the page before."""
    limit: NotRequired[Annotated[int, Field(ge=1)] | None]
    """Up to 100."""
    notification: NotRequired[str | None]
    reason: NotRequired[Annotated[str, Field(min_length=1)] | None]
    send: NotRequired[str | None]
    state: NotRequired[
        Literal["skipped", "held", "stored", "sent", "delivered", "acknowledged", "failed"] | None
    ]
    user: NotRequired[Id | None]


class DevicesListQuery(TypedDict):
    cursor: NotRequired[Annotated[str, Field(min_length=1)] | None]
    """From the `next` of the page before."""
    limit: NotRequired[Annotated[int, Field(ge=1)] | None]
    """Up to 100."""


class NewDeviceRequest(TypedDict):
    transport: NotRequired[Annotated[str, Field(min_length=1, max_length=32)] | None]
    """webpush, fcm, apns, expo, slack, or your own."""
    token: NotRequired[Annotated[str, Field(min_length=1, max_length=4096)] | None]
    endpoint: NotRequired[Annotated[str, Field(min_length=1, max_length=4096)] | None]
    """Web Push's name for the token."""
    keys: NotRequired[dict[str, Annotated[str, Field(min_length=1, max_length=1024)]] | None]
    expirationTime: NotRequired[float | None]
    """Ignored."""
    name: NotRequired[Annotated[str, Field(max_length=100)] | None]


class DevicesRegister(NewDeviceRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class LoginsListQuery(TypedDict):
    cursor: NotRequired[Annotated[str, Field(min_length=1)] | None]
    """From the `next` of the page before."""
    limit: NotRequired[Annotated[int, Field(ge=1)] | None]
    """Up to 100."""


class PatchedProfileRequest(TypedDict):
    display_name: NotRequired[Annotated[str, Field(max_length=150)] | None]
    timezone: NotRequired[Annotated[str, Field(min_length=1)] | None]
    locale: NotRequired[Annotated[str, Field(min_length=1, max_length=35)] | None]


class SyncRequest(TypedDict):
    guest: NotRequired[bool | None]
    """Without a login: only open rooms, and no identities."""
    cursors: NotRequired[dict[str, Annotated[int, Field(ge=0)] | None] | None]
    epoch: NotRequired[str | None]
    acks: NotRequired[dict[str, Annotated[int, Field(ge=0)] | None] | None]
    last: NotRequired[dict[str, Annotated[int, Field(ge=0, le=100)]] | None]
    """For rooms in `cursors`: how many of the latest events to start with."""


class MeAppearanceQuery(TypedDict):
    tenant: NotRequired[Id | None]
    """Only this tenant's."""


class MessagesListQuery(TypedDict):
    after: NotRequired[Annotated[int, Field(ge=-9007199254740992, le=9007199254740992)] | None]
    """A seq."""
    around: NotRequired[Annotated[str, Field(min_length=1)] | None]
    """A message's id, or `unread`."""
    before: NotRequired[Annotated[int, Field(ge=-9007199254740992, le=9007199254740992)] | None]
    """A seq."""
    limit: NotRequired[Annotated[int, Field(ge=1)] | None]
    """Up to 100."""
    notices: NotRequired[bool | None]
    """Lists notices among the messages."""


class NewMessageRequest(TypedDict):
    content: NotRequired[str | None]
    """Light Markdown."""
    request_id: NotRequired[Annotated[str, Field(max_length=128)] | None]
    """A repeat returns the first message, and other text is 409."""
    reply_to: NotRequired[Id | None]
    """The id of the message to quote."""
    attachments: NotRequired[Sequence[Id] | None]
    """The ids of uploaded files."""
    sender: NotRequired[Id | None]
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


class MessagesSearchQuery(TypedDict):
    chat: NotRequired[Annotated[str, Field(min_length=1)] | None]
    """The id of one chat to search."""
    cursor: NotRequired[Annotated[str, Field(min_length=1)] | None]
    """From the `next` of the page before."""
    limit: NotRequired[Annotated[int, Field(ge=1)] | None]
    """Up to 100."""
    q: Annotated[str, Field(min_length=1, max_length=200)]
    """Words that must all occur."""


class PatchedMessageChangeRequest(TypedDict):
    content: NotRequired[str | None]


class AppendRequest(TypedDict):
    offset: Annotated[int, Field(ge=0, le=9007199254740992)]
    """How many code points come before this text."""
    text: NotRequired[Annotated[str, Field(max_length=100000)] | None]
    done: NotRequired[bool | None]
    """Ends the stream after this text."""


class MessagesHide(TypedDict):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class MutesListQuery(TypedDict):
    cursor: NotRequired[Annotated[str, Field(min_length=1)] | None]
    """From the `next` of the page before."""
    limit: NotRequired[Annotated[int, Field(ge=1)] | None]
    """Up to 100."""


class EntityKeyRequest(TypedDict):
    type: Annotated[str, Field(min_length=1, max_length=64)]
    id: Id


class MuteRequest(TypedDict):
    entity: NotRequired[EntityKeyRequest | None]
    room: NotRequired[Annotated[str, Field(max_length=161, pattern="^[a-z][a-z0-9_]*:[^/]+$")] | None]
    except_types: NotRequired[
        Annotated[Sequence[Annotated[str, Field(min_length=1, max_length=64)]], Field(max_length=100)] | None
    ]
    """These types still arrive."""
    until: NotRequired[Moment | None]


class MutesCreate(MuteRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class EntityRequest(TypedDict):
    type: Annotated[str, Field(min_length=1, max_length=64)]
    id: Id
    title: NotRequired[Annotated[str, Field(max_length=500)] | None]
    url: NotRequired[Annotated[str, Field(max_length=2000)] | None]
    """http(s), relative, or with a scheme in BELFRY_LINK_SCHEMES."""


class EnvelopeRequest(TypedDict):
    from_: NotRequired[
        Annotated[Annotated[str, Field(min_length=1, max_length=400)] | None, Field(alias="from")]
    ]
    """As in ada@example.com, or Ada <ada@example.com>."""
    reply_to: NotRequired[Annotated[str, Field(min_length=1, max_length=400)] | None]
    """As in ada@example.com, or Ada <ada@example.com>."""
    cc: NotRequired[
        Annotated[Sequence[Annotated[str, Field(min_length=1, max_length=400)]], Field(max_length=20)] | None
    ]
    """Only for a send to a single recipient."""
    bcc: NotRequired[
        Annotated[Sequence[Annotated[str, Field(min_length=1, max_length=400)]], Field(max_length=20)] | None
    ]
    """Only for a send to a single recipient."""
    headers: NotRequired[dict[str, Annotated[str, Field(min_length=1, max_length=900)]] | None]
    attachments: NotRequired[Annotated[Sequence[dict[str, Any]], Field(max_length=20)] | None]
    """10 MB in all."""


class BulkUserRequest(TypedDict):
    display_name: NotRequired[Annotated[str, Field(max_length=150)] | None]
    timezone: NotRequired[Annotated[str, Field(min_length=1)] | None]
    locale: NotRequired[Annotated[str, Field(min_length=1, max_length=35)] | None]
    id: Id
    username: NotRequired[Annotated[str, Field(min_length=1, max_length=150)] | None]
    """Unique. For a new user it defaults to the id."""
    email: NotRequired[Annotated[str, Field(max_length=254)] | Annotated[str, Field(max_length=0)] | None]
    avatar_url: NotRequired[Annotated[str, Field(max_length=2000)] | None]
    phone: NotRequired[str | None]
    """In E.164, such as +14155550123."""
    is_active: NotRequired[bool | None]
    password: NotRequired[Annotated[str, Field(min_length=1, max_length=1024)] | None]
    """Only for users who log in to Belfry's own site. Setting it ends their logins."""
    data: NotRequired[dict[str, Any] | None]
    """Up to 4 KB, for templates and the backend. Its user never sees it."""


class NewSendRequest(TypedDict):
    type: Annotated[str, Field(min_length=1, max_length=64)]
    """One of GET /types."""
    actor: NotRequired[Id | None]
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
    recipients: NotRequired[Sequence[Id | BulkUserRequest | dict[str, Any]] | None]
    """Ids, users to store, or addresses. Give exactly one of recipients, room and everyone."""
    room: NotRequired[Annotated[str, Field(max_length=161, pattern="^[a-z][a-z0-9_]*:[^/]+$")] | None]
    """Its members. Unless it is public, the send is also `within` it."""
    outlives_access: NotRequired[bool | None]
    """Those who lose access to `room` keep the notification."""
    everyone: NotRequired[bool | None]
    except_: NotRequired[
        Annotated[Annotated[Sequence[Id], Field(max_length=10000)] | None, Field(alias="except")]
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
    actor: NotRequired[Id | None]
    recipients: NotRequired[Annotated[Sequence[Id], Field(max_length=1000)] | None]
    """Takes it back only from these users."""


class NotificationsRetract(RetractionRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class NotificationsListQuery(TypedDict):
    archived: NotRequired[bool | None]
    category: NotRequired[Annotated[str, Field(min_length=1, max_length=2000)] | None]
    """The same, of categories."""
    cursor: NotRequired[Annotated[str, Field(min_length=1)] | None]
    """From the `next` of the page before."""
    group: NotRequired[str | None]
    """Only this group."""
    grouped: NotRequired[bool | None]
    """One result for each group."""
    held: NotRequired[bool | None]
    """What waits for the quiet to end, instead."""
    limit: NotRequired[Annotated[int, Field(ge=1)] | None]
    """Up to 100."""
    since: NotRequired[Moment | None]
    """Only what became visible after this time."""
    snoozed: NotRequired[bool | None]
    tenant: NotRequired[Id | None]
    """Only this tenant's."""
    type: NotRequired[Annotated[str, Field(min_length=1, max_length=2000)] | None]
    """One, or several with commas."""
    unread: NotRequired[bool | None]
    """False gives those that were read."""


class NotificationsTakeAction(TypedDict):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class NotificationsUnreadCountQuery(TypedDict):
    tenant: NotRequired[Id | None]
    """Only this tenant's."""


class ChoiceOrAllRequest(TypedDict):
    ids: NotRequired[Sequence[Id] | None]
    groups: NotRequired[Sequence[Id] | None]
    """The `group` of each whole group meant."""
    state: NotRequired[Literal["visible", "held", "snoozed", "archived"] | None]
    """With `groups`: the `state` of their members. By default visible; for unarchive, archived. * `visible`
    - visible * `held` - held * `snoozed` - snoozed * `archived` - archived"""
    all: NotRequired[bool | None]
    up_to_seq: NotRequired[Annotated[int, Field(ge=0, le=9007199254740992)] | None]
    """With `all`: the `seq` of the list on screen."""
    tenant: NotRequired[Id | None]
    """With `all`: only this tenant's, and its count."""


class NotificationsRead(ChoiceOrAllRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class NotificationsSeen(ChoiceOrAllRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class ChoiceRequest(TypedDict):
    ids: NotRequired[Sequence[Id] | None]
    groups: NotRequired[Sequence[Id] | None]
    """The `group` of each whole group meant."""
    state: NotRequired[Literal["visible", "held", "snoozed", "archived"] | None]
    """With `groups`: the `state` of their members. By default visible; for unarchive, archived. * `visible`
    - visible * `held` - held * `snoozed` - snoozed * `archived` - archived"""


class NotificationsUnread(ChoiceRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class NotificationsArchive(ChoiceRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class NotificationsUnarchive(ChoiceRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class SnoozeRequest(TypedDict):
    ids: NotRequired[Sequence[Id] | None]
    groups: NotRequired[Sequence[Id] | None]
    """The `group` of each whole group meant."""
    state: NotRequired[Literal["visible", "held", "snoozed", "archived"] | None]
    """With `groups`: the `state` of their members. By default visible; for unarchive, archived. * `visible`
    - visible * `held` - held * `snoozed` - snoozed * `archived` - archived"""
    until: Moment


class NotificationsSnooze(SnoozeRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class NotificationsDeleteMany(ChoiceRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class PreferencesGetQuery(TypedDict):
    tenant: NotRequired[Id | None]
    """Only this tenant's."""


class PatchedPreferencesRequest(TypedDict):
    muted_types: NotRequired[
        Annotated[Sequence[Annotated[str, Field(min_length=1, max_length=64)]], Field(max_length=2000)] | None
    ]
    """With a tenant, null follows the user's own list again."""
    in_app_enabled: NotRequired[bool | None]
    channels: NotRequired[dict[str, dict[str, bool | None]] | None]
    """As in {'like': {'push': true}}. Cells left out stay, and null restores the default."""
    categories: NotRequired[dict[str, dict[str, bool | None]] | None]
    """Shaped like `channels`. A choice for a type wins over one for its category."""
    quiet_hours_start: NotRequired[Annotated[str, Field(pattern="^([01][0-9]|2[0-3]):[0-5][0-9]$")] | None]
    quiet_hours_end: NotRequired[Annotated[str, Field(pattern="^([01][0-9]|2[0-3]):[0-5][0-9]$")] | None]
    paused_until: NotRequired[Moment | None]
    timezone: NotRequired[Annotated[str, Field(min_length=1)] | None]
    email_frequency: NotRequired[Literal["immediate", "daily", "weekly", "never"] | None]
    digest_time: NotRequired[Annotated[str, Field(pattern="^([01][0-9]|2[0-3]):[0-5][0-9]$")] | None]
    digest_weekday: NotRequired[Annotated[int, Field(ge=0, le=6)] | None]
    """0 is Monday."""
    push_content: NotRequired[bool | None]
    sound: NotRequired[bool | None]
    read_receipts: NotRequired[bool | None]
    strangers: NotRequired[Literal["allow", "request", "refuse"] | None]
    """What becomes of a chat that a stranger starts. * `allow` - allow * `request` - request * `refuse` -
    refuse"""
    show_presence: NotRequired[bool | None]


class PreferencesUpdateQuery(TypedDict):
    tenant: NotRequired[Id | None]
    """Only this tenant's."""


class PreferencesUpdate(PatchedPreferencesRequest, PreferencesUpdateQuery):
    pass


class PresenceListQuery(TypedDict):
    user: Annotated[Sequence[Id], Field(max_length=100)]
    """Repeat it for each user."""


class RenewalRequest(TypedDict):
    old_endpoint: Annotated[str, Field(min_length=1, max_length=4096)]
    old_auth: Annotated[str, Field(min_length=1, max_length=1024)]
    """The old subscription's `keys.auth`."""
    endpoint: Annotated[str, Field(min_length=1, max_length=4096)]
    keys: dict[str, Annotated[str, Field(min_length=1, max_length=1024)]]


class PusherAppsListQuery(TypedDict):
    cursor: NotRequired[Annotated[str, Field(min_length=1)] | None]
    """From the `next` of the page before."""
    limit: NotRequired[Annotated[int, Field(ge=1)] | None]
    """Up to 100."""


class PusherAppRequest(TypedDict):
    id: NotRequired[Annotated[str, Field(min_length=1, pattern="^[0-9]{1,20}$")] | None]
    """Give it to keep an existing app's id."""
    name: Annotated[str, Field(min_length=1, max_length=100)]
    key: NotRequired[Annotated[str, Field(min_length=1, pattern="^[-A-Za-z0-9_.]{1,128}$")] | None]
    """Clients connect with it."""
    secret: NotRequired[Annotated[str, Field(min_length=1, pattern="^[!-~]{1,128}$")] | None]
    """Your backend signs with it. A new key or secret closes the app's sockets."""
    client_events: NotRequired[bool | None]
    """Whether subscribers may send `client-` events."""
    history: NotRequired[Annotated[int, Field(ge=0, le=9007199254740992)] | None]
    """Seconds for which missed events can be recovered. 0 for none."""
    origins: NotRequired[
        Annotated[Sequence[Annotated[str, Field(min_length=1, max_length=255)]], Field(max_length=100)] | None
    ]
    """The origins whose pages may connect, such as `https://example.com`. Empty for any."""
    webhook_url: NotRequired[Annotated[str, Field(max_length=2000)] | None]
    max_event_bytes: NotRequired[Annotated[int, Field(ge=1, le=102400)] | None]


class PusherAppsCreate(PusherAppRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class PatchedPusherAppRequest(TypedDict):
    id: NotRequired[Annotated[str, Field(min_length=1, pattern="^[0-9]{1,20}$")] | None]
    """Give it to keep an existing app's id."""
    name: NotRequired[Annotated[str, Field(min_length=1, max_length=100)] | None]
    key: NotRequired[Annotated[str, Field(min_length=1, pattern="^[-A-Za-z0-9_.]{1,128}$")] | None]
    """Clients connect with it."""
    secret: NotRequired[Annotated[str, Field(min_length=1, pattern="^[!-~]{1,128}$")] | None]
    """Your backend signs with it. A new key or secret closes the app's sockets."""
    client_events: NotRequired[bool | None]
    """Whether subscribers may send `client-` events."""
    history: NotRequired[Annotated[int, Field(ge=0, le=9007199254740992)] | None]
    """Seconds for which missed events can be recovered. 0 for none."""
    origins: NotRequired[
        Annotated[Sequence[Annotated[str, Field(min_length=1, max_length=255)]], Field(max_length=100)] | None
    ]
    """The origins whose pages may connect, such as `https://example.com`. Empty for any."""
    webhook_url: NotRequired[Annotated[str, Field(max_length=2000)] | None]
    max_event_bytes: NotRequired[Annotated[int, Field(ge=1, le=102400)] | None]


class ReportsListQuery(TypedDict):
    cursor: NotRequired[Annotated[str, Field(min_length=1)] | None]
    """From the `next` of the page before."""
    limit: NotRequired[Annotated[int, Field(ge=1)] | None]
    """Up to 100."""
    state: NotRequired[Literal["open", "resolved"] | None]


class NewReportRequest(TypedDict):
    entity: EntityKeyRequest
    """A `message` must be one that you can see."""
    reason: Literal["spam", "abuse", "other"]
    comment: NotRequired[Annotated[str, Field(max_length=2000)] | None]


class ReportsCreate(NewReportRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class ResolutionRequest(TypedDict):
    outcome: Literal["dismissed", "removed", "suspended"]
    note: NotRequired[Annotated[str, Field(max_length=2000)] | None]


class RoomKindsListQuery(TypedDict):
    cursor: NotRequired[Annotated[str, Field(min_length=1)] | None]
    """From the `next` of the page before."""
    limit: NotRequired[Annotated[int, Field(ge=1)] | None]
    """Up to 100."""


class RoomKindRequest(TypedDict):
    viewers: NotRequired[bool | None]
    """Subscribers see who else is subscribed."""
    client_events: NotRequired[bool | None]
    """Subscribed users may publish ephemeral events."""
    visibility: Literal["public", "members", "open"]


class RoomRequest(TypedDict):
    viewers: NotRequired[bool | None]
    """Subscribers see who else is subscribed."""
    client_events: NotRequired[bool | None]
    """Subscribed users may publish ephemeral events."""
    visibility: NotRequired[Literal["public", "members", "open"] | None]
    parent: NotRequired[Annotated[str, Field(max_length=161, pattern="^[a-z][a-z0-9_]*:[^/]+$")] | None]
    audience: NotRequired[Literal["own", "parent"] | None]
    """A send reaches the room's members. With `parent`, it goes to the parent if it has none. * `own` - own
    * `parent` - parent"""


class RoomEventRequest(TypedDict):
    event: Annotated[str, Field(min_length=1, max_length=100)]
    data: NotRequired[dict[str, Any] | None]
    ephemeral: NotRequired[bool | None]
    """Not stored and not numbered: only for those connected now."""
    origin: NotRequired[Annotated[str, Field(max_length=64)] | None]
    """The `belfry.origin` of the page that caused it, whose listeners then do not get it."""


class RoomsPublish(RoomEventRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class BatchEventRequest(TypedDict):
    event: Annotated[str, Field(min_length=1, max_length=100)]
    data: NotRequired[dict[str, Any] | None]
    ephemeral: NotRequired[bool | None]
    """Not stored and not numbered: only for those connected now."""
    origin: NotRequired[Annotated[str, Field(max_length=64)] | None]
    """The `belfry.origin` of the page that caused it, whose listeners then do not get it."""
    room: Annotated[str, Field(max_length=161, pattern="^[a-z][a-z0-9_]*:[^/]+$")]


class EventBatchRequest(TypedDict):
    events: Annotated[Sequence[BatchEventRequest], Field(max_length=1000)]


class RoomsPublishMany(EventBatchRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class RoomsEventsQuery(TypedDict):
    after: NotRequired[Annotated[int, Field(ge=0, le=9007199254740992)] | None]
    """A seq."""
    limit: NotRequired[Annotated[int, Field(ge=1)] | None]
    """Up to 100."""


class RoomsMembersQuery(TypedDict):
    cursor: NotRequired[Annotated[str, Field(min_length=1)] | None]
    """From the `next` of the page before."""
    limit: NotRequired[Annotated[int, Field(ge=1)] | None]
    """Up to 100."""


class MemberChangesRequest(TypedDict):
    add: NotRequired[Annotated[Sequence[Id], Field(max_length=10000)] | None]
    remove: NotRequired[Annotated[Sequence[Id], Field(max_length=10000)] | None]


class RoomsChangeMembers(MemberChangesRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class RoomsPresenceQuery(TypedDict):
    cursor: NotRequired[Annotated[str, Field(min_length=1)] | None]
    """From the `next` of the page before."""
    limit: NotRequired[Annotated[int, Field(ge=1)] | None]
    """Up to 100."""


class SchedulesListQuery(TypedDict):
    cursor: NotRequired[Annotated[str, Field(min_length=1)] | None]
    """From the `next` of the page before."""
    limit: NotRequired[Annotated[int, Field(ge=1)] | None]
    """Up to 100."""


class ScheduledSendRequest(TypedDict):
    type: Annotated[str, Field(min_length=1, max_length=64)]
    """One of GET /types."""
    actor: NotRequired[Id | None]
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
    recipients: NotRequired[Sequence[Id | BulkUserRequest | dict[str, Any]] | None]
    """Ids, users to store, or addresses. Give exactly one of recipients, room and everyone."""
    room: NotRequired[Annotated[str, Field(max_length=161, pattern="^[a-z][a-z0-9_]*:[^/]+$")] | None]
    """Its members. Unless it is public, the send is also `within` it."""
    outlives_access: NotRequired[bool | None]
    """Those who lose access to `room` keep the notification."""
    everyone: NotRequired[bool | None]
    except_: NotRequired[
        Annotated[Annotated[Sequence[Id], Field(max_length=10000)] | None, Field(alias="except")]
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


class SendsListQuery(TypedDict):
    cancel_key: NotRequired[Annotated[str, Field(min_length=1, max_length=255)] | None]
    cursor: NotRequired[Annotated[str, Field(min_length=1)] | None]
    """From the `next` of the page before."""
    limit: NotRequired[Annotated[int, Field(ge=1)] | None]
    """Up to 100."""
    schedule: NotRequired[Annotated[str, Field(min_length=1, max_length=255)] | None]
    status: NotRequired[Literal["queued", "running", "done", "cancelled", "failed"] | None]


class SendsCancel(TypedDict):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class SendsReplay(TypedDict):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class SuppressionsListQuery(TypedDict):
    cursor: NotRequired[Annotated[str, Field(min_length=1)] | None]
    """From the `next` of the page before."""
    limit: NotRequired[Annotated[int, Field(ge=1)] | None]
    """Up to 100."""


class SuppressionRequest(TypedDict):
    reason: NotRequired[Literal["unsubscribed", "complained", "bounced", "manual"] | None]
    """After `complained` and `unsubscribed`, required email still goes. * `unsubscribed` - Unsubscribed *
    `complained` - Complained * `bounced` - Bounced * `manual` - Manual"""


class TenantRequest(TypedDict):
    channels: NotRequired[dict[str, dict[str, bool | None]] | None]
    """Defaults for its users, as in {'like': {'push': true}}."""
    categories: NotRequired[dict[str, dict[str, bool | None]] | None]
    """The same, by category."""
    name: NotRequired[Annotated[str, Field(max_length=100)] | None]
    logo_url: NotRequired[Annotated[str, Field(max_length=2000)] | None]
    """A whole http(s) address."""
    accent: NotRequired[Annotated[str, Field(pattern="^(#([0-9a-fA-F]{3}){1,2})?$")] | None]
    link_base_url: NotRequired[Annotated[str, Field(max_length=2000)] | None]
    """What relative links in push and email are joined to."""
    email_from: NotRequired[Annotated[str, Field(min_length=0, max_length=400)] | None]
    """The sender of its email, as in Acme <a@acme.example>."""
    email_reply_to: NotRequired[Annotated[str, Field(min_length=0, max_length=400)] | None]
    """Where answers to its email go."""


class TypeRequest(TypedDict):
    priority: NotRequired[Literal["critical", "high", "normal", "low"] | None]
    channels: NotRequired[Annotated[Sequence[str], Field(max_length=10)] | None]
    label: NotRequired[Annotated[str, Field(max_length=100)] | None]
    template: NotRequired[Annotated[str, Field(min_length=1, max_length=500)] | None]
    """Such as: {actor} shipped {data.order.id}"""
    title: NotRequired[Annotated[str, Field(min_length=1, max_length=200)] | None]
    """A template too. A send's title wins."""
    grouped_template: NotRequired[dict[str, Any] | None]
    email: NotRequired[dict[str, Any] | None]
    translations: NotRequired[
        dict[str, Annotated[str, Field(min_length=1, max_length=500)] | dict[str, Any]] | None
    ]
    """By language: a template, or an object with other words too."""
    category: NotRequired[Annotated[str, Field(pattern="^[a-z][a-z0-9_.-]{0,63}$")] | None]
    """People can choose for all the types of a category at once."""
    listed: NotRequired[bool | None]
    """False leaves it off the settings pages."""
    digest: NotRequired[bool | None]
    """Whether its email waits for the user's digest. By default it does, unless it has its own email."""
    grouped: NotRequired[bool | None]
    required: NotRequired[bool | None]
    """It goes at once on all its channels, whatever its user has chosen."""
    dedupe_window: NotRequired[Annotated[int, Field(ge=0, le=2678400)] | None]
    """Seconds; 0 for never."""
    delays: NotRequired[dict[str, Annotated[int, Field(ge=0, le=2678400)]] | None]
    """Seconds, by channel."""
    batch_window: NotRequired[Annotated[int, Field(ge=0, le=2678400)] | None]
    """Seconds in which those about one entity make one alert."""
    batch_key: NotRequired[Annotated[str, Field(min_length=1, max_length=500)] | None]
    """What a batch is about, in place of the entity: {data.project}"""
    throttle: NotRequired[dict[str, Any] | None]


class ToPreviewRequest(TypedDict):
    type: NotRequired[Annotated[str, Field(min_length=1, max_length=64)] | None]
    """One of GET /types."""
    actor: NotRequired[Id | None]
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
    recipients: NotRequired[Sequence[Id | BulkUserRequest | dict[str, Any]] | None]
    """Ids, users to store, or addresses. Give exactly one of recipients, room and everyone."""
    room: NotRequired[Annotated[str, Field(max_length=161, pattern="^[a-z][a-z0-9_]*:[^/]+$")] | None]
    """Its members. Unless it is public, the send is also `within` it."""
    outlives_access: NotRequired[bool | None]
    """Those who lose access to `room` keep the notification."""
    everyone: NotRequired[bool | None]
    except_: NotRequired[
        Annotated[Annotated[Sequence[Id], Field(max_length=10000)] | None, Field(alias="except")]
    ]
    """Users to leave out of the audience."""
    locale: NotRequired[Annotated[str, Field(max_length=35)] | None]
    """By default, the first recipient's."""


class UserRequest(TypedDict):
    display_name: NotRequired[Annotated[str, Field(max_length=150)] | None]
    timezone: NotRequired[Annotated[str, Field(min_length=1)] | None]
    locale: NotRequired[Annotated[str, Field(min_length=1, max_length=35)] | None]
    username: NotRequired[Annotated[str, Field(min_length=1, max_length=150)] | None]
    """Unique. For a new user it defaults to the id."""
    email: NotRequired[Annotated[str, Field(max_length=254)] | Annotated[str, Field(max_length=0)] | None]
    avatar_url: NotRequired[Annotated[str, Field(max_length=2000)] | None]
    phone: NotRequired[str | None]
    """In E.164, such as +14155550123."""
    is_active: NotRequired[bool | None]
    password: NotRequired[Annotated[str, Field(min_length=1, max_length=1024)] | None]
    """Only for users who log in to Belfry's own site. Setting it ends their logins."""
    data: NotRequired[dict[str, Any] | None]
    """Up to 4 KB, for templates and the backend. Its user never sees it."""


class BulkUsersRequest(TypedDict):
    users: Annotated[Sequence[BulkUserRequest], Field(max_length=1000)]


class UsersPutMany(BulkUsersRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class NewTokensRequest(TypedDict):
    session: NotRequired[Annotated[str, Field(min_length=1, max_length=255)] | None]
    """Your own name for the user's login, by which you can end these tokens and their push."""


class UsersRevokeTokensQuery(TypedDict):
    session: NotRequired[Annotated[str, Field(min_length=1, max_length=255)] | None]
    """Ends only what was issued for this session."""


class UsersRoomsQuery(TypedDict):
    cursor: NotRequired[Annotated[str, Field(min_length=1)] | None]
    """From the `next` of the page before."""
    limit: NotRequired[Annotated[int, Field(ge=1)] | None]
    """Up to 100."""


class UsersCloseConnectionsQuery(TypedDict):
    reconnect: NotRequired[bool | None]
    """Close with 4005, not 4502, so that it comes back."""


class UsersDevicesQuery(TypedDict):
    cursor: NotRequired[Annotated[str, Field(min_length=1)] | None]
    """From the `next` of the page before."""
    limit: NotRequired[Annotated[int, Field(ge=1)] | None]
    """Up to 100."""


class WebhooksListQuery(TypedDict):
    cursor: NotRequired[Annotated[str, Field(min_length=1)] | None]
    """From the `next` of the page before."""
    limit: NotRequired[Annotated[int, Field(ge=1)] | None]
    """Up to 100."""


class WebhookRequest(TypedDict):
    url: Annotated[str, Field(min_length=1, max_length=2000)]
    events: NotRequired[
        Annotated[
            Sequence[
                Literal[
                    "notification.created",
                    "notification.read",
                    "notification.action",
                    "message.sent",
                    "message.action",
                    "report.created",
                    "delivery.failed",
                    "user.online",
                    "user.offline",
                ]
            ],
            Field(max_length=100),
        ]
        | None
    ]
    """Null for all, later ones included, except `message.*` and `report.created`."""
    description: NotRequired[Annotated[str, Field(max_length=200)] | None]
    enabled: NotRequired[bool | None]


class WebhooksCreate(WebhookRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class PatchedWebhookRequest(TypedDict):
    url: NotRequired[Annotated[str, Field(min_length=1, max_length=2000)] | None]
    events: NotRequired[
        Annotated[
            Sequence[
                Literal[
                    "notification.created",
                    "notification.read",
                    "notification.action",
                    "message.sent",
                    "message.action",
                    "report.created",
                    "delivery.failed",
                    "user.online",
                    "user.offline",
                ]
            ],
            Field(max_length=100),
        ]
        | None
    ]
    """Null for all, later ones included, except `message.*` and `report.created`."""
    description: NotRequired[Annotated[str, Field(max_length=200)] | None]
    enabled: NotRequired[bool | None]


class WebhooksTest(TypedDict):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class RotationRequest(TypedDict):
    overlap: NotRequired[Annotated[int, Field(ge=0, le=2592000)] | None]
    """Seconds for which the old one signs too."""


class WebhooksRotate(RotationRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class WebhooksCallsQuery(TypedDict):
    cursor: NotRequired[Annotated[str, Field(min_length=1)] | None]
    """From the `next` of the page before."""
    event: NotRequired[Annotated[str, Field(min_length=1)] | None]
    limit: NotRequired[Annotated[int, Field(ge=1)] | None]
    """Up to 100."""
    state: NotRequired[Literal["queued", "sent", "skipped", "failed"] | None]


class WebhooksReplayCall(TypedDict):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""


class ReplayFailedRequest(TypedDict):
    since: NotRequired[Moment | None]


class WebhooksReplayFailed(ReplayFailedRequest):
    idempotency_key: NotRequired[str | None]
    """Give the same again to repeat this call harmlessly, for 24 hours."""
