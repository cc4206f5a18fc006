/** @import { Belfry } from "../client.js" */
/** @import { Category, Notification } from "./shapes.js" */
import { query, Store } from "./store.js";

const LARGEST_PAGE = 100;

/**
 * @typedef {object} Filter
 * @property {boolean} [unread] True for the unread alone, false for the read alone.
 * @property {string} [type] One, or several with commas.
 * @property {string} [category] One, or several with commas.
 * @property {string} [tenant]
 * @property {boolean} [archived] Lists the archive instead.
 * @property {boolean} [snoozed] Lists what is snoozed instead.
 * @property {boolean} [grouped] Lists one notification for each group.
 * @property {string} [group] Lists the members of this group.
 * @property {number} [pageSize] 20 by default.
 */

/** @typedef {Parameters<NotificationsStore["change"]>[0]} Change */

/** @param {Belfry} client @param {() => void} listener */
const onInboxChange = (client, listener) =>
  client.on("*", (_, { event, room }) => {
    if (room === `user:${client.userId}` && (event.startsWith("notification") || event === "room:reset")) listener();
  });

/** The key of the group that a row stands for, if it stands for several. @param {Notification} row */
const groupOf = ({ group, count = 1 }) => (group && count > 1 ? [group] : []);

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

  refresh = () => this.catchUp();

  /** @param {string[]} ids In a grouped list, a row's id stands for its group. */
  markRead = async (...ids) => {
    const groups = this.state.notifications.filter((row) => ids.includes(row.id)).flatMap(groupOf);
    await this.#call("POST", "/notifications/read", { ids, ...(groups.length ? { groups, state: this.state.notifications[0].state } : {}) });
  };

  /** Marks the whole inbox, or the tenant's or the category's part of it, except what is newer than the list. */
  markAllRead = async () => {
    const [{ tenant, category }, seq] = [this.#filter, this.#seq];
    if (!category) return void (await this.#call("POST", "/notifications/read", { all: true, up_to_seq: seq, tenant: tenant || undefined }));
    for (let next = `/notifications${query({ tenant, category, unread: true, limit: LARGEST_PAGE })}`; next; ) {
      const page = await this.api("GET", next);
      const ids = /** @type {Notification[]} */ (page.results).filter((row) => row.seq <= (seq ?? Infinity)).map((row) => row.id);
      if (ids.length) await this.#call("POST", "/notifications/read", { ids });
      next = page.next;
    }
  };

  /**
   * Changes a row of the list, with all that it stands for. Marking a group unread marks only its newest.
   * @param {"read" | "unread" | "archive" | "unarchive" | "snooze"} change @param {Notification} notification @param {Date} [until] When a snooze ends.
   */
  change = async (change, notification, until) => {
    const groups = change === "unread" ? [] : groupOf(notification);
    const which = groups.length ? { groups, state: notification.state } : { ids: [notification.id] };
    await this.#call("POST", `/notifications/${change}`, { ...which, until });
  };

  /**
   * Archives or snoozes a row of the inbox. A group is taken by its ids, since others of it may have been put away before.
   * @param {Change} change @param {Notification} notification @param {Date} [until]
   * @returns {Promise<(() => Promise<void>) | void>} What undoes it, unless the group is longer than a page.
   */
  putAway = async (change, notification, until) => {
    const [group] = groupOf(notification);
    const members = group ? await this.api("GET", `/notifications${query({ group, limit: LARGEST_PAGE })}`) : { results: [] };
    if (members.next) return this.change(change, notification, until);
    const ids = [...new Set([notification, ...members.results].map(({ id }) => id))];
    await this.#call("POST", `/notifications/${change}`, { ids, until });
    return async () => void (await this.#call("POST", "/notifications/unarchive", { ids }));
  };

  /** @param {string} id @param {string} action @returns {Promise<Notification>} */
  takeAction = (id, action) => this.#call("POST", `/notifications/${id}/actions/${encodeURIComponent(action)}`);

  /** @param {string} id */
  remove = async (id) => void (await this.#call("DELETE", `/notifications/${id}`));

  /** It fetches the list after a refusal too, since the list may be what was wrong. @param {string} method @param {string} path @param {object} [body] */
  async #call(method, path, body) {
    try {
      return await this.api(method, path, body);
    } finally {
      if (this.client?.state === "polling") this.client.wake();
      this.catchUp();
    }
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

/** @extends {Store<{categories: Category[]}>} */
export class CategoriesStore extends Store {
  /** @param {Belfry | null} client */
  constructor(client) {
    super(client, { categories: [] });
  }

  /** @protected */
  catchUp() {
    this.queue(this.#load);
  }

  #load = async (/** @type {AbortSignal} */ signal) => {
    this.set({ categories: (await this.api("GET", "/categories", undefined, signal)).results });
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
