"""What the server answers."""

# Made by scripts/generate from docs/openapi.yaml and methods.toml. Change those.

from datetime import datetime
from typing import Any

from belfry_client.base import Model


class FileLink(Model):
    url: str
    thumbnail_url: str | None
    """Null unless the file is a picture."""
    expires_at: datetime


class Attachment(Model):
    id: str
    name: str
    size: int
    content_type: str
    is_image: bool
    url: str
    """A path on this server. It needs a member's token or cookie."""
    thumbnail_url: str | None
    """Likewise. Null if it is no picture."""


class Tokens(Model):
    access: str
    refresh: str


class Blocked(Model):
    id: str
    username: str | None = None
    """This and the rest are left out for someone you do not know."""
    display_name: str | None = None
    avatar_url: str | None = None


class BlockedPage(Model):
    results: list[Blocked]
    next: str | None


class Category(Model):
    key: str
    label: str | None = None
    translations: dict[str, str | dict[str, Any]] | None = None
    """By language: a label, or an object that holds one."""


class CategoryPage(Model):
    results: list[Category]
    next: str | None


class LastOutcome(Model):
    state: str
    """queued, sent, skipped or failed."""
    reason: str
    at: datetime


class ChannelStatus(Model):
    channel: str
    """push or email or sms or slack"""
    reason: str
    """Why nothing can be sent on it. Empty when something can."""
    last: LastOutcome | None


class ChannelStatusPage(Model):
    results: list[ChannelStatus]
    next: str | None


class Person(Model):
    id: str
    username: str
    display_name: str
    avatar_url: str | None
    blocked: bool | None = None
    """Only in chats, on someone whom the reader blocks."""


class ActionTaken(Model):
    id: str
    at: datetime


class Quote(Model):
    id: str
    seq: int
    """Negative for imported history."""
    sender: Person | None
    """Null once erased."""
    content: str
    deleted: bool
    blocked: bool
    """The reader blocks its sender."""


class Reaction(Model):
    emoji: str
    user_ids: list[str]


class Notice(Model):
    kind: str
    actor: Person | None
    users: list[Person]
    """Up to three of those concerned."""
    count: int
    """Of all those concerned."""
    title: str | None


class Message(Model):
    id: str
    seq: int
    """Negative for imported history."""
    sender: Person | None
    """Null once erased."""
    content: str
    deleted: bool
    blocked: bool
    """The reader blocks its sender."""
    chat_id: str
    html: str
    """The content as HTML that is safe to insert."""
    data: dict[str, Any] | None
    actions: list[dict[str, Any]]
    action_taken: ActionTaken | None
    """The reader's own choice."""
    stream: str | None
    request_id: str | None
    created_at: datetime
    edited_at: datetime | None
    deleted_by: str | None
    reply_to: Quote | None
    attachments: list[Attachment]
    reactions: list[Reaction]
    notice: Notice | None = None
    """Only on a notice, which is a line from nobody."""


class Chat(Model):
    id: str
    room: str
    seq: int
    kind: str
    title: str
    member_count: int
    created_at: datetime
    active_at: datetime
    managed: bool
    frozen: bool
    data: dict[str, Any] | None
    tenant: str | None
    key: str | None = None
    """Only an API key gets it."""
    peer: Person | None = None
    people: list[Person] | None = None
    """Up to three others, in an untitled group."""
    archived: bool | None = None
    role: str | None = None
    muted: bool | None = None
    is_request: bool | None = None
    """From a stranger, and not accepted."""
    asked_by: str | None = None
    """In a request: the id of whoever made it."""
    read_seq: int | None = None
    unread_count: int | None = None
    last_message: Message | None = None


class ChatPage(Model):
    seq: int | None
    """Of the user's room. Null for an API key."""
    unread_chats: int | None
    """Chats with unread messages, muted and archived ones aside."""
    results: list[Chat]
    next: str | None


class ChatMember(Model):
    id: str
    username: str
    display_name: str
    avatar_url: str | None
    blocked: bool | None = None
    """Only in chats, on someone whom the reader blocks."""
    role: str
    joined_at: datetime
    delivered_seq: int
    read_seq: int
    online: bool
    last_seen: datetime | None


class ChatMemberPage(Model):
    results: list[ChatMember]
    next: str | None


class ChatMemberChanges(Model):
    added: list[str]
    removed: list[str]


class Connections(Model):
    unanswered: list[str]
    """Servers that did not answer in time."""
    complete: bool
    """False if one did not, or if Redis is down and the others are unknown."""
    total_connections: int
    active_users: int
    guests: int
    """Their sockets are in none of the other counts."""
    max_guests: int
    """For each server."""
    max_connections: int
    """For each server."""
    max_connections_per_user: int
    by_server: dict[str, int]
    by_user: dict[str, int]


class Disconnected(Model):
    unanswered: list[str]
    """Servers that did not answer in time."""
    complete: bool
    """False if one did not, or if Redis is down and the others are unknown."""
    disconnected: int


class Definitions(Model):
    types: dict[str, dict[str, Any]]
    """By key, the body of PUT /types/{key}."""
    categories: dict[str, dict[str, Any]]
    """By key, the body of PUT /categories/{key}."""


class DefinitionChange(Model):
    kind: str
    """types or categories."""
    key: str
    before: dict[str, Any] | None
    after: dict[str, Any] | None


class DefinitionChanges(Model):
    changes: list[DefinitionChange]


class Delivery(Model):
    user: str | None = None
    address: str | None = None
    """In place of user, for a recipient who was named by it."""
    id: str
    send: str | None
    notification: str | None
    type: str
    channel: str
    state: str
    """skipped, held, stored, sent, delivered, acknowledged, failed"""
    reason: str | None
    detail: str | None
    not_sent: dict[str, str]
    """On an in-app row: the other channels that have no row, each with its reason."""
    attempts: int
    created_at: datetime
    updated_at: datetime


class DeliveryPage(Model):
    results: list[Delivery]
    next: str | None


class Device(Model):
    id: str
    transport: str
    token: str
    name: str
    created_at: datetime


class DevicePage(Model):
    results: list[Device]
    next: str | None


class ListedLogin(Model):
    id: str
    platform: str | None
    """Such as: Firefox, Linux"""
    created_at: datetime
    current: bool
    """It is the one that makes this call."""


class ListedLoginPage(Model):
    results: list[ListedLogin]
    next: str | None


class Me(Model):
    display_name: str | None = None
    timezone: str | None = None
    locale: str | None = None
    id: str
    username: str | None = None
    """Unique. For a new user it defaults to the id."""
    email: str | None = None
    avatar_url: str | None = None
    phone: str | None = None
    """In E.164, such as +14155550123."""
    is_active: bool | None = None
    created_at: datetime


class Synced(Model):
    events: list[dict[str, Any]]
    rooms: dict[str, int]
    refused: list[str]
    epoch: str
    has_more: bool
    starts: dict[str, int] | None = None
    """With `last`: the seq that those events follow."""
    user_id: str | None
    """Null for a guest."""
    unread_count: int | None = None


class Branding(Model):
    id: str
    name: str | None = None
    logo_url: str | None = None
    """A whole http(s) address."""
    accent: str | None = None
    link_base_url: str | None = None
    """What relative links in push and email are joined to."""


class Appearance(Model):
    locale: str
    direction: str
    """ltr or rtl."""
    words: dict[str, str]
    """The operator's translations, by their English text."""
    tenant: Branding | None


class MessageLimits(Model):
    length: int
    """Of a message's text, in code points."""
    files: int
    """Of one message."""
    edit_seconds: float
    """How long its sender can edit a message."""
    delete_seconds: float
    """How long its sender can delete it for everyone."""


class History(Model):
    results: list[Message]
    next: str | None
    """Older messages."""
    previous: str | None
    """Newer messages."""
    seq: int
    """Subscribe after it to keep the page up to date."""
    limits: MessageLimits | None = None
    """Only a member gets it."""


class MessagePage(Model):
    results: list[Message]
    next: str | None


class Appended(Model):
    id: str
    offset: int
    """Of the next append."""
    stream: str


class Revision(Model):
    content: str
    written_at: datetime


class RevisionPage(Model):
    results: list[Revision]
    next: str | None


class EntityKey(Model):
    type: str
    id: str


class Mute(Model):
    target: str
    entity: EntityKey | None = None
    room: str | None = None
    except_types: list[str] | None = None
    """These types still arrive."""
    until: datetime | None = None
    created_at: datetime


class MutePage(Model):
    results: list[Mute]
    next: str | None


class Accepted(Model):
    id: str


class Forecast(Model):
    user: str | None = None
    address: str | None = None
    """In place of user, for a recipient who was named by it."""
    state: str
    reason: str | None
    until: datetime | None
    channels: list[str]


class DryRun(Model):
    total: int
    created: int
    deduplicated: int
    skipped: int
    held: int
    online: int
    offline: int
    dry_run: bool
    category: str | None
    title: str | None
    message: str
    delays: dict[str, int]
    """The type's own, in seconds, by channel."""
    not_configured: list[str]
    """The type's channels for which this server has no provider."""
    warnings: list[str]
    """Links that alerts would leave out, and what to set."""
    missing: list[str]
    """The variables of the type's templates that have no value."""
    results: list[Forecast]
    truncated: bool


class BatchAccepted(Model):
    ids: list[str]


class Entity(Model):
    type: str
    id: str
    title: str | None = None
    url: str | None = None
    """http(s), relative, or with a scheme in BELFRY_LINK_SCHEMES."""


class Notification(Model):
    id: str
    type: str
    category: str | None
    """The one that its type has today."""
    actor: Person | None
    entity: Entity | None
    message: str
    """Plain text, in the reader's language."""
    url: str | None
    action_taken: ActionTaken | None
    read: bool
    read_at: datetime | None
    seen: bool
    state: str
    """visible, held, snoozed or archived; unlisted if in-app was off for it."""
    until: datetime | None
    """When its hold or snooze ends."""
    group: str | None
    seq: int
    """Of the event that made it visible, or 0."""
    created_at: datetime
    visible_at: datetime
    count: int | None = None
    """In the grouped view: how many it stands for."""
    unread: int | None = None
    actors: list[Person] | None = None
    actor_count: int | None = None
    data: dict[str, Any]
    title: str | None
    image_url: str | None
    """http(s), or relative."""
    actions: list[dict[str, Any]]
    push_data: dict[str, Any] | None
    """Reaches the app in a push's data. At most 1024 bytes."""
    within: str | None
    """Only those who may see this room get the notification, or keep it."""
    tenant: str | None
    """Your id for a workspace."""


class NotificationPage(Model):
    unread_count: int
    seq: int
    results: list[Notification]
    next: str | None


class UnreadCount(Model):
    unread_count: int


class Preferences(Model):
    muted_types: list[str] | None
    """With a tenant, null follows the user's own list again."""
    required_types: list[str]
    """These go whatever is chosen for them."""
    in_app_enabled: bool
    channels: dict[str, dict[str, bool | None]]
    """As in {'like': {'push': true}}. Cells left out stay, and null restores the default."""
    categories: dict[str, dict[str, bool | None]]
    """Shaped like `channels`. A choice for a type wins over one for its category."""
    quiet_hours_start: str | None
    quiet_hours_end: str | None
    paused_until: datetime | None
    timezone: str
    email_frequency: str
    digest_time: str
    digest_weekday: int
    """0 is Monday."""
    push_content: bool
    sound: bool
    read_receipts: bool
    strangers: str
    """What becomes of a chat that a stranger starts. * `allow` - allow * `request` - request * `refuse` -
    refuse"""
    show_presence: bool


class Presence(Model):
    user_id: str
    online: bool
    last_seen: datetime | None


class PresencePage(Model):
    results: list[Presence]
    next: str | None


class PushKey(Model):
    public_key: str
    """The `applicationServerKey` to subscribe with."""


class PusherApp(Model):
    id: str | None = None
    """Give it to keep an existing app's id."""
    name: str
    key: str | None = None
    """Clients connect with it."""
    client_events: bool | None = None
    """Whether subscribers may send `client-` events."""
    history: int | None = None
    """Seconds for which missed events can be recovered. 0 for none."""
    origins: list[str] | None = None
    """The origins whose pages may connect, such as `https://example.com`. Empty for any."""
    webhook_url: str | None = None
    max_event_bytes: int | None = None
    created_at: datetime


class PusherAppPage(Model):
    results: list[PusherApp]
    next: str | None


class PusherAppWithSecret(Model):
    id: str
    name: str
    key: str
    secret: str
    """It is not shown again."""
    client_events: bool | None = None
    """Whether subscribers may send `client-` events."""
    history: int | None = None
    """Seconds for which missed events can be recovered. 0 for none."""
    origins: list[str] | None = None
    """The origins whose pages may connect, such as `https://example.com`. Empty for any."""
    webhook_url: str | None = None
    max_event_bytes: int | None = None
    created_at: datetime


class ReportedEntity(Model):
    type: str
    id: str | None
    """Null for an erased user."""


class ContextLine(Model):
    author: Person | None
    """Null once the reported author is erased."""
    content: str
    written_at: datetime
    is_earlier_version: bool


class ReportedFile(Model):
    name: str
    size: int
    content_type: str
    url: str
    """A path on this server. It needs the API key."""


class Report(Model):
    id: str
    reporter: Person | None
    """Null once erased."""
    entity: ReportedEntity
    reason: str
    comment: str
    author: Person | None
    content: str | None
    """The text when it was reported. Null if Belfry had none."""
    context: list[ContextLine]
    attachments: list[ReportedFile]
    state: str
    """`open` or `resolved`."""
    outcome: str | None
    note: str
    created_at: datetime
    resolved_at: datetime | None


class ReportPage(Model):
    results: list[Report]
    next: str | None


class ReportId(Model):
    id: str


class RoomKind(Model):
    viewers: bool | None = None
    """Subscribers see who else is subscribed."""
    client_events: bool | None = None
    """Subscribed users may publish ephemeral events."""
    kind: str
    visibility: str


class RoomKindPage(Model):
    results: list[RoomKind]
    next: str | None


class Room(Model):
    viewers: bool | None = None
    """Subscribers see who else is subscribed."""
    client_events: bool | None = None
    """Subscribed users may publish ephemeral events."""
    name: str
    visibility: str | None = None
    parent: str | None = None
    audience: str | None = None
    """A send reaches the room's members. With `parent`, it goes to the parent if it has none. * `own` - own
    * `parent` - parent"""
    seq: int
    member_count: int


class Published(Model):
    seq: int | None


class PublishedBatch(Model):
    seqs: list[int | None]
    """In the order of the events. An ephemeral event has null."""


class StoredEvent(Model):
    event: str
    room: str
    seq: int
    origin: str | None = None
    data: dict[str, Any]
    created_at: datetime


class StoredEvents(Model):
    results: list[StoredEvent]
    next: str | None
    seq: int
    """Of the room's last event."""
    missed: int
    """Events between `after` and this page that have expired."""


class PersonPage(Model):
    results: list[Person]
    next: str | None


class MembersChanged(Model):
    added: list[str]
    removed: list[str]
    unknown: list[str]
    """Not added, because there is no such user."""


class Schedule(Model):
    key: str
    send: dict[str, Any]
    start: str
    timezone: str
    rule: str | None
    next: list[str]
    """The coming five local times. It is empty once the schedule has ended."""
    error: str | None
    """Why its latest send was refused."""
    created_at: datetime
    dry_run: DryRun | None = None
    """If one was asked for: what its send would do."""


class SchedulePage(Model):
    results: list[Schedule]
    next: str | None


class Send(Model):
    total: int
    created: int
    deduplicated: int
    skipped: int
    held: int
    online: int
    offline: int
    id: str
    type: str
    actor: str | None
    entity: Entity | None
    within: str | None
    tenant: str | None
    cancel_key: str | None
    schedule: str | None
    """The key of the schedule that made it."""
    status: str
    reason: str | None
    """Why it was cancelled, or last failed."""
    failed: int
    attempts: int
    send_at: datetime | None
    expires_at: datetime | None
    created_at: datetime
    finished_at: datetime | None


class SendPage(Model):
    results: list[Send]
    next: str | None


class SendDetails(Model):
    total: int
    created: int
    deduplicated: int
    skipped: int
    held: int
    online: int
    offline: int
    id: str
    type: str
    actor: str | None
    entity: Entity | None
    within: str | None
    tenant: str | None
    cancel_key: str | None
    schedule: str | None
    """The key of the schedule that made it."""
    status: str
    reason: str | None
    """Why it was cancelled, or last failed."""
    failed: int
    attempts: int
    send_at: datetime | None
    expires_at: datetime | None
    created_at: datetime
    finished_at: datetime | None
    channels: dict[str, dict[str, int]]
    """For each channel, a count of deliveries by state."""
    missing: list[str]
    """The variables of the type's templates that have no value."""


class Suppression(Model):
    address: str
    """In lower case, with its domain in ASCII."""
    reason: str | None = None
    """After `complained` and `unsubscribed`, required email still goes. * `unsubscribed` - Unsubscribed *
    `complained` - Complained * `bounced` - Bounced * `manual` - Manual"""
    created_at: datetime


class SuppressionPage(Model):
    results: list[Suppression]
    next: str | None


class Tenant(Model):
    id: str
    channels: dict[str, dict[str, bool | None]] | None = None
    """Defaults for its users, as in {'like': {'push': true}}."""
    categories: dict[str, dict[str, bool | None]] | None = None
    """The same, by category."""
    name: str | None = None
    logo_url: str | None = None
    """A whole http(s) address."""
    accent: str | None = None
    link_base_url: str | None = None
    """What relative links in push and email are joined to."""
    email_from: str | None = None
    """The sender of its email, as in Acme <a@acme.example>."""
    email_reply_to: str | None = None
    """Where answers to its email go."""


class KnownType(Model):
    key: str
    priority: str | None = None
    channels: list[str] | None = None
    built_in: bool
    revision: int
    """It rises with each change."""
    label: str | None = None
    template: str | None
    """Such as: {actor} shipped {data.order.id}"""
    title: str | None = None
    """A template too. A send's title wins."""
    grouped_template: dict[str, Any] | None = None
    email: dict[str, Any] | None = None
    translations: dict[str, str | dict[str, Any]] | None = None
    """By language: a template, or an object with other words too."""
    category: str | None = None
    """People can choose for all the types of a category at once."""
    listed: bool | None = None
    """False leaves it off the settings pages."""
    digest: bool | None = None
    """Whether its email waits for the user's digest. By default it does, unless it has its own email."""
    grouped: bool | None = None
    required: bool | None = None
    """It goes at once on all its channels, whatever its user has chosen."""
    dedupe_window: int | None = None
    """Seconds; 0 for never."""
    delays: dict[str, int] | None = None
    """Seconds, by channel."""
    batch_window: int | None = None
    """Seconds in which those about one entity make one alert."""
    batch_key: str | None = None
    """What a batch is about, in place of the entity: {data.project}"""
    throttle: dict[str, Any] | None = None


class KnownTypePage(Model):
    results: list[KnownType]
    next: str | None


class Letter(Model):
    subject: str
    html: str
    text: str


class Preview(Model):
    title: str | None
    message: str
    email: Letter
    missing: list[str]
    """The variables of the type's templates that have no value."""


class User(Model):
    display_name: str | None = None
    timezone: str | None = None
    locale: str | None = None
    id: str
    username: str | None = None
    """Unique. For a new user it defaults to the id."""
    email: str | None = None
    avatar_url: str | None = None
    phone: str | None = None
    """In E.164, such as +14155550123."""
    is_active: bool | None = None
    created_at: datetime
    data: dict[str, Any] | None = None
    """Up to 4 KB, for templates and the backend. Its user never sees it."""


class BulkResult(Model):
    created: int
    updated: int


class RoomPage(Model):
    results: list[Room]
    next: str | None


class Connection(Model):
    id: str
    server: str
    user_id: str
    device: str
    platform: str
    connected_at: datetime
    last_activity: datetime
    rooms: list[str]


class UserConnections(Model):
    unanswered: list[str]
    """Servers that did not answer in time."""
    complete: bool
    """False if one did not, or if Redis is down and the others are unknown."""
    connections: list[Connection]


class Webhook(Model):
    id: str
    url: str
    events: list[str] | None = None
    """Null for all, later ones included, except `message.*` and `report.created`."""
    description: str | None = None
    enabled: bool | None = None
    disabled_reason: str
    """`failing` or `gone`, if Belfry disabled it."""
    failing_since: datetime | None
    created_at: datetime


class WebhookPage(Model):
    results: list[Webhook]
    next: str | None


class WebhookWithSecret(Model):
    id: str
    url: str
    events: list[str] | None = None
    """Null for all, later ones included, except `message.*` and `report.created`."""
    description: str | None = None
    enabled: bool | None = None
    disabled_reason: str
    """`failing` or `gone`, if Belfry disabled it."""
    failing_since: datetime | None
    created_at: datetime
    secret: str


class Attempt(Model):
    at: datetime
    error: str | None
    seconds: float


class WebhookCall(Model):
    id: str
    """Its `webhook-id`."""
    event: str
    state: str
    """queued, sent, skipped or failed."""
    reason: str
    attempts: int
    history: list[Attempt]
    created_at: datetime
    due_at: datetime | None


class WebhookCallPage(Model):
    results: list[WebhookCall]
    next: str | None


class WebhookCallWithPayload(Model):
    id: str
    """Its `webhook-id`."""
    event: str
    state: str
    """queued, sent, skipped or failed."""
    reason: str
    attempts: int
    history: list[Attempt]
    created_at: datetime
    due_at: datetime | None
    payload: dict[str, Any] | None
    """What it would send now."""


class ReplayedCalls(Model):
    replayed: int
