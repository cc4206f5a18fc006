/** Chooses an emoji, for a message or a reaction. The list is fetched when it first opens. */

import { make } from "../elements/dom.js";
import { placeBy } from "./popovers.js";

const COLUMNS = 8;

/** @typedef {Record<"emoji" | "findEmoji" | "noEmoji" | "failed", string>} EmojiWords */

export class EmojiPicker {
  /** @type {string[][][]} Groups of emoji, each with its name and further words to find it by. */
  #groups = [];
  /** @type {(emoji: string) => void} */
  #onPick = () => {};
  #nothingFound = "";
  #group = 0;

  #field = make("input", { type: "search", className: "emoji-search", autocomplete: "off", oninput: () => this.#draw() });
  #tabs = make("div", { className: "emoji-groups" });
  #grid = make("div", { className: "emoji-grid" });
  #status = make("p", { className: "emoji-status", role: "status" });
  element = make("div", { className: "emoji-picker", popover: "auto", role: "dialog" }, this.#field, this.#tabs, this.#status, this.#grid);

  constructor() {
    this.element.onkeydown = (event) => this.#pressed(event);
  }

  /**
   * @param {Element} button @param {(emoji: string) => void} onPick
   * @param {EmojiWords} words @param {string | undefined} language
   */
  async open(button, onPick, words, language) {
    this.#onPick = onPick;
    this.#nothingFound = words.noEmoji;
    this.element.ariaLabel = words.emoji;
    Object.assign(this.#field, { value: "", placeholder: words.findEmoji, ariaLabel: words.findEmoji });
    this.element.showPopover();
    placeBy(this.element, button);
    if (!matchMedia("(pointer: coarse)").matches) this.#field.focus();
    try {
      this.#groups = (await (language?.startsWith("de") ? import("./emoji/de.js") : import("./emoji/en.js"))).GROUPS;
    } catch {
      return void (this.#status.textContent = words.failed);
    }
    this.#tabs.replaceChildren(...this.#groups.map(([[emoji, name]], index) => this.#button(emoji, name, () => this.#turnTo(index))));
    this.#draw();
  }

  /** @param {string} emoji @param {string} name @param {() => void} onclick */
  #button(emoji, name, onclick) {
    return make("button", { type: "button", title: name, ariaLabel: name, onclick }, emoji);
  }

  /** @param {number} group */
  #turnTo(group) {
    this.#group = group;
    this.#field.value = "";
    this.#draw();
  }

  #draw() {
    const query = this.#field.value.trim().toLowerCase();
    const matches = (/** @type {string[]} */ entry) => query.split(/\s+/).every((word) => entry.join(" ").toLowerCase().includes(word));
    const byName = (/** @type {string[]} */ [, name]) => Number(name.toLowerCase() === query) + Number(name.toLowerCase().includes(query));
    const found = query ? this.#groups.flat().filter(matches).sort((a, b) => byName(b) - byName(a)) : (this.#groups[this.#group] ?? []);
    const buttons = found.map(([emoji, name]) => this.#button(emoji, name, () => this.#pick(emoji)));
    // The arrows move among them, so Tab stops only once.
    for (const button of buttons.slice(1)) button.tabIndex = -1;
    this.#grid.replaceChildren(...buttons);
    this.#grid.scrollTop = 0;
    this.#status.textContent = found.length ? "" : this.#nothingFound;
    [...this.#tabs.children].forEach((tab, index) => (tab.ariaPressed = String(!query && index === this.#group)));
  }

  /** @param {string} emoji */
  #pick(emoji) {
    this.element.hidePopover();
    this.#onPick(emoji);
  }

  /** @param {KeyboardEvent} event */
  #pressed(event) {
    const buttons = /** @type {HTMLElement[]} */ ([...this.#grid.children]);
    const index = buttons.findIndex((button) => button === event.target);
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -COLUMNS, ArrowDown: COLUMNS }[event.key];
    if (event.isComposing) return;
    if (index >= 0 && step) (index + step < 0 ? this.#field : buttons[index + step])?.focus();
    else if (event.target === this.#field && event.key === "ArrowDown") buttons[0]?.focus();
    else if (event.target === this.#field && event.key === "Enter") buttons[0]?.click();
    else return;
    event.preventDefault();
  }
}

/** Writes at the caret, as typing would. @param {HTMLTextAreaElement} field @param {string} text */
export function insertInto(field, text) {
  field.setRangeText(text, field.selectionStart, field.selectionEnd, "end");
  field.dispatchEvent(new Event("input"));
  field.focus();
}
