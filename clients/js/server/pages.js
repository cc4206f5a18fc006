/** This is a list. Iterating over it gives every item, and fetches each page when it is needed. */
export class Pages {
  #fetchPage;
  #query;

  constructor(fetchPage, query) {
    this.#fetchPage = fetchPage;
    this.#query = query;
  }

  async *[Symbol.asyncIterator]() {
    for await (const page of this.pages()) yield* page.results;
  }

  firstPage() {
    return this.#fetchPage(this.#query);
  }

  async *pages() {
    for (let query = this.#query; query; ) {
      const page = await this.#fetchPage(query);
      yield page;
      query = page.next && queryOf(page.next);
    }
  }
}

/** Returns only the query of `next`. Behind a proxy its host may be wrong, and the key must go nowhere else. */
function queryOf(next) {
  const query = new URLSearchParams(next.slice(next.indexOf("?")));
  return Object.fromEntries([...query.keys()].map((name) => [name, query.getAll(name)]));
}
