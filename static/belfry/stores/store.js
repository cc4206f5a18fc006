/** @import { Belfry, BelfryError } from "../client.js" */
import { isLive, Jobs, onLive } from "../jobs.js";

const BETWEEN_FETCHES = 150;

/** @typedef {{loading: boolean, error: BelfryError | null}} Status */
/** @typedef {(signal: AbortSignal) => Promise<unknown>} Job */

/**
 * Something on the server, kept up to date while anyone listens. The elements and the React hooks draw from these.
 * @template {object} Data
 */
export class Store {
  /** @type {Set<() => void>} */
  #listeners = new Set();
  #stop = () => {};
  /** @type {(job: Job) => void} */
  #queue = () => {};
  /** @type {WeakMap<Job, () => Promise<void>>} */
  #attempts = new WeakMap();

  /** @param {Belfry | null} client Null while nobody is signed in. @param {Data} empty */
  constructor(client, empty) {
    this.client = client;
    /** @type {Data & Status} */
    this.empty = { ...empty, loading: true, error: null };
    /** It is replaced at each change, and never altered. @type {Data & Status} */
    this.state = client ? this.empty : { ...this.empty, loading: false };
  }

  /** @param {() => void} listener @returns {() => void} Stops listening. */
  subscribe = (listener) => {
    if (!this.#listeners.size && this.client) this.#start(this.client);
    this.#listeners.add(listener);
    return () => {
      if (this.#listeners.delete(listener) && !this.#listeners.size) this.#stop();
    };
  };

  /** @param {Belfry} client */
  #start(client) {
    const running = new AbortController();
    const { signal } = running;
    const jobs = new Jobs(client, BETWEEN_FETCHES, signal);
    const attempt = async (/** @type {Job} */ job) => {
      try {
        await job(signal);
        this.set({ loading: false, error: null });
      } catch (/** @type {any} */ error) {
        if (!signal.aborted) this.set({ loading: false, error });
        throw error;
      }
    };
    this.#attempts = new WeakMap();
    this.#queue = (job) => {
      const known = this.#attempts.get(job) ?? (() => attempt(job));
      this.#attempts.set(job, known);
      jobs.add(known);
    };
    const signedOut = () => this.set({ ...this.empty, loading: false });
    const stops = [...this.listen(client), onLive(client, () => this.catchUp()), client.on("auth:required", signedOut)];
    this.#stop = () => {
      running.abort();
      for (const stop of stops) stop();
    };
    if (client.state === "unauthorized") signedOut();
    else if (isLive(client)) this.catchUp();
  }

  /** Starts to listen to events. @protected @type {(client: Belfry) => (() => void)[]} Gives what stops it again. */
  listen() {
    return [];
  }

  /** Called at the start, and whenever events begin to arrive again. @protected */
  catchUp() {}

  /** Runs fetches in turn, each until it works. One that already waits is not added. @protected @param {Job} job */
  queue(job) {
    this.#queue(job);
  }

  /** @protected @param {string} method @param {string} path @param {object} [body] @param {AbortSignal} [signal] */
  async api(method, path, body, signal) {
    if (!this.client) throw new Error("Nobody is signed in.");
    return this.client.api(method, path, body, { signal });
  }

  /** @protected @param {Partial<Data> | Partial<Status>} changes */
  set(changes) {
    if (Object.entries(changes).every(([name, value]) => Reflect.get(this.state, name) === value)) return;
    this.state = { ...this.state, ...changes };
    for (const listener of [...this.#listeners]) listener();
  }
}

/** A query string of the values that are set and not empty. @param {Record<string, string | number | boolean | null | undefined>} values */
export function query(values) {
  const given = Object.entries(values).flatMap(([name, value]) => (value == null || value === "" ? [] : [[name, String(value)]]));
  return given.length ? `?${new URLSearchParams(given)}` : "";
}
