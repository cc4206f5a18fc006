/** The menu of a row in `<belfry-inbox>`. */

/** @import { Words } from "./inbox-element.words.js" */
/** @import { Change } from "./stores/notifications.js" */
/** @import { Notification } from "./stores/shapes.js" */
import { placeBy } from "./chat/popovers.js";
import { make } from "./elements/dom.js";
import { isUnread } from "./inbox-element.list.js";

const HOUR = 3_600_000;
const MORNING = 8;

export class Menu {
  element = make("div", { className: "menu", popover: "auto", role: "group", onkeydown: (event) => this.#pressed(event) });
  #change;
  /** @type {HTMLElement | null} */
  #opener = null;

  /** @param {(change: Change, item: Notification, until?: Date) => void} change */
  constructor(change) {
    this.#change = change;
    // Browsers give the focus back only for the outermost popover, which is the panel.
    this.element.addEventListener("beforetoggle", () => this.element.matches(":focus-within") && this.#opener?.focus({ preventScroll: true }));
  }

  /** @param {HTMLElement} opener @param {Notification} item @param {Words} words */
  open(opener, item, words) {
    /** @param {string} label @param {Change} change @param {() => Date} [until] */
    const button = (label, change, until) => {
      const onclick = () => {
        this.close();
        opener.focus({ preventScroll: true });
        this.#change(change, item, until?.());
      };
      return make("button", { onclick }, label);
    };
    const snoozes = [
      button(words.snoozeHour, "snooze", () => new Date(Date.now() + HOUR)),
      button(words.snoozeMorning, "snooze", nextMorning),
      button(words.snoozeWeek, "snooze", () => new Date(Date.now() + 7 * 24 * HOUR)),
    ];
    this.#opener = opener;
    this.element.ariaLabel = words.options;
    this.element.replaceChildren(
      isUnread(item) ? button(words.read, "read") : button(words.markUnread, "unread"),
      ...(item.state === "archived" ? [] : [button(words.archive, "archive")]),
      ...(item.state === "visible" ? snoozes : [button(words.unarchive, "unarchive")]),
    );
    this.element.togglePopover(true);
    placeBy(this.element, opener, true);
    this.element.querySelector("button")?.focus({ preventScroll: true });
  }

  close() {
    if (this.element.matches(":popover-open")) this.element.hidePopover();
  }

  /** @param {KeyboardEvent} event */
  #pressed(event) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    event.stopPropagation();
    const buttons = [...this.element.querySelectorAll("button")];
    buttons[buttons.findIndex((button) => button === event.target) + step]?.focus();
  }
}

function nextMorning() {
  const morning = new Date();
  if (morning.getHours() >= MORNING) morning.setDate(morning.getDate() + 1);
  morning.setHours(MORNING, 0, 0, 0);
  return morning;
}
