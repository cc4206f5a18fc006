/** The tabs of `<belfry-inbox>`, each of which filters the list. */

/** @import { Words } from "./inbox-element.words.js" */
/** @import { Filter } from "./stores/notifications.js" */
/** @import { Category } from "./stores/shapes.js" */
import { arrange, make } from "./elements/dom.js";
import { Parts } from "./elements/parts.js";

/** @typedef {{filter: Filter, empty: keyof Words}} Tab `empty` names what is said when it has no rows. */

/** @type {Tab} */
export const ALL = { filter: {}, empty: "empty" };

export class Tabs {
  element = make("div", { className: "filters" });
  #parts = new Parts();
  #choose;

  /** @param {(tab: Tab) => void} choose */
  constructor(choose) {
    this.#choose = choose;
  }

  /** @param {Tab} current @param {Category[]} categories @param {Words} words */
  draw(current, categories, words) {
    /** @param {string} label @param {Tab} tab */
    const button = (label, tab) => {
      const key = JSON.stringify(tab.filter);
      const made = this.#parts.get(key, label, () => make("button", { className: "tab", dir: "auto", onclick: () => this.#choose(tab) }, label));
      return Object.assign(made, { ariaPressed: String(key === JSON.stringify(current.filter)) });
    };
    arrange(this.element, [
      button(words.all, ALL),
      button(words.unread, { filter: { unread: true }, empty: "emptyUnread" }),
      ...categories.map(({ key, label }) => button(label, { filter: { category: key }, empty: "emptyCategory" })),
      button(words.snoozed, { filter: { snoozed: true }, empty: "emptySnoozed" }),
      button(words.archived, { filter: { archived: true }, empty: "emptyArchived" }),
    ]);
    this.#parts.sweep();
  }
}
