/** Keeps the list of chats live: an event names the row to fetch again. */

import { morph } from "../site/morph.js";
import { belfry, fetchHtml } from "../site/page.js";
import { all, arrowKeys, one } from "./dom.js";
import { Jobs, idQuery, onLive, Stale } from "./jobs.js";
import { Shelf } from "./storage.js";
import { typists } from "./typists.js";

const CHANGES = "message message:edited message:deleted chat:added chat:updated chat:removed chat:members".split(" ");

const sidebar = one("#sidebar");
const list = one(".chats", sidebar);
const scroller = one(".chat-scroll", sidebar);
const more = /** @type {HTMLAnchorElement} */ (one(".more-chats", sidebar));
const place = new Shelf("sessionStorage", "list");
const jobs = new Jobs(250);

const rows = () => all("li", list);
const idOf = (/** @type {HTMLElement} */ row) => row.dataset.id ?? "";

const stale = new Stale(jobs, async (ids) => {
  show(await fetchHtml(`${sidebar.dataset.url}?${idQuery(ids)}`), ids);
});

/** Whatever happened between the page's making and the connection, or while there was none. */
async function reload() {
  showPage(await fetchHtml(`${sidebar.dataset.url}`), rows().map(idOf));
}

async function loadMore() {
  if (!more.hidden) showPage(await fetchHtml(`${sidebar.dataset.url}${more.search}`), []);
}

/** @param {DocumentFragment} page @param {string[]} asked */
function showPage(page, asked) {
  morph(more, one(".more-chats", page));
  for (const link of [".chat-requests", ".chat-archive"]) morph(one(link, sidebar), one(link, page));
  show(page, asked);
  acknowledge();
  watcher.unobserve(more);
  watcher.observe(more);
}

/** @param {DocumentFragment} fetched @param {string[]} asked Those that did not come are gone. */
function show(fetched, asked) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const present = new Map(rows().map((row) => [idOf(row), row]));
  for (const fresh of all("li", fetched)) {
    const old = present.get(idOf(fresh));
    present.delete(idOf(fresh));
    if (old) morph(old, fresh);
    else list.append(fresh);
  }
  for (const id of asked) present.get(id)?.remove();
  rows()
    .sort((a, b) => Number(b.dataset.active) - Number(a.dataset.active))
    .forEach((row, index) => list.children[index] === row || list.children[index].before(row));
  if (list.contains(focused)) focused.focus({ preventScroll: true });
  markOpen(sidebar.dataset.open ?? "");
  showTyping();
}

/** @param {string} id The chat that the pane shows. */
export function markOpen(id) {
  sidebar.dataset.open = id;
  for (const row of rows()) one("a", row).ariaCurrent = idOf(row) === id ? "true" : null;
}

/** The client acknowledges events. What came while no device was connected gets here as markup instead. */
function acknowledge() {
  for (const row of all("[data-undelivered]", list)) {
    belfry.send("ack", { room: `chat:${idOf(row)}`, seq: Number(row.dataset.undelivered) });
  }
}

function showTyping() {
  for (const row of rows()) row.toggleAttribute("data-typing", typists.in(idOf(row)).length > 0);
}

const watcher = new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && jobs.add(loadMore));
watcher.observe(more);
more.addEventListener("click", (event) => {
  event.preventDefault();
  jobs.add(loadMore);
});

for (const event of CHANGES) belfry.on(event, (data) => stale.add(data.chat_id));
for (const event of ["room:reset", "chat:requested", "block:changed"]) belfry.on(event, () => jobs.add(reload));
// The link to the archive shows only while that has a chat in it.
belfry.on("chat:updated", ({ chat_id: id, archived }) => {
  const isListed = rows().some((row) => idOf(row) === id);
  if (one(".chat-archive", sidebar).hidden ? archived : !archived && !isListed) jobs.add(reload);
});
// It may have been a request, answered on another device.
for (const event of ["chat:added", "chat:removed"]) {
  belfry.on(event, () => one(".chat-requests", sidebar).hidden || jobs.add(reload));
}
onLive(() => jobs.add(reload));
typists.addEventListener("change", showTyping);

belfry.on("presence", ({ user_id: id, online }) => {
  for (const each of all("[data-person]")) if (each.dataset.person === id) each.toggleAttribute("data-online", online);
});

arrowKeys(list, ".chat-row");
scroller.scrollTop = place.get("top") ?? 0;
list.addEventListener("click", () => place.set("top", scroller.scrollTop));
