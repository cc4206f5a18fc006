// The Belfry client: every event of a room once and in order, over a socket or by polling.
// It has no dependencies and runs in browsers and in Node. The manual is docs/reference/client.md.
//
// Generated from static/belfry/client/ by `npm run client`. Make changes there.

const ACKS_AT_ONCE = 250; // thousands of chats catching up must not look like a flood
const ACK_DOUBT = 60_000; // a link may have been dead for this long before it is noticed

/** Tells the server how far this device has got in the user's room and chats. */
class Acks {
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
    if (this.#client.state !== "connected" || this.#rooms.unacked.size === 0) return;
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

/** The user's token, and REST calls made with it. */
class Api {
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

/** @typedef {{event: string, data: any, room?: string, seq?: number, id?: string}} Frame */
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

const SUBSCRIBE_BURST = 4;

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
   * @param {() => void} hooks.reconnect Replaces the socket at once.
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
      if (room.asked) continue;
      if (!room.wanted && (state !== "connected" || room.stream === null)) this.#rooms.all.delete(room.name);
      else if (!room.wanted) work.unshift(room); // leaving first frees places
      else if (room.behind) work.push(room);
    }
    if (work.length === 0 || (state !== "connected" && state !== "polling")) return;

    const { subscribe, rejoin } = this.#timing;
    const now = Date.now();
    const debt = Math.max(this.#restedAt - now, 0);
    const allowed = Math.max(Math.floor(SUBSCRIBE_BURST - debt / subscribe), 0);
    const spend = (/** @type {number} */ count) => (this.#restedAt = now + debt + count * subscribe);
    if (state === "polling") {
      if (this.#poller.busy || !allowed) return;
      spend(1);
      return void this.#poller.poll();
    }
    // Cursors in `auth` are free, so a new socket is much quicker than a long queue of subscribes.
    const joins = work.filter((room) => room.wanted).length;
    if (joins > 0 && work.length > allowed + 1 && !this.#socket.busy && !this.#timers.has("rejoin")) {
      this.#timers.set("rejoin", rejoin, () => this.#hooks.onChange());
      return this.#hooks.reconnect();
    }
    const batch = work.slice(0, allowed);
    spend(batch.length);
    for (const room of batch) this.#change(room);
    const wait = this.#restedAt - now - (SUBSCRIBE_BURST - 1) * subscribe;
    if (work.length > allowed) this.#timers.set("pace", wait, () => this.reconcile());
  }

  /** Joins, rewinds or leaves a room. @param {Room} room */
  async #change(room) {
    const { name, wanted, cursor: after } = room;
    const { link } = this.#socket;
    try {
      if (wanted) {
        room.asked = { after };
        await this.#client.request("subscribe:room", { room: name, after: after ?? undefined });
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
  // A user's five devices share 20 subscribes at once and 2 a second. This is a little under a fifth.
  subscribe: 2600,
  // The least time between two reconnections made to join many rooms at once.
  rejoin: 10_000,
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
    const acked = this.#acks.nextBatch();
    const acks = Object.fromEntries(acked.map((room) => [room.name, room.seq]));
    let wait;
    try {
      const body = { guest: this.#api.guest, cursors, acks, epoch: this.#client.epoch ?? undefined };
      const answer = await this.#client.api("POST", "/sync", body, { signal });
      if (signal.aborted) return;
      if (!Array.isArray(answer?.events)) throw failure("bad_answer", "The answer did not come from Belfry.");
      const changed = this.#rooms.changeOfUser(answer);
      if (changed) throw changed;
      this.#hooks.onAnswer();
      for (const room of acked) this.#rooms.unacked.delete(room);
      this.#rooms.joined(answer, cursors);
      if (!signal.aborted) this.#hooks.onState("polling");
      for (const frame of answer.events) if (!signal.aborted) this.#rooms.deliver(frame);
      this.#delay = this.#timing.poll;
      wait = answer.has_more ? 0 : this.#delay;
    } catch (cause) {
      if (signal.aborted) return;
      const error = asError(cause);
      if (error.status === 401 && !(error.code === "token_expired" && this.#api.renewable)) {
        return this.#hooks.onUnauthorized(error);
      }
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
  #client;
  #timing;
  #timers;
  /** @type {Map<string, object>} Of each room and name, only the latest waits. */
  #waiting = new Map();
  /** When the allowance is whole again. */
  #restedAt = 0;

  /** @param {{client: Belfry, timing: typeof TIMING, timers: Timers}} parts */
  constructor({ client, timing, timers }) {
    this.#client = client;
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
      this.#client.send("room:publish", data);
    }
  }
}

/** Gives an open socket a new token before the old one expires. */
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
      if (error.code === "signed_out") this.#onSignedOut(error);
      else this.#timers.set("renew", this.#timing.attempt, () => this.#renew());
    }
  }
}

/** @typedef {Record<string, number | null>} Cursors */
/** @typedef {{room: string, count: number, users: {id: string, username: string, display_name: string, avatar_url: string | null}[]}} Viewers */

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
   */
  constructor(room, seq, close, publish = () => false) {
    super();
    this.#publish = publish;
    this.room = room;
    /** The last `seq` given to this subscription's listeners. */
    this.seq = seq;
    /** Ends the subscription. The room is left when its last one ends. */
    this.close = close;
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
  /** @type {{after: number | null} | null} A `subscribe:room` that is not confirmed yet. */
  asked = null;
  /** @type {Set<Subscription>} */
  subscriptions = new Set();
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

  /** Whether the stream as it stands would leave someone without an event. */
  get behind() {
    return this.stream === null || this.stream > (this.cursor ?? Infinity);
  }

  /** The server does not repeat the viewers for a room that it has joined already. @param {Subscription} added */
  add(added) {
    this.subscriptions.add(added);
    const { viewers } = this;
    if (!viewers) return;
    added.viewers = viewers.data;
    queueMicrotask(() => this.subscriptions.has(added) && added.emit(viewers));
  }

  /** Gives a position to everyone who has none. @param {number} seq */
  start(seq) {
    for (const reader of [this, ...this.subscriptions]) reader.seq ??= seq;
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

const CURSOR_BYTES = 240 * 1024; // leaves room for the token in the 256 KB of the first frame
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
   * @param {Emitter} client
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
   * The error to stop with if someone else has signed in, perhaps in another tab. Going on would mix two inboxes.
   * @param {{user_id: string | null}} answer
   */
  changeOfUser({ user_id }) {
    if (this.userId === null || this.userId === user_id) return null;
    return new BelfryError({ status: 401, code: "user_changed", message: "Another user is signed in. Make a new client." });
  }

  /**
   * Takes in the answer to `auth` or to a poll.
   * @param {{user_id: string | null, epoch: string, unread_count?: number, rooms: Record<string, number>,
   *   refused: string[]}} answer
   * @param {Cursors} sent
   */
  joined(answer, sent) {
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
    for (const room of answer.refused) this.refuse(room, "refused");
    // The highest, because a socket's answer may be older than that of the poll before it.
    this.#chatsWaitFor = Math.max(this.#chatsWaitFor ?? 0, answer.rooms[`user:${this.userId}`] ?? 0);
    this.#releaseChats();
    this.#setUnread(answer.unread_count);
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
    if (name === undefined) return this.#publish(frame, []);
    const room = seq !== undefined && isOwn(name) ? this.named(name) : this.all.get(name);
    if (!room) return;
    if (seq !== undefined) return this.#advance(room, frame, seq);

    if (event === "room:subscribed") {
      room.stream = room.asked?.after ?? data.seq;
      room.asked = null;
      room.start(data.seq);
      this.#onChange();
    } else if (event === "room:reset") {
      const known = room.resetExpected && room.seq === data.seq;
      Object.assign(room, { stream: data.seq, head: data.seq, asked: null, resetExpected: false });
      if (known) return;
      for (const reader of [room, ...room.subscriptions]) reader.seq = data.seq;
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
    this.#publish(frame, room.subscriptions);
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
    if (next) this.#publish(frame, []);
    for (const reader of readers) if (room.subscriptions.has(reader)) reader.emit(frame);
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
    this.#publish({ event: "room:unsubscribed", room: name, data: { room: name, reason } }, room.subscriptions);
  }

  /** @param {Frame} frame @param {Iterable<Subscription>} subscriptions */
  #publish(frame, subscriptions) {
    const readers = [...subscriptions];
    // A backend may name a room's event "state". It must not pass for the client's own.
    this.#client.emit(frame, CLIENT_EVENTS.has(frame.event) ? ["*"] : undefined);
    for (const reader of readers) reader.emit(frame);
  }

  /** @param {unknown} count */
  #setUnread(count) {
    if (typeof count !== "number" || count === this.unreadCount) return;
    this.unreadCount = count;
    this.#client.emit({ event: "unread", data: count }, ["unread"]);
  }
}

/** @typedef {{socket?: WebSocket, cursors: Cursors, heard: boolean, opening: Frame[] | null}} Link */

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

  /** Whether a command waits for its answer. */
  get busy() {
    return this.#requests.size > 0;
  }

  /** @param {NonNullable<Options["WebSocket"]>} WebSocket */
  async open(WebSocket) {
    /** @type {Link} */
    const link = (this.link = { cursors: {}, heard: false, opening: [] });
    const lost = (/** @type {BelfryError} */ error) => this.link === link && this.#hooks.onLost(error);
    this.#expectOpening();
    try {
      const token = await this.#api.token();
      if (this.link !== link) return;
      const socket = (link.socket = /** @type {WebSocket} */ (new WebSocket(this.#url)));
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
    this.link?.socket?.send(text);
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
    for (const each of opening.slice(1)) if (this.link === link) this.#hooks.onFrame(each);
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

/** @typedef {"closed" | "connecting" | "connected" | "reconnecting" | "polling" | "replaced" | "unauthorized"} State */

const SILENT_TRIES_BEFORE_PROBE = 2;
const TRIES_BEFORE_POLLING = 10;
const [TOKEN_EXPIRED, FIRST_TERMINAL, REPLACED] = [4001, 4500, 4501];

/** One user's or guest's connection. It chooses between the socket and polling, and decides when to try again. */
class Belfry extends Emitter {
  /** @type {string | null} */
  connectionId = null;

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
    const url = address.origin + address.pathname.replace(/\/$/, "");
    this.#options = { WebSocket: globalThis.WebSocket, ...options };
    this.#timing = { ...TIMING, ...options.timing };

    const onChange = () => this.#reconcileSoon();
    const onError = (/** @type {BelfryError} */ error) => this.#announce("error", error);
    const onLost = (/** @type {BelfryError} */ error) => this.#lost(error);
    const onUnauthorized = (/** @type {BelfryError} */ error) => this.#stop("unauthorized", error);

    this.#api = new Api(url, options, this.#timing.request, onError);
    this.#rooms = new Rooms(this, options.epoch ?? null, {
      onChange,
      onReceipt: (room) => this.#options.ack === false || this.#acks.add(room),
    });
    const parts = { client: this, url, timing: this.#timing, timers: this.#timers, api: this.#api, rooms: this.#rooms };
    this.#acks = new Acks(parts);
    this.#publisher = new Publisher(parts);
    this.#socket = new Socket(parts, {
      authData: () => this.#authData(),
      onConnected: (frame, link) => this.#connected(frame, link),
      onFrame: (frame) => this.#rooms.deliver(frame),
      onError,
      onLost,
    });
    this.#poller = new Poller(
      { ...parts, acks: this.#acks },
      { onAnswer: () => this.#polled(), onState: (state) => this.#setState(state), onError, onUnauthorized, onIdle: onChange },
    );
    this.#joiner = new Joiner(
      { ...parts, socket: this.#socket, poller: this.#poller },
      { reconnect: () => this.#reconnect(), onChange, onLost },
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
    return Object.fromEntries(this.#rooms.wanted.map((room) => [room.name, room.seq]));
  }

  /** Connects, and stays connected until `close` or a terminal code. After either, it goes on from its cursors. */
  connect() {
    if (this.#running) return this;
    const { signal } = (this.#running = new AbortController());
    for (const event of ["online", "offline", "pageshow"]) {
      globalThis.addEventListener?.(event, () => this.wake(), { signal });
    }
    globalThis.document?.addEventListener("visibilitychange", () => document.hidden || this.wake(), { signal });
    this.#failures = this.#silentFailures = 0;
    this.#open();
    this.#setState("connecting");
    return this;
  }

  /** Connects again if a newer device took this one's place. Safe to call on every focus. */
  resume() {
    if (this.#state === "replaced") this.connect();
  }

  /** Tries at once instead of waiting, or checks that the socket is alive. Browsers call it by themselves. */
  wake() {
    if (!this.#running) return;
    if (this.#state === "connected") return this.#socket.probeSoon();
    if (!this.#socket.link) this.#open();
    if (this.#poller.active) this.#poller.poll();
  }

  close() {
    this.#acks.send();
    this.#stop("closed");
  }

  /**
   * Follows a room: from now, or from `after`, even if the client is already past it.
   * @param {string} name
   * @param {{after?: number | null}} [options]
   */
  subscribe(name, { after = null } = {}) {
    checkPosition(name, after);
    const room = this.#rooms.named(name);
    if (room.stream === null && room.subscriptions.size === 0) room.seq ??= after;
    const close = () => {
      room.subscriptions.delete(subscription);
      this.#reconcileSoon();
    };
    const publish = (/** @type {string} */ event, /** @type {object} */ data) => {
      const joined = this.#state === "connected" && room.stream !== null && this.#rooms.all.get(name) === room;
      if (!joined || !room.subscriptions.has(subscription)) return false;
      this.#publisher.publish(name, event, data);
      return true;
    };
    const subscription = new Subscription(name, after ?? room.seq, close, publish);
    room.add(subscription);
    this.#reconcileSoon();
    return subscription;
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
   * @param {{headers?: Record<string, string>, signal?: AbortSignal}} [options]
   * @returns {Promise<any>}
   */
  api(method, path, body, options = {}) {
    return this.#api.call(method, path, body, options);
  }

  #open() {
    const { WebSocket } = this.#options;
    if (!WebSocket) return this.#startPolling();
    this.#timers.cancel("retry");
    this.#socket.open(WebSocket);
  }

  #authData() {
    const { device, platform } = this.#options;
    const [epoch, replaces] = [this.epoch ?? undefined, this.connectionId ?? undefined];
    return { guest: this.#api.guest, cursors: this.#rooms.cursorsToSend(), epoch, replaces, device, platform };
  }

  /** @param {Frame} frame @param {Link} link */
  #connected(frame, link) {
    const { data } = frame;
    const changed = this.#rooms.changeOfUser(data);
    if (changed) return this.#stop("unauthorized", changed);
    this.connectionId = data.connection_id;
    this.#failures = this.#silentFailures = 0;
    this.#poller.stop();
    this.#renewal.schedule(data.expires_in);
    this.#rooms.joined(data, link.cursors);
    if (this.#socket.link === link) this.#setState("connected");
    if (this.#socket.link === link) this.emit(frame);
    this.#acks.send();
  }

  #hangUp() {
    this.#socket.hangUp();
    this.#publisher.clear();
    if (this.#state !== "connected") return;
    for (const room of this.#rooms.all.values()) room.stream = room.asked = null;
    this.#acks.repeatRecent();
  }

  #reconnect() {
    this.#hangUp();
    this.#open();
    this.#setState("reconnecting");
  }

  /** @param {BelfryError} error */
  #lost(error) {
    const code = error.closeCode ?? 0;
    if (code === REPLACED) return this.#stop("replaced", error);
    const spent = code === TOKEN_EXPIRED && typeof this.#options.token === "string";
    if (spent || code >= FIRST_TERMINAL || error.code === "signed_out") return this.#stop("unauthorized", error);
    if (code === TOKEN_EXPIRED) this.#api.forgetToken();

    const wasConnected = this.#state === "connected";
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

  /** @param {State} state @param {BelfryError} [error] */
  #stop(state, error) {
    this.#hangUp();
    this.#poller.stop();
    this.#timers.cancelAll();
    this.#running?.abort();
    this.#running = null;
    this.#api.forgetToken();
    this.#setState(state);
    if (error) this.#announce(state === "replaced" ? "replaced" : "auth:required", error);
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
