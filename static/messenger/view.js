/** Where the reader is in the thread, and how neighbouring messages are grouped. */

import { bringTo, isNearBottom, keepingPlace } from "../belfry/chat/scrolling.js";
import { nameDays } from "./days.js";
import { all, one } from "./dom.js";

export class View {
  #root;

  /** @param {import("./chat.js").Chat} chat */
  constructor({ root, pane }) {
    this.#root = root;
    /** It is reversed: `scrollTop` is 0 at the bottom and negative above. */
    this.scroller = one("#thread", root);
    /** Messages that the script marks. The server's markup for a changed message does not know of these. */
    this.marks = { "first-unread": root.querySelector(".first-unread"), target: root.querySelector(".target") };
    pane.every(60_000, () => nameDays(root));
  }

  nearBottom() {
    return isNearBottom(this.scroller);
  }

  toBottom() {
    this.scroller.scrollTop = 0;
  }

  /** @param {Element} message @param {number} share How far down the view its top should be, from 0 to 1. */
  scrollTo(message, share) {
    bringTo(this.scroller, message, share);
  }

  /** @param {() => void} change @param {boolean} follow Whether the view is to follow the end. */
  keepingPlace(change, follow) {
    keepingPlace(this.scroller, change, follow);
  }

  /** For a change that adds or removes messages. @param {() => void} change @param {boolean} follow */
  changing(change, follow) {
    this.keepingPlace(() => {
      change();
      this.#arrange();
    }, follow);
  }

  #arrange() {
    /** @type {DOMStringMap | undefined} */
    let earlier;
    for (const message of all(".message", this.scroller)) {
      const { day, sender, at } = message.dataset;
      const continues = earlier?.sender === sender && Number(at) - Number(earlier?.at) <= Number(this.#root.dataset.run);
      message.classList.toggle("starts-day", earlier?.day !== day);
      message.classList.toggle("starts-run", earlier?.day !== day || !continues);
      for (const [name, marked] of Object.entries(this.marks)) message.classList.toggle(name, message === marked);
      earlier = message.dataset;
    }
    nameDays(this.#root);
  }
}
