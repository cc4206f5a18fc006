/**
 * The stretch of history on the page. The server makes all its markup: an event only says what to fetch, so the
 * live page is what a reload would give.
 */

import { morph } from "../site/morph.js";
import { announce, fetchHtml } from "../site/page.js";
import { isIncoming, seqOf, summaryOf } from "./chat.js";
import { all, one } from "./dom.js";
import { idQuery, Stale } from "./jobs.js";
import { View } from "./view.js";

const MOST_KEPT = 300;
const HIGHLIGHT_FOR = 2500;

/** Fires `change` in the same step as each change to the messages. */
export class Thread extends EventTarget {
  #chat;
  #list;
  #older;
  #newer;
  #jobs;
  #stale;
  #watcher;
  /** @type {(() => void)[]} */
  #awaitingNews = [];
  /** @type {HTMLElement | undefined} The first message that came while the tab was hidden. */
  #missed;
  /** @type {HTMLElement | undefined} The message that a screen reader was last told of. */
  #announced;

  /** @param {import("./chat.js").Chat} chat */
  constructor(chat) {
    super();
    const { root, pane } = (this.#chat = chat);
    this.view = new View(chat);
    this.#list = one("#messages", root);
    this.#older = one(".older", root);
    this.#newer = one(".newer", root);
    this.#jobs = pane.jobs();
    this.#stale = new Stale(this.#jobs, (ids) => this.#fetchAgain(ids));

    const load = (/** @type {Element} */ link) => this.#jobs.add(link === this.#older ? this.#loadOlder : this.#loadNewer);
    this.#watcher = new IntersectionObserver((seen) => seen.forEach(({ target, isIntersecting }) => isIntersecting && load(target)), {
      root: this.view.scroller,
      rootMargin: "300px",
    });
    for (const link of [this.#older, this.#newer]) {
      this.#watcher.observe(link);
      link.addEventListener("click", (event) => {
        event.preventDefault();
        load(link);
      });
    }
    document.addEventListener("visibilitychange", () => (this.#missed = undefined), { signal: pane.signal });
    pane.onClose(() => {
      this.#watcher.disconnect();
      announce("");
    });
  }

  messages() {
    return /** @type {HTMLElement[]} */ ([...this.#list.children]);
  }

  /** @param {string | undefined} id */
  find(id) {
    return this.messages().find((message) => message.dataset.id === id);
  }

  /** Whether the chat's latest message is on the page. */
  hasEnd() {
    return this.#newer.hidden;
  }

  following() {
    return this.hasEnd() && this.view.nearBottom();
  }

  /** Fetches what follows the last message, unless the reader is elsewhere in history. @returns {Promise<void>} */
  catchUp() {
    return new Promise((resolve) => {
      this.#awaitingNews.push(resolve);
      this.#jobs.add(this.#loadNews);
    });
  }

  /** Fetches a message again, and those that quote it. @param {string} id */
  refresh(id) {
    this.#stale.add(id);
  }

  refreshAll() {
    for (const message of this.messages()) this.refresh(message.dataset.id ?? "");
  }

  showEnd() {
    if (this.hasEnd()) this.view.toBottom();
    else this.#jobs.add(this.#loadEnd);
  }

  /** Scrolls to a message and points it out, fetching its surroundings if need be. @param {string} id */
  showMessage(id) {
    this.#jobs.add(async () => {
      if (!this.find(id)) this.#replace(await this.#fetchPage({ message: id }));
      const message = this.find(id);
      if (!message) return;
      this.pointOut(message);
      message.focus({ preventScroll: true });
    });
  }

  /** After a `room:reset`, when anything may have changed. */
  reload() {
    this.#jobs.add(async () => {
      if (this.following()) return this.#loadEnd();
      this.refreshAll();
      this.catchUp();
    });
  }

  /** @param {Element} message */
  pointOut(message) {
    const { marks } = this.view;
    this.view.changing(() => (marks.target = message), false);
    this.view.scrollTo(message, 0.35);
    setTimeout(() => {
      if (marks.target === message) marks.target = null;
      message.classList.remove("target");
    }, HIGHLIGHT_FOR);
  }

  /** @param {Record<string, string> | URLSearchParams} query */
  async #fetchPage(query) {
    const page = await fetchHtml(`${this.#chat.url}messages/?${new URLSearchParams(query)}`);
    this.#chat.pane.signal.throwIfAborted();
    return page;
  }

  /** @param {() => void} change @param {boolean} follow */
  #update(change, follow) {
    this.view.changing(() => {
      change();
      this.dispatchEvent(new Event("change"));
    }, follow);
    if (this.#announced && !(this.#announced.isConnected && isIncoming(this.#announced))) this.#announce(undefined);
    for (const link of [this.#older, this.#newer]) {
      this.#watcher.unobserve(link);
      this.#watcher.observe(link);
    }
  }

  /** @param {HTMLElement | undefined} message */
  #announce(message) {
    this.#announced = message;
    announce(message ? `${summaryOf(message).author}: ${summaryOf(message).text}` : "");
  }

  /** @param {DocumentFragment} page */
  #replace(page) {
    this.#update(() => {
      this.#older.hidden = one(".older", page).hidden;
      this.#newer.hidden = one(".newer", page).hidden;
      this.#list.replaceChildren(...all(".message", page));
    }, true);
  }

  #loadEnd = async () => this.#replace(await this.#fetchPage({}));

  #loadOlder = async () => {
    const [first] = this.messages();
    if (this.#older.hidden) return;
    if (!first) return this.#loadEnd();
    const page = await this.#fetchPage({ before: String(seqOf(first)) });
    this.#update(() => {
      this.#older.hidden = one(".older", page).hidden;
      this.#list.prepend(...all(".message", page));
    }, false);
  };

  #loadNewer = async () => {
    if (!this.hasEnd()) await this.#extend();
  };

  #loadNews = async () => {
    const asked = this.#awaitingNews.length;
    const added = this.hasEnd() ? await this.#extend() : [];
    const last = added.findLast((message) => isIncoming(message) && message.dataset.stream !== "open");
    if (last) this.#announce(last);
    for (const resolve of this.#awaitingNews.splice(0, asked)) resolve();
  };

  async #extend() {
    const last = this.messages().at(-1);
    const page = await this.#fetchPage(last ? { after: String(seqOf(last)) } : {});
    const added = all(".message", page);
    const wasFollowing = this.following();
    const first = wasFollowing ? added.find(isIncoming) : undefined;
    const follow = wasFollowing && one(".newer", page).hidden;
    this.#update(() => {
      if (!last) this.#older.hidden = one(".older", page).hidden;
      this.#newer.hidden = one(".newer", page).hidden;
      this.#list.append(...added);
      if (first && document.hidden && !this.#missed) this.view.marks["first-unread"] = this.#missed = first;
      if (follow && !this.#missed) this.#trim();
    }, follow);
    // What came unwatched, or is more than fits, is shown from its start.
    const start = this.#missed ?? first;
    const { scroller } = this.view;
    const hasWritten = added.at(-1)?.matches(".mine") || scroller.querySelector("#outgoing .message:not([data-state=failed])");
    const isAbove = start && start.getBoundingClientRect().top < scroller.getBoundingClientRect().top;
    if (follow && isAbove && !hasWritten) this.view.scrollTo(start, 0.1);
    return added;
  }

  #trim() {
    for (const message of this.messages().slice(0, -MOST_KEPT)) {
      message.remove();
      this.#older.hidden = false;
    }
  }

  /** @param {string[]} ids */
  async #fetchAgain(ids) {
    const quoting = all("[data-quoted]", this.#list).filter((quote) => ids.includes(quote.dataset.quoted ?? ""));
    const changed = this.messages().filter(
      (message) => ids.includes(message.dataset.id ?? "") || quoting.some((quote) => message.contains(quote)),
    );
    while (changed.length) {
      const batch = changed.splice(0, Stale.BATCH);
      const page = await this.#fetchPage(idQuery(batch.map((message) => message.dataset.id ?? "")));
      const fetched = new Map(all(".message", page).map((fresh) => [fresh.dataset.id, fresh]));
      this.#update(() => batch.forEach((message) => this.#renew(message, fetched.get(message.dataset.id))), this.following());
    }
  }

  /** @param {HTMLElement} message @param {HTMLElement | undefined} fresh */
  #renew(message, fresh) {
    const { scroller } = this.view;
    const hadFocus = message.contains(document.activeElement);
    const hasEnded = message.dataset.stream === "open" && fresh?.dataset.stream !== "open";
    if (fresh) morph(message, fresh);
    else message.remove();
    if (hasEnded && fresh && isIncoming(message)) this.#announce(message);
    if (hadFocus && !scroller.contains(document.activeElement)) (fresh ? message : scroller).focus({ preventScroll: true });
  }
}
