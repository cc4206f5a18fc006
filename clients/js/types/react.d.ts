/** @param {ProviderProps} props @returns {ReactElement} */
export function BelfryProvider({ url, tokenUrl, token, userId, guest, children }: ProviderProps): ReactElement;
/** The provider's client. Null on a server, and while nobody is signed in. */
export function useBelfry(): Belfry | null;
/** @param {Filter} [filter] */
export function useNotifications({ unread, type, category, tenant, archived, snoozed, grouped, group, pageSize }?: Filter): {
    loadMore: () => void;
    markRead: (...ids: string[]) => Promise<void>;
    markAllRead: () => Promise<undefined>;
    change: (change: "read" | "unread" | "archive" | "unarchive" | "snooze", notification: import("./stores/shapes.js").Notification, until?: Date) => Promise<void>;
    takeAction: (id: string, action: string) => Promise<import("./stores/shapes.js").Notification>;
    remove: (id: string) => Promise<undefined>;
    notifications: import("./stores/shapes.js").Notification[];
    hasMore: boolean;
    loading: boolean;
    error: import("./client.js").BelfryError | null;
};
/** @param {{tenant?: string}} [options] */
export function useUnreadCount({ tenant }?: {
    tenant?: string;
}): number;
/** @param {{tenant?: string}} [options] */
export function usePreferences({ tenant }?: {
    tenant?: string;
}): {
    update: (changes: Partial<import("./stores/shapes.js").Preferences>) => Promise<void>;
    preferences: import("./stores/shapes.js").Preferences | null;
    types: import("./stores/shapes.js").Type[];
    categories: import("./stores/shapes.js").Category[];
    waiting: boolean;
    loading: boolean;
    error: import("./client.js").BelfryError | null;
};
/** @param {ChatFilter} [filter] */
export function useChats({ tenant, archived, requests, q, pageSize }?: ChatFilter): {
    loadMore: () => void;
    chats: import("./stores/shapes.js").Chat[];
    hasMore: boolean;
    unreadChats: number;
    loading: boolean;
    error: import("./client.js").BelfryError | null;
};
/** How many chats have something unread, apart from the muted and the archived. @param {{tenant?: string}} [options] */
export function useUnreadChats({ tenant }?: {
    tenant?: string;
}): number;
/**
 * @param {string | null | undefined} chatId
 * @param {{around?: string}} [options] Opens at a message's id or at "unread", and otherwise at the latest.
 */
export function useChat(chatId: string | null | undefined, { around }?: {
    around?: string;
}): {
    mayEdit: (message: import("./stores/shapes.js").Message) => boolean;
    mayRemove: (message: import("./stores/shapes.js").Message) => boolean;
    send: (content: string, { files, replyTo }?: {
        files?: Iterable<File>;
        replyTo?: import("./stores/shapes.js").Message | import("./chat/drafts.js").Quote | null;
    }) => void;
    retry: (letter: import("./chat/outbox.js").Letter) => void;
    discard: (letter: import("./chat/outbox.js").Letter) => void;
    loadMore: () => void;
    loadNewer: () => void;
    showLatest: () => undefined;
    markRead: (upTo?: import("./stores/shapes.js").Message) => void;
    setTyping: (active: boolean) => void;
    linkTo: (file: import("./stores/shapes.js").Attachment, { thumbnail }?: {
        thumbnail?: boolean;
    }) => Promise<string>;
    edit: ({ id }: {
        id: string;
    }, content: string) => Promise<void>;
    remove: ({ id }: {
        id: string;
    }) => Promise<void>;
    hide: ({ id }: {
        id: string;
    }) => Promise<void>;
    react: ({ id }: {
        id: string;
    }, emoji: string, active?: boolean) => Promise<void>;
    takeAction: ({ id }: {
        id: string;
    }, action: string) => Promise<void>;
    stop: ({ id }: {
        id: string;
    }) => Promise<void>;
    update: (changes: {
        title?: string;
        muted?: boolean;
        archived?: boolean;
    }) => Promise<void>;
    accept: () => Promise<void>;
    decline: () => Promise<void>;
    block: ({ id }: {
        id: string;
    }, active?: boolean) => Promise<void>;
    /**
     * Null until it has loaded, and for someone who is no member.
     */
    chat: import("./stores/shapes.js").Chat | null;
    /**
     * Oldest first, with notices among them.
     */
    messages: import("./stores/shapes.js").Message[];
    /**
     * The user's own that the server does not have yet.
     */
    pending: import("./chat/outbox.js").Letter[];
    /**
     * The first 100, each with how far they have got.
     */
    members: import("./stores/shapes.js").Member[];
    /**
     * The ids of the others who are typing.
     */
    typing: string[];
    /**
     * The ids of those here whom the user blocks, except the other person in a chat of two.
     */
    blocked: string[];
    /**
     * What the server allows a message.
     */
    limits: {
        length: number;
        files: number;
        edit_seconds: number;
        delete_seconds: number;
    } | null;
    /**
     * Whether there are older messages.
     */
    hasMore: boolean;
    /**
     * Whether there are newer ones, which is so only after opening at a message.
     */
    hasNewer: boolean;
    loading: boolean;
    error: import("./client.js").BelfryError | null;
};
/**
 * Follows a room while the component is mounted.
 * @param {string | null | undefined} name
 * @param {(frame: Frame) => void} [onEvent] Hears each of its events once. It may be a new function at each render.
 * @param {{after?: number | null, last?: number | null}} [options] The `seq` that your data reflects, or while there is
 *   none, how many of the latest events to start with.
 */
export function useRoom(name: string | null | undefined, onEvent?: (frame: Frame) => void, { after, last }?: {
    after?: number | null;
    last?: number | null;
}): {
    viewers: Viewers | null;
    refused: boolean;
    ready: boolean;
    publish: (event: string, data?: object) => boolean;
};
export type Notification = import("./stores/shapes.js").Notification;
export type Preferences = import("./stores/shapes.js").Preferences;
export type Message = import("./stores/shapes.js").Message;
export type Chat = import("./stores/shapes.js").Chat;
export type ProviderProps = {
    /**
     * Where Belfry is served. By default, the page's origin.
     */
    url?: string | undefined;
    /**
     * Your token route.
     */
    tokenUrl?: string | undefined;
    /**
     * In place of `tokenUrl`. With neither, Belfry's own cookie is used.
     */
    token?: Options["token"];
    /**
     * Who is signed in, or null for nobody. A change makes a new connection.
     * Without it, each new `token` function does, so that one user never stays on as the next.
     */
    userId?: string | number | null | undefined;
    /**
     * Follows open rooms without a login.
     */
    guest?: boolean | undefined;
    children?: ReactNode;
};
import type { ReactElement } from "react";
import { Belfry } from "./client.js";
import type { Filter } from "./stores/notifications.js";
import type { ChatFilter } from "./stores/chats.js";
import type { Frame } from "./client.js";
import type { Viewers } from "./client.js";
import type { Options } from "./client.js";
import type { ReactNode } from "react";
export { BelfryChat, BelfryChats, BelfryInbox, BelfryPreferences } from "./react-elements.js";
