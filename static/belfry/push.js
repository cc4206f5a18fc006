/** Turns Web Push on and off for this browser. On Belfry's own pages it also runs the opt-in button. */

import { Belfry } from "./client.js";
import { address } from "./home.js";
import { tokenFrom } from "./token-url.js";

/** @typedef {"on" | "off" | "blocked" | "unsupported"} PushState */

/**
 * @typedef {object} PushOptions
 * @property {string} [url] Belfry's address. By default, the one that served this script.
 * @property {import("./client.js").Options["token"]} [token] gives a user token; without it, the cookie is used
 * @property {string} [tokenUrl] your token route, in place of `token`
 * @property {Belfry} [client] a client to make the calls with, in place of `url` and the token
 * @property {string} [csrfToken] goes with the cookie
 * @property {string} [worker] the service worker's path, on the page's own origin
 */

// A scope that no page is in, so that the page's own service worker, if it has one, stays in place.
const SCOPE = "belfry-push/";
// The cache in which the service worker finds what it needs to renew the subscription.
const NOTES = "belfry-push";

export class BelfryPush {
  #options;
  #url;
  #worker;
  #scope;

  /** @param {PushOptions} [options] */
  constructor(options = {}) {
    this.#options = options;
    this.#url = new URL(options.client?.url ?? options.url ?? address ?? "/", location.href).href.replace(/\/$/, "");
    this.#worker = new URL(options.worker ?? "/service-worker.js", location.href).href;
    this.#scope = new URL(SCOPE, this.#worker).href;
  }

  /**
   * "on" means for this user: a browser stays subscribed after whoever turned it on has logged out.
   * @returns {Promise<PushState>}
   */
  async state() {
    if (!("serviceWorker" in navigator && "PushManager" in window && "Notification" in window)) return "unsupported";
    if (Notification.permission === "denied") return "blocked";
    return (await this.#device(await this.#subscription())) ? "on" : "off";
  }

  /** Whether push is "unsupported" only until the page is added to the Home Screen, as on an iPhone or iPad. */
  get needsInstall() {
    return isSecureContext && !("PushManager" in window) && "standalone" in navigator && !navigator.standalone;
  }

  /**
   * Call it from a click, since browsers ask for permission at no other time.
   * @returns {Promise<PushState>}
   */
  async enable() {
    const permission = await Notification.requestPermission();
    if (permission !== "granted") return permission === "denied" ? "blocked" : "off";
    const { public_key: applicationServerKey } = await this.#call("GET", "push/key");
    const registration = await navigator.serviceWorker.register(this.#worker, { scope: this.#scope });
    await activated(registration);
    // An old subscription may be dead, or bound to another key.
    await this.disable();
    const subscription = await registration.pushManager.subscribe({ userVisibleOnly: true, applicationServerKey });
    await this.#call("POST", "devices", { ...subscription.toJSON(), name: browserName() });
    const note = { ...subscription.toJSON(), key: applicationServerKey, url: `${this.#url}/api/v1/push/renew` };
    await (await caches.open(NOTES)).put(this.#scope, new Response(JSON.stringify(note)));
    return "on";
  }

  /** @returns {Promise<PushState>} */
  async disable() {
    const subscription = await this.#subscription();
    const device = await this.#device(subscription);
    if (device) await this.#call("DELETE", `devices/${device.id}`);
    await (await caches.open(NOTES)).delete(this.#scope);
    await subscription?.unsubscribe();
    return "off";
  }

  async #subscription() {
    const registration = await navigator.serviceWorker.getRegistration(this.#scope);
    return registration?.scope === this.#scope ? registration.pushManager.getSubscription() : null;
  }

  /** @param {PushSubscription | null} subscription */
  async #device(subscription) {
    if (!subscription) return undefined;
    /** @type {{results: {id: string, token: string}[]}} */
    const { results } = await this.#call("GET", "devices?limit=100");
    return results.find((device) => device.token === subscription.endpoint);
  }

  /**
   * Each call asks for a token anew, since the user may have changed.
   * @param {string} method @param {string} path @param {object} [body]
   */
  #call(method, path, body) {
    const { tokenUrl, token = tokenUrl ? tokenFrom(tokenUrl) : undefined, csrfToken, client } = this.#options;
    return (client ?? new Belfry({ url: this.#url, token, csrfToken })).api(method, path, body);
  }
}

/** @param {ServiceWorkerRegistration} registration */
function activated(registration) {
  const worker = registration.installing ?? registration.waiting;
  if (registration.active || !worker) return Promise.resolve();
  return new Promise((resolve, reject) => {
    worker.addEventListener("statechange", () => {
      if (worker.state === "activated") resolve(undefined);
      if (worker.state === "redundant") reject(new Error("The service worker could not be installed."));
    });
  });
}

/** Enough for a person to tell their devices apart. Each list starts with those that also name later ones. */
function browserName() {
  const first = (/** @type {string[]} */ names) => names.find((name) => navigator.userAgent.includes(name));
  const browser = first(["Firefox", "Edg", "Chrome", "Safari"])?.replace("Edg", "Edge");
  return [browser, first(["Android", "iPhone", "iPad", "Windows", "Mac", "Linux"])].filter(Boolean).join(", ");
}

/** @param {HTMLElement} element the markup of templates/transports/push_button.html */
async function runButton(element) {
  const button = /** @type {HTMLButtonElement} */ (element.querySelector("button"));
  const status = /** @type {HTMLElement} */ (element.querySelector("[role=status]"));
  const words = element.dataset;
  const push = new BelfryPush({ csrfToken: words.csrf, worker: `${address}service-worker.js` });
  /** @type {PushState} */
  let state = "off";
  let busy = false;

  /** @param {Promise<PushState>} change */
  async function show(change) {
    busy = true;
    try {
      state = await change;
      status.textContent = (push.needsInstall ? words.install : undefined) ?? words[state] ?? "";
    } catch (error) {
      console.warn(error);
      status.textContent = words.failed ?? "";
    }
    busy = false;
    button.hidden = state === "blocked" || state === "unsupported";
    button.textContent = (state === "on" ? words.turnOff : words.turnOn) ?? "";
  }

  await show(push.state());
  button.addEventListener("click", async () => {
    if (busy) return;
    const before = state;
    await show(state === "on" ? push.disable() : push.enable());
    if (state !== before) element.dispatchEvent(new CustomEvent("belfry:push", { bubbles: true, detail: { state } }));
  });
}

for (const element of globalThis.document?.querySelectorAll("[data-push][data-csrf]") ?? []) {
  runButton(/** @type {HTMLElement} */ (element));
}
