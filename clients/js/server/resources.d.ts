// Made by scripts/generate from docs/openapi.yaml and methods.toml. Change those.

import type { Id, KeyedOptions, Moment, Options, Pages } from "./index.js";

/** The fields of each method, and the objects within them. */
export declare namespace Params {
  interface AppendRequest {
    /** How many code points come before this text. */
    offset: number;
    text?: string | null | undefined;
    /** Ends the stream after this text. */
    done?: boolean | null | undefined;
  }
  interface AttachmentsDownloadLinkedQuery {
    /** Gives a picture at a size for lists. */
    thumbnail?: boolean | null | undefined;
    /** As in the link. */
    token: string;
  }
  interface BatchEventRequest {
    event: string;
    data?: Record<string, any> | null | undefined;
    /** Not stored and not numbered: only for those connected now. */
    ephemeral?: boolean | null | undefined;
    /** The `belfry.origin` of the page that caused it, whose listeners then do not get it. */
    origin?: string | null | undefined;
    room: string;
  }
  interface BatchRequest {
    sends: ReadonlyArray<Params.NewSendRequest>;
  }
  interface BlocksListQuery {
    /** From the `next` of the page before. */
    cursor?: string | null | undefined;
    /** Up to 100. */
    limit?: number | null | undefined;
  }
  interface BulkUserRequest {
    display_name?: string | null | undefined;
    timezone?: string | null | undefined;
    locale?: string | null | undefined;
    id: Id;
    /** Unique. For a new user it defaults to the id. */
    username?: string | null | undefined;
    email?: string | null | undefined;
    avatar_url?: string | null | undefined;
    /** In E.164, such as +14155550123. */
    phone?: string | null | undefined;
    is_active?: boolean | null | undefined;
    /** Only for users who log in to Belfry's own site. Setting it ends their logins. */
    password?: string | null | undefined;
    /** Up to 4 KB, for templates and the backend. Its user never sees it. */
    data?: Record<string, any> | null | undefined;
  }
  interface BulkUsersRequest {
    users: ReadonlyArray<Params.BulkUserRequest>;
  }
  interface CategoryRequest {
    label?: string | null | undefined;
    /** By language: a label, or an object that holds one. */
    translations?: Record<string, string | { label: string }> | null | undefined;
  }
  interface ChatMembersRequest {
    add?: ReadonlyArray<Id> | null | undefined;
    remove?: ReadonlyArray<Id> | null | undefined;
  }
  interface ChatReadRequest {
    message_id: Id;
  }
  interface ChatsListQuery {
    /** Lists the archived chats instead. */
    archived?: boolean | null | undefined;
    /** From the `next` of the page before. */
    cursor?: string | null | undefined;
    /** With an API key: the chat with this key. */
    key?: Id | null | undefined;
    /** Up to 100. */
    limit?: number | null | undefined;
    /** Words of the title or, without one, of a member's name. */
    q?: string | null | undefined;
    /** Lists strangers' requests instead. */
    requests?: boolean | null | undefined;
    /** Only this tenant's. */
    tenant?: Id | null | undefined;
    /** With an API key: only this user's. */
    user?: Id | null | undefined;
  }
  interface ChatsMembersQuery {
    /** From the `next` of the page before. */
    cursor?: string | null | undefined;
    /** Up to 100. */
    limit?: number | null | undefined;
  }
  interface ChoiceOrAllRequest {
    ids?: ReadonlyArray<Id> | null | undefined;
    /** The `group` of each whole group meant. */
    groups?: ReadonlyArray<Id> | null | undefined;
    /** With `groups`: the `state` of their members. By default visible; for unarchive, archived. * `visible` - visible * `held` - held * `snoozed` - snoozed * `archived` - archived */
    state?: "visible" | "held" | "snoozed" | "archived" | null | undefined;
    all?: boolean | null | undefined;
    /** With `all`: the `seq` of the list on screen. */
    up_to_seq?: number | null | undefined;
    /** With `all`: only this tenant's, and its count. */
    tenant?: Id | null | undefined;
  }
  interface ChoiceRequest {
    ids?: ReadonlyArray<Id> | null | undefined;
    /** The `group` of each whole group meant. */
    groups?: ReadonlyArray<Id> | null | undefined;
    /** With `groups`: the `state` of their members. By default visible; for unarchive, archived. * `visible` - visible * `held` - held * `snoozed` - snoozed * `archived` - archived */
    state?: "visible" | "held" | "snoozed" | "archived" | null | undefined;
  }
  interface ConnectionsCloseQuery {
    /** Close with 4005, not 4502, so that it comes back. */
    reconnect?: boolean | null | undefined;
  }
  interface DeliveriesListQuery {
    /** Of a recipient who was named by it. */
    address?: string | null | undefined;
    channel?: string | null | undefined;
    /** From the `next` of the page before. */
    cursor?: string | null | undefined;
    /** Up to 100. */
    limit?: number | null | undefined;
    notification?: string | null | undefined;
    reason?: string | null | undefined;
    send?: string | null | undefined;
    state?: "skipped" | "held" | "stored" | "sent" | "delivered" | "acknowledged" | "failed" | null | undefined;
    user?: Id | null | undefined;
  }
  interface DevicesListQuery {
    /** From the `next` of the page before. */
    cursor?: string | null | undefined;
    /** Up to 100. */
    limit?: number | null | undefined;
  }
  interface EntityKeyRequest {
    type: string;
    id: Id;
  }
  interface EntityRequest {
    type: string;
    id: Id;
    title?: string | null | undefined;
    /** http(s), relative, or with a scheme in BELFRY_LINK_SCHEMES. */
    url?: string | null | undefined;
  }
  interface EnvelopeRequest {
    /** As in ada@example.com, or Ada <ada@example.com>. */
    from?: string | null | undefined;
    /** As in ada@example.com, or Ada <ada@example.com>. */
    reply_to?: string | null | undefined;
    /** Only for a send to a single recipient. */
    cc?: ReadonlyArray<string> | null | undefined;
    /** Only for a send to a single recipient. */
    bcc?: ReadonlyArray<string> | null | undefined;
    headers?: Record<string, string> | null | undefined;
    /** 10 MB in all. */
    attachments?: ReadonlyArray<{ name: string; content_type: string; content: string }> | null | undefined;
  }
  interface EventBatchRequest {
    events: ReadonlyArray<Params.BatchEventRequest>;
  }
  interface LoginRequest {
    username?: string | null | undefined;
    email?: string | null | undefined;
    password: string;
  }
  interface LoginsListQuery {
    /** From the `next` of the page before. */
    cursor?: string | null | undefined;
    /** Up to 100. */
    limit?: number | null | undefined;
  }
  interface LogoutRequest {
    /** Ends all of the user's logins, not only this one. */
    everywhere?: boolean | null | undefined;
  }
  interface MeAppearanceQuery {
    /** Only this tenant's. */
    tenant?: Id | null | undefined;
  }
  interface MemberChangesRequest {
    add?: ReadonlyArray<Id> | null | undefined;
    remove?: ReadonlyArray<Id> | null | undefined;
  }
  interface MessagesListQuery {
    /** A seq. */
    after?: number | null | undefined;
    /** A message's id, or `unread`. */
    around?: string | null | undefined;
    /** A seq. */
    before?: number | null | undefined;
    /** Up to 100. */
    limit?: number | null | undefined;
    /** Lists notices among the messages. */
    notices?: boolean | null | undefined;
  }
  interface MessagesSearchQuery {
    /** The id of one chat to search. */
    chat?: string | null | undefined;
    /** From the `next` of the page before. */
    cursor?: string | null | undefined;
    /** Up to 100. */
    limit?: number | null | undefined;
    /** Words that must all occur. */
    q: string;
  }
  interface MuteRequest {
    entity?: Params.EntityKeyRequest | null | undefined;
    room?: string | null | undefined;
    /** These types still arrive. */
    except_types?: ReadonlyArray<string> | null | undefined;
    until?: Moment | null | undefined;
  }
  interface MutesListQuery {
    /** From the `next` of the page before. */
    cursor?: string | null | undefined;
    /** Up to 100. */
    limit?: number | null | undefined;
  }
  interface NewChatRequest {
    /** One other member and no title is the pair's direct chat. */
    members: ReadonlyArray<Id>;
    title?: string | null | undefined;
    /** With an API key: a group's owner. By default the first member. */
    creator?: Id | null | undefined;
    /** With an API key: no owner, and only a key changes members and title. It is the default with a `key` and no `creator`. */
    managed?: boolean | null | undefined;
    /** With an API key: your own id. The same key returns the same chat. */
    key?: Id | null | undefined;
    /** With an API key: its alerts take this tenant's branding. */
    tenant?: Id | null | undefined;
    /** With an API key: for the members to see. */
    data?: Record<string, any> | null | undefined;
  }
  interface NewDeviceRequest {
    /** webpush, fcm, apns, expo, slack, or your own. */
    transport?: string | null | undefined;
    token?: string | null | undefined;
    /** Web Push's name for the token. */
    endpoint?: string | null | undefined;
    keys?: Record<string, string> | null | undefined;
    /** Ignored. */
    expirationTime?: number | null | undefined;
    name?: string | null | undefined;
  }
  interface NewMessageRequest {
    /** Light Markdown. */
    content?: string | null | undefined;
    /** A repeat returns the first message, and other text is 409. */
    request_id?: string | null | undefined;
    /** The id of the message to quote. */
    reply_to?: Id | null | undefined;
    /** The ids of uploaded files. */
    attachments?: ReadonlyArray<Id> | null | undefined;
    /** With an API key: the member on whose behalf it posts. */
    sender?: Id | null | undefined;
    /** Your own, such as a card. Up to 4 KB. */
    data?: Record<string, any> | null | undefined;
    /** With an API key: its buttons. */
    actions?: ReadonlyArray<{ id: string; label: string; url?: string | null | undefined }> | null | undefined;
    /** With an API key: appends bring the rest of its text. */
    streaming?: boolean | null | undefined;
  }
  interface NewNoticeRequest {
    /** Plain text. */
    content: string;
  }
  interface NewReportRequest {
    /** A `message` must be one that you can see. */
    entity: Params.EntityKeyRequest;
    reason: "spam" | "abuse" | "other";
    comment?: string | null | undefined;
  }
  interface NewScheduleRequest {
    send: Params.ScheduledSendRequest;
    /** A local date and time, without an offset. */
    start: string;
    /** A time zone, or "recipient" for each person's own. */
    timezone: string;
    /** An RFC 5545 RRULE, hourly at most, such as FREQ=WEEKLY;BYDAY=MO. Without one, it is sent once. */
    rule?: string | null | undefined;
    /** Answers what would happen, and stores nothing. */
    dry_run?: boolean | null | undefined;
  }
  interface NewSendRequest {
    /** One of GET /types. */
    type: string;
    actor?: Id | null | undefined;
    entity?: Params.EntityRequest | null | undefined;
    /** Required for system. For other types it replaces the wording. */
    message?: string | null | undefined;
    data?: Record<string, any> | null | undefined;
    title?: string | null | undefined;
    /** http(s), or relative. */
    image_url?: string | null | undefined;
    actions?: ReadonlyArray<{ id: string; label: string; url?: string | null | undefined }> | null | undefined;
    /** Reaches the app in a push's data. At most 1024 bytes. */
    push_data?: Record<string, any> | null | undefined;
    /** Only those who may see this room get the notification, or keep it. */
    within?: string | null | undefined;
    /** Your id for a workspace. */
    tenant?: Id | null | undefined;
    /** It then passes quiet hours and a pause. */
    urgent?: boolean | null | undefined;
    send_at?: Moment | null | undefined;
    /** It is retracted then, and what it said is removed. */
    expires_at?: Moment | null | undefined;
    email?: Params.EnvelopeRequest | null | undefined;
    dedupe_key?: string | null | undefined;
    /** What a later retraction can name. */
    cancel_key?: string | null | undefined;
    /** Answers what would happen, and stores nothing. */
    dry_run?: boolean | null | undefined;
    /** Ids, users to store, or addresses. Give exactly one of recipients, room and everyone. */
    recipients?: ReadonlyArray<Id | Params.BulkUserRequest | { email: string; locale?: string | null | undefined; timezone?: string | null | undefined }> | null | undefined;
    /** Its members. Unless it is public, the send is also `within` it. */
    room?: string | null | undefined;
    /** Those who lose access to `room` keep the notification. */
    outlives_access?: boolean | null | undefined;
    everyone?: boolean | null | undefined;
    /** Users to leave out of the audience. */
    except?: ReadonlyArray<Id> | null | undefined;
  }
  interface NewTokensRequest {
    /** Your own name for the user's login, by which you can end these tokens and their push. */
    session?: string | null | undefined;
  }
  interface NotificationsListQuery {
    archived?: boolean | null | undefined;
    /** The same, of categories. */
    category?: string | null | undefined;
    /** From the `next` of the page before. */
    cursor?: string | null | undefined;
    /** Only this group. */
    group?: string | null | undefined;
    /** One result for each group. */
    grouped?: boolean | null | undefined;
    /** What waits for the quiet to end, instead. */
    held?: boolean | null | undefined;
    /** Up to 100. */
    limit?: number | null | undefined;
    /** Only what became visible after this time. */
    since?: Moment | null | undefined;
    snoozed?: boolean | null | undefined;
    /** Only this tenant's. */
    tenant?: Id | null | undefined;
    /** One, or several with commas. */
    type?: string | null | undefined;
    /** False gives those that were read. */
    unread?: boolean | null | undefined;
  }
  interface NotificationsUnreadCountQuery {
    /** Only this tenant's. */
    tenant?: Id | null | undefined;
  }
  interface PatchedChatChangeRequest {
    title?: string | null | undefined;
    muted?: boolean | null | undefined;
    /** Takes it off your list, until a message comes. */
    archived?: boolean | null | undefined;
    /** With an API key: members can read, and change nothing. */
    frozen?: boolean | null | undefined;
    /** With an API key. It replaces the earlier one. */
    data?: Record<string, any> | null | undefined;
  }
  interface PatchedMessageChangeRequest {
    content?: string | null | undefined;
  }
  interface PatchedNewDefinitionsRequest {
    /** By key, the body of PUT /types/{key}. Null deletes one. */
    types?: Record<string, Record<string, any> | null> | null | undefined;
    /** By key, the body of PUT /categories/{key}. Null deletes one. */
    categories?: Record<string, Record<string, any> | null> | null | undefined;
    /** Answers what would change, and stores nothing. */
    dry_run?: boolean | null | undefined;
  }
  interface PatchedPreferencesRequest {
    /** With a tenant, null follows the user's own list again. */
    muted_types?: ReadonlyArray<string> | null | undefined;
    in_app_enabled?: boolean | null | undefined;
    /** As in {"like": {"push": true}}. Cells left out stay, and null restores the default. */
    channels?: Record<string, Record<string, boolean | null>> | null | undefined;
    /** Shaped like `channels`. A choice for a type wins over one for its category. */
    categories?: Record<string, Record<string, boolean | null>> | null | undefined;
    quiet_hours_start?: string | null | undefined;
    quiet_hours_end?: string | null | undefined;
    paused_until?: Moment | null | undefined;
    timezone?: string | null | undefined;
    email_frequency?: "immediate" | "daily" | "weekly" | "never" | null | undefined;
    digest_time?: string | null | undefined;
    /** 0 is Monday. */
    digest_weekday?: number | null | undefined;
    push_content?: boolean | null | undefined;
    sound?: boolean | null | undefined;
    read_receipts?: boolean | null | undefined;
    /** What becomes of a chat that a stranger starts. * `allow` - allow * `request` - request * `refuse` - refuse */
    strangers?: "allow" | "request" | "refuse" | null | undefined;
    show_presence?: boolean | null | undefined;
  }
  interface PatchedProfileRequest {
    display_name?: string | null | undefined;
    timezone?: string | null | undefined;
    locale?: string | null | undefined;
  }
  interface PatchedPusherAppRequest {
    /** Give it to keep an existing app's id. */
    id?: string | null | undefined;
    name?: string | null | undefined;
    /** Clients connect with it. */
    key?: string | null | undefined;
    /** Your backend signs with it. A new key or secret closes the app's sockets. */
    secret?: string | null | undefined;
    /** Whether subscribers may send `client-` events. */
    client_events?: boolean | null | undefined;
    /** Seconds for which missed events can be recovered. 0 for none. */
    history?: number | null | undefined;
    /** The origins whose pages may connect, such as `https://example.com`. Empty for any. */
    origins?: ReadonlyArray<string> | null | undefined;
    webhook_url?: string | null | undefined;
    max_event_bytes?: number | null | undefined;
  }
  interface PatchedRoleRequest {
    role?: "owner" | "member" | null | undefined;
  }
  interface PatchedWebhookRequest {
    url?: string | null | undefined;
    /** Null for all, later ones included, except `message.*` and `report.created`. */
    events?: ReadonlyArray<"notification.created" | "notification.read" | "notification.action" | "message.sent" | "message.action" | "report.created" | "delivery.failed" | "user.online" | "user.offline"> | null | undefined;
    description?: string | null | undefined;
    enabled?: boolean | null | undefined;
  }
  interface PreferencesGetQuery {
    /** Only this tenant's. */
    tenant?: Id | null | undefined;
  }
  interface PreferencesUpdateQuery {
    /** Only this tenant's. */
    tenant?: Id | null | undefined;
  }
  interface PresenceListQuery {
    /** Repeat it for each user. */
    user: ReadonlyArray<Id>;
  }
  interface PusherAppRequest {
    /** Give it to keep an existing app's id. */
    id?: string | null | undefined;
    name: string;
    /** Clients connect with it. */
    key?: string | null | undefined;
    /** Your backend signs with it. A new key or secret closes the app's sockets. */
    secret?: string | null | undefined;
    /** Whether subscribers may send `client-` events. */
    client_events?: boolean | null | undefined;
    /** Seconds for which missed events can be recovered. 0 for none. */
    history?: number | null | undefined;
    /** The origins whose pages may connect, such as `https://example.com`. Empty for any. */
    origins?: ReadonlyArray<string> | null | undefined;
    webhook_url?: string | null | undefined;
    max_event_bytes?: number | null | undefined;
  }
  interface PusherAppsListQuery {
    /** From the `next` of the page before. */
    cursor?: string | null | undefined;
    /** Up to 100. */
    limit?: number | null | undefined;
  }
  interface RefreshRequest {
    refresh: string;
  }
  interface RenewalRequest {
    old_endpoint: string;
    /** The old subscription's `keys.auth`. */
    old_auth: string;
    endpoint: string;
    keys: Record<string, string>;
  }
  interface ReplayFailedRequest {
    since?: Moment | null | undefined;
  }
  interface ReportsListQuery {
    /** From the `next` of the page before. */
    cursor?: string | null | undefined;
    /** Up to 100. */
    limit?: number | null | undefined;
    state?: "open" | "resolved" | null | undefined;
  }
  interface ResolutionRequest {
    outcome: "dismissed" | "removed" | "suspended";
    note?: string | null | undefined;
  }
  interface RetractionRequest {
    entity?: Params.EntityRequest | null | undefined;
    /** Give this or entity. */
    cancel_key?: string | null | undefined;
    type?: string | null | undefined;
    actor?: Id | null | undefined;
    /** Takes it back only from these users. */
    recipients?: ReadonlyArray<Id> | null | undefined;
  }
  interface RoomEventRequest {
    event: string;
    data?: Record<string, any> | null | undefined;
    /** Not stored and not numbered: only for those connected now. */
    ephemeral?: boolean | null | undefined;
    /** The `belfry.origin` of the page that caused it, whose listeners then do not get it. */
    origin?: string | null | undefined;
  }
  interface RoomKindRequest {
    /** Subscribers see who else is subscribed. */
    viewers?: boolean | null | undefined;
    /** Subscribed users may publish ephemeral events. */
    client_events?: boolean | null | undefined;
    visibility: "public" | "members" | "open";
  }
  interface RoomKindsListQuery {
    /** From the `next` of the page before. */
    cursor?: string | null | undefined;
    /** Up to 100. */
    limit?: number | null | undefined;
  }
  interface RoomRequest {
    /** Subscribers see who else is subscribed. */
    viewers?: boolean | null | undefined;
    /** Subscribed users may publish ephemeral events. */
    client_events?: boolean | null | undefined;
    visibility?: "public" | "members" | "open" | null | undefined;
    parent?: string | null | undefined;
    /** A send reaches the room's members. With `parent`, it goes to the parent if it has none. * `own` - own * `parent` - parent */
    audience?: "own" | "parent" | null | undefined;
  }
  interface RoomsEventsQuery {
    /** A seq. */
    after?: number | null | undefined;
    /** Up to 100. */
    limit?: number | null | undefined;
  }
  interface RoomsMembersQuery {
    /** From the `next` of the page before. */
    cursor?: string | null | undefined;
    /** Up to 100. */
    limit?: number | null | undefined;
  }
  interface RoomsPresenceQuery {
    /** From the `next` of the page before. */
    cursor?: string | null | undefined;
    /** Up to 100. */
    limit?: number | null | undefined;
  }
  interface RotationRequest {
    /** Seconds for which the old one signs too. */
    overlap?: number | null | undefined;
  }
  interface ScheduledSendRequest {
    /** One of GET /types. */
    type: string;
    actor?: Id | null | undefined;
    entity?: Params.EntityRequest | null | undefined;
    /** Required for system. For other types it replaces the wording. */
    message?: string | null | undefined;
    data?: Record<string, any> | null | undefined;
    title?: string | null | undefined;
    /** http(s), or relative. */
    image_url?: string | null | undefined;
    actions?: ReadonlyArray<{ id: string; label: string; url?: string | null | undefined }> | null | undefined;
    /** Reaches the app in a push's data. At most 1024 bytes. */
    push_data?: Record<string, any> | null | undefined;
    /** Only those who may see this room get the notification, or keep it. */
    within?: string | null | undefined;
    /** Your id for a workspace. */
    tenant?: Id | null | undefined;
    /** It then passes quiet hours and a pause. */
    urgent?: boolean | null | undefined;
    email?: Params.EnvelopeRequest | null | undefined;
    dedupe_key?: string | null | undefined;
    /** What a later retraction can name. */
    cancel_key?: string | null | undefined;
    /** Ids, users to store, or addresses. Give exactly one of recipients, room and everyone. */
    recipients?: ReadonlyArray<Id | Params.BulkUserRequest | { email: string; locale?: string | null | undefined; timezone?: string | null | undefined }> | null | undefined;
    /** Its members. Unless it is public, the send is also `within` it. */
    room?: string | null | undefined;
    /** Those who lose access to `room` keep the notification. */
    outlives_access?: boolean | null | undefined;
    everyone?: boolean | null | undefined;
    /** Users to leave out of the audience. */
    except?: ReadonlyArray<Id> | null | undefined;
  }
  interface SchedulesListQuery {
    /** From the `next` of the page before. */
    cursor?: string | null | undefined;
    /** Up to 100. */
    limit?: number | null | undefined;
  }
  interface SendsListQuery {
    cancel_key?: string | null | undefined;
    /** From the `next` of the page before. */
    cursor?: string | null | undefined;
    /** Up to 100. */
    limit?: number | null | undefined;
    schedule?: string | null | undefined;
    status?: "queued" | "running" | "done" | "cancelled" | "failed" | null | undefined;
  }
  interface SnoozeRequest {
    ids?: ReadonlyArray<Id> | null | undefined;
    /** The `group` of each whole group meant. */
    groups?: ReadonlyArray<Id> | null | undefined;
    /** With `groups`: the `state` of their members. By default visible; for unarchive, archived. * `visible` - visible * `held` - held * `snoozed` - snoozed * `archived` - archived */
    state?: "visible" | "held" | "snoozed" | "archived" | null | undefined;
    until: Moment;
  }
  interface SuppressionRequest {
    /** After `complained` and `unsubscribed`, required email still goes. * `unsubscribed` - Unsubscribed * `complained` - Complained * `bounced` - Bounced * `manual` - Manual */
    reason?: "unsubscribed" | "complained" | "bounced" | "manual" | null | undefined;
  }
  interface SuppressionsListQuery {
    /** From the `next` of the page before. */
    cursor?: string | null | undefined;
    /** Up to 100. */
    limit?: number | null | undefined;
  }
  interface SyncRequest {
    /** Without a login: only open rooms, and no identities. */
    guest?: boolean | null | undefined;
    cursors?: Record<string, number | null> | null | undefined;
    epoch?: string | null | undefined;
    acks?: Record<string, number | null> | null | undefined;
    /** For rooms in `cursors`: how many of the latest events to start with. */
    last?: Record<string, number> | null | undefined;
  }
  interface TenantRequest {
    /** Defaults for its users, as in {"like": {"push": true}}. */
    channels?: Record<string, Record<string, boolean | null>> | null | undefined;
    /** The same, by category. */
    categories?: Record<string, Record<string, boolean | null>> | null | undefined;
    name?: string | null | undefined;
    /** A whole http(s) address. */
    logo_url?: string | null | undefined;
    accent?: string | null | undefined;
    /** What relative links in push and email are joined to. */
    link_base_url?: string | null | undefined;
    /** The sender of its email, as in Acme <a@acme.example>. */
    email_from?: string | null | undefined;
    /** Where answers to its email go. */
    email_reply_to?: string | null | undefined;
  }
  interface ToPreviewRequest {
    /** One of GET /types. */
    type?: string | null | undefined;
    actor?: Id | null | undefined;
    entity?: Params.EntityRequest | null | undefined;
    /** Required for system. For other types it replaces the wording. */
    message?: string | null | undefined;
    data?: Record<string, any> | null | undefined;
    title?: string | null | undefined;
    /** http(s), or relative. */
    image_url?: string | null | undefined;
    actions?: ReadonlyArray<{ id: string; label: string; url?: string | null | undefined }> | null | undefined;
    /** Reaches the app in a push's data. At most 1024 bytes. */
    push_data?: Record<string, any> | null | undefined;
    /** Only those who may see this room get the notification, or keep it. */
    within?: string | null | undefined;
    /** Your id for a workspace. */
    tenant?: Id | null | undefined;
    /** It then passes quiet hours and a pause. */
    urgent?: boolean | null | undefined;
    send_at?: Moment | null | undefined;
    /** It is retracted then, and what it said is removed. */
    expires_at?: Moment | null | undefined;
    email?: Params.EnvelopeRequest | null | undefined;
    dedupe_key?: string | null | undefined;
    /** What a later retraction can name. */
    cancel_key?: string | null | undefined;
    /** Answers what would happen, and stores nothing. */
    dry_run?: boolean | null | undefined;
    /** Ids, users to store, or addresses. Give exactly one of recipients, room and everyone. */
    recipients?: ReadonlyArray<Id | Params.BulkUserRequest | { email: string; locale?: string | null | undefined; timezone?: string | null | undefined }> | null | undefined;
    /** Its members. Unless it is public, the send is also `within` it. */
    room?: string | null | undefined;
    /** Those who lose access to `room` keep the notification. */
    outlives_access?: boolean | null | undefined;
    everyone?: boolean | null | undefined;
    /** Users to leave out of the audience. */
    except?: ReadonlyArray<Id> | null | undefined;
    /** By default, the first recipient's. */
    locale?: string | null | undefined;
  }
  interface TypeRequest {
    priority?: "critical" | "high" | "normal" | "low" | null | undefined;
    channels?: ReadonlyArray<string> | null | undefined;
    label?: string | null | undefined;
    /** Such as: {actor} shipped {data.order.id} */
    template?: string | null | undefined;
    /** A template too. A send's title wins. */
    title?: string | null | undefined;
    grouped_template?: { zero?: string | null | undefined; one?: string | null | undefined; two?: string | null | undefined; few?: string | null | undefined; many?: string | null | undefined; other: string } | null | undefined;
    email?: { subject: string; html: string; text?: string | null | undefined; from?: string | null | undefined; reply_to?: string | null | undefined } | null | undefined;
    /** By language: a template, or an object with other words too. */
    translations?: Record<string, string | { label?: string | null | undefined; template?: string | null | undefined; title?: string | null | undefined; grouped_template?: { zero?: string | null | undefined; one?: string | null | undefined; two?: string | null | undefined; few?: string | null | undefined; many?: string | null | undefined; other: string } | null | undefined; email?: { subject: string; html: string; text?: string | null | undefined; from?: string | null | undefined; reply_to?: string | null | undefined } | null | undefined }> | null | undefined;
    /** People can choose for all the types of a category at once. */
    category?: string | null | undefined;
    /** False leaves it off the settings pages. */
    listed?: boolean | null | undefined;
    /** Whether its email waits for the user's digest. By default it does, unless it has its own email. */
    digest?: boolean | null | undefined;
    grouped?: boolean | null | undefined;
    /** It goes at once on all its channels, whatever its user has chosen. */
    required?: boolean | null | undefined;
    /** Seconds; 0 for never. */
    dedupe_window?: number | null | undefined;
    /** Seconds, by channel. */
    delays?: Record<string, number> | null | undefined;
    /** Seconds in which those about one entity make one alert. */
    batch_window?: number | null | undefined;
    /** What a batch is about, in place of the entity: {data.project} */
    batch_key?: string | null | undefined;
    throttle?: { limit: number; window: number; key?: string | null | undefined } | null | undefined;
  }
  interface TypingRequest {
    active?: boolean | null | undefined;
  }
  interface UploadRequest {
    file: File;
  }
  interface UserRequest {
    display_name?: string | null | undefined;
    timezone?: string | null | undefined;
    locale?: string | null | undefined;
    /** Unique. For a new user it defaults to the id. */
    username?: string | null | undefined;
    email?: string | null | undefined;
    avatar_url?: string | null | undefined;
    /** In E.164, such as +14155550123. */
    phone?: string | null | undefined;
    is_active?: boolean | null | undefined;
    /** Only for users who log in to Belfry's own site. Setting it ends their logins. */
    password?: string | null | undefined;
    /** Up to 4 KB, for templates and the backend. Its user never sees it. */
    data?: Record<string, any> | null | undefined;
  }
  interface UsersCloseConnectionsQuery {
    /** Close with 4005, not 4502, so that it comes back. */
    reconnect?: boolean | null | undefined;
  }
  interface UsersDevicesQuery {
    /** From the `next` of the page before. */
    cursor?: string | null | undefined;
    /** Up to 100. */
    limit?: number | null | undefined;
  }
  interface UsersRevokeTokensQuery {
    /** Ends only what was issued for this session. */
    session?: string | null | undefined;
  }
  interface UsersRoomsQuery {
    /** From the `next` of the page before. */
    cursor?: string | null | undefined;
    /** Up to 100. */
    limit?: number | null | undefined;
  }
  interface WebhookRequest {
    url: string;
    /** Null for all, later ones included, except `message.*` and `report.created`. */
    events?: ReadonlyArray<"notification.created" | "notification.read" | "notification.action" | "message.sent" | "message.action" | "report.created" | "delivery.failed" | "user.online" | "user.offline"> | null | undefined;
    description?: string | null | undefined;
    enabled?: boolean | null | undefined;
  }
  interface WebhooksCallsQuery {
    /** From the `next` of the page before. */
    cursor?: string | null | undefined;
    event?: string | null | undefined;
    /** Up to 100. */
    limit?: number | null | undefined;
    state?: "queued" | "sent" | "skipped" | "failed" | null | undefined;
  }
  interface WebhooksListQuery {
    /** From the `next` of the page before. */
    cursor?: string | null | undefined;
    /** Up to 100. */
    limit?: number | null | undefined;
  }
}

/** What the server answers. */
export declare namespace Models {
  interface Accepted {
    id: string;
  }
  interface ActionTaken {
    id: string;
    at: string;
  }
  interface Appearance {
    locale: string;
    /** ltr or rtl. */
    direction: string;
    /** The operator's translations, by their English text. */
    words: Record<string, string>;
    tenant: Models.Branding | null;
  }
  interface Appended {
    id: string;
    /** Of the next append. */
    offset: number;
    stream: "open" | "done" | "stopped" | "failed";
  }
  interface Attachment {
    id: string;
    name: string;
    size: number;
    content_type: string;
    is_image: boolean;
    /** A path on this server. It needs a member's token or cookie. */
    url: string;
    /** Likewise. Null if it is no picture. */
    thumbnail_url: string | null;
  }
  interface Attempt {
    at: string;
    error: string | null;
    seconds: number;
  }
  interface BatchAccepted {
    ids: Array<string>;
  }
  interface Blocked {
    id: string;
    /** This and the rest are left out for someone you do not know. */
    username?: string;
    display_name?: string;
    avatar_url?: string | null;
  }
  interface BlockedPage {
    results: Array<Models.Blocked>;
    next: string | null;
  }
  interface Branding {
    id: string;
    name?: string | null;
    /** A whole http(s) address. */
    logo_url?: string | null;
    accent?: string | null;
    /** What relative links in push and email are joined to. */
    link_base_url?: string | null;
  }
  interface BulkResult {
    created: number;
    updated: number;
  }
  interface Category {
    key: string;
    label?: string | null;
    /** By language: a label, or an object that holds one. */
    translations?: Record<string, string | { label: string }> | null;
  }
  interface CategoryPage {
    results: Array<Models.Category>;
    next: string | null;
  }
  interface ChannelStatus {
    /** push or email or sms or slack */
    channel: string;
    /** Why nothing can be sent on it. Empty when something can. */
    reason: string;
    last: Models.LastOutcome | null;
  }
  interface ChannelStatusPage {
    results: Array<Models.ChannelStatus>;
    next: string | null;
  }
  interface Chat {
    id: string;
    room: string;
    seq: number;
    kind: "direct" | "group";
    title: string;
    member_count: number;
    created_at: string;
    active_at: string;
    managed: boolean;
    frozen: boolean;
    data: Record<string, any> | null;
    tenant: string | null;
    /** Only an API key gets it. */
    key?: string | null;
    peer?: Models.Person | null;
    /** Up to three others, in an untitled group. */
    people?: Array<Models.Person>;
    archived?: boolean;
    role?: "owner" | "member";
    muted?: boolean;
    /** From a stranger, and not accepted. */
    is_request?: boolean;
    /** In a request: the id of whoever made it. */
    asked_by?: string | null;
    read_seq?: number;
    unread_count?: number;
    last_message?: Models.Message | null;
  }
  interface ChatMember {
    id: string;
    username: string;
    display_name: string;
    avatar_url: string | null;
    /** Only in chats, on someone whom the reader blocks. */
    blocked?: boolean;
    role: "owner" | "member";
    joined_at: string;
    delivered_seq: number;
    read_seq: number;
    online: boolean;
    last_seen: string | null;
  }
  interface ChatMemberChanges {
    added: Array<string>;
    removed: Array<string>;
  }
  interface ChatMemberPage {
    results: Array<Models.ChatMember>;
    next: string | null;
  }
  interface ChatPage {
    /** Of the user's room. Null for an API key. */
    seq: number | null;
    /** Chats with unread messages, muted and archived ones aside. */
    unread_chats: number | null;
    results: Array<Models.Chat>;
    next: string | null;
  }
  interface Connection {
    id: string;
    server: string;
    user_id: string;
    device: string;
    platform: string;
    connected_at: string;
    last_activity: string;
    rooms: Array<string>;
  }
  interface Connections {
    /** Servers that did not answer in time. */
    unanswered: Array<string>;
    /** False if one did not, or if Redis is down and the others are unknown. */
    complete: boolean;
    total_connections: number;
    active_users: number;
    /** Their sockets are in none of the other counts. */
    guests: number;
    /** For each server. */
    max_guests: number;
    /** For each server. */
    max_connections: number;
    max_connections_per_user: number;
    by_server: Record<string, number>;
    by_user: Record<string, number>;
  }
  interface ContextLine {
    /** Null once the reported author is erased. */
    author: Models.Person | null;
    content: string;
    written_at: string;
    is_earlier_version: boolean;
  }
  interface DefinitionChange {
    /** types or categories. */
    kind: string;
    key: string;
    before: Record<string, any> | null;
    after: Record<string, any> | null;
  }
  interface DefinitionChanges {
    changes: Array<Models.DefinitionChange>;
  }
  interface Definitions {
    /** By key, the body of PUT /types/{key}. */
    types: Record<string, Record<string, any>>;
    /** By key, the body of PUT /categories/{key}. */
    categories: Record<string, Record<string, any>>;
  }
  interface Delivery {
    user?: string;
    /** In place of user, for a recipient who was named by it. */
    address?: string;
    id: string;
    send: string | null;
    notification: string | null;
    type: string;
    channel: string;
    /** skipped, held, stored, sent, delivered, acknowledged, failed */
    state: string;
    reason: string | null;
    detail: string | null;
    /** On an in-app row: the other channels that have no row, each with its reason. */
    not_sent: Record<string, string>;
    attempts: number;
    created_at: string;
    updated_at: string;
  }
  interface DeliveryPage {
    results: Array<Models.Delivery>;
    next: string | null;
  }
  interface Device {
    id: string;
    transport: string;
    token: string;
    name: string;
    created_at: string;
  }
  interface DevicePage {
    results: Array<Models.Device>;
    next: string | null;
  }
  interface Disconnected {
    /** Servers that did not answer in time. */
    unanswered: Array<string>;
    /** False if one did not, or if Redis is down and the others are unknown. */
    complete: boolean;
    disconnected: number;
  }
  interface DryRun {
    total: number;
    created: number;
    deduplicated: number;
    skipped: number;
    held: number;
    online: number;
    offline: number;
    dry_run: boolean;
    category: string | null;
    title: string | null;
    message: string;
    /** The type's own, in seconds, by channel. */
    delays: Record<string, number>;
    /** The type's channels for which this server has no provider. */
    not_configured: Array<string>;
    /** Links that alerts would leave out, and what to set. */
    warnings: Array<string>;
    /** The variables of the type's templates that have no value. */
    missing: Array<string>;
    results: Array<Models.Forecast>;
    truncated: boolean;
  }
  interface Entity {
    type: string;
    id: string;
    title?: string;
    /** http(s), relative, or with a scheme in BELFRY_LINK_SCHEMES. */
    url?: string;
  }
  interface EntityKey {
    type: string;
    id: string;
  }
  interface FileLink {
    url: string;
    /** Null unless the file is a picture. */
    thumbnail_url: string | null;
    expires_at: string;
  }
  interface Forecast {
    user?: string;
    /** In place of user, for a recipient who was named by it. */
    address?: string;
    state: string;
    reason: string | null;
    until: string | null;
    channels: Array<string>;
  }
  interface History {
    results: Array<Models.Message>;
    /** Older messages. */
    next: string | null;
    /** Newer messages. */
    previous: string | null;
    /** Subscribe after it to keep the page up to date. */
    seq: number;
    /** Only a member gets it. */
    limits?: Models.MessageLimits;
  }
  interface KnownType {
    key: string;
    priority?: "critical" | "high" | "normal" | "low";
    channels?: Array<string>;
    built_in: boolean;
    /** It rises with each change. */
    revision: number;
    label?: string | null;
    /** Such as: {actor} shipped {data.order.id} */
    template: string | null;
    /** A template too. A send's title wins. */
    title?: string | null;
    grouped_template?: { zero?: string; one?: string; two?: string; few?: string; many?: string; other: string } | null;
    email?: { subject: string; html: string; text?: string; from?: string; reply_to?: string } | null;
    /** By language: a template, or an object with other words too. */
    translations?: Record<string, string | { label?: string; template?: string; title?: string; grouped_template?: { zero?: string; one?: string; two?: string; few?: string; many?: string; other: string }; email?: { subject: string; html: string; text?: string; from?: string; reply_to?: string } }> | null;
    /** People can choose for all the types of a category at once. */
    category?: string | null;
    /** False leaves it off the settings pages. */
    listed?: boolean | null;
    /** Whether its email waits for the user's digest. By default it does, unless it has its own email. */
    digest?: boolean | null;
    grouped?: boolean | null;
    /** It goes at once on all its channels, whatever its user has chosen. */
    required?: boolean | null;
    /** Seconds; 0 for never. */
    dedupe_window?: number | null;
    /** Seconds, by channel. */
    delays?: Record<string, number> | null;
    /** Seconds in which those about one entity make one alert. */
    batch_window?: number | null;
    /** What a batch is about, in place of the entity: {data.project} */
    batch_key?: string | null;
    throttle?: { limit: number; window: number; key?: string } | null;
  }
  interface KnownTypePage {
    results: Array<Models.KnownType>;
    next: string | null;
  }
  interface LastOutcome {
    /** queued, sent, skipped or failed. */
    state: string;
    reason: string;
    at: string;
  }
  interface Letter {
    subject: string;
    html: string;
    text: string;
  }
  interface ListedLogin {
    id: string;
    /** Such as: Firefox, Linux */
    platform: string | null;
    created_at: string;
    /** It is the one that makes this call. */
    current: boolean;
  }
  interface ListedLoginPage {
    results: Array<Models.ListedLogin>;
    next: string | null;
  }
  interface Me {
    display_name?: string | null;
    timezone?: string;
    locale?: string;
    id: string;
    /** Unique. For a new user it defaults to the id. */
    username?: string;
    email?: string | null;
    avatar_url?: string | null;
    /** In E.164, such as +14155550123. */
    phone?: string | null;
    is_active?: boolean;
    created_at: string;
  }
  interface MembersChanged {
    added: Array<string>;
    removed: Array<string>;
    /** Not added, because there is no such user. */
    unknown: Array<string>;
  }
  interface Message {
    id: string;
    /** Negative for imported history. */
    seq: number;
    /** Null once erased. */
    sender: Models.Person | null;
    content: string;
    deleted: boolean;
    /** The reader blocks its sender. */
    blocked: boolean;
    chat_id: string;
    /** The content as HTML that is safe to insert. */
    html: string;
    data: Record<string, any> | null;
    actions: Array<{ id: string; label: string; url?: string }>;
    /** The reader's own choice. */
    action_taken: Models.ActionTaken | null;
    stream: "open" | "done" | "stopped" | "failed" | null;
    request_id: string | null;
    created_at: string;
    edited_at: string | null;
    deleted_by: string | null;
    reply_to: Models.Quote | null;
    attachments: Array<Models.Attachment>;
    reactions: Array<Models.Reaction>;
    /** Only on a notice, which is a line from nobody. */
    notice?: Models.Notice;
  }
  interface MessageLimits {
    /** Of a message's text, in code points. */
    length: number;
    /** Of one message. */
    files: number;
    /** How long its sender can edit a message. */
    edit_seconds: number;
    /** How long its sender can delete it for everyone. */
    delete_seconds: number;
  }
  interface MessagePage {
    results: Array<Models.Message>;
    next: string | null;
  }
  interface Mute {
    target: string;
    entity?: Models.EntityKey | null;
    room?: string | null;
    /** These types still arrive. */
    except_types?: Array<string> | null;
    until?: string | null;
    created_at: string;
  }
  interface MutePage {
    results: Array<Models.Mute>;
    next: string | null;
  }
  interface Notice {
    kind: "custom" | "added" | "removed" | "left" | "renamed" | "created" | "owner" | "demoted";
    actor: Models.Person | null;
    /** Up to three of those concerned. */
    users: Array<Models.Person>;
    /** Of all those concerned. */
    count: number;
    title: string | null;
  }
  interface Notification {
    id: string;
    type: string;
    /** The one that its type has today. */
    category: string | null;
    actor: Models.Person | null;
    entity: Models.Entity | null;
    /** Plain text, in the reader's language. */
    message: string;
    url: string | null;
    action_taken: Models.ActionTaken | null;
    read: boolean;
    read_at: string | null;
    seen: boolean;
    /** visible, held, snoozed or archived; unlisted if in-app was off for it. */
    state: string;
    /** When its hold or snooze ends. */
    until: string | null;
    group: string | null;
    /** Of the event that made it visible, or 0. */
    seq: number;
    created_at: string;
    visible_at: string;
    /** In the grouped view: how many it stands for. */
    count?: number;
    unread?: number;
    actors?: Array<Models.Person>;
    actor_count?: number;
    data: Record<string, any>;
    title: string | null;
    /** http(s), or relative. */
    image_url: string | null;
    actions: Array<{ id: string; label: string; url?: string }>;
    /** Reaches the app in a push's data. At most 1024 bytes. */
    push_data: Record<string, any> | null;
    /** Only those who may see this room get the notification, or keep it. */
    within: string | null;
    /** Your id for a workspace. */
    tenant: string | null;
  }
  interface NotificationPage {
    unread_count: number;
    seq: number;
    results: Array<Models.Notification>;
    next: string | null;
  }
  interface Person {
    id: string;
    username: string;
    display_name: string;
    avatar_url: string | null;
    /** Only in chats, on someone whom the reader blocks. */
    blocked?: boolean;
  }
  interface PersonPage {
    results: Array<Models.Person>;
    next: string | null;
  }
  interface Preferences {
    /** With a tenant, null follows the user's own list again. */
    muted_types: Array<string> | null;
    /** These go whatever is chosen for them. */
    required_types: Array<string>;
    in_app_enabled: boolean;
    /** As in {"like": {"push": true}}. Cells left out stay, and null restores the default. */
    channels: Record<string, Record<string, boolean | null>>;
    /** Shaped like `channels`. A choice for a type wins over one for its category. */
    categories: Record<string, Record<string, boolean | null>>;
    quiet_hours_start: string | null;
    quiet_hours_end: string | null;
    paused_until: string | null;
    timezone: string;
    email_frequency: "immediate" | "daily" | "weekly" | "never";
    digest_time: string;
    /** 0 is Monday. */
    digest_weekday: number;
    push_content: boolean;
    sound: boolean;
    read_receipts: boolean;
    /** What becomes of a chat that a stranger starts. * `allow` - allow * `request` - request * `refuse` - refuse */
    strangers: "allow" | "request" | "refuse";
    show_presence: boolean;
  }
  interface Presence {
    user_id: string;
    online: boolean;
    last_seen: string | null;
  }
  interface PresencePage {
    results: Array<Models.Presence>;
    next: string | null;
  }
  interface Preview {
    title: string | null;
    message: string;
    email: Models.Letter;
    /** The variables of the type's templates that have no value. */
    missing: Array<string>;
  }
  interface Published {
    seq: number | null;
  }
  interface PublishedBatch {
    /** In the order of the events. An ephemeral event has null. */
    seqs: Array<number | null>;
  }
  interface PushKey {
    /** The `applicationServerKey` to subscribe with. */
    public_key: string;
  }
  interface PusherApp {
    /** Give it to keep an existing app's id. */
    id?: string;
    name: string;
    /** Clients connect with it. */
    key?: string;
    /** Whether subscribers may send `client-` events. */
    client_events?: boolean;
    /** Seconds for which missed events can be recovered. 0 for none. */
    history?: number;
    /** The origins whose pages may connect, such as `https://example.com`. Empty for any. */
    origins?: Array<string>;
    webhook_url?: string | null;
    max_event_bytes?: number;
    created_at: string;
  }
  interface PusherAppPage {
    results: Array<Models.PusherApp>;
    next: string | null;
  }
  interface PusherAppWithSecret {
    id: string;
    name: string;
    key: string;
    /** It is not shown again. */
    secret: string;
    /** Whether subscribers may send `client-` events. */
    client_events?: boolean;
    /** Seconds for which missed events can be recovered. 0 for none. */
    history?: number;
    /** The origins whose pages may connect, such as `https://example.com`. Empty for any. */
    origins?: Array<string>;
    webhook_url?: string | null;
    max_event_bytes?: number;
    created_at: string;
  }
  interface Quote {
    id: string;
    /** Negative for imported history. */
    seq: number;
    /** Null once erased. */
    sender: Models.Person | null;
    content: string;
    deleted: boolean;
    /** The reader blocks its sender. */
    blocked: boolean;
  }
  interface Reaction {
    emoji: string;
    user_ids: Array<string>;
  }
  interface ReplayedCalls {
    replayed: number;
  }
  interface Report {
    id: string;
    /** Null once erased. */
    reporter: Models.Person | null;
    entity: Models.ReportedEntity;
    reason: "spam" | "abuse" | "other";
    comment: string;
    author: Models.Person | null;
    /** The text when it was reported. Null if Belfry had none. */
    content: string | null;
    context: Array<Models.ContextLine>;
    attachments: Array<Models.ReportedFile>;
    /** `open` or `resolved`. */
    state: string;
    outcome: "dismissed" | "removed" | "suspended" | null;
    note: string;
    created_at: string;
    resolved_at: string | null;
  }
  interface ReportId {
    id: string;
  }
  interface ReportPage {
    results: Array<Models.Report>;
    next: string | null;
  }
  interface ReportedEntity {
    type: string;
    /** Null for an erased user. */
    id: string | null;
  }
  interface ReportedFile {
    name: string;
    size: number;
    content_type: string;
    /** A path on this server. It needs the API key. */
    url: string;
  }
  interface Revision {
    content: string;
    written_at: string;
  }
  interface RevisionPage {
    results: Array<Models.Revision>;
    next: string | null;
  }
  interface Room {
    /** Subscribers see who else is subscribed. */
    viewers?: boolean;
    /** Subscribed users may publish ephemeral events. */
    client_events?: boolean;
    name: string;
    visibility?: "public" | "members" | "open" | null;
    parent?: string | null;
    /** A send reaches the room's members. With `parent`, it goes to the parent if it has none. * `own` - own * `parent` - parent */
    audience?: "own" | "parent" | null;
    seq: number;
    member_count: number;
  }
  interface RoomKind {
    /** Subscribers see who else is subscribed. */
    viewers?: boolean;
    /** Subscribed users may publish ephemeral events. */
    client_events?: boolean;
    kind: string;
    visibility: "public" | "members" | "open";
  }
  interface RoomKindPage {
    results: Array<Models.RoomKind>;
    next: string | null;
  }
  interface RoomPage {
    results: Array<Models.Room>;
    next: string | null;
  }
  interface Schedule {
    key: string;
    send: Record<string, any>;
    start: string;
    timezone: string;
    rule: string | null;
    /** The coming five local times. It is empty once the schedule has ended. */
    next: Array<string>;
    /** Why its latest send was refused. */
    error: string | null;
    created_at: string;
    /** If one was asked for: what its send would do. */
    dry_run?: Models.DryRun;
  }
  interface SchedulePage {
    results: Array<Models.Schedule>;
    next: string | null;
  }
  interface Send {
    total: number;
    created: number;
    deduplicated: number;
    skipped: number;
    held: number;
    online: number;
    offline: number;
    id: string;
    type: string;
    actor: string | null;
    entity: Models.Entity | null;
    within: string | null;
    tenant: string | null;
    cancel_key: string | null;
    /** The key of the schedule that made it. */
    schedule: string | null;
    status: "queued" | "running" | "done" | "cancelled" | "failed";
    /** Why it was cancelled, or last failed. */
    reason: string | null;
    failed: number;
    attempts: number;
    send_at: string | null;
    expires_at: string | null;
    created_at: string;
    finished_at: string | null;
  }
  interface SendDetails {
    total: number;
    created: number;
    deduplicated: number;
    skipped: number;
    held: number;
    online: number;
    offline: number;
    id: string;
    type: string;
    actor: string | null;
    entity: Models.Entity | null;
    within: string | null;
    tenant: string | null;
    cancel_key: string | null;
    /** The key of the schedule that made it. */
    schedule: string | null;
    status: "queued" | "running" | "done" | "cancelled" | "failed";
    /** Why it was cancelled, or last failed. */
    reason: string | null;
    failed: number;
    attempts: number;
    send_at: string | null;
    expires_at: string | null;
    created_at: string;
    finished_at: string | null;
    /** For each channel, a count of deliveries by state. */
    channels: Record<string, Record<string, number>>;
    /** The variables of the type's templates that have no value. */
    missing: Array<string>;
  }
  interface SendPage {
    results: Array<Models.Send>;
    next: string | null;
  }
  interface StoredEvent {
    event: string;
    room: string;
    seq: number;
    origin?: string;
    data: Record<string, any>;
    created_at: string;
  }
  interface StoredEvents {
    results: Array<Models.StoredEvent>;
    next: string | null;
    /** Of the room's last event. */
    seq: number;
    /** Events between `after` and this page that have expired. */
    missed: number;
  }
  interface Suppression {
    /** In lower case, with its domain in ASCII. */
    address: string;
    /** After `complained` and `unsubscribed`, required email still goes. * `unsubscribed` - Unsubscribed * `complained` - Complained * `bounced` - Bounced * `manual` - Manual */
    reason?: "unsubscribed" | "complained" | "bounced" | "manual";
    created_at: string;
  }
  interface SuppressionPage {
    results: Array<Models.Suppression>;
    next: string | null;
  }
  interface Synced {
    events: Array<Record<string, any>>;
    rooms: Record<string, number>;
    refused: Array<string>;
    epoch: string;
    has_more: boolean;
    /** With `last`: the seq that those events follow. */
    starts?: Record<string, number>;
    /** Null for a guest. */
    user_id: string | null;
    unread_count?: number;
  }
  interface Tenant {
    id: string;
    /** Defaults for its users, as in {"like": {"push": true}}. */
    channels?: Record<string, Record<string, boolean | null>> | null;
    /** The same, by category. */
    categories?: Record<string, Record<string, boolean | null>> | null;
    name?: string | null;
    /** A whole http(s) address. */
    logo_url?: string | null;
    accent?: string | null;
    /** What relative links in push and email are joined to. */
    link_base_url?: string | null;
    /** The sender of its email, as in Acme <a@acme.example>. */
    email_from?: string | null;
    /** Where answers to its email go. */
    email_reply_to?: string | null;
  }
  interface Tokens {
    access: string;
    refresh: string;
  }
  interface UnreadCount {
    unread_count: number;
  }
  interface User {
    display_name?: string | null;
    timezone?: string;
    locale?: string;
    id: string;
    /** Unique. For a new user it defaults to the id. */
    username?: string;
    email?: string | null;
    avatar_url?: string | null;
    /** In E.164, such as +14155550123. */
    phone?: string | null;
    is_active?: boolean;
    created_at: string;
    /** Up to 4 KB, for templates and the backend. Its user never sees it. */
    data?: Record<string, any> | null;
  }
  interface UserConnections {
    /** Servers that did not answer in time. */
    unanswered: Array<string>;
    /** False if one did not, or if Redis is down and the others are unknown. */
    complete: boolean;
    connections: Array<Models.Connection>;
  }
  interface Webhook {
    id: string;
    url: string;
    /** Null for all, later ones included, except `message.*` and `report.created`. */
    events?: Array<"notification.created" | "notification.read" | "notification.action" | "message.sent" | "message.action" | "report.created" | "delivery.failed" | "user.online" | "user.offline"> | null;
    description?: string;
    enabled?: boolean;
    /** `failing` or `gone`, if Belfry disabled it. */
    disabled_reason: string;
    failing_since: string | null;
    created_at: string;
  }
  interface WebhookCall {
    /** Its `webhook-id`. */
    id: string;
    event: string;
    /** queued, sent, skipped or failed. */
    state: string;
    reason: string;
    attempts: number;
    history: Array<Models.Attempt>;
    created_at: string;
    due_at: string | null;
  }
  interface WebhookCallPage {
    results: Array<Models.WebhookCall>;
    next: string | null;
  }
  interface WebhookCallWithPayload {
    /** Its `webhook-id`. */
    id: string;
    event: string;
    /** queued, sent, skipped or failed. */
    state: string;
    reason: string;
    attempts: number;
    history: Array<Models.Attempt>;
    created_at: string;
    due_at: string | null;
    /** What it would send now. */
    payload: Record<string, any> | null;
  }
  interface WebhookPage {
    results: Array<Models.Webhook>;
    next: string | null;
  }
  interface WebhookWithSecret {
    id: string;
    url: string;
    /** Null for all, later ones included, except `message.*` and `report.created`. */
    events?: Array<"notification.created" | "notification.read" | "notification.action" | "message.sent" | "message.action" | "report.created" | "delivery.failed" | "user.online" | "user.offline"> | null;
    description?: string;
    enabled?: boolean;
    /** `failing` or `gone`, if Belfry disabled it. */
    disabled_reason: string;
    failing_since: string | null;
    created_at: string;
    secret: string;
  }
}

export interface Resources {
  readonly attachments: {
    /** Download a file. */
    download(attachmentId: Id, options?: Options): Promise<Uint8Array>;
    /** Download a picture at a size for lists. */
    thumbnail(attachmentId: Id, options?: Options): Promise<Uint8Array>;
    /** Get a short-lived link to a file. */
    link(attachmentId: Id, options?: Options): Promise<Models.FileLink>;
    /** Download a file by its link. */
    downloadLinked(attachmentId: Id, fields: Params.AttachmentsDownloadLinkedQuery, options?: Options): Promise<Uint8Array>;
    /** Remove a file that you have not sent. */
    delete(attachmentId: Id, options?: Options): Promise<void>;
    /** Upload a file, to send with a message. */
    upload(chatId: Id, fields: Params.UploadRequest, options?: KeyedOptions): Promise<Models.Attachment>;
  };
  readonly auth: {
    /** Log in with a password. */
    logIn(fields: Params.LoginRequest, options?: Options): Promise<Models.Tokens>;
    /** End this login and close its sockets. */
    logOut(fields?: Params.LogoutRequest, options?: Options): Promise<void>;
    /** Get new tokens. */
    refresh(fields: Params.RefreshRequest, options?: Options): Promise<Models.Tokens>;
  };
  readonly blocks: {
    /** List the people you block. */
    list(fields?: Params.BlocksListQuery, options?: Options): Pages<Models.BlockedPage, Models.Blocked>;
    /** Block someone. */
    put(userId: Id, options?: Options): Promise<void>;
    /** Unblock someone. */
    delete(userId: Id, options?: Options): Promise<void>;
  };
  readonly categories: {
    /** List all categories. */
    list(options?: Options): Pages<Models.CategoryPage, Models.Category>;
    /** Read a category. */
    get(key: Id, options?: Options): Promise<Models.Category>;
    /** Give a category its label and translations. */
    put(key: Id, fields?: Params.CategoryRequest, options?: Options): Promise<Models.Category>;
    /** Delete a category's label and translations. */
    delete(key: Id, options?: Options): Promise<void>;
  };
  readonly channels: {
    /** See whether push and email reach you. */
    list(options?: Options): Pages<Models.ChannelStatusPage, Models.ChannelStatus>;
    /** Send yourself a test by `push` or `email`. */
    test(channel: Id, options?: KeyedOptions): Promise<void>;
  };
  readonly chats: {
    /** List chats. */
    list(fields?: Params.ChatsListQuery, options?: Options): Pages<Models.ChatPage, Models.Chat>;
    /** Start a chat, or find the pair's direct chat. */
    create(fields: Params.NewChatRequest, options?: KeyedOptions): Promise<Models.Chat>;
    /** Read a chat. */
    get(chatId: Id, options?: Options): Promise<Models.Chat>;
    /** Rename, mute, archive or freeze a chat. */
    update(chatId: Id, fields?: Params.PatchedChatChangeRequest, options?: Options): Promise<Models.Chat>;
    /** Delete a chat, with its messages and files. */
    delete(chatId: Id, options?: Options): Promise<void>;
    /** Leave a group. */
    leave(chatId: Id, options?: KeyedOptions): Promise<void>;
    /** Accept a stranger's chat request. */
    accept(chatId: Id, options?: Options): Promise<Models.Chat>;
    /** Decline a stranger's chat request. */
    decline(chatId: Id, options?: KeyedOptions): Promise<void>;
    /** Mark a chat read up to a message. */
    read(chatId: Id, fields: Params.ChatReadRequest, options?: Options): Promise<Models.Chat>;
    /** Say that you are typing, or have stopped. */
    typing(chatId: Id, fields?: Params.TypingRequest, options?: Options): Promise<void>;
    /** Add a line from nobody to a chat. */
    addNotice(chatId: Id, fields: Params.NewNoticeRequest, options?: KeyedOptions): Promise<Models.Message>;
    /** List the members, with their positions and presence. */
    members(chatId: Id, fields?: Params.ChatsMembersQuery, options?: Options): Pages<Models.ChatMemberPage, Models.ChatMember>;
    /** Add and remove members. */
    changeMembers(chatId: Id, fields?: Params.ChatMembersRequest, options?: KeyedOptions): Promise<Models.ChatMemberChanges>;
    /** Change a member's role. */
    updateMember(chatId: Id, userId: Id, fields?: Params.PatchedRoleRequest, options?: Options): Promise<void>;
    /** Remove a member. */
    removeMember(chatId: Id, userId: Id, options?: Options): Promise<void>;
  };
  readonly connections: {
    /** Count connections, by server and by user. */
    summary(options?: Options): Promise<Models.Connections>;
    /** Close one connection. */
    close(connectionId: Id, fields?: Params.ConnectionsCloseQuery, options?: Options): Promise<Models.Disconnected>;
  };
  readonly definitions: {
    /** Read all types and categories, without their defaults. */
    get(options?: Options): Promise<Models.Definitions>;
    /** Replace or delete many types and categories, all or nothing. */
    update(fields?: Params.PatchedNewDefinitionsRequest, options?: Options): Promise<Models.DefinitionChanges>;
  };
  readonly deliveries: {
    /** List what became of each recipient, by channel. */
    list(fields?: Params.DeliveriesListQuery, options?: Options): Pages<Models.DeliveryPage, Models.Delivery>;
  };
  readonly devices: {
    /** List your push devices. */
    list(fields?: Params.DevicesListQuery, options?: Options): Pages<Models.DevicePage, Models.Device>;
    /** Register a push device, until this login ends. */
    register(fields?: Params.NewDeviceRequest, options?: KeyedOptions): Promise<Models.Device>;
    /** Remove one of your push devices. */
    delete(deviceId: Id, options?: Options): Promise<void>;
  };
  readonly logins: {
    /** List your logins, newest first. */
    list(fields?: Params.LoginsListQuery, options?: Options): Pages<Models.ListedLoginPage, Models.ListedLogin>;
    /** End one of your logins, with its sockets and its push. */
    end(loginId: Id, options?: Options): Promise<void>;
  };
  readonly me: {
    /** Read your profile. */
    get(options?: Options): Promise<Models.Me>;
    /** Change your profile. */
    update(fields?: Params.PatchedProfileRequest, options?: Options): Promise<Models.Me>;
    /** Poll many rooms for what follows their cursors. */
    sync(fields?: Params.SyncRequest, options?: Options): Promise<Models.Synced>;
    /** Read your language, and a tenant's branding. */
    appearance(fields?: Params.MeAppearanceQuery, options?: Options): Promise<Models.Appearance>;
  };
  readonly messages: {
    /** Read a chat's messages, newest first. */
    list(chatId: Id, fields?: Params.MessagesListQuery, options?: Options): Pages<Models.History, Models.Message>;
    /** Send a message. */
    send(chatId: Id, fields?: Params.NewMessageRequest, options?: KeyedOptions): Promise<Models.Message>;
    /** Search your chats. */
    search(fields: Params.MessagesSearchQuery, options?: Options): Pages<Models.MessagePage, Models.Message>;
    /** Read a message. */
    get(messageId: Id, options?: Options): Promise<Models.Message>;
    /** Edit your message. */
    update(messageId: Id, fields?: Params.PatchedMessageChangeRequest, options?: Options): Promise<Models.Message>;
    /** Delete a message for everyone. */
    delete(messageId: Id, options?: Options): Promise<Models.Message>;
    /** Add text to a streamed message. */
    append(messageId: Id, fields: Params.AppendRequest, options?: Options): Promise<Models.Appended>;
    /** Stop a streamed message. */
    stop(messageId: Id, options?: Options): Promise<Models.Message>;
    /** Choose one of a message's actions. */
    takeAction(messageId: Id, action: Id, options?: Options): Promise<Models.Message>;
    /** Delete a message for yourself. */
    hide(messageId: Id, options?: KeyedOptions): Promise<void>;
    /** React to a message. */
    react(messageId: Id, emoji: Id, options?: Options): Promise<Models.Message>;
    /** Take a reaction back. */
    unreact(messageId: Id, emoji: Id, options?: Options): Promise<Models.Message>;
    /** Read a message's edit history. */
    revisions(messageId: Id, options?: Options): Pages<Models.RevisionPage, Models.Revision>;
  };
  readonly mutes: {
    /** List muted entities and rooms. */
    list(fields?: Params.MutesListQuery, options?: Options): Pages<Models.MutePage, Models.Mute>;
    /** Mute an entity or a room. */
    create(fields?: Params.MuteRequest, options?: KeyedOptions): Promise<Models.Mute>;
    /** Unmute. */
    delete(target: Id, options?: Options): Promise<void>;
  };
  readonly notifications: {
    /** Send a notification. */
    send(fields: Params.NewSendRequest, options?: KeyedOptions): Promise<Models.Accepted | Models.DryRun>;
    /** Send many, all or nothing. */
    sendMany(fields: Params.BatchRequest, options?: KeyedOptions): Promise<Models.BatchAccepted>;
    /** Take back the notifications about an entity, or with a cancel key. */
    retract(fields?: Params.RetractionRequest, options?: KeyedOptions): Promise<Record<string, any>>;
    /** List the inbox. */
    list(fields?: Params.NotificationsListQuery, options?: Options): Pages<Models.NotificationPage, Models.Notification>;
    /** Read one notification. */
    get(notificationId: Id, options?: Options): Promise<Models.Notification>;
    /** Delete one notification. */
    delete(notificationId: Id, options?: Options): Promise<void>;
    /** Choose one of a notification's actions. */
    takeAction(notificationId: Id, action: Id, options?: KeyedOptions): Promise<Models.Notification>;
    /** Count what is unread. */
    unreadCount(fields?: Params.NotificationsUnreadCountQuery, options?: Options): Promise<Models.UnreadCount>;
    /** Mark as read. */
    read(fields?: Params.ChoiceOrAllRequest, options?: KeyedOptions): Promise<Models.UnreadCount>;
    /** Mark as seen. */
    seen(fields?: Params.ChoiceOrAllRequest, options?: KeyedOptions): Promise<Models.UnreadCount>;
    /** Mark as unread. */
    unread(fields?: Params.ChoiceRequest, options?: KeyedOptions): Promise<Models.UnreadCount>;
    /** Archive. */
    archive(fields?: Params.ChoiceRequest, options?: KeyedOptions): Promise<Models.UnreadCount>;
    /** Bring back from the archive, or from a snooze. */
    unarchive(fields?: Params.ChoiceRequest, options?: KeyedOptions): Promise<Models.UnreadCount>;
    /** Snooze. */
    snooze(fields: Params.SnoozeRequest, options?: KeyedOptions): Promise<Models.UnreadCount>;
    /** Delete. */
    deleteMany(fields?: Params.ChoiceRequest, options?: KeyedOptions): Promise<Models.UnreadCount>;
  };
  readonly preferences: {
    /** Read the preferences. */
    get(fields?: Params.PreferencesGetQuery, options?: Options): Promise<Models.Preferences>;
    /** Change the preferences given. */
    update(fields?: Params.PatchedPreferencesRequest & Params.PreferencesUpdateQuery, options?: Options): Promise<Models.Preferences>;
  };
  readonly presence: {
    /** Whether these users are online. */
    list(fields: Params.PresenceListQuery, options?: Options): Pages<Models.PresencePage, Models.Presence>;
  };
  readonly push: {
    /** Read the public key for Web Push. */
    key(options?: Options): Promise<Models.PushKey>;
    /** Replace a subscription that the browser has changed. */
    renew(fields: Params.RenewalRequest, options?: Options): Promise<void>;
  };
  readonly pusherApps: {
    /** List Pusher apps. */
    list(fields?: Params.PusherAppsListQuery, options?: Options): Pages<Models.PusherAppPage, Models.PusherApp>;
    /** Make a Pusher app. */
    create(fields: Params.PusherAppRequest, options?: KeyedOptions): Promise<Models.PusherAppWithSecret>;
    /** Read a Pusher app. */
    get(appId: Id, options?: Options): Promise<Models.PusherApp>;
    /** Change a Pusher app. */
    update(appId: Id, fields?: Params.PatchedPusherAppRequest, options?: Options): Promise<Models.PusherApp>;
    /** Delete a Pusher app and its events. */
    delete(appId: Id, options?: Options): Promise<void>;
  };
  readonly reports: {
    /** List reports, newest first. */
    list(fields?: Params.ReportsListQuery, options?: Options): Pages<Models.ReportPage, Models.Report>;
    /** Report a message, a person or anything else. */
    create(fields: Params.NewReportRequest, options?: KeyedOptions): Promise<Models.ReportId>;
    /** Read a report. */
    get(reportId: Id, options?: Options): Promise<Models.Report>;
    /** Download a file as it was when it was reported. */
    file(reportId: Id, fileId: Id, options?: Options): Promise<Uint8Array>;
    /** Dismiss a report, remove what it is about, or suspend the author. */
    resolve(reportId: Id, fields: Params.ResolutionRequest, options?: Options): Promise<Models.Report>;
  };
  readonly roomKinds: {
    /** List room kinds. */
    list(fields?: Params.RoomKindsListQuery, options?: Options): Pages<Models.RoomKindPage, Models.RoomKind>;
    /** Read a room kind. */
    get(kind: Id, options?: Options): Promise<Models.RoomKind>;
    /** Define every room of a kind. */
    put(kind: Id, fields: Params.RoomKindRequest, options?: Options): Promise<Models.RoomKind>;
    /** Delete a room kind. */
    delete(kind: Id, options?: Options): Promise<void>;
  };
  readonly rooms: {
    /** Read a room. */
    get(name: Id, options?: Options): Promise<Models.Room>;
    /** Define a room, or change who may see it. */
    put(name: Id, fields?: Params.RoomRequest, options?: Options): Promise<Models.Room>;
    /** Delete a room, the rooms under it, and their events. */
    delete(name: Id, options?: Options): Promise<void>;
    /** Publish an event. */
    publish(name: Id, fields: Params.RoomEventRequest, options?: KeyedOptions): Promise<Models.Published>;
    /** Publish many events, all or nothing. */
    publishMany(fields: Params.EventBatchRequest, options?: KeyedOptions): Promise<Models.PublishedBatch>;
    /** List a room's stored events. */
    events(name: Id, fields?: Params.RoomsEventsQuery, options?: Options): Pages<Models.StoredEvents, Models.StoredEvent>;
    /** List a room's members. */
    members(name: Id, fields?: Params.RoomsMembersQuery, options?: Options): Pages<Models.PersonPage, Models.Person>;
    /** Add and remove members. */
    changeMembers(name: Id, fields?: Params.MemberChangesRequest, options?: KeyedOptions): Promise<Models.MembersChanged>;
    /** List who is present in a room. */
    presence(name: Id, fields?: Params.RoomsPresenceQuery, options?: Options): Pages<Models.PresencePage, Models.Presence>;
  };
  readonly schedules: {
    /** List schedules. */
    list(fields?: Params.SchedulesListQuery, options?: Options): Pages<Models.SchedulePage, Models.Schedule>;
    /** Read a schedule. */
    get(key: Id, options?: Options): Promise<Models.Schedule>;
    /** Add or replace a schedule. */
    put(key: Id, fields: Params.NewScheduleRequest, options?: Options): Promise<Models.Schedule>;
    /** Delete a schedule. */
    delete(key: Id, options?: Options): Promise<void>;
  };
  readonly sends: {
    /** List sends. */
    list(fields?: Params.SendsListQuery, options?: Options): Pages<Models.SendPage, Models.Send>;
    /** Read a send's status and totals. */
    get(sendId: Id, options?: Options): Promise<Models.SendDetails>;
    /** Cancel a send, even midway. */
    cancel(sendId: Id, options?: KeyedOptions): Promise<Models.Send>;
    /** Try a failed send again. */
    replay(sendId: Id, options?: KeyedOptions): Promise<Models.Send>;
  };
  readonly suppressions: {
    /** List the suppressed addresses. */
    list(fields?: Params.SuppressionsListQuery, options?: Options): Pages<Models.SuppressionPage, Models.Suppression>;
    /** Read why an address is suppressed. */
    get(address: Id, options?: Options): Promise<Models.Suppression>;
    /** Stop email to an address. */
    put(address: Id, fields?: Params.SuppressionRequest, options?: Options): Promise<Models.Suppression>;
    /** Let email go to an address again. */
    delete(address: Id, options?: Options): Promise<void>;
  };
  readonly tenants: {
    /** Read a tenant. */
    get(tenantId: Id, options?: Options): Promise<Models.Tenant>;
    /** Describe a tenant, or change the fields given. */
    put(tenantId: Id, fields?: Params.TenantRequest, options?: Options): Promise<Models.Tenant>;
    /** Delete a tenant's branding and defaults. */
    delete(tenantId: Id, options?: Options): Promise<void>;
  };
  readonly types: {
    /** List all types. */
    list(options?: Options): Pages<Models.KnownTypePage, Models.KnownType>;
    /** Read a type. */
    get(key: Id, options?: Options): Promise<Models.KnownType>;
    /** Add or replace a type, or change a built-in one. */
    put(key: Id, fields?: Params.TypeRequest, options?: Options): Promise<Models.KnownType>;
    /** Delete a type, or restore a built-in one. */
    delete(key: Id, options?: Options): Promise<void>;
    /** Show what a send of this type would say. */
    preview(key: Id, fields?: Params.ToPreviewRequest, options?: Options): Promise<Models.Preview>;
  };
  readonly users: {
    /** Read a user. */
    get(userId: Id, options?: Options): Promise<Models.User>;
    /** Create a user, or change the fields given. */
    put(userId: Id, fields?: Params.UserRequest, options?: Options): Promise<Models.User>;
    /** Create or change many users, all or nothing. */
    putMany(fields: Params.BulkUsersRequest, options?: KeyedOptions): Promise<Models.BulkResult>;
    /** Erase a user and all that they wrote. */
    delete(userId: Id, options?: Options): Promise<void>;
    /** Export all of a user's data. */
    export(userId: Id, options?: Options): Promise<Record<string, any>>;
    /** Issue tokens for a user. */
    token(userId: Id, fields?: Params.NewTokensRequest, options?: Options): Promise<Models.Tokens>;
    /** Revoke all of a user's tokens and sessions, or one session's. */
    revokeTokens(userId: Id, fields?: Params.UsersRevokeTokensQuery, options?: Options): Promise<void>;
    /** List the rooms that a user is a member of. */
    rooms(userId: Id, fields?: Params.UsersRoomsQuery, options?: Options): Pages<Models.RoomPage, Models.Room>;
    /** See whether push and email reach a user. */
    channels(userId: Id, options?: Options): Pages<Models.ChannelStatusPage, Models.ChannelStatus>;
    /** List a user's connections. */
    connections(userId: Id, options?: Options): Promise<Models.UserConnections>;
    /** Close a user's connections. */
    closeConnections(userId: Id, fields?: Params.UsersCloseConnectionsQuery, options?: Options): Promise<Models.Disconnected>;
    /** List a user's push devices. */
    devices(userId: Id, fields?: Params.UsersDevicesQuery, options?: Options): Pages<Models.DevicePage, Models.Device>;
    /** Register a push device for a user. */
    registerDevice(userId: Id, fields?: Params.NewDeviceRequest, options?: Options): Promise<Models.Device>;
    /** Remove a user's push device. */
    deleteDevice(userId: Id, deviceId: Id, options?: Options): Promise<void>;
  };
  readonly webhooks: {
    /** List webhooks. */
    list(fields?: Params.WebhooksListQuery, options?: Options): Pages<Models.WebhookPage, Models.Webhook>;
    /** Add a webhook. */
    create(fields: Params.WebhookRequest, options?: KeyedOptions): Promise<Models.WebhookWithSecret>;
    /** Read a webhook. */
    get(webhookId: Id, options?: Options): Promise<Models.Webhook>;
    /** Change, enable or disable a webhook. */
    update(webhookId: Id, fields?: Params.PatchedWebhookRequest, options?: Options): Promise<Models.Webhook>;
    /** Delete a webhook and its log. */
    delete(webhookId: Id, options?: Options): Promise<void>;
    /** Send a webhook a test. */
    test(webhookId: Id, options?: KeyedOptions): Promise<Models.WebhookCall>;
    /** Give a webhook a new secret. */
    rotate(webhookId: Id, fields?: Params.RotationRequest, options?: KeyedOptions): Promise<Models.WebhookWithSecret>;
    /** Read a webhook's log. */
    calls(webhookId: Id, fields?: Params.WebhooksCallsQuery, options?: Options): Pages<Models.WebhookCallPage, Models.WebhookCall>;
    /** Read one call, with its payload. */
    getCall(webhookId: Id, callId: Id, options?: Options): Promise<Models.WebhookCallWithPayload>;
    /** Replay one call. */
    replayCall(webhookId: Id, callId: Id, options?: KeyedOptions): Promise<Models.ReplayedCalls>;
    /** Replay a webhook's failed calls. */
    replayFailed(webhookId: Id, fields?: Params.ReplayFailedRequest, options?: KeyedOptions): Promise<Models.ReplayedCalls>;
  };
}
