export type Person = {
    id: string;
    username: string;
    display_name: string;
    avatar_url: string | null;
    blocked?: boolean;
};
export type Notification = {
    id: string;
    type: string;
    category: string | null;
    title: string | null;
    /**
     * Plain text, in the reader's language.
     */
    message: string;
    url: string | null;
    image_url: string | null;
    push_data: Record<string, unknown> | null;
    actor: Person | null;
    entity: {
        type: string;
        id: string;
        title?: string | null;
        url?: string | null;
    } | null;
    data: Record<string, any>;
    actions: {
        id: string;
        label: string;
        url?: string | null;
    }[];
    action_taken: {
        id: string;
        at: string;
    } | null;
    tenant: string | null;
    read: boolean;
    seen: boolean;
    state: "visible" | "held" | "snoozed" | "archived" | "unlisted";
    /**
     * When its hold or snooze ends.
     */
    until: string | null;
    group: string | null;
    seq: number;
    /**
     * In a grouped list, how many it stands for.
     */
    count?: number | undefined;
    /**
     * How many of those are unread.
     */
    unread?: number | undefined;
    created_at: string;
};
export type Type = {
    key: string;
    label: string;
    channels: string[];
    built_in: boolean;
    required?: boolean | undefined;
    category?: string | null | undefined;
    /**
     * If false, a page of settings leaves it out.
     */
    listed?: boolean | undefined;
};
export type Category = {
    key: string;
    label: string;
};
export type Preferences = {
    muted_types: string[];
    required_types: string[];
    /**
     * By type, then by channel.
     */
    channels: Record<string, Record<string, boolean | null>>;
    /**
     * By category, then by channel.
     */
    categories: Record<string, Record<string, boolean | null>>;
    in_app_enabled: boolean;
    quiet_hours_start: string | null;
    quiet_hours_end: string | null;
    paused_until: string | null;
    timezone: string;
    email_frequency: "immediate" | "daily" | "weekly" | "never";
    digest_time: string;
    digest_weekday: number;
    push_content: boolean;
    sound: boolean;
    read_receipts: boolean;
    show_presence: boolean;
    strangers: "allow" | "request" | "refuse";
};
export type Chat = {
    id: string;
    title: string;
    room: string;
    seq: number;
    kind: "direct" | "group";
    tenant: string | null;
    peer: Person | null;
    /**
     * Up to three other members of a group that has no title.
     */
    people: Person[];
    role: string;
    active_at: string;
    last_message: Message | null;
    unread_count: number;
    archived: boolean;
    is_request: boolean;
    /**
     * The id of whoever made the request.
     */
    asked_by: string | null;
    member_count: number;
    read_seq: number;
    muted: boolean;
    frozen: boolean;
    data: Record<string, any>;
};
export type Member = Person & {
    role: string;
    delivered_seq: number;
    read_seq: number;
    online: boolean;
    last_seen: string | null;
};
export type Attachment = {
    id: string;
    name: string;
    size: number;
    content_type: string;
    is_image: boolean;
};
export type Message = {
    id: string;
    seq: number;
    created_at: string;
    content: string;
    /**
     * Safe to insert.
     */
    html: string;
    sender: Person | null;
    request_id: string | null;
    edited_at: string | null;
    deleted: boolean;
    /**
     * Whether the user blocks its sender.
     */
    blocked: boolean;
    data: Record<string, any> | null;
    actions: {
        id: string;
        label: string;
        url?: string | null;
    }[];
    action_taken: {
        id: string;
        at: string;
    } | null;
    stream: "open" | "done" | "stopped" | "failed" | null;
    reply_to: {
        id: string;
        sender: Person | null;
        content: string;
        deleted: boolean;
        blocked: boolean;
    } | null;
    attachments: Attachment[];
    reactions: {
        emoji: string;
        user_ids: string[];
    }[];
    /**
     * Only in
     * a line from nobody.
     */
    notice?: {
        kind: string;
        actor: Person | null;
        users: Person[];
        count: number;
        title: string | null;
    } | undefined;
};
