// The Belfry client: every event of a room once and in order, over a socket or by polling.
// It has no dependencies and runs in browsers and in Node. The manual is docs/reference/client.md.
//
// Generated from static/belfry/client/ by `npm run client`. Make changes there.

const ACKS_AT_ONCE = 250; // thousands of chats catching up must not look like a flood
const ACK_DOUBT = 60_000; // a link may have been dead for this long before it is noticed

/** Tells the server how far this device has got in the user's room and chats. */
class Acks {
  /** Set while another tab acknowledges. What waits here is sent if this tab takes over from that one. */
  paused = false;

  #client;
  #timing;
  #timers;
  #rooms;

  /** @param {{client: Belfry, timing: typeof TIMING, timers: Timers, rooms: Rooms}} parts */
  constructor({ client, timing, timers, rooms }) {
    this.#client = client;
    this.#timing = timing;
    this.#timers = timers;
    this.#rooms = rooms;
  }

  /** @param {Room} room */
  add(room) {
    if (!room.own) return;
    this.#rooms.unacked.add(room);
    if (!this.#timers.has("ack")) this.#timers.set("ack", 0, () => this.send());
  }

  nextBatch() {
    return [...this.#rooms.unacked].slice(0, ACKS_AT_ONCE);
  }

  send() {
    if (this.paused || this.#client.state !== "connected" || this.#rooms.unacked.size === 0) return;
    for (const room of this.nextBatch()) {
      this.#client.send("ack", { room: room.name, seq: room.seq });
      room.ackedAt = Date.now();
      this.#rooms.unacked.delete(room);
    }
    this.#timers.set("ack", this.#timing.ack, () => this.send());
  }

  /** An `ack` has no answer, so those sent just before a socket was lost are sent again. */
  repeatRecent() {
    for (const room of this.#rooms.all.values()) {
      if (Date.now() - room.ackedAt < ACK_DOUBT) this.#rooms.unacked.add(room);
    }
  }
}

/** A refusal by the server, or a failure to reach it (then `status` is 0). */
class BelfryError extends Error {
  /**
   * @param {{code: string, message: string, status?: number, retry_after?: number, close_code?: number,
   *   fields?: Record<string, any>}} data
   * @param {unknown} [cause]
   */
  constructor(data, cause) {
    super(data.message, { cause });
    this.name = "BelfryError";
    this.code = data.code;
    this.status = data.status ?? 0;
    /** Seconds to wait before trying again. */
    this.retryAfter = data.retry_after;
    this.closeCode = data.close_code;
    this.fields = data.fields;
  }

  /** Whether the same call may succeed later. */
  get retryable() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

/** @param {string} code @param {string} message @param {unknown} [cause] */
function failure(code, message, cause) {
  return new BelfryError({ code, message }, cause);
}

/** @param {unknown} cause */
function asError(cause) {
  return cause instanceof BelfryError ? cause : failure("network", String(cause), cause);
}

/** @param {string} text @returns {any} Undefined when the text is not JSON. */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** @param {string} text */
function byteLength(text) {
  return new TextEncoder().encode(text).length;
}

/** @typedef {{headers?: Record<string, string>, signal?: AbortSignal, fetch?: typeof fetch}} CallOptions */

/** The user's token, and REST calls made with it. Once it knows the user, it makes no call as anyone else. */
class Api {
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

/** @typedef {{event: string, data: any, room?: string, seq?: number, origin?: string, id?: string}} Frame */
/** @typedef {(data: any, frame: Frame) => void} Listener */

class Emitter {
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

let made = 0;

/** An id that is unique but no secret. React Native has no `crypto`. */
function newId() {
  return [Math.random(), Math.random(), ++made].map((part) => part.toString(36).replace("0.", "")).join("-");
}

const SUBSCRIBE_BURST = 50;

/** Joins, rewinds and leaves rooms on the server. */
class Joiner {
  #client;
  #timing;
  #timers;
  #rooms;
  #socket;
  #poller;
  #hooks;
  /** When the allowance of subscribes is whole again. */
  #restedAt = 0;

  /**
   * @param {{client: Belfry, timing: typeof TIMING, timers: Timers, rooms: Rooms, socket: Socket,
   *   poller: Poller}} parts
   * @param {object} hooks
   * @param {(room: Room) => boolean} hooks.onFull Hears that the socket has no place for a room. True if it finds another.
   * @param {() => void} hooks.onChange Called when `reconcile` should run again.
   * @param {(error: BelfryError) => void} hooks.onLost Hears that the socket has stopped answering.
   */
  constructor({ client, timing, timers, rooms, socket, poller }, hooks) {
    this.#client = client;
    this.#timing = timing;
    this.#timers = timers;
    this.#rooms = rooms;
    this.#socket = socket;
    this.#poller = poller;
    this.#hooks = hooks;
  }

  /** Brings what the server sends in line with what callers want, within this device's share of the limit. */
  reconcile() {
    const { state } = this.#client;
    const work = [];
    for (const room of this.#rooms.all.values()) {
      if (state === "connected" || state === "polling") room.settle();
      if (room.asked) continue;
      if (!room.wanted && (state !== "connected" || room.stream === null)) this.#rooms.all.delete(room.name);
      else if (!room.wanted) work.unshift(room); // leaving first frees places
      else if (room.behind) work.push(room);
    }
    if (work.length === 0 || (state !== "connected" && state !== "polling")) return;

    const { subscribe } = this.#timing;
    const now = Date.now();
    const debt = Math.max(this.#restedAt - now, 0);
    const allowed = Math.max(Math.floor(SUBSCRIBE_BURST - debt / subscribe), 0);
    const spend = (/** @type {number} */ count) => (this.#restedAt = now + debt + count * subscribe);
    if (state === "polling") {
      if (this.#poller.busy) return;
      if (!allowed) return this.#timers.set("pace", subscribe, () => this.reconcile());
      spend(1);
      return void this.#poller.poll();
    }
    const batch = work.slice(0, allowed);
    spend(batch.length);
    for (const room of batch) this.#change(room);
    const wait = this.#restedAt - now - (SUBSCRIBE_BURST - 1) * subscribe;
    if (work.length > allowed) this.#timers.set("pace", wait, () => this.reconcile());
  }

  /** Joins, rewinds or leaves a room. @param {Room} room */
  async #change(room) {
    const { name, wanted, cursor: after, last } = room;
    const { link } = this.#socket;
    try {
      if (wanted) {
        room.asked = { after, last };
        await this.#client.request("subscribe:room", { room: name, after: after ?? undefined, last: last ?? undefined });
      } else {
        this.#rooms.all.delete(name);
        await this.#client.request("unsubscribe:room", { room: name });
      }
    } catch (cause) {
      if (this.#socket.link !== link) return;
      const error = asError(cause);
      room.asked = null;
      // Only a refusal is final. With no answer, the server's side is unknown, and a new socket settles it.
      if (error.code === "timeout") return this.#hooks.onLost(error);
      if (error.code === "too_many_subscriptions" && this.#hooks.onFull(room)) return;
      if (!error.retryable || (error.status === 429 && !error.retryAfter)) {
        return wanted ? this.#rooms.refuse(name, error.code) : undefined;
      }
      if (!wanted && !this.#rooms.all.has(name)) this.#rooms.all.set(name, room);
      const { subscribe } = this.#timing;
      this.#restedAt = Date.now() + (error.retryAfter ?? 1) * 1000 + (SUBSCRIBE_BURST - 1) * subscribe;
      this.#hooks.onChange();
    }
  }
}

/**
 * @typedef {object} Options
 * @property {string | URL} [url] Where Belfry is served, with its path if it has one. By default, the page's origin.
 * @property {string | (() => string | null | Promise<string | null>)} [token] An access token, or a function
 *   that fetches a new one (null: signed out). Without it, the site's cookie is used.
 * @property {string | number} [userId] Whom the page was made for. The client stops if it finds anyone else signed in.
 * @property {boolean} [share] Whether a browser's tabs share one socket. True by default.
 * @property {boolean} [guest] Follows open rooms without a login.
 * @property {string | (() => string)} [csrfToken] For cookie logins. By default, the cookie `belfry_csrftoken`,
 *   or else `csrftoken`.
 * @property {Cursors} [cursors] Rooms to follow, each with the last `seq` seen (null: from now).
 * @property {string | null} [epoch] The epoch that `cursors` belong to.
 * @property {boolean} [ack] Whether to acknowledge notifications and messages. True by default.
 * @property {"desktop" | "mobile" | "tablet" | "other"} [device] Shown in the user's list of devices.
 * @property {string} [platform] Likewise.
 * @property {Partial<typeof TIMING>} [timing]
 * @property {(new (url: string) => any) | null} [WebSocket] By default the global one. Null: only poll.
 * @property {typeof fetch} [fetch]
 */

/** Default times, in milliseconds. */
const TIMING = {
  retry: 1000,
  retryMax: 30_000,
  attempt: 5000,
  request: 15_000,
  renewBefore: 60_000,
  poll: 5000,
  pollMax: 30_000,
  socketWhilePolling: 15_000,
  ack: 1000,
  // The time between subscribes, once a burst is spent. The server allows each device 5 a second.
  subscribe: 210,
  // How long the tab that holds the socket may take to answer, before another takes over.
  tab: 2000,
  // How often a tab that uses another's socket has its own login checked.
  recheck: 60_000,
  // The time between client events, once a burst is spent. The server allows a user 30 a second.
  publish: 50,
};

/** Fetches events with `POST /sync` while there is no socket. */
class Poller {
  /** Whether each poll is followed by another. */
  active = false;

  #client;
  #timing;
  #timers;
  #api;
  #rooms;
  #acks;
  #hooks;
  /** @type {AbortController | null} The poll under way. */
  #poll = null;
  #delay = 0;

  /**
   * @param {{client: Belfry, timing: typeof TIMING, timers: Timers, api: Api, rooms: Rooms, acks: Acks}} parts
   * @param {object} hooks
   * @param {() => void} hooks.onAnswer Called before the answer is taken in.
   * @param {(state: "polling" | "reconnecting") => void} hooks.onState
   * @param {(error: BelfryError) => void} hooks.onError Hears of a refusal that a later poll would get too.
   * @param {(error: BelfryError) => void} hooks.onUnauthorized Must call `stop`.
   * @param {() => void} hooks.onIdle Called when a poll has ended, well or not.
   */
  constructor({ client, timing, timers, api, rooms, acks }, hooks) {
    this.#client = client;
    this.#timing = timing;
    this.#timers = timers;
    this.#api = api;
    this.#rooms = rooms;
    this.#acks = acks;
    this.#hooks = hooks;
  }

  get busy() {
    return this.#poll !== null;
  }

  start() {
    this.active = true;
    this.#delay = this.#timing.poll;
    this.poll();
  }

  stop() {
    this.active = false;
    this.#poll?.abort();
    this.#poll = null;
    this.#timers.cancel("poll");
  }

  /** Polls now, unless a poll is under way. Any listener may stop the client, hence the checks of `signal`. */
  async poll() {
    if (this.#poll) return;
    this.#timers.cancel("poll");
    const { signal } = (this.#poll = new AbortController());
    const cursors = this.#rooms.cursorsToSend();
    const lasts = this.#rooms.lastsToSend();
    const last = Object.keys(lasts).length ? lasts : undefined;
    const acked = this.#acks.nextBatch();
    const acks = Object.fromEntries(acked.map((room) => [room.name, room.seq]));
    let wait;
    try {
      const body = { guest: this.#api.guest, cursors, last, acks, epoch: this.#client.epoch ?? undefined };
      const answer = await this.#client.api("POST", "/sync", body, { signal });
      if (signal.aborted) return;
      if (!Array.isArray(answer?.events)) throw failure("bad_answer", "The answer did not come from Belfry.");
      const changed = this.#api.changeOfUser(answer.user_id);
      if (changed) throw changed;
      this.#hooks.onAnswer();
      for (const room of acked) this.#rooms.unacked.delete(room);
      this.#rooms.joined(answer, cursors, lasts);
      if (!signal.aborted) this.#hooks.onState("polling");
      for (const frame of answer.events) if (!signal.aborted) this.#rooms.deliver(frame);
      this.#delay = this.#timing.poll;
      wait = answer.has_more ? 0 : this.#delay;
    } catch (cause) {
      if (signal.aborted) return;
      const error = asError(cause);
      if (this.#api.endsLogin(error)) return this.#hooks.onUnauthorized(error);
      this.#delay = Math.min(this.#delay * 1.5, this.#timing.pollMax);
      wait = Math.max(this.#delay, (error.retryAfter ?? 0) * 1000);
      this.#hooks.onState("reconnecting");
      if (!error.retryable) this.#hooks.onError(error);
    }
    if (signal.aborted) return;
    this.#poll = null;
    if (this.active) this.#timers.set("poll", wait, () => this.poll());
    this.#hooks.onIdle();
  }
}

const PUBLISH_BURST = 20;
const PUBLISH_BYTES = 60 * 1024; // what surely fits in a frame; the server's own limit is a setting

/** Keeps client events within the server's limit, so that a page may publish on every mouse move. */
class Publisher {
  #write;
  #timing;
  #timers;
  /** @type {Map<string, object>} Of each room and name, only the latest waits. */
  #waiting = new Map();
  /** When the allowance is whole again. */
  #restedAt = 0;

  /** @param {{timing: typeof TIMING, timers: Timers}} parts @param {(command: any) => void} write Sends one. */
  constructor({ timing, timers }, write) {
    this.#write = write;
    this.#timing = timing;
    this.#timers = timers;
  }

  /** @param {string} room @param {string} event @param {object} data */
  publish(room, event, data) {
    const text = JSON.stringify({ room, event, data }); // now, since the caller may change `data` meanwhile
    if (byteLength(text) > PUBLISH_BYTES) {
      throw new BelfryError({ status: 413, code: "too_large", message: "This client event is too large." });
    }
    this.#waiting.set(`${room}/${event}`, JSON.parse(text));
    this.#send();
  }

  /** What could not be sent in time is of no use later. */
  clear() {
    this.#waiting.clear();
  }

  #send() {
    const { publish: gap } = this.#timing;
    for (const [key, data] of this.#waiting) {
      const now = Date.now();
      const wait = this.#restedAt - now - (PUBLISH_BURST - 1) * gap;
      if (wait > 0) return this.#timers.set("publish", wait, () => this.#send());
      this.#restedAt = Math.max(this.#restedAt, now) + gap;
      this.#waiting.delete(key);
      this.#write(data);
    }
  }
}

/** Gives an open socket a new token before the old one expires, and notices the end of a login that no socket would. */
class Renewal {
  #client;
  #timing;
  #timers;
  #api;
  #socket;
  #onSignedOut;

  /**
   * @param {{client: Belfry, timing: typeof TIMING, timers: Timers, api: Api, socket: Socket}} parts
   * @param {{onSignedOut: (error: BelfryError) => void}} hooks
   */
  constructor({ client, timing, timers, api, socket }, { onSignedOut }) {
    this.#client = client;
    this.#timing = timing;
    this.#timers = timers;
    this.#api = api;
    this.#socket = socket;
    this.#onSignedOut = onSignedOut;
  }

  /** @param {number | null | undefined} seconds How long the credential lasts. */
  schedule(seconds) {
    if (!this.#api.renewable || seconds == null) return;
    const life = seconds * 1000;
    const { renewBefore, retry } = this.#timing;
    this.#timers.set("renew", Math.max(life - renewBefore, life / 2, retry), () => this.#renew());
  }

  /** For a tab on another tab's socket, which the server would not close at the end of this tab's login. */
  watch() {
    this.#timers.set("recheck", this.#timing.recheck, () => this.recheck());
  }

  async recheck() {
    const { link } = this.#socket;
    this.watch();
    const error = await this.#api.identify().then(() => null, asError);
    if (error && this.#socket.link === link && this.#api.endsLogin(error)) this.#onSignedOut(error);
  }

  /** While the tab was in the background, its user may have signed out in another, and someone else in. */
  async askWhoIsSignedIn() {
    if (!this.#api.renewable || this.#api.userId === null || this.#timers.has("asked")) return;
    this.#timers.set("asked", this.#timing.attempt, () => {});
    const error = await this.#api.refreshToken().then(() => null, asError);
    if (error && this.#api.endsLogin(error)) this.#onSignedOut(error);
  }

  async #renew() {
    this.#api.forgetToken();
    if (this.#client.state !== "connected") return;
    const { link } = this.#socket;
    try {
      const token = await this.#api.token();
      if (this.#socket.link === link) this.schedule((await this.#client.request("auth", { token })).expires_in);
    } catch (cause) {
      if (this.#socket.link !== link) return;
      const error = asError(cause);
      if (error.code === "signed_out" || error.code === "user_changed") this.#onSignedOut(error);
      else this.#timers.set("renew", this.#timing.attempt, () => this.#renew());
    }
  }
}

/** @typedef {Record<string, number | null>} Cursors */
/** @typedef {{room: string, count: number, users: {id: string, username: string, display_name: string, avatar_url: string | null}[]}} Viewers */

const MAX_LAST = 100;

/** One caller's view of a room, with a cursor of its own. Made by `Belfry.subscribe`. */
class Subscription extends Emitter {
  /** @type {Viewers | null} The data of the last `room:viewers`. */
  viewers = null;
  #publish;

  /**
   * @param {string} room
   * @param {number | null} seq
   * @param {() => void} close
   * @param {(event: string, data: object) => boolean} [publish]
   * @param {Promise<boolean>} [ready]
   */
  constructor(room, seq, close, publish = () => false, ready = Promise.resolve(false)) {
    super();
    this.#publish = publish;
    this.room = room;
    /** The last `seq` given to this subscription's listeners. */
    this.seq = seq;
    /** Ends the subscription. The room is left when its last one ends. */
    this.close = close;
    /** True once it has taken effect, so that no later event is missed. False if it was refused or closed first. */
    this.ready = ready;
  }

  /**
   * Sends a client event, which the room's other subscribers hear as `room:client`. Beyond 20 a second, only
   * the latest of each name is sent. A refusal comes as the client's `error` event.
   * @param {string} event
   * @param {object} [data]
   * @returns {boolean} False when there is no socket, or the room is not joined.
   */
  publish(event, data = {}) {
    return this.#publish(event, data);
  }
}

class Room {
  /** @type {number | null} The last `seq` given to the client's own listeners. */
  seq = null;
  /** @type {number | null} Where the server's stream stands; null while the room is not joined. */
  stream = null;
  /** @type {number | null} The head when the room was last joined; in the user's room, as of the count. */
  head = null;
  /** @type {{after: number | null, last: number | null} | null} A `subscribe:room` that is not confirmed yet. */
  asked = null;
  /** @type {Set<Subscription>} */
  subscriptions = new Set();
  /** @type {Set<Subscription>} Those of them that serve another tab. */
  lent = new Set();
  /** @type {Map<Subscription, number>} Those that start with so many of the latest events, and have no position yet. */
  lasts = new Map();
  /** @type {WeakMap<Subscription, number>} The `seq` with which those latest events ended. */
  history = new WeakMap();
  /** @type {Map<Subscription, ((ready: boolean) => void)[]>} Those that have not taken effect, and who waits for that. */
  #unready = new Map();
  /** @type {Frame | null} The last `room:viewers`. */
  viewers = null;
  pinned = false;
  resetExpected = false;
  ackedAt = -Infinity;

  /** @param {string} name */
  constructor(name) {
    this.name = name;
    /** The server joins these by itself. */
    this.own = isOwn(name);
  }

  /** The oldest position that anyone still waits at. */
  get cursor() {
    let oldest = this.seq;
    for (const { seq } of this.subscriptions) if (seq !== null) oldest = Math.min(oldest ?? seq, seq);
    return oldest;
  }

  get wanted() {
    return this.own || this.pinned || this.subscriptions.size > 0;
  }

  /** Whether this tab itself wants it, and not only another. */
  get wantedHere() {
    return this.own || this.pinned || this.subscriptions.size > this.lent.size;
  }

  /** The most of the latest events that anyone waits for. */
  get last() {
    return this.lasts.size ? Math.max(...this.lasts.values()) : null;
  }

  /** Whether the stream as it stands would leave someone without an event. */
  get behind() {
    return this.stream === null || this.stream > (this.cursor ?? Infinity) || this.lasts.size > 0;
  }

  /**
   * The server does not repeat the viewers for a room that it has joined already.
   * @param {Subscription} added @param {(ready: boolean) => void} onReady
   */
  add(added, onReady) {
    this.subscriptions.add(added);
    this.#unready.set(added, [onReady]);
    const { viewers } = this;
    if (!viewers) return;
    added.viewers = viewers.data;
    queueMicrotask(() => this.subscriptions.has(added) && added.emit(viewers));
  }

  /** @param {Subscription} subscription */
  remove(subscription) {
    for (const collection of [this.subscriptions, this.lent, this.lasts]) collection.delete(subscription);
    this.#tell(subscription, false);
  }

  /** Those who have a position, or take the next that is given. @returns {{seq: number | null}[]} */
  get readers() {
    return [this, ...[...this.subscriptions].filter((subscription) => !this.lasts.has(subscription))];
  }

  /** Gives a position to everyone who has none. @param {number} seq */
  start(seq) {
    for (const reader of this.readers) reader.seq ??= seq;
  }

  /**
   * Gives a position to those who asked for the latest events.
   * @param {number} head @param {number} last How many were asked for. @param {number} start The `seq` that they follow.
   */
  startLast(head, last, start) {
    for (const [subscription, count] of this.lasts) {
      if (count > last) continue;
      subscription.seq = Math.max(start, head - count);
      this.history.set(subscription, head);
      this.lasts.delete(subscription);
    }
  }

  /** Unlike `ready`, this calls back before the first event. @param {Subscription} subscription @param {() => void} onReady */
  whenReady(subscription, onReady) {
    this.#unready.get(subscription)?.push((ready) => ready && onReady());
    this.settle();
  }

  /** Tells the subscriptions that have taken effect. */
  settle() {
    if (this.stream === null) return;
    for (const subscription of this.#unready.keys()) if (subscription.seq !== null) this.#tell(subscription, true);
  }

  /** @param {Subscription} subscription @param {boolean} ready */
  #tell(subscription, ready) {
    const waiting = this.#unready.get(subscription) ?? [];
    this.#unready.delete(subscription);
    for (const onReady of waiting) onReady(ready);
  }
}

/** @param {string} room */
function isOwn(room) {
  return room.startsWith("chat:") || room.startsWith("user:");
}

/** One malformed cursor would spoil `auth` for every room. @param {string} room @param {number | null} seq */
function checkPosition(room, seq) {
  if (!/^[a-z][a-z0-9_]*:[^/]{1,128}$/u.test(room)) throw new TypeError(`A room is named kind:id, not "${room}".`);
  if (seq !== null && !(Number.isSafeInteger(seq) && seq >= 0)) {
    throw new TypeError(`A position in ${room} is a whole number or null, not ${JSON.stringify(seq)}.`);
  }
}

/** @param {number | null} last @param {number | null} after */
function checkLast(last, after) {
  if (last === null) return;
  if (after !== null) throw new TypeError("Give `after` or `last`, not both.");
  if (!(Number.isInteger(last) && last >= 0 && last <= MAX_LAST)) {
    throw new TypeError(`last is a whole number from 0 to ${MAX_LAST}, not ${JSON.stringify(last)}.`);
  }
}

const CURSOR_BYTES = 240 * 1024; // leaves room for the token in the 256 KB of the first frame
const LASTS_AT_ONCE = 50;
const CLIENT_EVENTS = new Set(["state", "unread", "auth:required", "replaced", "error"]);

/** Where each room stands, and who gets which frame. It knows no socket and no clock. */
class Rooms {
  /** @type {string | null} */
  userId = null;
  /** @type {number | null} */
  unreadCount = null;
  /** @type {Map<string, Room>} */
  all = new Map();
  /** @type {Set<Room>} Rooms with events to acknowledge. */
  unacked = new Set();

  #client;
  #onChange;
  #onReceipt;
  /**
   * New chats wait until the user's room has been replayed up to here, since `chat:added` says where they start.
   * @type {number | null}
   */
  #chatsWaitFor = null;
  #hadPending = false;

  /**
   * @param {Belfry} client
   * @param {string | null} epoch
   * @param {{onChange: () => void, onReceipt: (room: Room) => void}} hooks Called when a room may need joining,
   *   rewinding or leaving, and when one has something to acknowledge.
   */
  constructor(client, epoch, { onChange, onReceipt }) {
    this.#client = client;
    this.epoch = epoch;
    this.#onChange = onChange;
    this.#onReceipt = onReceipt;
  }

  get wanted() {
    return [...this.all.values()].filter((room) => room.wanted);
  }

  /** @param {string} name */
  named(name) {
    const room = this.all.get(name) ?? new Room(name);
    this.all.set(name, room);
    return room;
  }

  /**
   * @param {string} name
   * @param {{after?: number | null, last?: number | null, lent?: boolean}} options A lent one serves another tab.
   * @param {(event: string, data: object) => boolean} [publish] Called only while the room is joined.
   */
  follow(name, { after = null, last = null, lent = false }, publish = () => false) {
    checkPosition(name, after);
    checkLast(last, after);
    const room = this.named(name);
    if (!lent && room.stream === null && room.subscriptions.size === 0) room.seq ??= after;
    const close = () => {
      room.remove(subscription);
      this.#onChange();
    };
    const publishIfJoined = (/** @type {string} */ event, /** @type {object} */ data) =>
      room.stream !== null && this.all.get(name) === room && room.subscriptions.has(subscription) && publish(event, data);
    /** @type {(ready: boolean) => void} */
    let onReady = () => {};
    const ready = new Promise((resolve) => (onReady = resolve));
    /** @type {Subscription} */
    const subscription = new Subscription(name, last === null ? (after ?? room.seq) : null, close, publishIfJoined, ready);
    room.add(subscription, onReady);
    if (lent) room.lent.add(subscription);
    if (last !== null) room.lasts.set(subscription, last);
    this.#onChange();
    return subscription;
  }

  /** How many of the latest events to ask for in a poll. @returns {Record<string, number>} */
  lastsToSend() {
    const asking = this.wanted.flatMap(({ name, last }) => (last === null ? [] : [[name, last]]));
    return Object.fromEntries(asking.slice(0, LASTS_AT_ONCE));
  }

  /** As many cursors as fit. Idle chats are left out first: the server joins them anyway and names their heads. */
  cursorsToSend() {
    const rank = (/** @type {Room} */ room) =>
      !room.name.startsWith("chat:") ? 0 : room.subscriptions.size || (room.head ?? 0) > (room.cursor ?? 0) ? 1 : 2;
    const rooms = this.wanted.sort((a, b) => rank(a) - rank(b));
    /** @type {Cursors} */
    const cursors = {};
    let bytes = 0;
    for (const { name, cursor } of rooms) {
      bytes += byteLength(JSON.stringify([name, cursor])) - 1;
      if (bytes > CURSOR_BYTES) break;
      cursors[name] = cursor;
    }
    return cursors;
  }

  /**
   * Takes in the answer to `auth` or to a poll.
   * @param {{user_id: string | null, epoch: string, unread_count?: number, rooms: Record<string, number>,
   *   refused: string[], starts?: Record<string, number>}} answer
   * @param {Cursors} sent
   * @param {Record<string, number>} [lasts] Likewise sent.
   */
  joined(answer, sent, lasts = {}) {
    const restored = this.epoch !== null && this.epoch !== answer.epoch;
    this.userId = answer.user_id;
    this.epoch = answer.epoch;
    // An earlier poll may have joined rooms that this answer knows nothing of.
    for (const room of this.all.values()) room.stream = null;
    const stale = [];
    for (const [name, head] of Object.entries(answer.rooms)) {
      const room = Object.assign(this.named(name), { stream: sent[name] ?? head, resetExpected: false });
      // A chat that still waits for its start keeps the head it was first seen at.
      if (room.head === null || room.seq !== null || restored) room.head = head;
      if (restored && room.cursor !== null) stale.push(room);
      if (!name.startsWith("chat:")) room.start(head);
    }
    // Reset here and not on the server's word, or a drop before it would pair old cursors with the new epoch.
    for (const room of stale) {
      this.deliver({ event: "room:reset", room: room.name, data: { room: room.name, seq: room.head } });
      room.resetExpected = true;
    }
    for (const [name, start] of Object.entries(answer.starts ?? {})) {
      const room = this.named(name);
      room.stream = Math.min(room.stream ?? start, start);
      room.startLast(answer.rooms[name], lasts[name], start);
    }
    for (const room of answer.refused) this.refuse(room, "refused");
    // The highest, because a socket's answer may be older than that of the poll before it.
    this.#chatsWaitFor = Math.max(this.#chatsWaitFor ?? 0, answer.rooms[`user:${this.userId}`] ?? 0);
    this.#releaseChats();
    this.#setUnread(answer.unread_count);
    this.#onChange();
  }

  /**
   * After the poll that opens a link through another tab, only the rooms that this one relays go on by themselves.
   * @param {{rooms: Record<string, number>, relayed: string[]}} greeting
   */
  relayed({ rooms: heads, relayed }) {
    const live = new Set(relayed);
    for (const room of this.all.values()) room.stream = live.has(room.name) ? (heads[room.name] ?? room.stream) : null;
    this.#onChange();
  }

  #releaseChats() {
    const user = this.all.get(`user:${this.userId}`);
    if (this.#chatsWaitFor === null || (user?.seq ?? 0) < this.#chatsWaitFor) return;
    this.#chatsWaitFor = null;
    for (const room of this.all.values()) if (room.head !== null) room.start(room.head);
    this.#onChange();
  }

  /** @param {Frame} frame */
  deliver(frame) {
    const { event, data, room: name, seq } = frame;
    if (event === "notifications:pending") {
      // A poll and a socket that start together both bring it.
      if (this.#hadPending) return;
      this.#hadPending = true;
      this.#onReceipt(this.named(`user:${this.userId}`));
    }
    if (name === undefined) return this.#announce(frame);
    const room = seq !== undefined && isOwn(name) ? this.named(name) : this.all.get(name);
    if (!room) return;
    if (seq !== undefined) return this.#advance(room, frame, seq);

    if (event === "room:subscribed") {
      const { after = null, last = null } = room.asked ?? {};
      room.stream = Math.min(after ?? data.seq, data.start ?? Infinity);
      room.asked = null;
      room.start(data.seq);
      if (last !== null) room.startLast(data.seq, last, data.start ?? data.seq);
      room.settle();
      this.#onChange();
    } else if (event === "room:reset") {
      const known = room.resetExpected && room.seq === data.seq;
      Object.assign(room, { stream: data.seq, head: data.seq, asked: null, resetExpected: false });
      if (known) return;
      for (const reader of room.readers) reader.seq = data.seq;
      this.unacked.delete(room);
      if (name.startsWith("user:")) this.#chatsWaitFor &&= data.seq;
      this.#releaseChats();
    } else if (event === "room:viewers") {
      // Each poll brings them, changed or not.
      if (JSON.stringify(data) === JSON.stringify(room.viewers?.data)) return;
      room.viewers = frame;
      for (const reader of room.subscriptions) reader.viewers = data;
    } else if (event === "room:unsubscribed") {
      // While not joined, this is the echo of an earlier `unsubscribe:room`.
      if (room.stream !== null) this.refuse(name, data.reason);
      return;
    }
    this.#publish(frame, room);
  }

  /**
   * Gives a stored event to exactly those who wait for its `seq`. That drops repeats, and a gap leaves the
   * room `behind`, which restarts its stream.
   * @param {Room} room @param {Frame} frame @param {number} seq
   */
  #advance(room, frame, seq) {
    if (room.stream === null && !room.own) return;
    room.stream = seq;
    const readers = [...room.subscriptions].filter((subscription) => subscription.seq === seq - 1);
    for (const reader of readers) reader.seq = seq;
    const [next, personal] = [room.seq === seq - 1, room.name.startsWith("user:")];
    if (next) {
      room.seq = seq;
      this.#onReceipt(room);
      if (personal) this.#followChats(frame);
    }
    // A count up to the head is older than the one given on joining. Beyond it, even a repeat's is newer.
    if (personal && seq > (room.head ?? 0) && /^notifications?(:|$)/.test(frame.event)) {
      room.head = seq;
      this.#setUnread(frame.data.unread_count);
    }
    if (next && room.wantedHere) this.#announce(frame);
    for (const reader of readers) if (room.subscriptions.has(reader)) this.#give(frame, room, reader);
    if (room.behind) this.#onChange();
  }

  /** @param {Frame} frame The next event of the user's room. */
  #followChats({ event, data }) {
    if (event === "chat:added") {
      const chat = this.named(data.room);
      chat.start(data.seq);
      chat.stream ??= data.seq;
      this.#onChange();
    }
    this.#releaseChats();
  }

  /** @param {string} name @param {string} reason */
  refuse(name, reason) {
    const room = this.all.get(name);
    if (!room) return;
    this.all.delete(name);
    this.unacked.delete(room);
    this.#publish({ event: "room:unsubscribed", room: name, data: { room: name, reason } }, room);
    for (const subscription of room.subscriptions) room.remove(subscription);
  }

  /** @param {Frame} frame @param {Room} room */
  #publish(frame, room) {
    const readers = [...room.subscriptions];
    if (room.wantedHere || readers.length === 0) this.#announce(frame);
    for (const reader of readers) this.#give(frame, room, reader);
  }

  /** Tells the client's own listeners. @param {Frame} frame */
  #announce(frame) {
    if (frame.origin === this.#client.origin) return;
    // A backend may name a room's event "state". It must not pass for the client's own.
    this.#client.emit(frame, CLIENT_EVENTS.has(frame.event) ? ["*"] : undefined);
  }

  /**
   * A page has already shown a change of its own, unless the event is among the latest that it has asked for.
   * @param {Frame} frame @param {Room} room @param {Subscription} reader
   */
  #give(frame, room, reader) {
    const isHistory = (frame.seq ?? Infinity) <= (room.history.get(reader) ?? 0);
    if (frame.origin !== this.#client.origin || isHistory || room.lent.has(reader)) reader.emit(frame);
  }

  /** @param {unknown} count */
  #setUnread(count) {
    if (typeof count !== "number" || count === this.unreadCount) return;
    this.unreadCount = count;
    this.#client.emit({ event: "unread", data: count }, ["unread"]);
  }
}

/** @typedef {{socket?: WebSocket, cursors: Cursors, heard: boolean, opening: Frame[] | null}} Link */

const CLOSING = 2; // a WebSocket's `readyState`
const FRAME_BYTES = 64 * 1024;
const WAKE_PING_GAP = 1000; // a flapping network must not use up the pings that five devices share

/** One WebSocket at a time: its opening, its commands and its heartbeat. It never reconnects by itself. */
class Socket {
  /** @type {Link | null} The socket, open or being tried. Compare it after a wait, since it may be a new one. */
  link = null;

  #client;
  #url;
  #timing;
  #timers;
  #api;
  #hooks;
  /** @type {Map<string, {resolve: (data: any) => void, reject: (error: BelfryError) => void}>} */
  #requests = new Map();
  #lastId = 0;
  #heartbeat = { interval: 25_000, timeout: 5000 };
  #pingedAt = -Infinity;

  /**
   * @param {{client: Belfry, url: string, timing: typeof TIMING, timers: Timers, api: Api}} parts
   * @param {object} hooks
   * @param {() => {cursors: Cursors}} hooks.authData What `auth` carries besides the token.
   * @param {(frame: Frame, link: Link) => void} hooks.onConnected
   * @param {(frame: Frame) => void} hooks.onOpened Called with `connected` again, after its opening frames.
   * @param {(frame: Frame) => void} hooks.onFrame
   * @param {(error: BelfryError) => void} hooks.onError Hears of an error that answers no command.
   * @param {(error: BelfryError) => void} hooks.onLost Must call `hangUp`.
   */
  constructor({ client, url, timing, timers, api }, hooks) {
    this.#client = client;
    this.#url = `ws${url.slice(4)}/ws`;
    this.#timing = timing;
    this.#timers = timers;
    this.#api = api;
    this.#hooks = hooks;
  }

  /** @param {() => Promise<((url: string) => any) | null>} choose Gives what makes a WebSocket or its like, or null for no link. */
  async open(choose) {
    /** @type {Link} */
    const link = (this.link = { cursors: {}, heard: false, opening: [] });
    const lost = (/** @type {BelfryError} */ error) => this.link === link && this.#hooks.onLost(error);
    this.#expectOpening();
    try {
      const token = await this.#api.token();
      const dial = this.link === link && (await choose());
      if (this.link !== link) return;
      if (!dial) return this.hangUp();
      const socket = (link.socket = /** @type {WebSocket} */ (dial(this.#url)));
      socket.onopen = () => {
        if (this.link !== link) return;
        const data = { token, ...this.#hooks.authData() };
        link.cursors = data.cursors;
        socket.send(JSON.stringify({ event: "auth", data }));
      };
      socket.onmessage = ({ data }) => {
        if (this.link !== link) return;
        const frame = parse(data);
        if (typeof frame?.event !== "string") return void lost(failure("bad_frame", "The server sent no frame."));
        link.heard = true;
        this.#receive(frame, link);
        if (this.link === link && this.#client.state === "connected") this.#expectLife();
      };
      // Some implementations report a failed handshake by `error` alone. A close code, if any, follows at once.
      socket.onerror = () => setTimeout(() => lost(failure("connection_lost", "The socket failed.")));
      socket.onclose = ({ code }) =>
        lost(new BelfryError({ code: "connection_lost", message: `The socket closed (${code}).`, close_code: code }));
    } catch (error) {
      lost(asError(error));
    }
  }

  hangUp() {
    const socket = this.link?.socket;
    this.link = null;
    this.#timers.cancel("silence", "probe", "wake");
    socket?.close();
    const error = failure("connection_lost", "The socket closed before the answer came.");
    for (const request of this.#requests.values()) request.reject(error);
  }

  /** @param {Frame} frame */
  write(frame) {
    const text = JSON.stringify(frame);
    if (text.length > FRAME_BYTES / 3 && byteLength(text) > FRAME_BYTES) {
      throw new BelfryError({ status: 413, code: "frame_too_large", message: "A frame holds at most 64 KB." });
    }
    // A socket that is closing would drop the frame too, with an error in the page's console.
    const socket = this.link?.socket;
    if (socket && !(socket.readyState >= CLOSING)) socket.send(text);
  }

  /** @param {string} event @param {object} data @returns {Promise<any>} */
  request(event, data) {
    const id = String(++this.#lastId);
    this.write({ event, data, id });
    return new Promise((resolve, reject) => {
      this.#requests.set(id, { resolve, reject });
      this.#timers.set(id, this.#timing.request, () => reject(failure("timeout", `No answer to ${event} in time.`)));
    }).finally(() => {
      this.#requests.delete(id);
      this.#timers.cancel(id);
    });
  }

  probeSoon() {
    this.#timers.set("wake", Math.max(this.#pingedAt + WAKE_PING_GAP - Date.now(), 0), () => this.#probe());
  }

  /** @param {Frame} frame @param {Link} link */
  #receive(frame, link) {
    const { event, data } = frame;
    if (event === "ping") return this.write({ event: "pong", data: {} });
    if (event === "pong") return;
    if (event !== "ok" && event !== "error") {
      return link.opening ? this.#gather(frame, link, link.opening) : this.#hooks.onFrame(frame);
    }
    const request = this.#requests.get(frame.id ?? "");
    if (event === "ok") return request?.resolve(data);
    const error = new BelfryError(data);
    request?.reject(error);
    if (error.closeCode) this.#hooks.onLost(error);
    else if (!frame.id) this.#hooks.onError(error);
  }

  /**
   * Takes in `connected` and its opening frames all together or not at all. No cursor brings those frames
   * again, and `notifications:pending` comes only to a client that has no cursor yet.
   * @param {Frame} frame @param {Link} link @param {Frame[]} opening
   */
  #gather(frame, link, opening) {
    if (opening.length === 0 && frame.event !== "connected") return;
    opening.push(frame);
    const [connected] = opening;
    if (opening.length <= (connected.data.opening_frames ?? 0)) return this.#expectOpening();
    link.opening = null;
    this.#heartbeat = { interval: connected.data.ping_interval * 1000, timeout: connected.data.ping_timeout * 1000 };
    this.#hooks.onConnected(connected, link);
    for (const next of opening.slice(1)) if (this.link === link) this.#hooks.onFrame(next);
    if (this.link === link) this.#hooks.onOpened(connected);
  }

  #expectOpening() {
    const late = () => this.#hooks.onLost(failure("timeout", "Connecting took too long."));
    this.#timers.set("silence", this.#timing.attempt, late);
  }

  #expectLife() {
    this.#timers.cancel("probe");
    this.#timers.set("silence", this.#heartbeat.interval + this.#heartbeat.timeout, () => this.#probe());
  }

  /** Asks before giving up on a quiet link: a sleeping tab's timers fire late, and prove nothing. */
  #probe() {
    if (this.#timers.has("probe")) return;
    this.#client.send("ping");
    this.#pingedAt = Date.now();
    const silent = () => this.#hooks.onLost(failure("timeout", "The server went silent."));
    this.#timers.set("probe", this.#heartbeat.timeout, silent);
  }
}

/** @typedef {{client: Belfry, timing: typeof TIMING, timers: Timers, rooms: Rooms}} RelayParts */
/** @typedef {{channel: BroadcastChannel, origin: string, subscriptions: Map<string, Subscription>, heard: boolean}} Tab */

const ROLL_CALL = 30_000;

/**
 * Plays the server for the other tabs, in the tab that holds the socket. Each room that one of them joins is one more
 * subscription here, with a cursor of its own. All other commands go on to the server.
 */
class Relay {
  #client;
  #timers;
  #rooms;
  /** @type {Set<Tab>} */
  #tabs = new Set();
  /** @type {object | null} Null until the socket has connected. */
  #greeting = null;

  /** @param {RelayParts} parts */
  constructor({ client, timers, rooms }) {
    this.#client = client;
    this.#timers = timers;
    this.#rooms = rooms;
  }

  get inUse() {
    return this.#tabs.size > 0;
  }

  /** @param {object} greeting */
  open(greeting) {
    this.#greeting = greeting;
    for (const tab of this.#tabs) this.#welcome(tab);
  }

  /** @param {BroadcastChannel} channel The tab's own. @param {string} origin */
  admit(channel, origin) {
    const tab = { channel, origin, subscriptions: new Map(), heard: true };
    this.#tabs.add(tab);
    channel.onmessage = ({ data: { frame } }) => {
      tab.heard = true;
      if (frame) this.#serve(tab, frame);
      else this.#drop(tab);
    };
    if (this.#greeting) this.#welcome(tab);
    else channel.postMessage({ wait: true });
    if (!this.#timers.has("roll call")) this.#timers.set("roll call", ROLL_CALL, () => this.#callRoll());
  }

  /** Passes on what the server sends to every socket of the user. @param {Frame} frame */
  pass(frame) {
    const { room, event } = frame;
    if (!this.#greeting || event === "room:subscribed" || (room !== undefined && !isOwn(room))) return;
    for (const tab of this.#tabs) if (!tab.subscriptions.has(room ?? "")) this.#say(tab, frame);
  }

  /**
   * Sends a client event. The server leaves out the socket that it came from, so the tabs on it are told here.
   * @param {{room: string, event: string, data?: object}} given @param {string} origin The sender's.
   */
  async publish(given, origin) {
    const answer = await this.#client.request("room:publish", given);
    const { room, event, data = {} } = given;
    this.#rooms.deliver({ event: "room:client", room, origin, data: { room, event, from: this.#client.userId, data } });
    return answer;
  }

  close() {
    this.#timers.cancel("roll call");
    for (const tab of this.#tabs) this.#drop(tab);
  }

  /** @param {Tab} tab */
  #welcome({ channel }) {
    const relayed = [...this.#rooms.all.values()].filter((room) => room.own && room.stream !== null);
    channel.postMessage({ welcome: { ...this.#greeting, relayed: relayed.map((room) => room.name) } });
  }

  /** @param {Tab} tab @param {Frame} frame */
  #say(tab, frame) {
    if (this.#tabs.has(tab)) tab.channel.postMessage({ frame });
  }

  /** @param {Tab} tab @param {Frame} frame */
  async #serve(tab, { event, data, id }) {
    try {
      let answer = {};
      if (event === "ping") this.#say(tab, { event: "pong", data: {} });
      else if (event === "wake") this.#client.wake();
      else if (event === "subscribe:room") return this.#subscribe(tab, data, id);
      else if (event === "unsubscribe:room") this.#unsubscribe(tab, data.room);
      else if (event === "room:publish") answer = await this.publish(data, tab.origin);
      else if (event !== "pong") answer = await this.#client.request(event, data);
      if (id) this.#say(tab, { event: "ok", id, data: answer });
    } catch (cause) {
      const { status, code, message, fields, retryAfter: retry_after } = asError(cause);
      if (id || status) this.#say(tab, { event: "error", id, data: { status, code, message, fields, retry_after } });
    }
  }

  /** @param {Tab} tab @param {{room: string, after?: number, last?: number}} asked @param {string} [id] */
  #subscribe(tab, { room: name, after, last }, id) {
    const room = this.#rooms.named(name);
    const subscription = this.#rooms.follow(name, last === undefined ? { after, lent: true } : { last, lent: true });
    tab.subscriptions.get(name)?.close();
    tab.subscriptions.set(name, subscription);
    let confirmed = false;
    subscription.on("*", (data, frame) => {
      const ended = frame.event === "room:unsubscribed";
      if (ended) tab.subscriptions.delete(name);
      if (ended && !confirmed) {
        this.#say(tab, { event: "error", id, data: { status: 404, code: data.reason, message: "The room was refused." } });
      } else if (frame.event !== "room:subscribed") this.#say(tab, frame);
    });
    room.whenReady(subscription, () => {
      confirmed = true;
      const start = subscription.seq ?? 0;
      const seq = room.history.get(subscription) ?? room.seq ?? start;
      const data = { room: name, seq, start: last === undefined ? undefined : start };
      subscription.seq = Math.min(start, after ?? start);
      this.#say(tab, { event: "room:subscribed", room: name, data });
      this.#say(tab, { event: "ok", id, data });
    });
  }

  /** @param {Tab} tab @param {string} room */
  #unsubscribe(tab, room) {
    tab.subscriptions.get(room)?.close();
    tab.subscriptions.delete(room);
  }

  /** Lets go of the rooms of a tab that has crashed or is frozen. */
  #callRoll() {
    for (const tab of this.#tabs) {
      if (!tab.heard) this.#drop(tab);
      tab.heard = false;
      this.#say(tab, { event: "ping", data: {} });
    }
    if (this.inUse) this.#timers.set("roll call", ROLL_CALL, () => this.#callRoll());
  }

  /** @param {Tab} tab */
  #drop(tab) {
    this.#tabs.delete(tab);
    for (const subscription of tab.subscriptions.values()) subscription.close();
    tab.channel.postMessage({ dropped: true });
    tab.channel.close();
  }
}

/**
 * Stands in for a WebSocket in a tab that uses another tab's. The other end is a `Relay`.
 *
 * It logs in with one poll, so the server checks this tab's own login and sends what it has missed. The relay's
 * frames start before that poll and are kept back until its answer, so none can fall between the two.
 */
class RelayedSocket {
  onopen = () => {};
  /** @type {(message: {data: string}) => void} */
  onmessage = () => {};

  #channel;
  #api;
  #timing;
  #onLost;
  #closed = new AbortController();
  /** @type {any} What the relay has said about its socket. */
  #welcome = null;
  /** @type {Frame[] | null} */
  #keptBack = [];

  /**
   * @param {BroadcastChannel} channel
   * @param {{api: Api, timing: typeof TIMING}} parts
   * @param {(error: BelfryError) => void} onLost
   */
  constructor(channel, { api, timing }, onLost) {
    this.#channel = channel;
    this.#api = api;
    this.#timing = timing;
    this.#onLost = onLost;
    channel.onmessage = ({ data: { frame, welcome, dropped } }) => {
      if (dropped) onLost(failure("connection_lost", "The shared socket has closed."));
      if (frame) this.#keptBack ? this.#keptBack.push(frame) : this.#receive(frame);
      if (!welcome) return;
      this.#welcome = welcome;
      this.onopen();
    };
  }

  /** The token in `auth` never leaves this tab. @param {string} text */
  send(text) {
    const frame = JSON.parse(text);
    if (frame.event !== "auth") this.#channel.postMessage({ frame });
    else if (this.#keptBack) this.#logIn(frame.data).catch((cause) => this.#onLost(asError(cause)));
    else this.#receive({ event: "ok", id: frame.id, data: {} });
  }

  close() {
    if (this.#closed.signal.aborted) return;
    this.#closed.abort();
    this.#channel.postMessage({ dropped: true });
    this.#channel.close();
  }

  /** @param {{cursors: Cursors, epoch?: string}} auth */
  async #logIn({ cursors, epoch }) {
    const { events, ...answer } = await this.#api.call("POST", "/sync", { cursors, epoch }, { signal: this.#closed.signal });
    if (answer.epoch !== this.#welcome.epoch) throw failure("connection_lost", "The database has been restored.");
    const seconds = this.#timing.tab / 1000;
    const link = { ping_interval: seconds, ping_timeout: seconds, expires_in: null, opening_frames: events.length };
    const frames = [{ event: "connected", data: { ...answer, ...this.#welcome, ...link } }, ...events, ...(this.#keptBack ?? [])];
    this.#keptBack = null;
    for (const frame of frames) this.#receive(frame);
  }

  /** @param {Frame} frame */
  #receive(frame) {
    this.onmessage({ data: JSON.stringify(frame) });
  }
}

/**
 * Lets the tabs of one user on one server share a socket, by choosing the one that holds it.
 *
 * The holder has a Web Lock for as long as it has the socket, so the others learn of its end even after a crash. A
 * frozen tab keeps its lock. So the lock's name ends in a number, its term, and the highest term counts: of all the
 * tabs that try to take over from a silent one, exactly one gets the next term.
 */
class Tabs {
  /** @type {Relay | null} Set while this tab holds the socket. */
  relay = null;
  /** Whether this tab's link goes through another tab. */
  following = false;
  /** Whether this tab shares nothing. */
  alone = false;

  #parts;
  #hooks;
  #prefix;
  /** @type {BroadcastChannel | null} All of the user's tabs listen to it. */
  #channel = null;
  #link = new AbortController();
  /** The term that this tab holds, or 0. */
  #term = 0;
  /** The lock of the holder that this tab has followed last, and the lock of one that is not worth following. */
  #followed = "";
  #givenUp = "";

  /** Guests have no limit of sockets, and a server that renders pages has no tabs. @param {Options} options */
  static canShare({ share = true, guest, WebSocket }) {
    const isBrowser = globalThis.document && globalThis.BroadcastChannel && globalThis.navigator?.locks;
    return Boolean(share && !guest && WebSocket && isBrowser);
  }

  /**
   * @param {RelayParts & {url: string, api: Api}} parts
   * @param {Options} options
   * @param {object} hooks
   * @param {(error: BelfryError) => void} hooks.onLost Hears why the link, or the socket behind it, has ended.
   * @param {() => void} hooks.onLeft Hears that the holder has given up a socket that was sound.
   * @param {() => void} hooks.onOffer Hears that another tab has a socket.
   */
  constructor(parts, { token, ack }, hooks) {
    this.#parts = parts;
    this.#hooks = hooks;
    // The number is that of the messages between tabs, so that tabs of different releases keep apart if they change.
    this.#prefix = `belfry/1/${JSON.stringify([parts.url, Boolean(token), ack !== false])}`;
  }

  /** Whether another tab uses the same socket. */
  get shared() {
    return this.following || Boolean(this.relay?.inUse);
  }

  /**
   * Gives a link through the tab that holds the socket, or null if there is no such tab.
   * @param {boolean} mayHold Whether this tab then becomes the holder, and will open a socket.
   */
  async find(mayHold) {
    const { signal } = (this.#link = new AbortController());
    const { api } = this.#parts;
    if (this.alone) return null;
    if (api.userId === null) {
      // A page that may use no storage may use no locks either.
      const locks = await this.#held(this.#prefix).catch(() => null);
      // With no other tab there is nothing to choose, and the socket itself says who the user is.
      if (!locks || (locks.length === 0 && (await this.#lock(this.#prefix, signal)))) return null;
      await api.identify();
    }
    for (;;) {
      const latest = await this.#latest().catch(() => null);
      signal.throwIfAborted();
      if (!latest) return null;
      this.#listen();
      if (latest.id && latest.id !== this.#givenUp) return this.#follow(latest, signal);
      if (!mayHold || (await this.#hold(latest.term + 1, signal))) return null;
    }
  }

  /** Offers this tab's own socket to the others. @param {object} greeting What each of them is told about it. */
  async offer(greeting) {
    const { signal } = this.#link;
    while (!this.alone && !this.relay && !signal.aborted) {
      const latest = await this.#latest().catch(() => null);
      if (!latest || signal.aborted) return;
      this.#listen();
      await this.#hold(latest.term + 1, signal);
    }
    if (signal.aborted || !this.relay) return;
    this.relay.open(greeting);
    this.#channel?.postMessage({ offered: true });
  }

  /** Stops waiting for the holder that this tab follows. The next `find` takes over from it. */
  giveUp() {
    if (this.following) this.#givenUp = this.#followed;
  }

  /** Tells the others that this tab gives up its socket. @param {BelfryError} [error] A reason that holds for them too. */
  leave(error) {
    if (!this.relay) return;
    const reason = error && { code: error.code, message: error.message, status: error.status, close_code: error.closeCode };
    this.#channel?.postMessage({ left: this.#parts.client.connectionId, reason });
  }

  hangUp() {
    this.#link.abort();
    this.relay?.close();
    this.relay = null;
    this.following = false;
    this.#term = 0;
  }

  stop() {
    this.#channel?.close();
    this.#channel = null;
    this.alone = false;
  }

  /** Names the user too, so that no tab ever listens where another user's frames go. */
  get #name() {
    return `${this.#prefix}/${JSON.stringify(this.#parts.api.userId)}/`;
  }

  #listen() {
    if (this.#channel) return;
    this.#channel = new BroadcastChannel(this.#name);
    this.#channel.onmessage = ({ data }) => {
      if (data.joining && data.term === this.#term) {
        this.relay?.admit(new BroadcastChannel(this.#name + data.joining), data.origin);
      } else if (this.relay) {
        if (data.taken > this.#term) this.#hooks.onLost(failure("connection_lost", "Another tab has taken over."));
      } else if (data.left && data.left === this.#parts.client.connectionId) {
        this.#givenUp = this.#followed;
        if (data.reason) this.#hooks.onLost(new BelfryError(data.reason));
        else this.#hooks.onLeft();
      } else if (data.offered) this.#hooks.onOffer();
    };
  }

  /** @param {string} prefix */
  async #held(prefix) {
    const { held = [] } = await navigator.locks.query();
    return held.filter(({ name }) => name?.startsWith(prefix));
  }

  async #latest() {
    const prefix = this.#name;
    const locks = (await this.#held(prefix)).map(({ name = "", mode, clientId }) => ({
      term: Number(name.slice(prefix.length)),
      // A tab that waits for the holder's end has the lock for a moment, as a shared one.
      id: mode === "exclusive" ? `${name} ${clientId}` : "",
    }));
    return locks.reduce((latest, lock) => (lock.term > latest.term ? lock : latest), { term: 0, id: "" });
  }

  /** Takes a lock if it is free, until the signal. @param {string} name @param {AbortSignal} signal @returns {Promise<boolean>} */
  #lock(name, signal) {
    return new Promise((resolve, reject) => {
      const keep = (/** @type {Lock | null} */ lock) => {
        resolve(lock !== null && !signal.aborted);
        return lock && !signal.aborted && new Promise((release) => signal.addEventListener("abort", release));
      };
      navigator.locks.request(name, { ifAvailable: true }, keep).catch(reject);
    });
  }

  /** @param {number} term @param {AbortSignal} signal */
  async #hold(term, signal) {
    if (!(await this.#lock(this.#name + term, signal)) || signal.aborted) return false;
    this.#term = term;
    this.#givenUp = "";
    this.relay = new Relay(this.#parts);
    this.#channel?.postMessage({ taken: term });
    return true;
  }

  /** @param {{term: number, id: string}} holder @param {AbortSignal} signal */
  #follow({ term, id }, signal) {
    const { client, timers, timing, api } = this.#parts;
    const lost = (/** @type {BelfryError} */ error) => void (signal.aborted || this.#hooks.onLost(error));
    const joining = newId();
    const channel = new BroadcastChannel(this.#name + joining);
    const socket = new RelayedSocket(channel, { api, timing }, lost);
    this.following = true;
    this.#followed = id;
    this.#givenUp = "";

    timers.set("holder", timing.tab, () => {
      this.giveUp();
      lost(failure("connection_lost", "The tab that holds the socket does not answer."));
    });
    channel.addEventListener("message", () => timers.cancel("holder"), { once: true });
    signal.addEventListener("abort", () => {
      timers.cancel("holder");
      socket.close();
    });
    navigator.locks.request(this.#name + term, { mode: "shared", signal }, () => {}).then(
      () => lost(failure("connection_lost", "The tab that held the socket has let go of it.")),
      () => {},
    );
    this.#channel?.postMessage({ joining, term, origin: client.origin });
    return socket;
  }
}

const LONGEST_TIMER = 2 ** 31 - 1;

class Timers {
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

/** @typedef {"closed" | "connecting" | "connected" | "reconnecting" | "polling" | "unauthorized"} State */

const SILENT_TRIES_BEFORE_PROBE = 2;
const TRIES_BEFORE_POLLING = 10;
const [TOKEN_EXPIRED, FIRST_TERMINAL, REPLACED] = [4001, 4500, 4501];

/** One user's or guest's connection. It chooses between the socket and polling, and decides when to try again. */
class Belfry extends Emitter {
  /** @type {string | null} */
  connectionId = null;
  /** Give it to your backend, to publish a change that this page has shown already. Its listeners are then not told. */
  origin = newId();

  #url;
  #options;
  #timing;
  #timers = new Timers();
  #api;
  #rooms;
  #acks;
  #socket;
  #poller;
  #joiner;
  #renewal;
  #publisher;
  /** @type {Tabs | null} */
  #tabs = null;
  /** Whether a newer device has taken its place. It then opens no socket, which would displace another in turn. */
  #displaced = false;
  /** @type {State} */
  #state = "closed";
  /** @type {AbortController | null} Set from `connect` until the client stops. */
  #running = null;
  #failures = 0;
  #silentFailures = 0;

  /** @param {Options} [options] */
  constructor(options = {}) {
    super();
    const address = new URL(options.url ?? "/", globalThis.location?.href);
    if (!/^https?:$/.test(address.protocol)) throw new TypeError("url must start with http:// or https://.");
    if (options.guest && options.token) throw new TypeError("A guest has no token.");
    const url = (this.#url = address.origin + address.pathname.replace(/\/$/, ""));
    this.#options = { WebSocket: globalThis.WebSocket, ...options };
    this.#timing = { ...TIMING, ...options.timing };

    const onChange = () => this.#reconcileSoon();
    const onError = (/** @type {BelfryError} */ error) => this.#announce("error", error);
    const onLost = (/** @type {BelfryError} */ error) => this.#lost(error);
    const onUnauthorized = (/** @type {BelfryError} */ error) => void (this.#running && this.#stop("unauthorized", error));

    this.#api = new Api(url, options, this.#timing.request, { onError, onUserChanged: onUnauthorized });
    this.#rooms = new Rooms(this, options.epoch ?? null, {
      onChange,
      onReceipt: (room) => this.#options.ack === false || this.#acks.add(room),
    });
    const parts = { client: this, url, timing: this.#timing, timers: this.#timers, api: this.#api, rooms: this.#rooms };
    this.#acks = new Acks(parts);
    this.#publisher = new Publisher(parts, (command) => this.#publish(command));
    if (Tabs.canShare(this.#options)) {
      this.#tabs = new Tabs(parts, options, { onLost, onLeft: () => this.#reconnect(), onOffer: () => this.#openIfIdle() });
    }
    this.#socket = new Socket(parts, {
      authData: () => this.#authData(),
      onConnected: (frame, link) => this.#connected(frame, link),
      onOpened: (frame) => this.#opened(frame),
      onFrame: (frame) => {
        this.#tabs?.relay?.pass(frame);
        this.#rooms.deliver(frame);
      },
      onError,
      onLost,
    });
    this.#poller = new Poller(
      { ...parts, acks: this.#acks },
      { onAnswer: () => this.#polled(), onState: (state) => this.#setState(state), onError, onUnauthorized, onIdle: onChange },
    );
    this.#joiner = new Joiner(
      { ...parts, socket: this.#socket, poller: this.#poller },
      { onFull: (room) => room.wantedHere && this.#goAlone(), onChange, onLost },
    );
    this.#renewal = new Renewal({ ...parts, socket: this.#socket }, { onSignedOut: onUnauthorized });

    for (const [name, seq] of Object.entries(options.cursors ?? {})) {
      checkPosition(name, seq);
      Object.assign(this.#rooms.named(name), { seq, pinned: true });
    }
  }

  /** @returns {State} */
  get state() {
    return this.#state;
  }

  /** Null until the client has connected or polled, and for a guest. @returns {string | null} */
  get userId() {
    return this.#rooms.userId;
  }

  /** Where Belfry is served, without a last slash. @returns {string} */
  get url() {
    return this.#url;
  }

  /** @returns {number | null} */
  get unreadCount() {
    return this.#rooms.unreadCount;
  }

  /** Names the history that `cursors` belong to. @returns {string | null} */
  get epoch() {
    return this.#rooms.epoch;
  }

  /** The last `seq` seen in each room. Save it with `epoch` to go on later. @returns {Cursors} */
  get cursors() {
    return Object.fromEntries(this.#rooms.wanted.filter((room) => room.wantedHere).map((room) => [room.name, room.seq]));
  }

  /** Connects, and stays connected until `close` or a terminal code. After either, it goes on from its cursors. */
  connect() {
    if (this.#running) return this;
    const { signal } = (this.#running = new AbortController());
    this.#watchPage(signal);
    this.#failures = this.#silentFailures = 0;
    this.#open();
    this.#setState("connecting");
    return this;
  }

  /** Opens a socket again if a newer device took this one's place. Browsers call it by themselves, on every focus. */
  resume() {
    if (!this.#displaced) return;
    this.#displaced = false;
    this.#hangUp();
    this.#open();
  }

  /** Tries at once instead of waiting, or checks that the socket is alive. Browsers call it by themselves. */
  wake() {
    if (!this.#running) return;
    if (this.#state === "connected" && this.#tabs?.following) {
      this.send("wake");
      this.#renewal.recheck();
    }
    if (this.#state === "connected") return this.#socket.probeSoon();
    this.#openIfIdle();
    if (this.#poller.active) this.#poller.poll();
  }

  close() {
    this.#acks.send();
    this.#stop("closed");
  }

  /**
   * Follows a room: from now, from `after` even if the client is already past it, or with its `last` few events.
   * @param {string} name
   * @param {{after?: number | null, last?: number | null}} [options]
   * @returns {Subscription}
   */
  subscribe(name, { after, last } = {}) {
    return this.#rooms.follow(name, { after, last }, (event, data) => {
      if (this.#state === "connected") this.#publisher.publish(name, event, data);
      return this.#state === "connected";
    });
  }

  /**
   * Sends a command and resolves with the data of its `ok`. Rejects with a `BelfryError`: the server's, or
   * `no_socket` (nothing was sent), `connection_lost` or `timeout` (it may have been carried out).
   * @param {string} event
   * @param {object} [data]
   * @returns {Promise<any>}
   */
  async request(event, data = {}) {
    if (this.#state !== "connected") {
      throw failure("no_socket", `There is no socket (${this.#state}). Use the REST API, or try again later.`);
    }
    return this.#socket.request(event, data);
  }

  /**
   * Sends a command that needs no answer, such as `typing`.
   * @param {string} event
   * @param {object} [data]
   * @returns {boolean} False when there is no socket.
   */
  send(event, data = {}) {
    if (this.#state !== "connected") return false;
    this.#socket.write({ event, data });
    return true;
  }

  /**
   * Calls the REST API as this user, renewing an expired token. Rejects with a `BelfryError`.
   * @param {string} method
   * @param {string} path A path under /api/v1, such as "/chats", or a list's `next` address.
   * @param {object} [body] Sent as JSON, unless it is `FormData`.
   * @param {CallOptions} [options]
   * @returns {Promise<any>}
   */
  api(method, path, body, options = {}) {
    return this.#api.call(method, path, body, options);
  }

  #open() {
    const { WebSocket } = this.#options;
    if (!WebSocket) return this.#startPolling();
    this.#timers.cancel("retry");
    const mayOpen = !this.#displaced;
    if (!mayOpen && !this.#tabs) return;
    this.#socket.open(async () => {
      const relayed = await this.#tabs?.find(mayOpen);
      if (relayed) return () => relayed;
      return mayOpen ? (url) => new WebSocket(url) : null;
    });
  }

  #openIfIdle() {
    if (!this.#socket.link) this.#open();
  }

  /** @param {AbortSignal} signal */
  #watchPage(signal) {
    /** @param {EventTarget | undefined} target @param {string[]} events @param {() => void} listener */
    const on = (target, events, listener) => events.forEach((event) => target?.addEventListener?.(event, listener, { signal }));
    const { document } = globalThis;
    on(globalThis, ["online", "offline", "pageshow"], () => this.wake());
    const comeBack = () => {
      this.#renewal.askWhoIsSignedIn();
      this.resume();
    };
    on(globalThis, ["focus"], comeBack);
    on(document, ["resume"], () => this.wake());
    on(document, ["visibilitychange"], () => {
      if (document.hidden) return;
      comeBack();
      this.wake();
    });
    const stepAside = () => {
      if (!this.#tabs?.shared && !this.#tabs?.relay) return;
      this.#acks.send();
      this.#tabs.leave();
      this.#lost(failure("connection_lost", "The page has stopped running."));
    };
    on(globalThis, ["pagehide"], stepAside);
    on(document, ["freeze"], stepAside);
  }

  /** @param {{room: string, event: string, data: object}} command */
  #publish(command) {
    const relay = this.#tabs?.relay;
    if (!relay?.inUse) return void this.send("room:publish", command);
    relay.publish(command, this.origin).catch((error) => error.status && this.#announce("error", error));
  }

  /** Takes a socket of its own, if the shared one has no place for this tab's rooms. */
  #goAlone() {
    if (!this.#tabs?.shared) return false;
    this.#tabs.alone = true;
    this.#tabs.leave();
    this.connectionId = null;
    this.#reconnect();
    return true;
  }

  #authData() {
    const { device, platform } = this.#options;
    const [epoch, replaces] = [this.epoch ?? undefined, this.connectionId ?? undefined];
    return { guest: this.#api.guest, cursors: this.#rooms.cursorsToSend(), epoch, replaces, device, platform };
  }

  /** @param {Frame} frame @param {Link} link */
  #connected(frame, link) {
    const { data } = frame;
    const changed = this.#api.changeOfUser(data.user_id);
    if (changed) return this.#stop("unauthorized", changed);
    this.connectionId = data.connection_id;
    this.#failures = this.#silentFailures = 0;
    this.#displaced = false;
    this.#acks.paused = Boolean(data.relayed);
    this.#poller.stop();
    if (data.relayed) this.#renewal.watch();
    else this.#renewal.schedule(data.expires_in);
    this.#rooms.joined(data, link.cursors);
    if (this.#socket.link === link) this.#setState("connected");
    if (this.#socket.link === link) this.emit(frame);
    this.#acks.send();
  }

  /** @param {Frame} connected */
  #opened({ data }) {
    if (data.relayed) this.#rooms.relayed(data);
    else this.#tabs?.offer({ connection_id: data.connection_id, epoch: data.epoch });
  }

  #hangUp() {
    this.#socket.hangUp();
    this.#tabs?.hangUp();
    this.#timers.cancel("recheck");
    this.#publisher.clear();
    if (this.#state !== "connected") return;
    for (const room of this.#rooms.all.values()) room.stream = room.asked = null;
    this.#acks.repeatRecent();
  }

  #reconnect() {
    this.#hangUp();
    this.#open();
    if (!this.#poller.active) this.#setState("reconnecting");
  }

  /** @param {BelfryError} error */
  #lost(error) {
    const code = error.closeCode ?? 0;
    // These two are meant for the whole browser. After any other end, each tab finds out for itself.
    if (code === REPLACED || error.code === "disconnected") this.#tabs?.leave(error);
    if (code === REPLACED) return this.#displace(error);
    const spent = code === TOKEN_EXPIRED && typeof this.#options.token === "string";
    if (spent || code >= FIRST_TERMINAL || (!code && this.#api.endsLogin(error))) return this.#stop("unauthorized", error);
    if (code === TOKEN_EXPIRED) this.#api.forgetToken();

    const wasConnected = this.#state === "connected";
    if (wasConnected && error.code === "timeout") this.#tabs?.giveUp();
    this.#silentFailures = this.#socket.link?.heard ? 0 : this.#silentFailures + 1;
    this.#hangUp();
    const { retry, retryMax, socketWhilePolling } = this.#timing;
    // The jitter comes after the cap, so that clients stay spread out through a long outage.
    const backoff = Math.min(retry * 2 ** this.#failures, retryMax) * (1 - Math.random() / 2);
    const wait = (error.retryAfter ?? 0) * 1000 + (this.#poller.active ? socketWhilePolling : backoff);
    this.#timers.set("retry", wait, () => this.#open());
    this.#failures += 1;
    if (this.#poller.active) return;
    if (this.#failures - Number(wasConnected) >= TRIES_BEFORE_POLLING) this.#startPolling();
    // If HTTP works while sockets get no word through, they are blocked.
    else if (this.#silentFailures >= SILENT_TRIES_BEFORE_PROBE) this.#poller.poll();
    this.#setState("reconnecting");
  }

  /** @param {BelfryError} error */
  #displace(error) {
    this.#hangUp();
    this.#displaced = true;
    this.#startPolling();
    this.#open();
    this.#setState("polling");
    this.#announce("replaced", error);
  }

  /** @param {State} state @param {BelfryError} [error] */
  #stop(state, error) {
    if (error?.code !== "disconnected") this.#tabs?.leave();
    this.#hangUp();
    this.#tabs?.stop();
    this.#displaced = false;
    this.#poller.stop();
    this.#timers.cancelAll();
    this.#running?.abort();
    this.#running = null;
    this.#api.forgetToken();
    this.#setState(state);
    if (error) this.#announce("auth:required", error);
  }

  #startPolling() {
    if (this.#poller.active) return;
    if (!this.#socket.link) this.#timers.set("retry", this.#timing.socketWhilePolling, () => this.#open());
    this.#poller.start();
  }

  #polled() {
    // After an outage, the socket is likely to be back too.
    if (this.#poller.active && this.#state === "reconnecting" && !this.#socket.link) this.#open();
    this.#startPolling();
  }

  #reconcileSoon() {
    if (!this.#running || this.#timers.has("reconcile")) return;
    this.#timers.set("reconcile", 0, () => this.#joiner.reconcile());
  }

  /** @param {string} event @param {unknown} data */
  #announce(event, data) {
    this.emit({ event, data }, [event]);
  }

  /** @param {State} state */
  #setState(state) {
    if (state !== this.#state) this.#announce("state", (this.#state = state));
  }
}

export { Belfry, BelfryError, Subscription, TIMING };
