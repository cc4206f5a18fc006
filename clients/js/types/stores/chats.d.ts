/**
 * @typedef {object} ChatFilter
 * @property {string} [tenant]
 * @property {boolean} [archived] Lists the archived chats instead.
 * @property {boolean} [requests] Lists strangers' requests instead.
 * @property {string} [q] Words of a title, or of a member's name.
 * @property {number} [pageSize] 20 by default.
 */
/**
 * The most recently active chats. After each change it fetches again as many as it holds, so the list is the server's.
 * @extends {Store<{chats: Chat[], hasMore: boolean, unreadChats: number}>}
 */
export class ChatsStore extends Store<{
    chats: Chat[];
    hasMore: boolean;
    unreadChats: number;
}> {
    /** @param {Belfry | null} client @param {ChatFilter} [filter] */
    constructor(client: Belfry | null, { pageSize, ...filter }?: ChatFilter);
    loadMore: () => void;
    #private;
}
export type ChatFilter = {
    tenant?: string | undefined;
    /**
     * Lists the archived chats instead.
     */
    archived?: boolean | undefined;
    /**
     * Lists strangers' requests instead.
     */
    requests?: boolean | undefined;
    /**
     * Words of a title, or of a member's name.
     */
    q?: string | undefined;
    /**
     * 20 by default.
     */
    pageSize?: number | undefined;
};
import type { Chat } from "./shapes.js";
import { Store } from "./store.js";
import type { Belfry } from "../client.js";
