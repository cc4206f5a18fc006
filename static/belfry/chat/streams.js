/**
 * The text so far of messages that are still being written. Deltas are not stored, so some may never arrive: each
 * is placed by its offset, and whatever is missing comes from the message itself. A poll or a new connection
 * brings all the text as one delta.
 */

/** @import { Belfry } from "../client.js" */
import { Jobs } from "../jobs.js";

const BETWEEN_FETCHES = 250;

/** @typedef {{offset: number, text: string}} Delta Its offset counts code points. */
/** @typedef {{text: string, length: number, early: Delta[], fetch: () => Promise<void>}} Stream */

export class Streams {
  /** @type {Map<string, Stream>} */
  #open = new Map();
  #client;
  #jobs;
  #onText;

  /** @param {Belfry} client @param {(id: string, text: string) => void} onText @param {AbortSignal} signal */
  constructor(client, onText, signal) {
    this.#client = client;
    this.#onText = onText;
    this.#jobs = new Jobs(client, BETWEEN_FETCHES, signal);
    const stop = client.on("message:delta", (delta) => this.#heard(delta.message_id, delta));
    signal.addEventListener("abort", () => {
      this.#open.clear();
      stop();
    });
  }

  /** Follows these messages, and no others. @param {{id: string, content: string}[]} messages */
  follow(messages) {
    const earlier = this.#open;
    this.#open = new Map(messages.map(({ id, content }) => [id, earlier.get(id) ?? this.#begin(id, content)]));
  }

  /** @param {string} id */
  textOf(id) {
    return this.#open.get(id)?.text;
  }

  /** @param {string} id @param {string} text @returns {Stream} */
  #begin(id, text) {
    const fetch = async () => {
      if (!this.#open.has(id)) return;
      this.#heard(id, { offset: 0, text: (await this.#client.api("GET", `/messages/${id}`)).content });
    };
    // Deltas may have passed since the server read that text.
    this.#jobs.add(fetch);
    return { text, length: [...text].length, early: [], fetch };
  }

  /** @param {string} id @param {Delta} delta */
  #heard(id, delta) {
    const stream = this.#open.get(id);
    if (!stream) return;
    const before = stream.length;
    const deltas = [...stream.early, delta].sort((a, b) => a.offset - b.offset);
    while (deltas.length && deltas[0].offset <= stream.length) {
      const { offset, text } = /** @type {Delta} */ (deltas.shift());
      const added = [...text].slice(stream.length - offset);
      stream.text += added.join("");
      stream.length += added.length;
    }
    stream.early = deltas;
    if (deltas.length) this.#jobs.add(stream.fetch);
    if (stream.length > before) this.#onText(id, stream.text);
  }
}

/** Adds only what is new, so that the reader's selection stays. @param {Element} element @param {string} text */
export function extendText(element, text) {
  const node = element.firstChild;
  if (node instanceof Text && text.startsWith(node.data)) node.appendData(text.slice(node.length));
  else element.textContent = text;
}
