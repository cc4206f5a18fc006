/** Shows Belfry's pushes, and opens what they are about. It handles no requests and caches nothing. */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("push", (event) => {
  if (event.data) event.waitUntil(showPush(event.data.json()));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openPage(event.notification.data.url));
});

/** @param {{title: string, body: string, url: string, tag: string, badge: number, data: Record<string, string>}} push */
async function showPush({ title, body, url, tag, badge, data }) {
  // One with the same tag is replaced in silence, which suits a repeat but not a newer summary.
  const options = { body, tag, data: { ...data, url }, renotify: data.type === "summary" };
  await worker.registration.showNotification(title, options);
  await worker.navigator.setAppBadge?.(badge).catch(() => {});
}

/** @param {string} url */
async function openPage(url) {
  if (!/^https?:/.test(url)) return;
  const windows = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const open = windows.find((each) => each.url === url);
  await (open ? open.focus() : worker.clients.openWindow(url));
}
