/** @param {ProviderProps} props @returns {ReactElement} */
export function BelfryProvider({ url, tokenUrl, token, userId, guest, children }: ProviderProps): ReactElement;
/** The provider's client. Null on a server, and while nobody is signed in. */
export function useBelfry(): Belfry | null;
/** @param {Filter} [filter] */
export function useNotifications({ unread, type, tenant, pageSize }?: Filter): {
    loadMore: () => void;
    markRead: (...ids: string[]) => Promise<void>;
    markAllRead: () => Promise<void>;
    takeAction: (id: string, action: string) => Promise<void>;
    remove: (id: string) => Promise<void>;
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
    loading: boolean;
    error: import("./client.js").BelfryError | null;
};
/** @param {string | null | undefined} chatId */
export function useChat(chatId: string | null | undefined): {
    send: (content: string, { files, replyTo }?: {
        files?: Iterable<File>;
        replyTo?: import("./stores/shapes.js").Message;
    }) => void;
    retry: (letter: import("./chat/outbox.js").Letter) => void;
    discard: (letter: import("./chat/outbox.js").Letter) => void;
    loadMore: () => void;
    markRead: (upTo?: import("./stores/shapes.js").Message) => void;
    setTyping: (active: boolean) => void;
    linkTo: (file: import("./stores/shapes.js").Attachment) => Promise<string>;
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
     * The ids of those whom the user blocks, except the other person in a chat of two.
     */
    blocked: string[];
    /**
     * Whether there are older messages.
     */
    hasMore: boolean;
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
import type { Frame } from "./client.js";
import type { Viewers } from "./client.js";
import type { Options } from "./client.js";
import type { ReactNode } from "react";
