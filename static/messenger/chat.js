/** The open chat, and what can be read off a message's element. */

import { one } from "./dom.js";

/** @typedef {{root: HTMLElement, id: string, url: string, pane: import("./pane.js").Pane}} Chat */

const clockError = Date.now() - Number(one(".messenger").dataset.now) * 1000;

/** The server's time, in milliseconds: a device's clock may be hours off. @param {number} [local] */
export const serverTime = (local = Date.now()) => (Math.abs(clockError) < 60_000 ? local : local - clockError);

/** @param {HTMLElement} message */
export const seqOf = (message) => Number(message.dataset.seq);

/** @param {HTMLElement} message */
export const isIncoming = (message) => !message.matches(".mine, .deleted, .chat-notice, .folded");

/** It leaves out the words of someone whom the reader blocks. @param {HTMLElement} message */
export function summaryOf(message) {
  const file = message.querySelector(".file-name")?.textContent ?? message.querySelector(".picture img")?.getAttribute("alt");
  const text = one(message.matches(".folded") ? "summary" : ".text", message).textContent?.trim().slice(0, 200) || file || "";
  return { id: message.dataset.id ?? "", author: one(".author", message).textContent ?? "", text };
}
