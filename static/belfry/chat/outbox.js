/**
 * Messages on their way. They are kept in the browser until the server has them, so they outlive the page, and any
 * tab may send them: the `request_id` makes each arrive once. Those with files are sent in order, and so are those
 * without, but text never waits for an upload.
 */

/** @import { Belfry } from "../client.js" */
import { backOff, isLive, onLive } from "../jobs.js";
import { Shelf } from "./shelf.js";
import { fetchWithProgress } from "./upload.js";
import { dropFile, fileAt, hasUnstoredFiles, keepFile } from "./waiting-files.js";

/**
 * @typedef {object} Letter
 * @property {string} id Its `request_id`.
 * @property {string} [server] Two servers may have users with the same id. Letters stored by 0.2.0 name none.
 * @property {string} chat
 * @property {number} at
 * @property {string} content
 * @property {{id: string, author: string, text: string} | null} quote Its text is empty once that message is deleted.
 * @property {{name: string, key: string, id?: string}[]} files Each gets its `id` when it is uploaded.
 * @property {"sending" | "waiting" | "failed"} state
 * @property {number} [progress] How much of its files this page has uploaded, from 0 to 100.
 * @property {{status: number, code: string, message: string, fields?: Record<string, string[]>}} [refusal]
 */

const SERVER_FAULTS_BEFORE_FAILING = 3;

/** Whether it failed because the user is no longer in its chat. @param {Letter} letter */
export const isStranded = ({ state, refusal }) => state === "failed" && refusal?.code === "chat_not_found";

/** Fires `change`; `sent`, whose `detail` is the letter with the server's `message`; and `stranded`. */
export class Outbox extends EventTarget {
  #client;
  #userId;
  #shelf;
  /** @type {Map<string, Letter>} Those that the browser would not store. */
  #unstored = new Map();
  /** @type {Set<"text" | "files">} */
  #running = new Set();
  /** @type {{id: string, progress: number, abort: AbortController} | null} */
  #upload = null;

  /** @param {Belfry} client @param {string} userId */
  constructor(client, userId) {
    super();
    this.#client = client;
    this.#userId = userId;
    this.#shelf = new Shelf("localStorage", userId, "outbox");
    onLive(client, () => this.#resume());
    if (isLive(client)) this.#resume();
    client.on("message:deleted", ({ id }) => this.#unquote(id));
    client.on("message:hidden", (data) => this.#unquote(data.message_id));
    globalThis.addEventListener?.("storage", () => this.#changed());
    globalThis.addEventListener?.("beforeunload", (event) => {
      if (this.#unstored.size || hasUnstoredFiles()) event.preventDefault();
    });
  }

  /** @returns {Letter[]} Oldest first. */
  letters = () =>
    [...this.#shelf.values(), ...this.#unstored.values()]
      .filter(({ server = this.#client.url }) => server === this.#client.url)
      .map((letter) => ({ ...letter, progress: letter.id === this.#upload?.id ? this.#upload?.progress : undefined }))
      .sort((a, b) => a.at - b.at);

  /** @param {Pick<Letter, "chat" | "content" | "quote"> & {files: File[]}} written */
  post = (written) => {
    // randomUUID is missing on plain HTTP.
    const id = [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("-");
    const at = Math.max(Date.now(), (this.letters().at(-1)?.at ?? 0) + 1);
    const waits = this.#due(laneOf(written)).some((letter) => letter.state === "waiting");
    const files = written.files.map((file, index) => {
      keepFile(`${id}/${index}`, file);
      return { name: file.name, key: `${id}/${index}` };
    });
    this.#keep({ ...written, server: this.#client.url, files, id, at, state: waits ? "waiting" : "sending" });
    this.#run();
  };

  /** @param {Letter} letter */
  retry = (letter) => {
    this.#keep({ ...letter, state: "sending" });
    this.#run();
  };

  /** It also stops the letter's upload. @param {Letter} letter */
  discard = (letter) => {
    this.#forget(letter);
    // If this fails, the server removes them within a day.
    for (const { id } of letter.files) if (id) this.#client.api("DELETE", `/attachments/${id}`).catch(() => {});
  };

  #changed() {
    if (this.#upload && !this.#stored(this.#upload.id)) this.#upload.abort.abort();
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Letter} letter */
  #keep(letter) {
    this.#unstored.delete(letter.id);
    if (!this.#shelf.set(letter.id, letter)) {
      this.#shelf.set(letter.id, null);
      this.#unstored.set(letter.id, letter);
    }
    this.#changed();
  }

  /** @param {Letter} letter */
  #forget(letter) {
    for (const { key } of letter.files) dropFile(key);
    this.#unstored.delete(letter.id);
    this.#shelf.set(letter.id, null);
    this.#changed();
  }

  /** Nothing once it has been discarded, or another tab has sent it. @param {string} id */
  #stored(id) {
    return this.letters().find((letter) => letter.id === id);
  }

  /** @param {string} id @param {Partial<Letter>} changes */
  #amend(id, changes) {
    const letter = this.#stored(id);
    if (letter) this.#keep({ ...letter, ...changes });
  }

  /** @param {string} messageId */
  #unquote(messageId) {
    for (const { id, quote } of this.letters()) if (quote?.id === messageId) this.#amend(id, { quote: { ...quote, text: "" } });
  }

  #resume() {
    this.#run();
    // What a letter quotes may have been deleted while no page was open.
    for (const { quote, state } of this.letters()) {
      if (state !== "failed" || !quote?.text) continue;
      this.#client.api("GET", `/messages/${quote.id}`).then(
        ({ deleted }) => deleted && this.#unquote(quote.id),
        ({ status }) => status === 404 && this.#unquote(quote.id),
      );
    }
  }

  /** @param {"text" | "files"} lane */
  #due(lane) {
    return this.letters().filter((letter) => letter.state !== "failed" && laneOf(letter) === lane);
  }

  #run() {
    this.#runLane("text");
    this.#runLane("files");
  }

  /** @param {"text" | "files"} lane */
  async #runLane(lane) {
    if (this.#running.has(lane)) return;
    this.#running.add(lane);
    let [failures, faults] = [0, 0];
    // A closed client's token function may be another user's by now.
    for (let letter; this.#client.state !== "closed" && (letter = this.#due(lane)[0]); ) {
      try {
        const message = await this.#deliver(letter);
        this.dispatchEvent(new CustomEvent("sent", { detail: { ...letter, message } }));
        this.#forget(letter);
        failures = faults = 0;
      } catch (/** @type {any} */ error) {
        if (!this.#stored(letter.id)) continue;
        if (error.status === 500) faults += 1;
        if (error.retryable && faults < SERVER_FAULTS_BEFORE_FAILING) {
          for (const { id, state } of this.#due(lane)) if (state !== "waiting") this.#amend(id, { state: "waiting" });
          await backOff(this.#client, ++failures, error.retryAfter);
        } else {
          const { status, code, message, fields } = error;
          this.#amend(letter.id, { files: letter.files, state: "failed", refusal: { status, code, message, fields } });
          if (code === "chat_not_found") this.dispatchEvent(new Event("stranded"));
          faults = 0;
        }
      }
    }
    this.#running.delete(lane);
  }

  /** @param {Letter} letter */
  async #deliver(letter) {
    const client = this.#client;
    if (!isLive(client) && globalThis.navigator?.onLine === false) throw Object.assign(new Error("offline"), { retryable: true });
    if (letter.files.length) await this.#uploadFiles(letter);
    const attachments = letter.files.map((file) => file.id);
    // With a `sender`, the server refuses it if someone else has since logged in on this browser.
    const body = { sender: this.#userId, content: letter.content, request_id: letter.id, reply_to: letter.quote?.id, attachments };
    return client.request("message:send", { chat_id: letter.chat, ...body }).catch((error) => {
      if (error.status !== 0 && error.code !== "frame_too_large") throw error;
      return client.api("POST", `/chats/${letter.chat}/messages`, body);
    });
  }

  /** Throws if the letter is discarded meanwhile. The server removes a file that is not sent within a day. @param {Letter} letter */
  async #uploadFiles(letter) {
    const upload = (this.#upload = { id: letter.id, progress: 0, abort: new AbortController() });
    const { signal } = upload.abort;
    try {
      for (const [index, entry] of letter.files.entries()) {
        if (entry.id) continue;
        const file = await fileAt(entry.key);
        if (!file) {
          letter.files = letter.files.filter((other) => other !== entry);
          throw Object.assign(new Error(entry.name), { status: 400, code: "file_lost" });
        }
        const form = new FormData();
        form.append("file", file);
        const onProgress = (/** @type {number} */ share) => {
          upload.progress = Math.round((100 * (index + share)) / letter.files.length);
          if (this.#stored(letter.id)?.state === "waiting") this.#amend(letter.id, { state: "sending" });
          else this.#changed();
        };
        const fetch = globalThis.XMLHttpRequest && fetchWithProgress(onProgress);
        entry.id = (await this.#client.api("POST", `/chats/${letter.chat}/attachments`, form, { signal, fetch })).id;
        this.#amend(letter.id, { files: letter.files });
        signal.throwIfAborted();
      }
    } finally {
      this.#upload = null;
    }
  }
}

/** @param {{files: unknown[]}} letter */
const laneOf = ({ files }) => (files.length ? "files" : "text");
