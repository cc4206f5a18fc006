/** The rows of `<belfry-inbox>`. */

/** @import { Words } from "./inbox-element.words.js" */
/** @import { Notification } from "./stores/shapes.js" */
import { arrange, fill, make } from "./elements/dom.js";
import { ago, moment } from "./inbox-element.words.js";

/**
 * @typedef {Notification["actions"][number]} Action
 * @typedef {object} Handlers
 * @property {(event: MouseEvent, item: Notification) => void} open
 * @property {(item: Notification) => void} markRead
 * @property {(item: Notification, action: Action) => void} choose
 * @property {(item: Notification) => void} showGroup
 * @property {(button: HTMLElement, item: Notification) => void} showMenu
 */

/** A group is unread while any of its members is. @param {Notification} item */
export const isUnread = (item) => (item.unread === undefined ? !item.read : item.unread > 0);

/** @param {Notification} item */
export function content({ title, message, actor }) {
  return [...picture("avatar", actor?.avatar_url), ...(title ? [make("strong", { dir: "auto" }, title)] : []), make("span", { dir: "auto" }, message)];
}

/** @param {string} className @param {string | null | undefined} src */
function picture(className, src) {
  return src ? [make("img", { className, src, alt: "", loading: "lazy", referrerPolicy: "no-referrer" })] : [];
}

export class List {
  element = make("ul", {});

  /** @type {Map<string, Row>} */
  #rows = new Map();
  #handlers;

  /** @param {Handlers} handlers */
  constructor(handlers) {
    this.#handlers = handlers;
  }

  /** Rows are kept and changed in place, so that the focus stays. @param {Notification[]} items @param {Words} words @param {string} [language] */
  draw(items, words, language) {
    const old = this.#rows;
    this.#rows = new Map();
    for (const item of items) {
      // A group keeps its row when a new member joins it. A row is either a link or a button.
      const key = `${(item.count && item.group) || item.id} ${Boolean(item.url)}`;
      const row = old.get(key) ?? new Row(item, this.#handlers);
      row.draw(item, words, language);
      this.#rows.set(key, row);
    }
    arrange(this.element, [...this.#rows.values()].map((row) => row.element));
  }

  /** The place of the row that has the focus, or -1. */
  get focused() {
    return [...this.element.children].findIndex((row) => row.matches(":focus-within"));
  }

  /** Past the end, the last row gets the focus. @param {number} place @returns {boolean} Whether any did. */
  focus(place) {
    const rows = [...this.#rows.values()];
    const row = rows[Math.min(place, rows.length - 1)];
    row?.link.focus();
    return Boolean(row);
  }
}

class Row {
  #item;
  #handlers;
  /** What its text, pictures and buttons were drawn from. */
  #drawn = "";
  #time = make("time", {});
  #mark = make("button", { className: "mark", onclick: () => this.#handlers.markRead(this.#item) });
  #options = make("button", { className: "options", onclick: () => this.#showMenu() });
  #members = make("button", { className: "link members", onclick: () => this.#handlers.showGroup(this.#item) });
  #choices = make("div", { className: "choices" });

  /** @param {Notification} item @param {Handlers} handlers */
  constructor(item, handlers) {
    this.#item = item;
    this.#handlers = handlers;
    const open = (/** @type {MouseEvent} */ event) => handlers.open(event, this.#item);
    this.link = make(item.url ? "a" : "button", { className: "open", onclick: open, onauxclick: open });
    this.element = make("li", {}, this.link, this.#choices, this.#members, this.#mark, this.#options);
  }

  #showMenu() {
    this.#handlers.showMenu(this.#options, this.#item);
  }

  /** @param {Notification} item @param {Words} words @param {string} [language] */
  draw(item, words, language) {
    const { title, message, image_url, actor, actions, action_taken, created_at, until, count = 1 } = (this.#item = item);
    this.element.part.value = isUnread(item) ? "item unread" : "item";
    if (item.url) this.link.setAttribute("href", item.url);
    this.#time.dateTime = until ?? created_at;
    this.#time.textContent = until ? fill(words.until, moment(until, language)) : ago(created_at, language);
    Object.assign(this.#mark, { hidden: !isUnread(item), title: words.read, ariaLabel: words.read });
    Object.assign(this.#options, { title: words.options, ariaLabel: words.options });
    Object.assign(this.#members, { hidden: count < 2, textContent: count < 2 ? "" : fill(words.members, String(count)) });

    const version = JSON.stringify([title, message, image_url, actor?.avatar_url, actions, action_taken]);
    if (version === this.#drawn) return;
    this.#drawn = version;
    this.link.replaceChildren(...content(item), ...picture("image", image_url), this.#time);
    const button = (/** @type {Action} */ action) =>
      make("button", { className: "action", dir: "auto", onclick: () => this.#handlers.choose(this.#item, action) }, action.label);
    const chosen = actions.filter(({ id }) => id === action_taken?.id).map(({ label }) => make("span", { className: "chosen", dir: "auto" }, `✓ ${label}`));
    this.#choices.replaceChildren(...(action_taken ? chosen : actions.map(button)));
  }
}
