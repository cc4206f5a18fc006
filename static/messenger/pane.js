/** @import { Listener } from "../belfry/client.js" */
import { belfry } from "../site/page.js";
import { Jobs, onLive } from "./jobs.js";

/** What shows beside the list of chats. All that is started through it ends when the reader goes elsewhere. */
export class Pane {
  #open = new AbortController();
  signal = this.#open.signal;

  /** @param {HTMLElement} element @param {(address?: string) => void} reopen Fetches the whole pane again. */
  constructor(element, reopen) {
    this.element = element;
    this.reopen = reopen;
  }

  close() {
    this.#open.abort();
  }

  /** @param {() => void} stop */
  onClose(stop) {
    this.signal.addEventListener("abort", stop);
  }

  /** @param {string} events Their names, with spaces between. @param {Listener} listener */
  on(events, listener) {
    for (const event of events.split(" ")) this.onClose(belfry.on(event, listener));
  }

  /** @param {() => void} listener */
  onLive(listener) {
    this.onClose(onLive(listener));
  }

  /** @param {number} interval @param {() => unknown} task */
  every(interval, task) {
    const timer = setInterval(task, interval);
    this.onClose(() => clearInterval(timer));
  }

  /** @param {number} [pause] */
  jobs(pause) {
    return new Jobs(pause, this.signal);
  }
}
