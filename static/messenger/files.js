/** The files of a draft. */

/** @import { Drafts } from "../belfry/chat/drafts.js" */
/** @import { Chat } from "./chat.js" */
import { onFiles } from "../belfry/chat/choosing.js";
import { copyOf, naming, one } from "./dom.js";

export class ChosenFiles {
  #form;
  #chatId;
  #drafts;
  #complain;

  /** @param {HTMLElement} form @param {Chat} chat @param {Drafts} drafts @param {(problem: string) => void} complain */
  constructor(form, chat, drafts, complain) {
    this.#form = form;
    this.#chatId = chat.id;
    this.#drafts = drafts;
    this.#complain = complain;
    const input = /** @type {HTMLInputElement | null} */ (form.querySelector("[type=file]"));
    if (input) onFiles({ input, field: form, area: chat.root }, (files) => this.#add(files));
    this.draw();
  }

  draw() {
    one(".chosen-files", this.#form).replaceChildren(...this.#files.map((file) => this.#chip(file)));
  }

  get #files() {
    return this.#drafts.of(this.#chatId).files;
  }

  /** @param {File[]} files */
  #keep(files) {
    this.#drafts.keep(this.#chatId, { files });
    this.draw();
    one("textarea", this.#form).focus();
  }

  /** @param {File[]} chosen */
  #add(chosen) {
    const { maxFiles, maxBytes, tooMany, tooLarge, emptyFile } = this.#form.dataset;
    const files = [...this.#files];
    const problems = new Set();
    for (const file of chosen) {
      if (files.length >= Number(maxFiles)) problems.add(tooMany);
      else if (file.size > Number(maxBytes)) problems.add(naming(tooLarge, file.name));
      else if (!file.size) problems.add(naming(emptyFile, file.name));
      else files.push(file);
    }
    this.#complain([...problems].join(" "));
    this.#keep(files);
  }

  /** @param {File} file */
  #chip(file) {
    const chip = copyOf(one("#chosen-file", this.#form));
    const button = one("button", chip);
    one("bdi", chip).textContent = file.name;
    button.setAttribute("aria-label", naming(button.getAttribute("aria-label") ?? "", file.name));
    button.addEventListener("click", () => this.#keep(this.#files.filter((other) => other !== file)));
    return chip;
  }
}
