/** Pictures in messages: loading them again after a failure, and the viewer. */

/** @import { Belfry } from "../client.js" */
import { make } from "../elements/dom.js";
import { backOff, onLive } from "../jobs.js";

const QUICK_TRIES = 6;

/** @type {WeakMap<HTMLImageElement, number>} */
const failures = new WeakMap();

/**
 * Loads a picture that has failed once more: soon at first, and later only when the connection returns.
 * @param {Belfry} client @param {HTMLImageElement} image @param {() => unknown} load
 */
export async function tryAgain(client, image, load) {
  const count = (failures.get(image) ?? 0) + 1;
  failures.set(image, count);
  if (count <= QUICK_TRIES) await backOff(client, count);
  else {
    await new Promise((resolve) => {
      const stop = onLive(client, () => resolve(stop()));
    });
  }
  if (image.isConnected) load();
}

/** @typedef {{id: string, name: string, link: () => Promise<string> | string}} Picture */
/** @typedef {Record<"viewer" | "close" | "previous" | "next" | "download" | "failed", string>} ViewerWords */

/** Shows a picture as large as the window allows. The arrows lead to the chat's other pictures. */
export class Viewer {
  /** @type {Picture[]} */
  #pictures = [];
  #index = 0;

  #name = make("bdi", { className: "viewer-name" });
  #image = make("img", { className: "viewer-image", onerror: () => (this.#problem.hidden = false) });
  #problem = make("p", { className: "viewer-problem", role: "alert" });
  #download = make("button", { type: "button", onclick: () => this.#save() });
  #close = make("button", { type: "button", autofocus: true, onclick: () => this.element.close() }, "×");
  #previous = make("button", { type: "button", className: "viewer-previous", onclick: () => this.#show(this.#index - 1) }, "‹");
  #next = make("button", { type: "button", className: "viewer-next", onclick: () => this.#show(this.#index + 1) }, "›");
  #bar = make("div", { className: "viewer-bar" }, this.#name, this.#download, this.#close);
  element = make("dialog", { className: "viewer" }, this.#bar, this.#image, this.#problem, this.#previous, this.#next);

  constructor() {
    this.element.onkeydown = ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (step) this.#show(this.#index + step);
    };
    this.element.onclick = ({ target }) => target === this.element && this.element.close();
    this.element.onclose = () => this.#image.removeAttribute("src");
  }

  /** @param {Picture[]} pictures @param {string} id @param {ViewerWords} words */
  open(pictures, id, words) {
    this.#pictures = pictures;
    this.element.ariaLabel = words.viewer;
    this.#download.textContent = words.download;
    this.#problem.textContent = words.failed;
    [this.#close.ariaLabel, this.#previous.ariaLabel, this.#next.ariaLabel] = [words.close, words.previous, words.next];
    this.#show(pictures.findIndex((picture) => picture.id === id));
    this.element.showModal();
  }

  /** Call it when the chat changes. It closes if its picture has been deleted. @param {() => Picture[]} pictures */
  update(pictures) {
    if (!this.element.open) return;
    const { id } = this.#pictures[this.#index];
    this.#pictures = pictures();
    this.#index = this.#pictures.findIndex((picture) => picture.id === id);
    if (this.#index < 0) this.element.close();
    else this.#showArrows();
  }

  /** @param {number} index */
  async #show(index) {
    const picture = this.#pictures[index];
    if (!picture) return;
    this.#index = index;
    this.#name.textContent = this.#image.alt = picture.name;
    this.#image.removeAttribute("src");
    this.#problem.hidden = true;
    this.#showArrows();
    const link = await Promise.resolve(picture.link()).catch(() => null);
    if (picture.id !== this.#pictures[this.#index]?.id) return;
    if (link) this.#image.src = link;
    else this.#problem.hidden = false;
  }

  /** A button that is really disabled would lose the focus. */
  #showArrows() {
    this.#previous.ariaDisabled = String(this.#index === 0);
    this.#next.ariaDisabled = String(this.#index === this.#pictures.length - 1);
  }

  /** A link to another origin cannot be made to download, so that opens in a new tab. */
  async #save() {
    const { name, link } = this.#pictures[this.#index];
    const href = await Promise.resolve(link()).catch(() => null);
    if (href) make("a", { href, download: name, target: "_blank", rel: "noreferrer" }).click();
    else this.#problem.hidden = false;
  }
}
