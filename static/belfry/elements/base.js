/** What the elements have in common: their connection, styles, language and events. */

/** @import { Belfry, Options } from "../client.js" */
import { sendUnsent } from "../chat/unsent.js";
import { address, addStyles } from "../home.js";
import { isLive, onLive } from "../jobs.js";
import { query } from "../stores/store.js";
import { readableAccent } from "./accent.js";
import { Connection } from "./connections.js";

const BLIP = 3000;

/** @typedef {{locale: string, direction: string, words: Record<string, string>, tenant: {accent: string | null} | null}} Appearance */

// A server that renders pages has no HTMLElement.
const Base = /** @type {typeof HTMLElement} */ (globalThis.HTMLElement ?? Object);

/** @param {string} name @param {CustomElementConstructor} element */
export function define(name, element) {
  if (globalThis.customElements && !customElements.get(name)) customElements.define(name, element);
}

/** @template {Record<string, string>} Words */
export class BelfryElement extends Base {
  static observedAttributes = ["url", "token-url", "lang"];

  /** @type {Options["token"]} */
  #token;
  /** @type {Belfry | null} */
  #given = null;
  /** @type {Connection | null} */
  #connection = null;
  /** @type {Partial<Words>} */
  #labels = {};
  #languages;
  /** @type {Appearance | null} */
  #appearance = null;
  /** @type {HTMLElement | null} */
  #frame = null;
  #attached = false;
  /** Whether the page has set `token` or `client`, even to null. */
  #wasGivenLogin = false;
  #blipOver = false;
  #running = new AbortController();

  /** @param {Record<string, Words>} languages By tag, with at least `en`. */
  constructor(languages) {
    super();
    this.#languages = languages;
  }

  /** A function that fetches an access token, or null when signed out. Set it again when the user changes. */
  get token() {
    return this.#token;
  }

  set token(token) {
    this.#token = token;
    this.#wasGivenLogin = true;
    this.#reconnect();
  }

  /** Its connection, or null without a source of tokens. Set it to lend one, which you connect and close. */
  get client() {
    return this.#given ?? this.#connection?.client ?? null;
  }

  set client(client) {
    this.#given = client;
    this.#wasGivenLogin = true;
    this.#reconnect();
  }

  /** Words to use in place of the built-in ones. */
  get labels() {
    return this.#labels;
  }

  set labels(labels) {
    this.#labels = labels;
    if (this.#attached) this.draw();
  }

  connectedCallback() {
    // A page may have set these before this module loaded, which hides the accessors.
    for (const name of /** @type {const} */ (["token", "client", "labels"])) {
      if (!Object.hasOwn(this, name)) continue;
      const early = { [name]: this[name] };
      Reflect.deleteProperty(this, name);
      Object.assign(this, early);
    }
    this.#attached = true;
    this.#reconnect();
    if (!this.client) setTimeout(() => this.#warnIfForgotten(), BLIP);
  }

  #warnIfForgotten() {
    if (!this.#attached || this.client || this.#wasGivenLogin) return;
    console.warn(
      `<${this.localName}> is signed out, since it has no token-url, token or client. ` +
        "React sets no properties on a tag that a server has rendered: use the components of belfry-client/react.",
    );
  }

  disconnectedCallback() {
    this.#attached = false;
    this.#running.abort();
    this.#leave();
  }

  /** @param {string} name */
  attributeChangedCallback(name) {
    if (!this.#attached) return;
    if (name === "url" || name === "token-url") this.#reconnect();
    else if (name === "lang") this.#dress();
    else this.#restart();
  }

  /**
   * Called with each new client, and when one of the element's own attributes changes.
   * @protected @type {(client: Belfry | null, signal: AbortSignal) => void} The signal ends what it has started.
   */
  start() {}

  /** @protected */
  draw() {}

  /** Shows the frame once its styles are there. @protected @param {HTMLElement} frame @param {string} stylesheet */
  mount(frame, stylesheet) {
    const root = this.attachShadow({ mode: "open" });
    this.#frame = frame;
    frame.hidden = true;
    Promise.all(["elements/base.css", stylesheet].map((name) => addStyles(root, name))).then(() => (frame.hidden = false));
    root.append(frame);
  }

  /** Every user starts with the locale `en`, so that one says nothing against the page's language. */
  get #followsUser() {
    return !this.hasAttribute("lang") && (this.#appearance?.locale ?? "en") !== "en";
  }

  /** Its own `lang`, the user's or the page's, if it is well-formed: `Intl` throws at others. @protected */
  get language() {
    const tag = this.#followsUser ? this.#appearance?.locale : this.closest("[lang]")?.getAttribute("lang");
    try {
      return Intl.getCanonicalLocales(tag?.replace("_", "-"))[0];
    } catch {
      return undefined;
    }
  }

  /** @protected @returns {Words} */
  get words() {
    const { en, [this.language?.split("-")[0] ?? "en"]: own } = this.#languages;
    const given = (this.language?.split("-")[0] === this.#appearance?.locale.split("-")[0] && this.#appearance?.words) || {};
    const added = Object.entries(en).flatMap(([name, text]) => (Object.hasOwn(given, text) ? [[name, given[text]]] : []));
    return { ...en, ...own, ...Object.fromEntries(added), ...this.#labels };
  }

  /** What is wrong with the connection, if a user should know. @protected */
  get trouble() {
    const state = this.client?.state ?? "unauthorized";
    if (state === "unauthorized") return state;
    return this.#blipOver && state.endsWith("connecting") ? "reconnecting" : null;
  }

  /**
   * @protected @param {string} name @param {unknown} detail
   * @returns {boolean} False if the page prevented the default.
   */
  tell(name, detail, cancelable = false) {
    return this.dispatchEvent(new CustomEvent(`belfry:${name}`, { detail, bubbles: true, composed: true, cancelable }));
  }

  #reconnect() {
    if (!this.#attached) return;
    const url = new URL(this.getAttribute("url") ?? address ?? "/", location.href).href.replace(/\/$/, "");
    const tokenUrl = this.getAttribute("token-url");
    const source = this.#given ? null : this.#token ? { url, token: this.#token } : tokenUrl === null ? null : { url, tokenUrl };
    if (source && this.#connection?.isTo(source)) return this.#connection.renew();
    this.#running.abort();
    this.#leave();
    this.#connection = source && Connection.to(source);
    this.#connection?.join(this.#restart);
    this.#restart();
  }

  /** If this fails it keeps the page's language, and asks again at the next connection. @param {Belfry} client @param {AbortSignal} signal */
  async #fetchAppearance(client, signal) {
    if (this.#appearance && !this.#awaitsBranding) return;
    const filter = query({ tenant: this.getAttribute("tenant") });
    const found = await client.api("GET", `/appearance${filter}`).catch(() => null);
    if (signal.aborted || !found || this.#appearance?.tenant) return;
    this.#appearance = found;
    this.#dress();
  }

  /** A tenant's branding is withheld until it has sent the user something. */
  get #awaitsBranding() {
    return Boolean(this.getAttribute("tenant")) && !this.#appearance?.tenant;
  }

  #dress() {
    const own = this.#followsUser ? this.#appearance : null;
    const accent = this.#appearance?.tenant?.accent ?? "";
    for (const [name, value] of Object.entries({ lang: own?.locale, dir: own?.direction })) {
      if (value) this.#frame?.setAttribute(name, value);
      else this.#frame?.removeAttribute(name);
    }
    this.#frame?.style.setProperty("--tenant-accent", accent && readableAccent(accent));
    this.draw();
  }

  #leave() {
    this.#connection?.leave(this.#restart);
    this.#connection = null;
  }

  #restart = () => {
    this.#running.abort();
    const { signal } = (this.#running = new AbortController());
    const { client } = this;
    let blip = 0;
    let heardFromTenant = false;
    const stateChanged = () => {
      clearTimeout(blip);
      this.#blipOver = false;
      blip = setTimeout(() => {
        this.#blipOver = true;
        this.draw();
      }, BLIP);
      this.draw();
    };
    this.#appearance = null;
    this.start(client, signal);
    this.#dress();
    if (client && isLive(client)) this.#fetchAppearance(client, signal);
    const stops = [
      client && sendUnsent(client),
      client && onLive(client, () => this.#fetchAppearance(client, signal)),
      client?.on("notification", ({ tenant }) => {
        if (heardFromTenant || !tenant || tenant !== this.getAttribute("tenant")) return;
        heardFromTenant = true;
        this.#fetchAppearance(client, signal);
      }),
      client?.on("state", stateChanged),
      client?.on("state", (state) => this.tell("state", { state })),
      client?.on("error", (error) => this.tell("error", error)),
      () => clearTimeout(blip),
    ];
    signal.addEventListener("abort", () => stops.forEach((stop) => stop?.()));
    stateChanged();
    if (client?.state === "closed" && !this.#given) client.connect();
  };
}
