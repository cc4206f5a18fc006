/** Follows the messenger's links without a page load, so the connection, uploads and drafts go on. */

import { isFinal } from "../belfry/jobs.js";
import { pathTo } from "../site/addresses.js";
import { belfry, fetchHtml } from "../site/page.js";
import { openConversation } from "./conversation.js";
import { all, closest, copyOf, one } from "./dom.js";
import { Jobs } from "./jobs.js";
import { keepCurrent } from "./live-sheet.js";
import { Pane } from "./pane.js";
import { openPicker } from "./picker.js";
import { markOpen } from "./sidebar.js";
import { setTitle } from "./title.js";

const MOST_REMEMBERED = 10;
const SCRIPTS = { "#conversation": openConversation, "[data-live]": keepCurrent, "#find-people": openPicker };

const messenger = one(".messenger");
const here = () => location.pathname + location.search;
/** @type {Map<string, HTMLElement>} Chats as the reader left them, by address, to show while there is no connection. */
const remembered = new Map();
let loading = new AbortController();
let pane = start(one("#pane"));
let shown = here();

/** @param {HTMLElement} element */
function start(element) {
  const started = new Pane(element, (address = here()) => load(address));
  for (const [selector, open] of Object.entries(SCRIPTS)) {
    for (const part of all(selector, element)) open(part, started);
  }
  return started;
}

/** @param {string} address */
function go(address) {
  remember();
  if (address !== here()) history.pushState(null, "", address);
  leaveFor(address);
}

/** @param {string} address */
function leaveFor(address) {
  // Nothing may be written into the chat that is being left.
  pane.element.inert = true;
  for (const notice of all("#content > .notice")) notice.remove();
  load(address);
}

function remember() {
  const address = pane.element.querySelector("#conversation")?.getAttribute("data-url");
  if (!address || pane.element.inert) return;
  remembered.delete(address);
  remembered.set(address, /** @type {HTMLElement} */ (pane.element.cloneNode(true)));
  for (const oldest of [...remembered.keys()].slice(0, -MOST_REMEMBERED)) remembered.delete(oldest);
}

/** @param {string} address */
function load(address) {
  loading.abort();
  const { signal } = (loading = new AbortController());
  shown = here();
  // It tries until it works, and at once when the connection returns.
  new Jobs(0, signal).add(async () => {
    try {
      const page = await fetchHtml(address);
      if (signal.aborted) return;
      const element = one("#pane", page);
      history.replaceState(null, "", element.dataset.address);
      one("#sidebar .bar-title").replaceWith(one("#sidebar .bar-title", page));
      show(element, one("title", page).textContent?.replace(/ · [^·]*$/, ""));
    } catch (error) {
      if (signal.aborted) return;
      if (isFinal(error)) return location.replace(address);
      if (pane.element.inert) show(standInFor(address));
      throw error;
    }
  });
}

/** What shows until an address can be fetched. The list needs no fetch, and a phone must be able to go back to it. @param {string} address */
function standInFor(address) {
  const element = remembered.get(address) ?? copyOf(one("#unreachable"));
  if (address === pathTo("chat/")) element.dataset.shows = "shows-list";
  return element;
}

/** @param {HTMLElement} element @param {string} [title] */
function show(element, title) {
  const wasLeft = pane.element.inert;
  pane.close();
  pane.element.replaceWith(element);
  element.inert = false;
  messenger.className = `messenger ${element.dataset.shows}`;
  setTitle(title ?? one("h1", element).textContent ?? "");
  markOpen(element.dataset.chat ?? "");
  if (wasLeft) (all("[autofocus]:not(.message)", element)[0] ?? element).focus({ preventScroll: true });
  pane = start(element);
  shown = here();
}

document.addEventListener("click", (event) => {
  const link = closest(event, "a[href]:not([target], [download])");
  const isPlain = !(event.defaultPrevented || event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (!isPlain || !(link instanceof HTMLAnchorElement) || link.hash) return;
  if (link.origin !== location.origin || !link.pathname.startsWith(pathTo("chat/"))) return;
  event.preventDefault();
  go(link.pathname + link.search);
});

messenger.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.role !== "search") return;
  event.preventDefault();
  go(`${new URL(form.action).pathname}?${new URLSearchParams(/** @type {any} */ (new FormData(form)))}`);
});

addEventListener("popstate", () => {
  if (here() === shown) return; // a skip link
  remember();
  leaveFor(here());
});

// A remembered chat must not bring back words that have since gone.
for (const event of ["message:edited", "message:deleted", "message:hidden", "chat:removed"]) {
  belfry.on(event, (data) => remembered.delete(pathTo(`chat/${data.chat_id}/`)));
}
for (const event of ["block:changed", "room:reset"]) belfry.on(event, () => remembered.clear());
