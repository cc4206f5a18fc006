/** @import { Options } from "./options.js" */
import { asError, BelfryError, failure } from "./errors.js";
import { parse } from "./json.js";

/** The user's token, and REST calls made with it. */
export class Api {
  #url;
  #options;
  #timeout;
  #onError;
  /** @type {Promise<string | undefined> | null} */
  #token = null;

  /**
   * @param {string} url @param {Options} options @param {number} timeout
   * @param {(error: BelfryError) => void} onError Hears of a token function that failed.
   */
  constructor(url, options, timeout, onError) {
    this.#url = url;
    this.#options = options;
    this.#timeout = timeout;
    this.#onError = onError;
  }

  get guest() {
    return this.#options.guest || undefined;
  }

  get renewable() {
    return typeof this.#options.token === "function";
  }

  /** The token, fetched once however many ask for it; undefined for a cookie login or a guest. */
  token() {
    const { token: source } = this.#options;
    if (typeof source !== "function") return Promise.resolve(source);
    if (this.#token) return this.#token;
    /** @type {ReturnType<typeof setTimeout>} */
    let timer;
    const token = new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(new Error("no answer in time")), this.#timeout);
      Promise.resolve().then(source).then(resolve, reject);
    })
      .catch((cause) => {
        throw failure("token_unavailable", `The token function failed: ${cause}`, cause);
      })
      .then((value) => {
        if (typeof value === "string" && value) return value;
        throw new BelfryError({ status: 401, code: "signed_out", message: "The token function gave no token." });
      })
      .finally(() => clearTimeout(timer));
    token.catch((error) => {
      if (this.#token !== token) return;
      this.#token = null;
      if (error.retryable) this.#onError(error);
    });
    return (this.#token = token);
  }

  forgetToken() {
    this.#token = null;
  }

  /**
   * @param {string} method @param {string} path @param {object | undefined} body
   * @param {{headers?: Record<string, string>, signal?: AbortSignal}} options
   */
  async call(method, path, body, options) {
    const token = this.token();
    try {
      return await this.#fetch(await token, method, path, body, options);
    } catch (error) {
      if (asError(error).code !== "token_expired" || !this.renewable) throw error;
      if (this.#token === token) this.#token = null;
      return this.#fetch(await this.token(), method, path, body, options);
    }
  }

  /**
   * @param {string | undefined} token @param {string} method @param {string} path @param {object | undefined} body
   * @param {{headers?: Record<string, string>, signal?: AbortSignal}} options
   */
  async #fetch(token, method, path, body, { headers: extra, signal }) {
    // Only the path of a full address is used, so that the token never goes to another host.
    const url = `${this.#url}/api/v1/${path.replace(/^https?:\/\/.*?\/api\/v1\/|^\//, "")}`;
    const upload = body instanceof FormData;
    const { csrfToken = csrfCookie, fetch = globalThis.fetch, guest } = this.#options;
    /** @type {Record<string, string>} */
    const headers = { Accept: "application/json", ...extra };
    if (body && !upload) headers["Content-Type"] = "application/json";
    if (token) headers.Authorization = `Bearer ${token}`;
    else if (!guest) headers["X-CSRFToken"] = typeof csrfToken === "function" ? csrfToken() : csrfToken;

    signal?.throwIfAborted();
    const payload = upload ? body : JSON.stringify(body);
    const abort = new AbortController();
    const giveUp = () => abort.abort();
    const timer = upload ? undefined : setTimeout(giveUp, this.#timeout);
    signal?.addEventListener("abort", giveUp);
    let response, text;
    try {
      const credentials = token || guest ? "omit" : "same-origin";
      response = await fetch(url, { method, headers, body: payload, credentials, signal: abort.signal });
      text = await response.text();
    } catch (cause) {
      signal?.throwIfAborted();
      if (abort.signal.aborted) throw failure("timeout", "The server did not answer in time.");
      throw failure("network", "The server could not be reached.", cause);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", giveUp);
    }
    const answer = text ? parse(text) : null;
    if (response.ok && answer !== undefined) return answer;
    if (response.ok) throw failure("bad_answer", "The answer was not JSON.");
    const { status } = response;
    const retry_after = Number(response.headers.get("Retry-After")) || undefined;
    const fallback = { code: "http_error", message: `The server answered ${status}.`, retry_after };
    throw new BelfryError({ ...fallback, ...answer?.error, status });
  }
}

function csrfCookie() {
  const named = (/** @type {string} */ name) => globalThis.document?.cookie.match(`(?:^|; )${name}=([^;]*)`)?.[1];
  return named("belfry_csrftoken") ?? named("csrftoken") ?? "";
}
