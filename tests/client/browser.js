// A model of a browser on a fake clock. Each tab has its own copy of the client, and can be frozen or crash.
import { readFileSync } from "node:fs";
import { compileFunction } from "node:vm";

const SOURCE = readFileSync(new URL("../../static/belfry/client.js", import.meta.url), "utf8");
const GLOBALS = ["globalThis", "navigator", "BroadcastChannel", "setTimeout", "clearTimeout"];
const load = compileFunction(SOURCE.replace(/^export \{.*\};$/m, "return Belfry;"), GLOBALS);

export class Browser {
  tabs = [];
  channels = new Set();
  held = new Set();
  waiting = new Set();

  open(options) {
    const tab = new Tab(this, options);
    this.tabs.push(tab);
    return tab;
  }

  release(lock) {
    this.held.delete(lock);
    for (const request of this.waiting) {
      if (this.isHeld(request.name, "exclusive")) continue;
      this.waiting.delete(request);
      request.grant();
    }
  }

  isHeld(name, mode) {
    return [...this.held].some((lock) => lock.name === name && (!mode || lock.mode === mode));
  }
}

class Tab {
  /** What waits while the tab is frozen. */
  backlog = null;
  gone = false;
  sockets = [];
  window = new EventTarget();
  document = new EventTarget();

  constructor(browser, { WebSocket, http, ...options }) {
    this.browser = browser;
    this.id = browser.tabs.length;
    const tab = this;
    const globals = {
      document: this.document,
      addEventListener: this.window.addEventListener.bind(this.window),
      navigator: { locks: this.#locks() },
      BroadcastChannel: this.#channelClass(),
      reportError: (error) => process.emit("uncaughtException", error),
      setTimeout: (action, ms) => {
        const timer = { timer: setTimeout(() => this.run(() => timer.cancelled || action()), ms) };
        return timer;
      },
      clearTimeout: (timer) => timer && clearTimeout(Object.assign(timer, { cancelled: true }).timer),
    };
    function Socket() {
      const outer = { send: (text) => inner.send(text), close: () => inner.close() };
      const inner = new WebSocket();
      for (const name of ["onopen", "onmessage", "onclose"]) inner[name] = (event) => tab.run(() => outer[name](event));
      tab.sockets.push(inner);
      return outer;
    }
    async function fetch(url, { body }) {
      const { status = 200, body: answer } = await http(url, body && JSON.parse(body));
      await new Promise((resolve) => tab.run(resolve));
      return { status, ok: status < 300, headers: new Headers(), text: async () => JSON.stringify(answer) };
    }
    const Belfry = load(globals, ...GLOBALS.slice(1).map((name) => globals[name]));
    this.client = new Belfry({ url: "http://127.0.0.1:8000", token: "t", WebSocket: Socket, fetch, ...options });
  }

  run(action) {
    if (this.backlog) this.backlog.push(action);
    else if (!this.gone) action();
  }

  /** Some browsers say so first, and others do not. */
  freeze({ told }) {
    if (told && !this.backlog) this.document.dispatchEvent(new Event("freeze"));
    this.backlog ??= [];
  }

  thaw() {
    const backlog = this.backlog ?? [];
    this.backlog = null;
    for (const action of backlog) this.run(action);
    this.document.dispatchEvent(new Event("resume"));
  }

  close({ told }) {
    if (told && !this.backlog) this.window.dispatchEvent(new Event("pagehide"));
    this.gone = true;
    this.backlog = null;
    for (const socket of this.sockets) socket.close();
    for (const request of this.browser.waiting) if (request.clientId === this.id) this.browser.waiting.delete(request);
    for (const lock of this.browser.held) if (lock.clientId === this.id) this.browser.release(lock);
  }

  #later(action) {
    setTimeout(() => this.run(action), 1);
  }

  #locks() {
    const { browser, id: clientId } = this;
    return {
      query: () => {
        const held = [...browser.held];
        return new Promise((resolve) => this.#later(() => resolve({ held })));
      },
      request: (name, { mode = "exclusive", ifAvailable, signal }, use) =>
        new Promise((resolve, reject) => {
          const lock = { name, mode, clientId };
          lock.grant = () => {
            if (!this.gone) browser.held.add(lock);
            this.#later(() => Promise.resolve(use(lock)).then(resolve).finally(() => browser.release(lock)));
          };
          if (!browser.isHeld(name, mode === "shared" && "exclusive")) return lock.grant();
          if (ifAvailable) return this.#later(() => resolve(use(null)));
          browser.waiting.add(lock);
          signal.addEventListener("abort", () => browser.waiting.delete(lock) && reject(signal.reason));
        }),
    };
  }

  #channelClass() {
    const { channels } = this.browser;
    const later = (action) => this.#later(action);
    return class extends EventTarget {
      constructor(name) {
        super();
        this.name = name;
        channels.add(this);
      }
      postMessage(message) {
        if (!channels.has(this)) throw new DOMException("The channel is closed.", "InvalidStateError");
        for (const other of channels) if (other !== this && other.name === this.name) other.take(structuredClone(message));
      }
      take(data) {
        later(() => {
          if (!channels.has(this)) return;
          this.onmessage({ data });
          this.dispatchEvent(new Event("message"));
        });
      }
      close() {
        channels.delete(this);
      }
    };
  }
}
