/** Shows Belfry's pushes, and opens what they are about. It handles no requests. */

/** @typedef {{id: string, label: string, url: string, choice_url: string}} Action */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("push", (event) => {
  if (event.data) event.waitUntil(showPush(event.data.json()));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  const { url, actions = [] } = event.notification.data;
  const action = actions.find((/** @type {Action} */ each) => each.id === event.action);
  // A push without a link opens the site on which the user turned push on.
  event.waitUntil(action ? choose(action) : openPage(url || `${worker.location.origin}/`));
});

worker.addEventListener("pushsubscriptionchange", (event) => event.waitUntil(renewSubscription()));

/** Browsers do not always say what the old subscription was, so push.js has left a note of it. */
async function renewSubscription() {
  const { scope, pushManager } = worker.registration;
  const notes = await caches.open("belfry-push");
  const note = await (await notes.match(scope))?.json();
  if (!note) return;
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: note.key });
  const { endpoint, keys } = subscription.toJSON();
  const response = await fetch(note.url, {
    method: "POST",
    credentials: "omit",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ old_endpoint: note.endpoint, old_auth: note.keys.auth, endpoint, keys }),
  });
  if (response.ok) await notes.put(scope, new Response(JSON.stringify({ ...note, endpoint, keys })));
}

/**
 * @param {{title: string, body: string, url: string, tag: string, badge: number, data: Record<string, string>,
 *   image?: string, icon?: string, actions?: Action[]}} push
 */
async function showPush({ title, body, url, tag, badge, data, image, icon, actions }) {
  // One with the same tag is replaced in silence, which suits a repeat but not a newer summary.
  const shownAt = Date.now();
  const buttons = actions?.map(({ id, label }) => ({ action: id, title: label }));
  const options = { body, tag, image, icon, actions: buttons, data: { ...data, url, shownAt, actions }, renotify: data.type === "summary" };
  // Even a repeat is shown: Safari ends a subscription whose pushes show nothing.
  await worker.registration.showNotification(title, options);
  await worker.navigator.setAppBadge?.(badge).catch(() => {});
  await closeEarlier(tag, shownAt);
}

/**
 * Safari keeps a notification that a newer one with its tag should have replaced.
 * @param {string} tag
 * @param {number} shownAt
 */
async function closeEarlier(tag, shownAt) {
  for (const each of await worker.registration.getNotifications()) {
    if (each.tag === tag && (each.data?.shownAt ?? 0) < shownAt) each.close();
  }
}

/** If the choice does not go through, its page says why, or offers it again. @param {Action} action */
async function choose({ url, choice_url }) {
  const made = await fetch(choice_url, { method: "POST", credentials: "omit" }).then(({ ok }) => ok, () => false);
  await openPage(made ? url : choice_url);
}

/** @param {string} url */
async function openPage(url) {
  if (!url || /^(javascript|data|blob|file|about):/i.test(url)) return;
  const windows = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const open = windows.find((each) => each.url === url);
  await (open ? open.focus() : worker.clients.openWindow(url));
}
