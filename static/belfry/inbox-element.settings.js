/** The settings inside the panel of `<belfry-inbox>`, which are a `<belfry-preferences>` on the inbox's connection. */

/** @import { Belfry } from "./client.js" */
import { make } from "./elements/dom.js";
import { ENGLISH } from "./inbox-element.words.js";
import { BelfryPreferences } from "./preferences-element.js";

const PASSED_ON = ["tenant", "types", "push-worker"];

export class Settings {
  element = make("div", { className: "preferences", hidden: true });

  /** It is made when first shown, and then kept, since it may have a change that waits to be saved. @type {BelfryPreferences | null} */
  #form = null;
  #inbox;

  /** @param {HTMLElement & {client: Belfry | null, labels: object}} inbox */
  constructor(inbox) {
    this.#inbox = inbox;
    // The inbox reports the state of the connection itself.
    this.element.addEventListener("belfry:state", (event) => event.stopPropagation());
  }

  get isShown() {
    return !this.element.hidden;
  }

  show() {
    this.element.hidden = false;
    this.#form ??= Object.assign(new BelfryPreferences(), { client: this.#inbox.client });
  }

  hide() {
    this.element.hidden = true;
  }

  forget() {
    this.hide();
    this.#form?.remove();
    this.#form = null;
  }

  /** @param {string} [language] */
  draw(language) {
    const form = this.#form;
    if (!form || !this.isShown) return;
    const attributes = { lang: language, ...Object.fromEntries(PASSED_ON.map((name) => [name, this.#inbox.getAttribute(name)])) };
    for (const [name, value] of Object.entries(attributes)) {
      if (!value) form.removeAttribute(name);
      else if (form.getAttribute(name) !== value) form.setAttribute(name, value);
    }
    form.labels = Object.fromEntries(Object.entries(this.#inbox.labels).filter(([name]) => !(name in ENGLISH)));
    if (!form.isConnected) this.element.append(form);
  }
}
