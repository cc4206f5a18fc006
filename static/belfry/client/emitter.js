/** @typedef {{event: string, data: any, room?: string, seq?: number, origin?: string, id?: string}} Frame */
/** @typedef {(data: any, frame: Frame) => void} Listener */

export class Emitter {
  /** @type {Map<string, Set<Listener>>} */
  #listeners = new Map();

  /**
   * Listens to one event, or with "*" to every frame from the server.
   * @param {string} event
   * @param {Listener} listener
   * @returns {() => void} Stops listening.
   */
  on(event, listener) {
    const listeners = this.#listeners.get(event) ?? new Set();
    this.#listeners.set(event, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  /**
   * Calls the listeners of each name. One that throws is reported and does not stop the others.
   * @param {Frame} frame
   * @param {string[]} [names]
   */
  emit(frame, names = [frame.event, "*"]) {
    for (const listener of [...new Set(names)].flatMap((name) => [...(this.#listeners.get(name) ?? [])])) {
      try {
        listener(frame.data, frame);
      } catch (error) {
        (globalThis.reportError ?? console.error)(error);
      }
    }
  }
}
