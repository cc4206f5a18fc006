/** @import { Belfry } from "../client.js" */
/** @import { Category, Preferences, Type } from "./shapes.js" */
import { backOff } from "../jobs.js";
import { query, Store } from "./store.js";

/** The statuses that mean that a call did not reach Belfry, or came too soon. */
const PASSING = [0, 429, 502, 503, 504];

/**
 * `waiting` is true while a change waits for Belfry to be reachable.
 * @extends {Store<{preferences: Preferences | null, types: Type[], categories: Category[], waiting: boolean}>}
 */
export class PreferencesStore extends Store {
  #path;
  #id = Math.random();
  /** @type {Preferences | null} As the server last said. */
  #saved = null;
  /** @type {Partial<Preferences>[]} */
  #unsaved = [];
  /** @type {Promise<unknown>} */
  #turn = Promise.resolve();

  /** @param {Belfry | null} client @param {string} [tenant] */
  constructor(client, tenant) {
    super(client, { preferences: null, types: [], categories: [], waiting: false });
    this.#path = `/preferences${query({ tenant })}`;
  }

  /**
   * Shows the changes at once, and saves them. Offline, it waits for the connection. If they are refused, it takes them back and rejects.
   * @param {Partial<Preferences>} changes @returns {Promise<void>}
   */
  update = async (changes) => {
    this.#unsaved.push(changes);
    this.#show();
    try {
      await this.#inTurn(() => this.#save(changes));
      const tabs = this.#otherTabs();
      tabs?.postMessage(this.#id);
      tabs?.close();
    } finally {
      this.#unsaved.splice(this.#unsaved.indexOf(changes), 1);
      this.#show();
    }
  };

  /** @param {Partial<Preferences>} changes */
  async #save(changes) {
    try {
      for (let failures = 1; ; failures++) {
        try {
          return await this.#call("PATCH", changes);
        } catch (/** @type {any} */ error) {
          if (!this.client || this.client.state === "unauthorized" || !PASSING.includes(error.status)) throw error;
          this.set({ waiting: true });
          await backOff(this.client, failures, error.retryAfter);
        }
      }
    } finally {
      this.set({ waiting: false });
    }
  }

  /** The server has no event for preferences. So tabs tell each other, and a page asks again when the user returns to it. @protected @param {Belfry} client */
  listen(client) {
    const tabs = this.#otherTabs();
    if (!tabs) return [];
    const refresh = () => void (this.#saved && !document.hidden && client.state !== "unauthorized" && this.queue(this.#refresh));
    const listening = new AbortController();
    tabs.onmessage = ({ data }) => data === this.#id || refresh();
    addEventListener("focus", refresh, { signal: listening.signal });
    document.addEventListener("visibilitychange", refresh, { signal: listening.signal });
    return [() => tabs.close(), () => listening.abort()];
  }

  /** Null outside a browser. */
  #otherTabs() {
    return globalThis.document && globalThis.BroadcastChannel ? new BroadcastChannel(`belfry/preferences/${this.client?.url}`) : null;
  }

  /** @protected */
  catchUp() {
    this.queue(this.#load);
  }

  #load = async (/** @type {AbortSignal} */ signal) => {
    const [types] = await Promise.all([this.api("GET", "/types", undefined, signal), this.#fetch()]);
    const hasCategories = types.results.some((/** @type {Type} */ type) => type.category);
    const categories = hasCategories ? (await this.api("GET", "/categories", undefined, signal)).results : [];
    this.set({ types: types.results, categories });
    this.#show();
  };

  #refresh = async () => {
    await this.#fetch();
    this.#show();
  };

  #fetch() {
    return this.#inTurn(() => this.#call("GET"));
  }

  /** One at a time, so that the last click wins. @param {() => Promise<void>} work */
  #inTurn(work) {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => {});
    return done;
  }

  /** @param {string} method @param {object} [body] */
  async #call(method, body) {
    // A closed client's token function may be another user's by now.
    if (this.client?.state === "closed") throw new Error("The connection was closed.");
    this.#saved = await this.api(method, this.#path, body);
  }

  #show() {
    if (this.#saved && this.client?.state !== "unauthorized") this.set({ preferences: this.#unsaved.reduce(merge, this.#saved) });
  }
}

/** @param {Preferences} preferences @param {Partial<Preferences>} changes @returns {Preferences} */
function merge(preferences, changes) {
  const merged = { ...preferences, ...changes };
  for (const name of /** @type {const} */ (["channels", "categories"])) {
    merged[name] = { ...preferences[name] };
    for (const [key, row] of Object.entries(changes[name] ?? {})) merged[name][key] = { ...merged[name][key], ...row };
  }
  return merged;
}
