/** The line of `<belfry-preferences>` that says whether push can reach the user, and turns it on for this browser. */

/** @import { Belfry } from "./client.js" */
/** @import { Words } from "./preferences-element.js" */
import { make, say } from "./elements/dom.js";
import { BelfryPush } from "./push.js";

const WORDS = /** @type {const} */ ({ on: "", off: "pushOff", blocked: "pushBlocked", unsupported: "pushUnsupported" });

export class PushLine {
  #text = make("span", {});
  #button = make("button", { className: "link", onclick: () => this.enable() });
  element = make("p", { className: "hint push", hidden: true }, this.#text, this.#button);

  /** The word for what keeps push from arriving, or "" if nothing is known to. */
  obstacle = "";
  #client;
  #push;
  #changed;

  /** @param {Belfry | null} client @param {string | null} worker Without one, this page cannot subscribe. @param {() => void} changed */
  constructor(client, worker, changed) {
    this.#client = client;
    this.#push = client && worker ? new BelfryPush({ client, worker }) : null;
    this.#changed = changed;
  }

  async check() {
    const push = this.#push;
    try {
      if (push) this.obstacle = push.needsInstall ? "pushInstall" : WORDS[await push.state()];
      else this.obstacle = (await this.#client?.api("GET", "/devices?limit=1"))?.results.length ? "" : "pushNoDevice";
    } catch {
      return; // It is asked again at the next choice of push.
    }
    this.#changed();
  }

  /** Call it straight from a click, since browsers ask for permission at no other time. */
  async enable() {
    if (!this.#push || !["pushOff", "pushFailed"].includes(this.obstacle)) return this.check();
    this.obstacle = await this.#push.enable().then((state) => WORDS[state], () => "pushFailed");
    this.#changed();
  }

  /** @param {boolean} isOffered Whether any row has push. @param {Words} words */
  draw(isOffered, words) {
    this.element.hidden = !isOffered || !this.obstacle;
    say(this.#text, words[this.obstacle] ?? "");
    Object.assign(this.#button, { textContent: words.pushEnable, hidden: !["pushOff", "pushFailed"].includes(this.obstacle) });
  }
}
