/** Remembers elements by name, and builds one again only when what it shows has changed. So the focus and pictures stay. */
export class Parts {
    /** @param {string} name @param {unknown} values Compared as JSON. @param {() => HTMLElement} build */
    get(name: string, values: unknown, build: () => HTMLElement): HTMLElement;
    /** Forgets those that were not asked for since the last call. */
    sweep(): void;
    #private;
}
