/** @import { Api } from "./api.js" */
/** @import { Frame } from "./emitter.js" */
/** @import { BelfryError } from "./errors.js" */
/** @import { TIMING } from "./options.js" */
/** @import { Cursors } from "./room.js" */
import { asError, failure } from "./errors.js";

/**
 * Stands in for a WebSocket in a tab that uses another tab's. The other end is a `Relay`.
 *
 * It logs in with one poll, so the server checks this tab's own login and sends what it has missed. The relay's
 * frames start before that poll and are kept back until its answer, so none can fall between the two.
 */
export class RelayedSocket {
  onopen = () => {};
  /** @type {(message: {data: string}) => void} */
  onmessage = () => {};

  #channel;
  #api;
  #timing;
  #onLost;
  #closed = new AbortController();
  /** @type {any} What the relay has said about its socket. */
  #welcome = null;
  /** @type {Frame[] | null} */
  #keptBack = [];

  /**
   * @param {BroadcastChannel} channel
   * @param {{api: Api, timing: typeof TIMING}} parts
   * @param {(error: BelfryError) => void} onLost
   */
  constructor(channel, { api, timing }, onLost) {
    this.#channel = channel;
    this.#api = api;
    this.#timing = timing;
    this.#onLost = onLost;
    channel.onmessage = ({ data: { frame, welcome, dropped } }) => {
      if (dropped) onLost(failure("connection_lost", "The shared socket has closed."));
      if (frame) this.#keptBack ? this.#keptBack.push(frame) : this.#receive(frame);
      if (!welcome) return;
      this.#welcome = welcome;
      this.onopen();
    };
  }

  /** The token in `auth` never leaves this tab. @param {string} text */
  send(text) {
    const frame = JSON.parse(text);
    if (frame.event !== "auth") this.#channel.postMessage({ frame });
    else if (this.#keptBack) this.#logIn(frame.data).catch((cause) => this.#onLost(asError(cause)));
    else this.#receive({ event: "ok", id: frame.id, data: {} });
  }

  close() {
    if (this.#closed.signal.aborted) return;
    this.#closed.abort();
    this.#channel.postMessage({ dropped: true });
    this.#channel.close();
  }

  /** @param {{cursors: Cursors, epoch?: string}} auth */
  async #logIn({ cursors, epoch }) {
    const { events, ...answer } = await this.#api.call("POST", "/sync", { cursors, epoch }, { signal: this.#closed.signal });
    if (answer.epoch !== this.#welcome.epoch) throw failure("connection_lost", "The database has been restored.");
    const seconds = this.#timing.tab / 1000;
    const link = { ping_interval: seconds, ping_timeout: seconds, expires_in: null, opening_frames: events.length };
    const frames = [{ event: "connected", data: { ...answer, ...this.#welcome, ...link } }, ...events, ...(this.#keptBack ?? [])];
    this.#keptBack = null;
    for (const frame of frames) this.#receive(frame);
  }

  /** @param {Frame} frame */
  #receive(frame) {
    this.onmessage({ data: JSON.stringify(frame) });
  }
}
