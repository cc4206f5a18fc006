/** Typing: telling the others, and hearing of theirs. */

/** @import { Belfry } from "../client.js" */

const SHOWN_FOR = 3000;
const TOLD_EVERY = SHOWN_FOR / 2;
const COMPOSING = 229; // Safari's only sign that an Enter ended a composition

/** @param {KeyboardEvent} event */
export const isComposing = (event) => event.isComposing || event.keyCode === COMPOSING;

/** Enter sends, except with Shift, during a composition or on a touch screen. @param {KeyboardEvent} event */
export const isSendKey = (event) =>
  event.key === "Enter" && !event.shiftKey && !isComposing(event) && !matchMedia("(pointer: coarse)").matches;

/** Blank lines around a message go. The indentation of its first line stays if more follow, as in code. @param {HTMLTextAreaElement} field */
export function contentOf({ value }) {
  return value.trim().includes("\n") ? value.trimEnd().replace(/^\s*\n/, "") : value.trim();
}

/**
 * Makes a function to call at each keystroke, with whether there is any text.
 * @param {Belfry} client @param {string} chatId @returns {(active: boolean) => void}
 */
export function typingTeller(client, chatId) {
  let toldAt = 0;
  return (active) => {
    if (active ? Date.now() - toldAt < TOLD_EVERY : !toldAt) return;
    toldAt = active ? Date.now() : 0;
    client.send("typing", { chat_id: chatId, active });
  };
}

/** Who else is typing in each chat. Fires `change`. */
export class Typists extends EventTarget {
  /** @type {Map<string, Map<string, number>>} A timer for each chat and user. */
  #chats = new Map();
  #client;

  /** @param {Belfry} client */
  constructor(client) {
    super();
    this.#client = client;
    client.on("typing", (data) => this.#note(data.chat_id, data.user_id, data.active));
    client.on("message", (message) => this.#note(message.chat_id, message.sender?.id, false));
  }

  /** Their ids. @param {string} chatId */
  in(chatId) {
    return [...(this.#chats.get(chatId)?.keys() ?? [])];
  }

  /** @param {string} chatId @param {string} user @param {boolean} active */
  #note(chatId, user, active) {
    const timers = this.#chats.get(chatId) ?? new Map();
    if (user === this.#client.userId || (!active && !timers.has(user))) return;
    clearTimeout(timers.get(user));
    if (active) timers.set(user, setTimeout(() => this.#note(chatId, user, false), SHOWN_FOR));
    else timers.delete(user);
    this.#chats.set(chatId, timers);
    this.dispatchEvent(new Event("change"));
  }
}
