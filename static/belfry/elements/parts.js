/** Remembers elements by name, and builds one again only when what it shows has changed. So the focus and pictures stay. */
export class Parts {
  /** @type {Map<string, {shows: string, element: HTMLElement}>} */
  #known = new Map();
  /** @type {Set<string>} */
  #used = new Set();

  /** @param {string} name @param {unknown} values Compared as JSON. @param {() => HTMLElement} build */
  get(name, values, build) {
    const shows = JSON.stringify(values);
    const known = this.#known.get(name);
    const entry = known?.shows === shows ? known : { shows, element: build() };
    this.#known.set(name, entry);
    this.#used.add(name);
    return entry.element;
  }

  /** Forgets those that were not asked for since the last call. */
  sweep() {
    for (const name of this.#known.keys()) if (!this.#used.has(name)) this.#known.delete(name);
    this.#used.clear();
  }
}
