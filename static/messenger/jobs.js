/**
 * Fetches run one at a time, so an older answer never overwrites a newer one. One that is asked for again while
 * it waits runs once, so a burst of events costs a few requests. One that fails is tried until it works.
 */

import { belfry } from "../site/page.js";

const FIRST_RETRY = 1000;
const LONGEST_RETRY = 15_000;

/** @param {any} error A refusal that would only be repeated. */
export const isFinal = (error) => error?.status >= 400 && error.status < 500 && error.status !== 429;

/**
 * Waits longer after each failure, but not past the connection's return.
 * @param {number} failures @param {number} [atLeast] Seconds, as the server asked.
 * @returns {Promise<void>}
 */
export function backOff(failures, atLeast = 0) {
  return new Promise((resolve) => {
    const wait = Math.min(FIRST_RETRY * 2 ** (failures - 1), LONGEST_RETRY) * (1 - Math.random() / 2);
    const timer = setTimeout(done, Math.max(wait, atLeast * 1000));
    const stop = onLive(done);
    function done() {
      clearTimeout(timer);
      stop();
      resolve();
    }
  });
}

/** Calls back whenever events start to arrive again. @param {() => void} listener */
export const onLive = (listener) => belfry.on("state", () => isLive() && listener());

export const isLive = () => belfry.state === "connected" || belfry.state === "polling";

export class Jobs {
  /** @type {Set<() => Promise<unknown>>} */
  #waiting = new Set();
  #running = false;
  #pause;

  /** @param {number} [pause] The least time between two, in milliseconds. */
  constructor(pause = 0) {
    this.#pause = pause;
  }

  /** @param {() => Promise<unknown>} job */
  add(job) {
    this.#waiting.add(job);
    if (!this.#running) this.#run();
  }

  async #run() {
    this.#running = true;
    await null; // lets the other events of a poll be heard first
    let failures = 0;
    for (const job of this.#waiting) {
      this.#waiting.delete(job);
      try {
        await job();
        failures = 0;
        if (this.#pause) await new Promise((resolve) => setTimeout(resolve, this.#pause));
      } catch (error) {
        if (isFinal(error)) continue;
        this.#waiting.add(job);
        await backOff(++failures);
      }
    }
    this.#running = false;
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
      if (!isFinal(error)) for (const id of ids) this.#ids.add(id);
      throw error;
    }
    if (this.#ids.size) this.#jobs.add(this.#flush);
  };
}

/** @param {string[]} ids */
export const idQuery = (ids) => new URLSearchParams(ids.map((id) => ["id", id]));
