/** The toasts of `<belfry-inbox>`: each shows a new notification for a few seconds. */

/** @import { Words } from "./inbox-element.words.js" */
/** @import { Notification } from "./stores/shapes.js" */
import { make } from "./elements/dom.js";
import { content } from "./inbox-element.list.js";

const SHOWN_FOR = 6000;
const MOST_AT_ONCE = 3;

export class Toasts {
  element = make("div", { className: "toasts", popover: "manual" });

  /** @type {Map<HTMLElement, Notification>} Oldest first. */
  #shown = new Map();
  #open;

  /** @param {(event: MouseEvent, item: Notification) => void} open */
  constructor(open) {
    this.#open = open;
  }

  /** It takes the place of its group's earlier toast. @param {Notification} item @param {Words} words */
  show(item, words) {
    if (item.group) this.remove(({ group }) => group === item.group);
    const dismiss = () => this.remove((shown) => shown === item);
    const open = (/** @type {MouseEvent} */ event) => {
      this.#open(event, item);
      if (!event.button) dismiss();
    };
    const link = make(item.url ? "a" : "button", { className: "open", onclick: open, onauxclick: open }, ...content(item));
    if (item.url) link.setAttribute("href", item.url);
    const toast = make("div", { className: "toast" }, link, make("button", { className: "dismiss", ariaLabel: words.dismiss, onclick: dismiss }, "×"));
    this.#shown.set(toast, item);
    this.element.append(toast);
    this.element.togglePopover(true);
    const surplus = [...this.#shown.values()].slice(0, -MOST_AT_ONCE);
    this.remove((shown) => surplus.includes(shown));

    const expire = () => (toast.matches(":hover, :focus-within") ? setTimeout(expire, SHOWN_FOR) : dismiss());
    setTimeout(expire, SHOWN_FOR);
  }

  /** @param {(item: Notification) => boolean} [isMeant] By default, all. */
  remove(isMeant = () => true) {
    for (const [toast, item] of this.#shown) {
      if (!isMeant(item)) continue;
      toast.remove();
      this.#shown.delete(toast);
    }
    if (!this.#shown.size && this.element.matches(":popover-open")) this.element.hidePopover();
  }
}
