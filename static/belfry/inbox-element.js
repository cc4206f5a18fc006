/** `<belfry-inbox>`: a bell with a live count, and the inbox behind it, for a page on any origin. */

/** @import { Belfry } from "./client.js" */
/** @import { Action } from "./inbox-element.list.js" */
/** @import { Tab } from "./inbox-element.tabs.js" */
/** @import { Words } from "./inbox-element.words.js" */
/** @import { Change } from "./stores/notifications.js" */
/** @import { Category, Notification } from "./stores/shapes.js" */
import { BelfryElement, define } from "./elements/base.js";
import { Choices } from "./elements/choices.js";
import { fill, make, say } from "./elements/dom.js";
import { isUnread, List } from "./inbox-element.list.js";
import { Menu } from "./inbox-element.menu.js";
import { Settings } from "./inbox-element.settings.js";
import { ALL, Tabs } from "./inbox-element.tabs.js";
import { Toasts } from "./inbox-element.toasts.js";
import { LANGUAGES } from "./inbox-element.words.js";
import { isFinal } from "./jobs.js";
import { CategoriesStore, NotificationsStore, UnreadStore } from "./stores/notifications.js";

const LONGEST_WAIT_TO_LEAVE = 1000;
const EDGE = 8;
/** @type {Partial<Record<Change, keyof Words>>} */
const PUT_AWAY = { archive: "wasArchived", snooze: "wasSnoozed" };

/** @typedef {{text: keyof Words, offer?: keyof Words, run?: () => unknown}} Notice How the last change went, and what its button does. */

/** @extends {BelfryElement<Words>} */
export class BelfryInbox extends BelfryElement {
  static observedAttributes = [...BelfryElement.observedAttributes, "tenant", "categories"];

  #unread = new UnreadStore(null);
  /** These two follow the server only while the panel is open. */
  #store = new NotificationsStore(null);
  #categories = new CategoriesStore(null);
  #stopList = () => {};
  #stopCategories = () => {};
  #tab = ALL;
  /** The group whose members are listed in place of the tab's rows. @type {string | null} */
  #group = null;
  /** @type {Notice | null} */
  #notice = null;
  #choices = new Choices();

  #count = make("span", { className: "count", hidden: true });
  #bell = make("button", { className: "bell" }, make("span", { className: "icon" }), this.#count);
  #back = make("button", { className: "back", onclick: () => this.#show(this.#tab) });
  #title = make("h2", { id: "title" });
  #readAll = make("button", { className: "link", onclick: () => this.#attempt(this.#store.markAllRead) });
  #toSettings = make("button", { className: "settings", onclick: () => this.#showSettings() });
  #tabs = new Tabs((tab) => this.#show(tab));
  #status = make("span", { role: "status" });
  #offer = make("button", { className: "link", onclick: () => this.#takeOffer() });
  #statusLine = make("p", { className: "status" }, this.#status, this.#offer);
  #list = new List({
    open: (event, item) => this.#open(event, item),
    markRead: (item) => this.#change("read", item),
    choose: (item, action) => this.#choose(item, action),
    showGroup: (item) => this.#show(this.#tab, item.group),
    showMenu: (button, item) => this.#menu.open(button, item, this.words),
  });
  #more = make("button", { className: "link more", onclick: () => this.#store.loadMore() });
  #rows = make("div", { className: "rows" }, this.#list.element, this.#more);
  #menu = new Menu((change, item, until) => this.#change(change, item, until));
  #settings = new Settings(this);
  #toasts = new Toasts((event, item) => this.#open(event, item));
  #announcer = make("span", { className: "unseen", ariaLive: "polite" });
  #panel = make(
    "div",
    { className: "panel", popover: "auto", role: "dialog", tabIndex: -1 },
    make("header", {}, this.#back, this.#title, this.#readAll, this.#toSettings),
    this.#tabs.element,
    this.#rows,
    this.#statusLine,
    this.#settings.element,
    this.#menu.element,
  );

  constructor() {
    super(LANGUAGES);
    const frame = make("span", { className: "frame" }, this.#bell, this.#panel, this.#toasts.element, this.#announcer);
    this.mount(frame, "inbox-element.css");
    this.#panel.setAttribute("aria-labelledby", "title");
    this.#bell.popoverTargetElement = this.#panel;
    this.#panel.addEventListener("beforetoggle", (event) => this.#toggling(event.newState === "open"));
    this.#rows.addEventListener("scroll", () => this.#menu.close());
    frame.addEventListener("keydown", (event) => this.#move(event));
    for (const part of [this.#rows, this.#statusLine, this.#toasts.element]) part.addEventListener("click", ignoreSecondClick, { capture: true });
  }

  get #tenant() {
    return this.getAttribute("tenant") || undefined;
  }

  get #isOpen() {
    return this.#panel.matches(":popover-open");
  }

  /** @protected @param {Belfry | null} client @param {AbortSignal} signal */
  start(client, signal) {
    addEventListener("resize", () => this.#isOpen && this.#place(), { signal });
    addEventListener("scroll", () => this.#isOpen && this.#place(), { signal, capture: true, passive: true });
    this.#unread = new UnreadStore(client, this.#tenant);
    this.#categories = new CategoriesStore(client);
    this.#store = new NotificationsStore(client);
    this.#tab = ALL;
    this.#forget();
    if (this.#isOpen) this.#follow();
    /** @type {number | null} */
    let told = null;
    const counted = (/** @type {number} */ count) => {
      this.draw();
      if (count !== told) this.tell("unread", { count: (told = count) });
    };
    const stops = [
      this.#tenant ? this.#unread.subscribe(() => this.#unread.state.loading || counted(this.#unread.state.count)) : client?.on("unread", counted),
      client?.on("auth:required", () => this.#forget()),
      client?.on("*", (data, { event, room }) => room === `user:${client.userId}` && this.#heard(event, data)),
      () => this.#stopList(),
      () => this.#stopCategories(),
    ];
    signal.addEventListener("abort", () => stops.forEach((stop) => stop?.()));
  }

  /** Removes what is left of a user outside the stores. */
  #forget() {
    this.#notice = null;
    this.#announcer.textContent = "";
    this.#menu.close();
    this.#toasts.remove();
    this.#settings.forget();
    this.draw();
  }

  /** @param {string} event @param {any} data */
  #heard(event, data) {
    if (event === "notifications:read" || event === "notifications:removed") this.#toasts.remove(({ id }) => data.ids?.includes(id) ?? true);
    if (event === "notification:updated") this.#toasts.remove(({ id }) => id === data.id);
    if (event !== "notification" || (this.#tenant && data.tenant !== this.#tenant)) return;
    this.#announcer.textContent = data.message;
    const wanted = this.tell("notification", data, true);
    if (wanted && this.hasAttribute("toasts") && !this.#isOpen && !document.hidden) this.#toasts.show(data, this.words);
  }

  /** @param {boolean} opening */
  #toggling(opening) {
    if (this.#panel.matches(":focus-within")) this.#bell.focus();
    this.#stopList();
    this.#stopCategories();
    if (!opening) return;
    this.#place();
    this.#toasts.remove();
    this.client?.resume();
    this.#follow();
  }

  #follow() {
    if (this.getAttribute("categories") !== "") this.#stopCategories = this.#categories.subscribe(() => this.draw());
    this.#show(this.#tab);
  }

  /** Each list starts empty, so a row that has gone meanwhile is never drawn. @param {Tab} tab @param {string | null} [group] */
  #show(tab, group = null) {
    [this.#tab, this.#group, this.#notice] = [tab, group, null];
    this.#settings.hide();
    this.#stopList();
    const store = (this.#store = new NotificationsStore(this.client, { ...tab.filter, tenant: this.#tenant, ...(group ? { group } : { grouped: true }) }));
    this.#stopList = store.subscribe(() => {
      this.draw();
      if (store.state.error) this.tell("error", store.state.error);
    });
    // Without this, it would wait for the socket.
    if (this.client?.state.endsWith("connecting")) store.refresh();
    this.draw();
  }

  #showSettings() {
    this.#settings.show();
    this.draw();
    this.#back.focus();
  }

  /** If it fails, the user is offered the same again. @param {() => Promise<Notice | void>} change */
  async #attempt(change) {
    const { client } = this;
    /** @type {Notice | null} */
    let notice;
    try {
      notice = (await change()) ?? null;
    } catch (/** @type {any} */ error) {
      if (error.code === "action_taken") notice = { text: "alreadyChosen" };
      else notice = isFinal(error) ? { text: "failed" } : { text: "failed", offer: "retry", run: () => this.#attempt(change) };
      this.tell("error", error);
    }
    if (client !== this.client) return;
    this.#notice = notice;
    this.draw();
  }

  #takeOffer() {
    const run = this.#notice?.run ?? (() => this.#show(this.#tab, this.#group));
    this.#notice = null;
    run();
    this.draw();
  }

  /** @param {Change} change @param {Notification} item @param {Date} [until] */
  #change(change, item, until) {
    const text = item.state === "visible" && PUT_AWAY[change];
    return this.#attempt(async () => {
      if (!text) return this.#store.change(change, item, until);
      const undo = await this.#store.putAway(change, item, until);
      return undo ? { text, offer: "undo", run: () => this.#attempt(undo) } : { text };
    });
  }

  /** @param {Notification} item @param {Action} action */
  #choose({ id, actions }, action) {
    const choose = async () => {
      const notification = await this.#store.takeAction(id, action.id);
      if (this.tell("action", { notification, action }, true) && action.url) location.assign(action.url);
    };
    this.#attempt(() => this.#choices.make(JSON.stringify([id, actions]), choose));
  }

  /** @param {MouseEvent} event @param {Notification} item */
  async #open(event, item) {
    if (event.button > 1) return;
    const marked = isUnread(item) ? this.#change("read", item) : null;
    if (event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    const unhandled = this.tell("open", item, true);
    if (this.#isOpen && (!unhandled || item.url)) this.#panel.hidePopover();
    if (!unhandled || !item.url) return;
    // Leaving the page would cancel the request.
    await Promise.race([marked, new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT_TO_LEAVE))]);
    location.assign(item.url);
  }

  /** @param {KeyboardEvent} event */
  #move(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || !this.#isOpen || this.#settings.isShown) return;
    event.preventDefault();
    this.#list.focus(this.#list.focused + step);
  }

  /** Under the bell, or over it where there is more room, and never off the screen. */
  #place() {
    const bell = this.#bell.getBoundingClientRect();
    const { clientWidth } = document.documentElement;
    const below = innerHeight - bell.bottom >= bell.top;
    const { style } = this.#panel;
    style.setProperty("--bell-right", `${bell.right}px`);
    style.setProperty("--screen", `${clientWidth}px`);
    style.setProperty("--room", `${(below ? innerHeight - bell.bottom : bell.top) - 2 * EDGE}px`);
    style.top = below ? `${bell.bottom + EDGE}px` : "auto";
    style.bottom = below ? "auto" : `${innerHeight - bell.top + EDGE}px`;
  }

  /** @returns {Category[]} Those that have a tab. */
  get #tabCategories() {
    const { categories } = this.#categories.state;
    const chosen = this.getAttribute("categories")?.split(/[\s,]+/);
    return chosen?.flatMap((key) => categories.filter((category) => category.key === key)) ?? categories;
  }

  /** @returns {Notice | null} */
  get #shownNotice() {
    const { notifications, loading, error } = this.#store.state;
    if (this.#notice) return this.#notice;
    if (this.trouble) return { text: this.trouble };
    if (error) return { text: "failed", offer: "retry" };
    if (loading) return { text: "loading" };
    return notifications.length ? null : { text: this.#group ? "emptyGroup" : this.#tab.empty };
  }

  /** @protected */
  draw() {
    const { words, language } = this;
    const { notifications, hasMore, loading } = this.#store.state;
    const signedOut = this.trouble === "unauthorized";
    const count = signedOut ? 0 : this.#tenant ? this.#unread.state.count : (this.client?.unreadCount ?? 0);
    this.#bell.ariaLabel = count ? fill(words.bell, String(count)) : words.title;
    Object.assign(this.#count, { textContent: count > 99 ? "99+" : String(count), hidden: !count });

    const [focused, focusedRow] = [this.shadowRoot?.activeElement, this.#list.focused];
    const inSettings = this.#settings.isShown;
    const isInner = inSettings || Boolean(this.#group);
    const { category, snoozed, archived } = this.#tab.filter;
    const hasUnread = category ? notifications.some(isUnread) : count > 0 && !loading && !snoozed && !archived;
    this.#title.textContent = inSettings ? words.settings : words.title;
    Object.assign(this.#back, { title: words.back, ariaLabel: words.back, hidden: !isInner });
    Object.assign(this.#readAll, { textContent: words.readAll, hidden: isInner || !hasUnread });
    Object.assign(this.#toSettings, { title: words.settings, ariaLabel: words.settings, hidden: isInner || signedOut });
    Object.assign(this.#more, { textContent: words.more, hidden: !hasMore });
    this.#tabs.element.hidden = isInner;
    this.#rows.hidden = this.#statusLine.hidden = inSettings;
    this.#tabs.draw(this.#tab, this.#tabCategories, words);
    this.#list.draw(notifications, words, language);
    this.#settings.draw(language);

    const notice = this.#shownNotice;
    say(this.#status, notice ? words[notice.text] : "");
    Object.assign(this.#offer, { textContent: notice?.offer ? words[notice.offer] : "", hidden: !notice?.offer });
    if (this.#isOpen && focused && !focused.checkVisibility() && !this.#list.focus(focusedRow)) this.#panel.focus();
  }
}

/** The first click may have moved another row or button under the pointer. @param {MouseEvent} event */
function ignoreSecondClick(event) {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}

define("belfry-inbox", BelfryInbox);
