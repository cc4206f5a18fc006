/** Shows this chat's part of the outbox, until the thread has each message by its `request_id`. */

/** @import { Chat } from "./chat.js" */
/** @import { Thread } from "./thread.js" */
import { morph } from "../site/morph.js";
import { announce, userId } from "../site/page.js";
import { serverTime } from "./chat.js";
import { dayOf, timeOf } from "./days.js";
import { all, closest, copyOf, one } from "./dom.js";
import { discard, letters, outbox, retry } from "./outbox.js";
import { reasonOf, words } from "./words.js";

/** @typedef {Omit<import("./outbox.js").Letter, "state"> & {state: string}} Shown */

/** @param {Chat} chat @param {Thread} thread */
export function showOutgoing({ root, id: chatId, pane: { signal } }, thread) {
  const list = one("#outgoing", root);
  const blank = one("#blank-message", root);
  /** @type {Map<string, Shown>} Those that the server has, and the thread is about to. */
  const accepted = new Map();

  function draw() {
    const arrived = new Set(thread.messages().map((message) => message.dataset.request));
    const present = new Map(all(".message", list).map((element) => [element.dataset.request, element]));
    const waiting = new Map([...letters(), ...accepted.values()].map((letter) => [letter.id, letter]));
    for (const letter of waiting.values()) {
      if (letter.chat !== chatId || arrived.has(letter.id)) continue;
      const [old, fresh] = [present.get(letter.id), fill(copyOf(blank), letter)];
      present.delete(letter.id);
      if (old && old.dataset.state !== letter.state) announce(one(".why", fresh).textContent ?? "");
      if (old) morph(old, fresh);
      else list.append(fresh);
    }
    for (const element of present.values()) element.remove();
  }

  const redraw = () => thread.view.changing(draw, thread.following());

  /** @param {Event} event */
  async function sent(event) {
    const letter = /** @type {CustomEvent} */ (event).detail;
    if (letter.chat !== chatId) return;
    accepted.set(letter.id, { ...letter, state: "sent" });
    await thread.catchUp();
    accepted.delete(letter.id);
    redraw();
  }

  list.addEventListener("click", (event) => {
    const action = closest(event, "[data-action]")?.dataset.action;
    const letter = letters().find(({ id }) => id === closest(event, ".message")?.dataset.request);
    if (!action || !letter) return;
    thread.view.scroller.focus({ preventScroll: true });
    (action === "retry" ? retry : discard)(letter);
  });

  outbox.addEventListener("sent", sent, { signal });
  outbox.addEventListener("change", redraw, { signal });
  thread.addEventListener("change", draw);
  redraw();
}

/** @param {HTMLElement} element @param {Shown} letter */
function fill(element, { id, at, content, quote, files, state, progress, refusal }) {
  const sentAt = serverTime(at);
  Object.assign(element.dataset, { request: id, state, sender: userId, at: sentAt / 1000, day: dayOf(sentAt) });
  Object.assign(one(".day time", element), { dateTime: dayOf(sentAt), title: dayOf(sentAt) });
  one(".meta time", element).textContent = timeOf(sentAt);
  one(".text", element).textContent = content;
  if (quote) {
    one(".quote", element).dataset.quoted = quote.id;
    one(".quote b", element).textContent = quote.author;
    one(".quoted", element).textContent = quote.text || words.deleted;
  } else one(".quote", element).remove();
  const row = one(".attachments li", element);
  for (const { name } of files) {
    one(".file-name", row).textContent = name;
    row.before(row.cloneNode(true));
  }
  (files.length ? row : one(".attachments", element)).remove();
  one("progress", element).setAttribute("value", String(progress ?? 0));
  one(".upload", element).hidden = state !== "sending" || files.every((file) => file.id);
  const why = one(".why", element);
  why.textContent = state === "failed" && refusal ? `${why.dataset.failed} ${reasonOf(refusal)}` : (why.dataset[state] ?? "");
  return element;
}
