/** The buttons of a notification or a message take one choice, however often they are pressed. */
export class Choices {
  /** @type {Set<string>} What has a choice that is on its way, or recorded. */
  #made = new Set();

  /** Does nothing if a choice was made under this key, unless that one failed. @param {string} key @param {() => Promise<unknown>} choose */
  async make(key, choose) {
    if (this.#made.has(key)) return;
    this.#made.add(key);
    try {
      await choose();
    } catch (error) {
      this.#made.delete(key);
      throw error;
    }
  }
}
