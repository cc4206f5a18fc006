/** @import { Belfry } from "../client.js" */
/** @import { Category, Preferences, Type } from "./shapes.js" */
import { query, Store } from "./store.js";

/** @extends {Store<{preferences: Preferences | null, types: Type[], categories: Category[]}>} */
export class PreferencesStore extends Store {
  #path;
  /** @type {Preferences | null} As the server last said. */
  #saved = null;
  /** @type {Partial<Preferences>[]} */
  #unsaved = [];
  /** @type {Promise<unknown>} */
  #turn = Promise.resolve();

  /** @param {Belfry | null} client @param {string} [tenant] */
  constructor(client, tenant) {
    super(client, { preferences: null, types: [], categories: [] });
    this.#path = `/preferences${query({ tenant })}`;
  }

  /**
   * Shows the changes at once, and saves them. If that fails, it takes them back and rejects.
   * @param {Partial<Preferences>} changes @returns {Promise<void>}
   */
  update = async (changes) => {
    this.#unsaved.push(changes);
    this.#show();
    try {
      await this.#call("PATCH", changes);
    } finally {
      this.#unsaved.splice(this.#unsaved.indexOf(changes), 1);
      this.#show();
    }
  };

  /** @protected */
  catchUp() {
    this.queue(this.#load);
  }

  #load = async (/** @type {AbortSignal} */ signal) => {
    const [types] = await Promise.all([this.api("GET", "/types", undefined, signal), this.#call("GET")]);
    const hasCategories = types.results.some((/** @type {Type} */ type) => type.category);
    const categories = hasCategories ? (await this.api("GET", "/categories", undefined, signal)).results : [];
    this.set({ types: types.results, categories });
    this.#show();
  };

  /** One at a time, so that the last click wins. @param {string} method @param {object} [body] */
  #call(method, body) {
    const call = this.#turn.then(async () => {
      // A closed client's token function may be another user's by now.
      if (this.client?.state === "closed") throw new Error("The connection was closed.");
      this.#saved = await this.api(method, this.#path, body);
    });
    this.#turn = call.catch(() => {});
    return call;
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
