/** @import { Options } from "./options.js" */
import { asError, BelfryError, failure } from "./errors.js";
import { parse } from "./json.js";

/** @typedef {{headers?: Record<string, string>, signal?: AbortSignal, fetch?: typeof fetch}} CallOptions */

/** The user's token, and REST calls made with it. Once it knows the user, it makes no call as anyone else. */
export class Api {
  /** @type {string | null} */
  userId;

  #url;
  #options;
  #timeout;
  #hooks;
  /** @type {unknown} The `sub` of the tokens so far. */
  #subject;
  /** @type {Promise<string | undefined> | null} */
  #token = null;

  /**
   * @param {string} url @param {Options} options @param {number} timeout
   * @param {object} hooks
   * @param {(error: BelfryError) => void} hooks.onError Hears of a token function that failed.
   * @param {(error: BelfryError) => void} hooks.onUserChanged Hears that a call has found someone else signed in.
   */
  constructor(url, options, timeout, hooks) {
    this.userId = options.userId == null || options.guest ? null : String(options.userId);
    this.#url = url;
    this.#options = options;
    this.#timeout = timeout;
    this.#hooks = hooks;
  }

  get guest() {
    return this.#options.guest || undefined;
  }

  get renewable() {
    return typeof this.#options.token === "function";
  }

  /** Whether trying again would not help. @param {BelfryError} error */
  endsLogin({ status, code }) {
    return status === 401 && !(code === "token_expired" && this.renewable);
  }

  /**
   * Learns who the user is, or gives the error to stop with if that is someone else. Going on would mix two inboxes.
   * @param {string | null} userId As the server has named them.
   */
  changeOfUser(userId) {
    this.userId ??= userId;
    if (this.userId === userId) return null;
    return new BelfryError({ status: 401, code: "user_changed", message: "Another user is signed in. Make a new client." });
  }

  /** Asks the server who the user is. Rejects if the login has ended, or is someone else's. */
  async identify() {
    const changed = this.changeOfUser((await this.call("GET", "/me", undefined, {})).id);
    if (changed) throw changed;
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
        if (typeof value === "string" && value) return this.#ofSameUser(value);
        throw new BelfryError({ status: 401, code: "signed_out", message: "The token function gave no token." });
      })
      .finally(() => clearTimeout(timer));
    token.catch((error) => {
      if (this.#token !== token) return;
      this.#token = null;
      if (error.retryable) this.#hooks.onError(error);
    });
    return (this.#token = token);
  }

  /** Fetches a new token. The old one stays in use if that merely fails, but not if the user has gone. */
  async refreshToken() {
    const earlier = this.#token;
    this.#token = null;
    try {
      await this.token();
    } catch (error) {
      if (!asError(error).retryable) throw error;
      this.#token ??= earlier;
    }
  }

  forgetToken() {
    this.#token = null;
  }

  /** @param {string} method @param {string} path @param {object | undefined} body @param {CallOptions} options */
  async call(method, path, body, options) {
    const token = this.token();
    const attempt = async (/** @type {typeof token} */ given) => {
      try {
        return await this.#fetch(await given, method, path, body, options);
      } catch (cause) {
        const error = asError(cause);
        if (error.code === "user_changed") this.#hooks.onUserChanged(error);
        throw cause;
      }
    };
    try {
      return await attempt(token);
    } catch (error) {
      if (asError(error).code !== "token_expired" || !this.renewable) throw error;
      if (this.#token === token) this.#token = null;
      return attempt(this.token());
    }
  }

  /** A token function answers for whoever is signed in by now. The server is asked only in doubt. @param {string} token */
  async #ofSameUser(token) {
    const subject = subjectOf(token);
    if (this.userId !== null && subject !== this.userId && subject !== this.#subject) {
      const changed = this.changeOfUser((await this.#fetch(token, "GET", "/me", undefined, {})).id);
      if (changed) throw changed;
    }
    this.#subject = subject;
    return token;
  }

  /**
   * @param {string | undefined} token @param {string} method @param {string} path @param {object | undefined} body
   * @param {CallOptions} options
   */
  async #fetch(token, method, path, body, { headers: extra, signal, fetch = this.#options.fetch ?? globalThis.fetch }) {
    // Only the path of a full address is used, so that the token never goes to another host.
    const url = `${this.#url}/api/v1/${path.replace(/^https?:\/\/.*?\/api\/v1\/|^\//, "")}`;
    const upload = body instanceof FormData;
    const { csrfToken = csrfCookie, guest } = this.#options;
    /** @type {Record<string, string>} */
    const headers = { Accept: "application/json", ...extra };
    if (body && !upload) headers["Content-Type"] = "application/json";
    if (token) headers.Authorization = `Bearer ${token}`;
    else if (!guest) headers["X-CSRFToken"] = typeof csrfToken === "function" ? csrfToken() : csrfToken;
    if (!token && this.userId !== null) headers["Belfry-User"] = encodeURIComponent(this.userId);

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

/** A JWT's `sub`. One that has none stands for itself, and so differs from any other. @param {string} token */
function subjectOf(token) {
  try {
    return JSON.parse(atob(token.split(".")[1].replace(/-/g, "+").replace(/_/g, "/"))).sub ?? token;
  } catch {
    return undefined;
  }
}

function csrfCookie() {
  const named = (/** @type {string} */ name) => globalThis.document?.cookie.match(`(?:^|; )${name}=([^;]*)`)?.[1];
  return named("belfry_csrftoken") ?? named("csrftoken") ?? "";
}
