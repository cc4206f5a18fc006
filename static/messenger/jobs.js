/** The page's fetches, which run one at a time and are tried until they work. */

import * as shared from "../belfry/jobs.js";
import { belfry } from "../site/page.js";

/** Calls back whenever events start to arrive again. @param {() => void} listener */
export const onLive = (listener) => shared.onLive(belfry, listener);

export class Jobs extends shared.Jobs {
  /** @param {number} [pause] The least time between two, in milliseconds. @param {AbortSignal} [signal] */
  constructor(pause = 0, signal) {
    super(belfry, pause, signal);
  }
}

/** The ids of things that have changed, fetched again in batches. */
export class Stale {
  static BATCH = 50;
  /** @type {Set<string>} */
  #ids = new Set();
  #jobs;
  #refresh;

  /** @param {Jobs} jobs @param {(ids: string[]) => Promise<unknown>} refresh */
  constructor(jobs, refresh) {
    this.#jobs = jobs;
    this.#refresh = refresh;
  }

  /** @param {string} id */
  add(id) {
    this.#ids.add(id);
    this.#jobs.add(this.#flush);
  }

  #flush = async () => {
    const ids = [...this.#ids].slice(0, Stale.BATCH);
    for (const id of ids) this.#ids.delete(id);
    try {
      if (ids.length) await this.#refresh(ids);
    } catch (error) {
      if (!shared.isFinal(error)) for (const id of ids) this.#ids.add(id);
      throw error;
    }
    if (this.#ids.size) this.#jobs.add(this.#flush);
  };
}

/** @param {string[]} ids */
export const idQuery = (ids) => new URLSearchParams(ids.map((id) => ["id", id]));
