/**
 * The stretch of history on the page. The server makes all its markup: an event only says what to fetch, so the
 * live page is what a reload would give.
 */

import { morph } from "../site/morph.js";
import { announce, fetchHtml } from "../site/page.js";
import { chatUrl, isIncoming, root, seqOf, summaryOf } from "./chat.js";
import { all, one } from "./dom.js";
import { Jobs, idQuery, Stale } from "./jobs.js";
import { changing, marks, nearBottom, scroller, scrollTo } from "./view.js";

const MOST_KEPT = 300;
const HIGHLIGHT_FOR = 2500;

const list = one("#messages");
const older = one(".older", root);
const newer = one(".newer", root);
const jobs = new Jobs();

/** Fires `change` in the same step as each change to the messages. */
export const thread = new EventTarget();

export const messages = () => /** @type {HTMLElement[]} */ ([...list.children]);

/** @param {string | undefined} id */
export const find = (id) => messages().find((message) => message.dataset.id === id);

/** Whether the chat's latest message is on the page. */
export const hasEnd = () => newer.hidden;

export const following = () => hasEnd() && nearBottom();

/** Fetches what follows the last message, unless the reader is elsewhere in history. @returns {Promise<void>} */
export function catchUp() {
  return new Promise((resolve) => {
    awaitingNews.push(resolve);
    jobs.add(loadNews);
  });
}

/** Fetches a message again, and those that quote it. @param {string} id */
export const refresh = (id) => stale.add(id);

export function showEnd() {
  jobs.add(loadEnd);
}

/** Scrolls to a message and points it out, fetching its surroundings if need be. @param {string} id */
export function showMessage(id) {
  jobs.add(async () => {
    if (!find(id)) replace(await fetchPage({ message: id }));
    const message = find(id);
    if (!message) return;
    pointOut(message);
    message.focus({ preventScroll: true });
  });
}

/** After a `room:reset`, when anything may have changed. */
export function reload() {
  jobs.add(async () => {
    if (following()) return loadEnd();
    for (const message of messages()) refresh(message.dataset.id ?? "");
    catchUp();
  });
}

/** @param {Element} message */
export function pointOut(message) {
  changing(() => (marks.target = message), false);
  scrollTo(message, 0.35);
  setTimeout(() => {
    if (marks.target === message) marks.target = null;
    message.classList.remove("target");
  }, HIGHLIGHT_FOR);
}

/** @param {Record<string, string> | URLSearchParams} query */
const fetchPage = (query) => fetchHtml(`${chatUrl}messages/?${new URLSearchParams(query)}`);

/** @param {() => void} change @param {boolean} follow */
function update(change, follow) {
  changing(() => {
    change();
    thread.dispatchEvent(new Event("change"));
  }, follow);
  for (const link of [older, newer]) {
    watcher.unobserve(link);
    watcher.observe(link);
  }
}

/** @param {DocumentFragment} page */
function replace(page) {
  update(() => {
    older.hidden = one(".older", page).hidden;
    newer.hidden = one(".newer", page).hidden;
    list.replaceChildren(...all(".message", page));
  }, true);
}

async function loadEnd() {
  replace(await fetchPage({}));
}

async function loadOlder() {
  const [first] = messages();
  if (older.hidden) return;
  if (!first) return loadEnd();
  const page = await fetchPage({ before: String(seqOf(first)) });
  update(() => {
    older.hidden = one(".older", page).hidden;
    list.prepend(...all(".message", page));
  }, false);
}

async function loadNewer() {
  if (!hasEnd()) await extend();
}

/** @type {(() => void)[]} */
const awaitingNews = [];

async function loadNews() {
  const asked = awaitingNews.length;
  const last = hasEnd() ? (await extend()).findLast(isIncoming) : null;
  if (last) announce(`${summaryOf(last).author}: ${summaryOf(last).text}`);
  for (const resolve of awaitingNews.splice(0, asked)) resolve();
}

async function extend() {
  const last = messages().at(-1);
  const page = await fetchPage(last ? { after: String(seqOf(last)) } : {});
  const added = all(".message", page);
  const wasFollowing = following();
  const first = wasFollowing ? added.find(isIncoming) : undefined;
  const follow = wasFollowing && one(".newer", page).hidden;
  update(() => {
    if (!last) older.hidden = one(".older", page).hidden;
    newer.hidden = one(".newer", page).hidden;
    list.append(...added);
    if (first && document.hidden && !missed) marks["first-unread"] = missed = first;
    if (follow && !missed) trim();
  }, follow);
  // What came unwatched, or is more than fits, is shown from its start.
  const start = missed ?? first;
  const hasWritten = added.at(-1)?.matches(".mine") || root.querySelector("#outgoing .message:not([data-state=failed])");
  if (follow && start && !hasWritten && isAbove(start)) scrollTo(start, 0.1);
  return added;
}

/** @param {Element} message */
const isAbove = (message) => message.getBoundingClientRect().top < scroller.getBoundingClientRect().top;

/** @type {HTMLElement | undefined} The first message that came while the tab was hidden. */
let missed;
document.addEventListener("visibilitychange", () => (missed = undefined));

function trim() {
  for (const message of messages().slice(0, -MOST_KEPT)) {
    message.remove();
    older.hidden = false;
  }
}

const stale = new Stale(jobs, async (ids) => {
  const quoting = all("[data-quoted]", list).filter((quote) => ids.includes(quote.dataset.quoted ?? ""));
  const changed = messages().filter(
    (message) => ids.includes(message.dataset.id ?? "") || quoting.some((quote) => message.contains(quote)),
  );
  while (changed.length) {
    const batch = changed.splice(0, Stale.BATCH);
    const page = await fetchPage(idQuery(batch.map((message) => message.dataset.id ?? "")));
    const fetched = new Map(all(".message", page).map((fresh) => [fresh.dataset.id, fresh]));
    update(() => {
      for (const message of batch) {
        const fresh = fetched.get(message.dataset.id);
        const hadFocus = message.contains(document.activeElement);
        if (fresh) morph(message, fresh);
        else message.remove();
        if (hadFocus && !scroller.contains(document.activeElement)) {
          (fresh ? message : scroller).focus({ preventScroll: true });
        }
      }
    }, following());
  }
});

const load = (/** @type {Element} */ link) => jobs.add(link === older ? loadOlder : loadNewer);

const watcher = new IntersectionObserver(
  (seen) => seen.forEach(({ target, isIntersecting }) => isIntersecting && load(target)),
  { root: scroller, rootMargin: "300px" },
);

for (const link of [older, newer]) {
  watcher.observe(link);
  link.addEventListener("click", (event) => {
    event.preventDefault();
    load(link);
  });
}
