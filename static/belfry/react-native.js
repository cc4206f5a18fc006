/** Adds the few things that the client and the hooks need and React Native lacks. Import it before them. */

/** @typedef {(event: PlainEvent) => void} Listener */

class PlainEvent {
  /** @param {string} type @param {{detail?: unknown}} [options] */
  constructor(type, { detail = null } = {}) {
    this.type = type;
    this.detail = detail;
  }
}

class PlainEventTarget {
  /** @type {Map<string, Set<Listener>>} */
  #listeners = new Map();

  /** @param {string} type @param {Listener} listener @param {{signal?: AbortSignal}} [options] */
  addEventListener(type, listener, { signal } = {}) {
    if (signal?.aborted) return;
    this.#listeners.set(type, (this.#listeners.get(type) ?? new Set()).add(listener));
    signal?.addEventListener("abort", () => this.removeEventListener(type, listener));
  }

  /** @param {string} type @param {Listener} listener */
  removeEventListener(type, listener) {
    this.#listeners.get(type)?.delete(listener);
  }

  /** @param {PlainEvent} event */
  dispatchEvent(event) {
    for (const listener of [...(this.#listeners.get(event.type) ?? [])]) listener.call(this, event);
    return true;
  }
}

for (const [name, standIn] of Object.entries({ Event: PlainEvent, CustomEvent: PlainEvent, EventTarget: PlainEventTarget })) {
  if (!Reflect.get(globalThis, name)) Reflect.set(globalThis, name, standIn);
}

AbortSignal.prototype.throwIfAborted ??= /** @this {AbortSignal} */ function () {
  if (this.aborted) throw this.reason ?? Object.assign(new Error("The operation was aborted."), { name: "AbortError" });
};

export {};
