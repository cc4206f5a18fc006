/** @import { Belfry } from "../client.js" */
/** @import { Notification } from "./shapes.js" */
import { query, Store } from "./store.js";

const LARGEST_PAGE = 100;

/**
 * @typedef {object} Filter
 * @property {boolean} [unread] True for the unread alone, false for the read alone.
 * @property {string} [type] One, or several with commas.
 * @property {string} [tenant]
 * @property {number} [pageSize] 20 by default.
 */

/** @param {Belfry} client @param {() => void} listener */
const onInboxChange = (client, listener) =>
  client.on("*", (_, { event, room }) => {
    if (room === `user:${client.userId}` && (event.startsWith("notification") || event === "room:reset")) listener();
  });

/**
 * The newest notifications. After each change it fetches again as many as it holds, so the list is the server's.
 * @extends {Store<{notifications: Notification[], hasMore: boolean}>}
 */
export class NotificationsStore extends Store {
  #filter;
  #pageSize;
  #wanted;
  /** @type {number | undefined} The `seq` that the list reflects. */
  #seq;

  /** @param {Belfry | null} client @param {Filter} [filter] */
  constructor(client, { pageSize = 20, ...filter } = {}) {
    super(client, { notifications: [], hasMore: false });
    this.#filter = filter;
    this.#wanted = this.#pageSize = pageSize;
  }

  loadMore = () => {
    this.#wanted = this.state.notifications.length + this.#pageSize;
    this.catchUp();
  };

  /** @param {string[]} ids */
  markRead = (...ids) => this.#change("POST", "/notifications/read", { ids });

  /** Marks the whole inbox, or the tenant's, except what is newer than the list. */
  markAllRead = () => this.#change("POST", "/notifications/read", { all: true, up_to_seq: this.#seq, tenant: this.#filter.tenant || undefined });

  /** @param {string} id @param {string} action */
  takeAction = (id, action) => this.#change("POST", `/notifications/${id}/actions/${encodeURIComponent(action)}`);

  /** @param {string} id */
  remove = (id) => this.#change("DELETE", `/notifications/${id}`);

  /** @param {string} method @param {string} path @param {object} [body] */
  async #change(method, path, body) {
    await this.api(method, path, body);
    if (this.client?.state === "polling") this.client.wake();
    this.catchUp();
  }

  /** @protected @param {Belfry} client */
  listen(client) {
    return [onInboxChange(client, () => this.catchUp())];
  }

  /** @protected */
  catchUp() {
    this.queue(this.#load);
  }

  #load = async (/** @type {AbortSignal} */ signal) => {
    const limit = Math.min(this.#wanted, LARGEST_PAGE);
    let page = await this.api("GET", `/notifications${query({ ...this.#filter, limit })}`, undefined, signal);
    const { seq, results } = page;
    while (page.next && results.length < this.#wanted) {
      page = await this.api("GET", page.next, undefined, signal);
      results.push(...page.results);
    }
    this.#seq = seq;
    this.set({ notifications: results, hasMore: Boolean(page.next) });
  };
}

/** @extends {Store<{count: number}>} */
export class UnreadStore extends Store {
  #tenant;

  /** @param {Belfry | null} client @param {string} [tenant] */
  constructor(client, tenant) {
    super(client, { count: 0 });
    this.#tenant = tenant;
  }

  /** @protected @param {Belfry} client */
  listen(client) {
    return [this.#tenant ? onInboxChange(client, () => this.catchUp()) : client.on("unread", () => this.catchUp())];
  }

  /** @protected */
  catchUp() {
    if (this.#tenant) this.queue(this.#load);
    else this.set({ count: this.client?.unreadCount ?? 0 });
  }

  #load = async (/** @type {AbortSignal} */ signal) => {
    const answer = await this.api("GET", `/notifications/unread_count${query({ tenant: this.#tenant })}`, undefined, signal);
    this.set({ count: answer.unread_count });
  };
}
