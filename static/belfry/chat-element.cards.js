/** @import { Message } from "./stores/shapes.js" */
import { make } from "./elements/dom.js";

/** @typedef {(message: Message) => Node | string | null | undefined} CardRenderer */

/** The cards that the host draws. They are children of `<belfry-chat>`, shown through slots, so the page's own styles apply. */
export class Cards {
  /** @type {CardRenderer | null} */
  render = null;
  /** @type {Map<HTMLElement, HTMLElement>} Each slot, with what it shows. */
  #shown = new Map();
  #count = 0;
  #host;

  /** @param {HTMLElement} host */
  constructor(host) {
    this.#host = host;
  }

  /** The slot is hidden if the host draws nothing for this message. @param {Message} message */
  slotFor(message) {
    const slot = make("slot", { className: "card", name: `card-${++this.#count}`, hidden: true });
    try {
      const card = this.render?.(message);
      if (!card) return slot;
      this.#shown.set(slot, this.#host.appendChild(make("div", { slot: slot.name }, card)));
      slot.hidden = false;
    } catch (error) {
      reportError(error);
    }
    return slot;
  }

  /** Removes those whose message has changed or gone. */
  sweep() {
    for (const [slot, card] of this.#shown) {
      if (this.#host.shadowRoot?.contains(slot)) continue;
      card.remove();
      this.#shown.delete(slot);
    }
  }
}
