const LONGEST_TIMER = 2 ** 31 - 1;

export class Timers {
  /** @type {Map<string, ReturnType<typeof setTimeout>>} */
  #timers = new Map();

  /**
   * Sets the timer of that name, replacing any earlier one.
   * @param {string} name @param {number} ms @param {() => void} action
   */
  set(name, ms, action) {
    this.cancel(name);
    const fire = () => {
      this.#timers.delete(name);
      action();
    };
    this.#timers.set(name, setTimeout(fire, Math.min(ms, LONGEST_TIMER)));
  }

  /** @param {string[]} names */
  cancel(...names) {
    for (const name of names) {
      clearTimeout(this.#timers.get(name));
      this.#timers.delete(name);
    }
  }

  /** @param {string} name */
  has(name) {
    return this.#timers.has(name);
  }

  cancelAll() {
    this.cancel(...this.#timers.keys());
  }
}
