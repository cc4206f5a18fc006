/**
 * Keeps a page as a reload would show it. Events say only that something changed; the server draws it.
 * Forms marked `data-live` are sent without leaving the page.
 */

import { morph } from "../site/morph.js";
import { announce, belfry, fetchHtml, submit, toastFailure } from "../site/page.js";
import { Refusal } from "../site/requests.js";

const BETWEEN_REFRESHES = 400;
const AFTER_FAILURE = 3000;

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
  } catch (error) {
    const status = error instanceof Refusal ? error.status : 0;
    if (status === 404) content.replaceChildren(gone.content.cloneNode(true));
    else if (status !== 401) setTimeout(changed, AFTER_FAILURE);
  }
}

function changed() {
  stale = true;
  refresh();
}

for (const room of content.querySelectorAll("data")) {
  const subscription = belfry.subscribe(room.textContent ?? "", { after: Number(room.value) });
  subscription.on("*", changed);
}

document.addEventListener("visibilitychange", refresh);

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

content.addEventListener(
  "toggle",
  ({ target }) => target instanceof HTMLDetailsElement && target.open && target.querySelector("textarea")?.focus(),
  { capture: true },
);
