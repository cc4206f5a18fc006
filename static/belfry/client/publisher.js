/** @import { TIMING } from "./options.js" */
/** @import { Timers } from "./timers.js" */
import { BelfryError } from "./errors.js";
import { byteLength } from "./json.js";

const PUBLISH_BURST = 20;
const PUBLISH_BYTES = 60 * 1024; // what surely fits in a frame; the server's own limit is a setting

/** Keeps client events within the server's limit, so that a page may publish on every mouse move. */
export class Publisher {
  #write;
  #timing;
  #timers;
  /** @type {Map<string, object>} Of each room and name, only the latest waits. */
  #waiting = new Map();
  /** When the allowance is whole again. */
  #restedAt = 0;

  /** @param {{timing: typeof TIMING, timers: Timers}} parts @param {(command: any) => void} write Sends one. */
  constructor({ timing, timers }, write) {
    this.#write = write;
    this.#timing = timing;
    this.#timers = timers;
  }

  /** @param {string} room @param {string} event @param {object} data */
  publish(room, event, data) {
    const text = JSON.stringify({ room, event, data }); // now, since the caller may change `data` meanwhile
    if (byteLength(text) > PUBLISH_BYTES) {
      throw new BelfryError({ status: 413, code: "too_large", message: "This client event is too large." });
    }
    this.#waiting.set(`${room}/${event}`, JSON.parse(text));
    this.#send();
  }

  /** What could not be sent in time is of no use later. */
  clear() {
    this.#waiting.clear();
  }

  #send() {
    const { publish: gap } = this.#timing;
    for (const [key, data] of this.#waiting) {
      const now = Date.now();
      const wait = this.#restedAt - now - (PUBLISH_BURST - 1) * gap;
      if (wait > 0) return this.#timers.set("publish", wait, () => this.#send());
      this.#restedAt = Math.max(this.#restedAt, now) + gap;
      this.#waiting.delete(key);
      this.#write(data);
    }
  }
}
