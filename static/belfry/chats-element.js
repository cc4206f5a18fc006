/** `<belfry-chats>`: the user's chats, or with the attribute `badge` only how many are unread. */

/** @import { Words } from "./chats-element.words.js" */
/** @import { Belfry } from "./client.js" */
/** @import { Chat } from "./stores/shapes.js" */
import { avatar, chatName, nameOf, previewOf } from "./chat/names.js";
import { LANGUAGES } from "./chats-element.words.js";
import { BelfryElement, define } from "./elements/base.js";
import { arrange, fill, make, say } from "./elements/dom.js";
import { Parts } from "./elements/parts.js";
import { addStyles } from "./home.js";
import { ChatsStore } from "./stores/chats.js";

const MOST_SHOWN = 99;
const SEARCH_AFTER = 250;
const VIEWS = /** @type {const} */ (["all", "requests", "archived"]);

/** @param {number} count */
const badgeText = (count) => (count > MOST_SHOWN ? `${MOST_SHOWN}+` : String(count));

/** @extends {BelfryElement<Words>} */
export class BelfryChats extends BelfryElement {
  static observedAttributes = [...BelfryElement.observedAttributes, "tenant", "badge", "chat-id"];

  #store = new ChatsStore(null);
  #requests = new ChatsStore(null);
  #stopListing = () => {};
  /** @type {(typeof VIEWS)[number]} */
  #view = "all";
  #searching = 0;
  /** @type {number | null} The count that the page was last told of. */
  #unread = null;

  #parts = new Parts();
  #count = make("span", { className: "count", role: "img" });
  #title = make("span", { className: "title" });
  #search = make("input", { className: "search", type: "search", maxLength: 200, oninput: () => this.#searchSoon() });
  #tabs = VIEWS.map((view) => make("button", { className: "tab", onclick: () => this.#turnTo(view) }));
  #list = make("ul", { onkeydown: (event) => this.#pressed(event) });
  #more = make("button", { className: "link more", onclick: () => this.#store.loadMore() });
  #status = make("p", { className: "status", role: "status" });
  #body = make(
    "div",
    { className: "body" },
    this.#search,
    make("div", { className: "tabs" }, ...this.#tabs),
    make("div", { className: "list" }, this.#list, this.#more, this.#status),
  );
  #frame = make("div", { className: "frame", role: "group" }, make("p", { className: "header" }, this.#title, this.#count), this.#body);

  constructor() {
    super(LANGUAGES);
    this.mount(this.#frame, "chats-element.css");
    addStyles(/** @type {ShadowRoot} */ (this.shadowRoot), "chat/avatar.css");
  }

  /** @param {string} name */
  attributeChangedCallback(name) {
    if (name !== "chat-id") super.attributeChangedCallback(name);
    else if (this.#store.client) this.draw();
  }

  /** @protected @param {Belfry | null} client @param {AbortSignal} signal */
  start(client, signal) {
    this.#view = "all";
    this.#search.value = "";
    this.#unread = null;
    this.#requests = new ChatsStore(this.hasAttribute("badge") ? null : client, { tenant: this.#tenant, requests: true });
    const stop = this.#requests.subscribe(() => this.draw());
    this.#listAgain();
    signal.addEventListener("abort", () => {
      clearTimeout(this.#searching);
      this.#stopListing();
      stop();
    });
  }

  get #tenant() {
    return this.getAttribute("tenant") ?? undefined;
  }

  #listAgain() {
    this.#stopListing();
    const view = this.#view === "all" ? {} : { [this.#view]: true };
    const pageSize = this.hasAttribute("badge") ? 1 : undefined;
    this.#store = new ChatsStore(this.client, { tenant: this.#tenant, q: this.#search.value.trim(), pageSize, ...view });
    this.#stopListing = this.#store.subscribe(() => this.draw());
  }

  /** @param {(typeof VIEWS)[number]} view */
  #turnTo(view) {
    this.#view = view;
    this.#listAgain();
    this.draw();
  }

  #searchSoon() {
    clearTimeout(this.#searching);
    this.#searching = setTimeout(() => this.#listAgain(), SEARCH_AFTER);
  }

  /** @protected */
  draw() {
    const { words } = this;
    const { chats, hasMore, unreadChats, loading, error } = this.#store.state;
    if (!loading && !error && unreadChats !== this.#unread) this.tell("unread-chats", { count: (this.#unread = unreadChats) });
    const unread = this.#unread ?? 0;
    Object.assign(this.#count, { textContent: badgeText(unread), ariaLabel: fill(words.unreadChats, String(unread)), hidden: !unread });
    this.#title.hidden = this.#body.hidden = this.hasAttribute("badge");
    this.#frame.ariaLabel = this.#body.hidden ? null : words.title;
    if (this.#body.hidden) return;

    say(this.#title, words.title);
    Object.assign(this.#search, { placeholder: words.search, ariaLabel: words.search });
    const asking = this.#requests.state.chats.length;
    VIEWS.forEach((view, index) => {
      const tab = Object.assign(this.#tabs[index], { ariaPressed: String(view === this.#view) });
      tab.hidden = view === "requests" && view !== this.#view && !asking;
      say(tab, view === "requests" && asking ? `${words[view]} (${asking}${this.#requests.state.hasMore ? "+" : ""})` : words[view]);
    });
    const focused = /** @type {HTMLElement | null | undefined} */ (this.shadowRoot?.activeElement);
    arrange(this.#list, chats.map((chat) => this.#row(chat, words)));
    if (focused && this.#list.contains(focused)) focused.focus({ preventScroll: true });
    this.#parts.sweep();
    say(this.#more, words.more);
    this.#more.hidden = !hasMore;
    const nothing = loading ? "loading" : this.#search.value.trim() ? "noMatch" : "empty";
    say(this.#status, words[this.trouble ?? (error ? "failed" : chats.length ? "" : nothing)] ?? "");
  }

  /** @param {Chat} chat @param {Words} words */
  #row(chat, words) {
    const { id, peer, unread_count: unread, muted, active_at } = chat;
    const name = chatName(chat, words);
    const row = this.#parts.get(id, null, () => make("li", {}, make("button", { className: "chat" })));
    const button = /** @type {HTMLElement} */ (row.firstElementChild);
    const isCurrent = id === this.getAttribute("chat-id");
    Object.assign(button, { onclick: () => this.#open(chat), ariaCurrent: isCurrent ? "true" : null });
    button.part.toggle("unread", button.classList.toggle("unread", unread > 0));
    button.part.toggle("current", isCurrent);
    const [preview, time] = [this.#preview(chat, words), this.#timeOf(active_at)];
    const summary = () => {
      const count = make("span", { className: "count", role: "img", ariaLabel: fill(words.unread, String(unread)) }, badgeText(unread));
      const marks = make("span", { className: muted ? "marks muted" : "marks" }, muted ? words.muted : "", unread ? count : "");
      const lines = [make("bdi", { className: "name" }, name), make("time", { dateTime: active_at }, time)];
      return make("span", { className: "summary" }, ...lines, make("span", { className: "preview", dir: "auto" }, preview), marks);
    };
    arrange(button, [
      this.#parts.get(`${id}/face`, [name, peer?.avatar_url], () => avatar(name, peer?.avatar_url)),
      this.#parts.get(`${id}/summary`, [name, preview, time, unread, muted, words.unread, words.muted], summary),
    ]);
    return row;
  }

  /** @param {Chat} chat @param {Words} words */
  #preview({ last_message: last, kind }, words) {
    if (!last) return words.noMessages;
    if (last.deleted || last.blocked) return last.deleted ? words.deleted : words.folded;
    const author = last.sender?.id === this.client?.userId ? words.you : kind === "group" && last.sender && nameOf(last.sender);
    return (author ? `${author}: ` : "") + (previewOf(last) || words.message);
  }

  /** @param {string} moment */
  #timeOf(moment) {
    const at = new Date(moment);
    if (at.toDateString() === new Date().toDateString()) return at.toLocaleTimeString(this.language, { timeStyle: "short" });
    const year = at.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
    return at.toLocaleDateString(this.language, { day: "numeric", month: "short", year });
  }

  /** @param {Chat} chat */
  #open(chat) {
    if (!this.tell("chat", chat, true)) return;
    const root = /** @type {Document | ShadowRoot} */ (this.getRootNode());
    for (const element of [this, root.getElementById(this.getAttribute("for") ?? "")]) {
      if (element?.getAttribute("chat-id") !== chat.id) element?.setAttribute("chat-id", chat.id);
    }
  }

  /** @param {KeyboardEvent} event */
  #pressed(event) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const buttons = [...this.#list.querySelectorAll("button")];
    buttons[buttons.findIndex((button) => button === event.target) + step]?.focus();
  }
}

define("belfry-chats", BelfryChats);
