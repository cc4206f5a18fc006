/**
 * Keeps a page as a reload would show it. Events say only that something changed; the server draws it.
 * Forms marked `data-live` are sent without leaving the page.
 */

import { morph } from "../site/morph.js";
import { announce, belfry, fetchHtml, submit, toastFailure } from "../site/page.js";
import { Refusal } from "../site/requests.js";

const BETWEEN_REFRESHES = 400;
const AFTER_FAILURE = 3000;
const UNSEEN = new Set(["room:viewers", "room:client"]); // these change nothing that the server draws

const content = /** @type {HTMLElement} */ (document.getElementById("community"));
const gone = /** @type {HTMLTemplateElement} */ (document.getElementById("gone"));

let stale = false;
let refreshing = false;
let leaving = false;

/** However many events arrive, one request is under way at a time. A hidden tab waits until it is shown. */
async function refresh() {
  if (refreshing) return;
  refreshing = true;
  while (stale && !leaving && !document.hidden) {
    stale = false;
    await redraw();
    await new Promise((resolve) => setTimeout(resolve, stale ? BETWEEN_REFRESHES : 0));
  }
  refreshing = false;
}

async function redraw() {
  try {
    const fresh = (await fetchHtml(location.href)).getElementById("community");
    if (fresh) morph(content, fresh);
    watch();
  } catch (error) {
    const status = error instanceof Refusal ? error.status : 0;
    if (status === 404) showGone();
    else if (status !== 401) setTimeout(changed, AFTER_FAILURE);
  }
}

/** The title quotes what is gone, so only the bell's count and the site's name stay in it. */
function showGone() {
  content.replaceChildren(gone.content.cloneNode(true));
  const count = document.title.match(/^\(\d+\+?\) /)?.[0] ?? "";
  document.title = `${count}${content.querySelector("h1")?.textContent} · ${document.title.split(" · ").at(-1)}`;
}

/** @type {import("../belfry/client.js").Listener} */
function heard(_, { event }) {
  // A hidden tab does not wait with this, because its title can still be read.
  if (event === "room:unsubscribed" && document.hidden && !leaving) redraw();
  if (!UNSEEN.has(event)) changed();
}

function changed() {
  stale = true;
  refresh();
}

/** @type {Map<string, ReturnType<typeof belfry.subscribe>>} */
const subscriptions = new Map();

/** Follows the rooms that the page names now. */
function watch() {
  const rooms = new Map([...content.querySelectorAll("data")].map((room) => [room.textContent ?? "", Number(room.value)]));
  for (const [name, subscription] of subscriptions) {
    if (!rooms.has(name) && subscriptions.delete(name)) subscription.close();
  }
  for (const [name, after] of rooms) {
    if (!subscriptions.has(name)) subscriptions.set(name, belfry.subscribe(name, { after })).get(name)?.on("*", heard);
  }
}

watch();
document.addEventListener("visibilitychange", refresh);

// Invitations have no room. Neither has what the reader did to them in another tab.
if ("followsInbox" in content.dataset) {
  for (const event of ["notification", "notifications:removed"]) belfry.on(event, changed);
  addEventListener("focus", changed);
}

// A link may name a comment that has since moved to an earlier page. Its own address finds it.
const [, wanted] = location.hash.match(/^#comment-([\da-f-]{36})$/) ?? [];
if (wanted && !document.getElementById(`comment-${wanted}`)) {
  const address = `${content.dataset.feed}comments/${wanted}/`;
  fetch(address, { method: "HEAD" }).then(({ ok }) => ok && location.replace(address + location.hash), () => {});
}

content.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  // The reader's own deleting or leaving must not flash "No longer here" before the next page comes.
  leaving = !form.matches("[data-live]");
  if (leaving) {
    setTimeout(() => {
      leaving = false; // The reader stopped the navigation.
      refresh();
    }, AFTER_FAILURE);
    return;
  }
  event.preventDefault();
  if (form.ariaBusy) return;
  const box = form.querySelector("textarea");
  const sent = box?.value ?? "";
  form.ariaBusy = "true";
  try {
    await submit(form, event.submitter);
    if (box) {
      // What was typed while the request was under way begins the next text.
      if (box.value.startsWith(sent)) box.value = box.value.slice(sent.length);
      announce(content.dataset.sent ?? "");
      if (new URLSearchParams(location.search).has("before")) location.assign(location.pathname);
    }
    changed();
  } catch (error) {
    toastFailure(error);
  } finally {
    form.ariaBusy = null;
  }
});

content.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && target instanceof HTMLTextAreaElement) {
    target.form?.requestSubmit();
  }
});

// Not on `toggle`: a browser may hand over the next keys before that event, and they would miss the box.
content.addEventListener("click", (event) => {
  const answer = /** @type {Element} */ (event.target).closest(".answer > summary")?.parentElement;
  if (!(answer instanceof HTMLDetailsElement) || answer.open) return;
  event.preventDefault();
  answer.open = true;
  answer.querySelector("textarea")?.focus();
});
