/** @import { Belfry } from "../client.js" */
/** @import { Chat } from "./shapes.js" */
import { RequestRooms } from "../chat/request-rooms.js";
import { query, Store } from "./store.js";

const LARGEST_PAGE = 100;
const CHANGES = [
  ...["message", "message:edited", "message:deleted", "block:changed", "room:reset"],
  ...["chat:added", "chat:updated", "chat:requested", "chat:removed", "chat:members"],
];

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
export class ChatsStore extends Store {
  #filter;
  #pageSize;
  #wanted;
  #requestRooms = new RequestRooms();

  /** @param {Belfry | null} client @param {ChatFilter} [filter] */
  constructor(client, { pageSize = 20, ...filter } = {}) {
    super(client, { chats: [], hasMore: false, unreadChats: 0 });
    this.#filter = filter;
    this.#wanted = this.#pageSize = pageSize;
  }

  loadMore = () => {
    this.#wanted = this.state.chats.length + this.#pageSize;
    this.catchUp();
  };

  /** @protected @param {Belfry} client */
  listen(client) {
    // A backend may give the events of its own rooms any name.
    const stops = CHANGES.map((event) => client.on(event, (_, { room }) => /^(chat|user):/.test(room ?? "") && this.catchUp()));
    return [...stops, () => this.#requestRooms.follow(client, [])];
  }

  /** @protected */
  catchUp() {
    this.queue(this.#load);
  }

  #load = async (/** @type {AbortSignal} */ signal) => {
    const limit = Math.min(this.#wanted, LARGEST_PAGE);
    let page = await this.api("GET", `/chats${query({ ...this.#filter, limit })}`, undefined, signal);
    const { results, unread_chats: unreadChats } = page;
    while (page.next && results.length < this.#wanted) {
      page = await this.api("GET", page.next, undefined, signal);
      results.push(...page.results);
    }
    if (this.#filter.requests && this.client && !signal.aborted) this.#requestRooms.follow(this.client, results);
    this.set({ chats: results, hasMore: Boolean(page.next), unreadChats });
  };
}
