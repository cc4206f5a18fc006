/** Who is typing in each chat. */

import { belfry, userId } from "../site/page.js";

const SHOWN_FOR = 3000;

/** @type {Map<string, Map<string, number>>} A timer for each chat and user. */
const chats = new Map();

/** Fires `change`. */
export const typists = new EventTarget();

/** @param {string} chatId */
export const typistsIn = (chatId) => [...(chats.get(chatId)?.keys() ?? [])];

/** @param {string} chatId @param {string} user @param {boolean} active */
function note(chatId, user, active) {
  const timers = chats.get(chatId) ?? new Map();
  if (user === userId || (!active && !timers.has(user))) return;
  clearTimeout(timers.get(user));
  if (active) timers.set(user, setTimeout(note, SHOWN_FOR, chatId, user, false));
  else timers.delete(user);
  chats.set(chatId, timers);
  typists.dispatchEvent(new Event("change"));
}

belfry.on("typing", (data) => note(data.chat_id, data.user_id, data.active));
belfry.on("message", (message) => note(message.chat_id, message.sender?.id, false));
