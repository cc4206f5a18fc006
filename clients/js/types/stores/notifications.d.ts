/**
 * The newest notifications. After each change it fetches again as many as it holds, so the list is the server's.
 * @extends {Store<{notifications: Notification[], hasMore: boolean}>}
 */
export class NotificationsStore extends Store<{
    notifications: Notification[];
    hasMore: boolean;
}> {
    /** @param {Belfry | null} client @param {Filter} [filter] */
    constructor(client: Belfry | null, { pageSize, ...filter }?: Filter);
    loadMore: () => void;
    refresh: () => void;
    /** @param {string[]} ids In a grouped list, a row's id stands for its group. */
    markRead: (...ids: string[]) => Promise<void>;
    /** Marks the whole inbox, or the tenant's or the category's part of it, except what is newer than the list. */
    markAllRead: () => Promise<undefined>;
    /**
     * Changes a row of the list, with all that it stands for. Marking a group unread marks only its newest.
     * @param {"read" | "unread" | "archive" | "unarchive" | "snooze"} change @param {Notification} notification @param {Date} [until] When a snooze ends.
     */
    change: (change: "read" | "unread" | "archive" | "unarchive" | "snooze", notification: Notification, until?: Date) => Promise<void>;
    /**
     * Archives or snoozes a row of the inbox. A group is taken by its ids, since others of it may have been put away before.
     * @param {Change} change @param {Notification} notification @param {Date} [until]
     * @returns {Promise<(() => Promise<void>) | void>} What undoes it, unless the group is longer than a page.
     */
    putAway: (change: Change, notification: Notification, until?: Date) => Promise<(() => Promise<void>) | void>;
    /** @param {string} id @param {string} action @returns {Promise<Notification>} */
    takeAction: (id: string, action: string) => Promise<Notification>;
    /** @param {string} id */
    remove: (id: string) => Promise<undefined>;
    #private;
}
/** @extends {Store<{categories: Category[]}>} */
export class CategoriesStore extends Store<{
    categories: Category[];
}> {
    /** @param {Belfry | null} client */
    constructor(client: Belfry | null);
    #private;
}
/** @extends {Store<{count: number}>} */
export class UnreadStore extends Store<{
    count: number;
}> {
    /** @param {Belfry | null} client @param {string} [tenant] */
    constructor(client: Belfry | null, tenant?: string);
    #private;
}
export type Filter = {
    /**
     * True for the unread alone, false for the read alone.
     */
    unread?: boolean | undefined;
    /**
     * One, or several with commas.
     */
    type?: string | undefined;
    /**
     * One, or several with commas.
     */
    category?: string | undefined;
    tenant?: string | undefined;
    /**
     * Lists the archive instead.
     */
    archived?: boolean | undefined;
    /**
     * Lists what is snoozed instead.
     */
    snoozed?: boolean | undefined;
    /**
     * Lists one notification for each group.
     */
    grouped?: boolean | undefined;
    /**
     * Lists the members of this group.
     */
    group?: string | undefined;
    /**
     * 20 by default.
     */
    pageSize?: number | undefined;
};
export type Change = Parameters<NotificationsStore["change"]>[0];
import type { Notification } from "./shapes.js";
import { Store } from "./store.js";
import type { Belfry } from "../client.js";
import type { Category } from "./shapes.js";
