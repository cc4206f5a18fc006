// The REST API for a backend. index.d.ts describes what this exports.

import { call } from "./exchange.js";
import { Pages } from "./pages.js";
import { RESOURCES } from "./resources.js";
import { encodedId } from "./wire.js";

export { BelfryError } from "./errors.js";
export { verifyWebhook } from "./webhooks.js";

export class BelfryServer {
  #caller;

  constructor({ url, apiKey, timeout = 30_000, retries = 3, fetch }) {
    if (!/^https?:\/\//.test(url)) throw new TypeError(`Give Belfry's address with http:// or https://, not "${url}".`);
    if (typeof apiKey !== "string" || !/^[!-~]*$/.test(apiKey.trim())) throw new TypeError("Give an API key as `apiKey`.");
    const headers = { "User-Agent": "belfry-client-node", ...(apiKey.trim() && { Authorization: `Bearer ${apiKey.trim()}` }) };
    this.#caller = { url: url.replace(/(\/api\/v1)?\/*$/, "/api/v1"), headers, timeout, retries, fetch };
    for (const [resource, operations] of Object.entries(RESOURCES)) {
      const methods = Object.entries(operations).map(([name, operation]) => [name, (...given) => this.#call(operation, given)]);
      this[resource] = Object.fromEntries(methods);
    }
  }

  onBehalfOf(userId) {
    return this.#with({ headers: { ...this.#caller.headers, "On-Behalf-Of": encodedId(userId) } });
  }

  withOptions({ timeout = this.#caller.timeout, retries = this.#caller.retries }) {
    return this.#with({ timeout, retries });
  }

  async notify(send, options) {
    if (send.dry_run) throw new TypeError("A dry run has no id. Call dryRun() in place of notify().");
    return (await this.notifications.send(send, options)).id;
  }

  dryRun(send, options) {
    return this.notifications.send({ ...send, dry_run: true }, options);
  }

  #with(changes) {
    const other = new BelfryServer({ url: this.#caller.url, apiKey: "" });
    other.#caller = { ...this.#caller, ...changes };
    return other;
  }

  /** A method takes the ids in its path, then its fields if it has any, and then options. */
  #call(operation, given) {
    const rest = given.slice(operation.path.split("{}").length - 1);
    const fields = (operation.body || operation.query ? rest.shift() : null) ?? {};
    const send = (sent) => call(this.#caller, operation, given, sent, rest[0]);
    return operation.isPaged ? new Pages(send, fields) : send(fields);
  }
}
