/** @import { Belfry } from "../client.js" */
import { Shelf } from "./shelf.js";

/** @typedef {{id: string, author: string, text: string}} Quote */
/** @typedef {{text: string, quote: Quote | null, files: File[]}} Draft */

/**
 * What the user has begun to write in each chat. Its text, and which message it answers, outlive a reload. The
 * quoted words do not, since that message may be deleted meanwhile. Neither do files, so the page asks first.
 */
export class Drafts {
  /** @type {Map<string, Draft>} */
  #drafts = new Map();
  #shelf;

  /** @param {Belfry} client @param {string} userId */
  constructor(client, userId) {
    this.#shelf = new Shelf("sessionStorage", userId, "drafts");
    client.on("message:deleted", (data) => this.#unquote(data.chat_id, data.id));
    client.on("message:hidden", (data) => this.#unquote(data.chat_id, data.message_id));
    globalThis.addEventListener?.("beforeunload", (event) => {
      if ([...this.#drafts.values()].some(({ files }) => files.length)) event.preventDefault();
    });
  }

  /** After a reload, the quote has only its `id`. @param {string} chatId @returns {Draft} */
  of(chatId) {
    const id = this.#shelf.get(`${chatId}/reply`);
    return this.#drafts.get(chatId) ?? { text: this.#shelf.get(chatId) ?? "", quote: id && { id, author: "", text: "" }, files: [] };
  }

  /** @param {string} chatId @param {Partial<Draft>} changes */
  keep(chatId, changes) {
    const draft = { ...this.of(chatId), ...changes };
    this.#drafts.set(chatId, draft);
    this.#shelf.set(chatId, draft.text || null);
    this.#shelf.set(`${chatId}/reply`, draft.quote?.id ?? null);
  }

  /** @param {string} chatId @param {string} messageId */
  #unquote(chatId, messageId) {
    if (this.of(chatId).quote?.id === messageId) this.keep(chatId, { quote: null });
  }
}
