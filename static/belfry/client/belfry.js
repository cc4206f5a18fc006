/** @import { Frame } from "./emitter.js" */
/** @import { Options } from "./options.js" */
/** @import { Cursors, Room } from "./room.js" */
import { Api } from "./api.js";
import { Emitter } from "./emitter.js";
import { asError, BelfryError, failure } from "./errors.js";
import { byteLength, parse } from "./json.js";
import { TIMING } from "./options.js";
import { checkPosition, Subscription } from "./room.js";
import { Rooms } from "./rooms.js";
import { Timers } from "./timers.js";

/** @typedef {"closed" | "connecting" | "connected" | "reconnecting" | "polling" | "replaced" | "unauthorized"} State */
/** @typedef {{socket?: WebSocket, cursors: Cursors, heard: boolean, opening: Frame[] | null}} Link */

const SUBSCRIBE_BURST = 4;
const SILENT_TRIES_BEFORE_PROBE = 2;
const TRIES_BEFORE_POLLING = 10;
const FRAME_BYTES = 64 * 1024;
const ACKS_AT_ONCE = 250; // thousands of chats catching up must not look like a flood
const ACK_DOUBT = 60_000; // a link may have been dead for this long before it is noticed
const WAKE_PING_GAP = 1000; // a flapping network must not use up the pings that five devices share
const [TOKEN_EXPIRED, FIRST_TERMINAL, REPLACED] = [4001, 4500, 4501];

export class Belfry extends Emitter {
  /** @type {string | null} */
  connectionId = null;

  #options;
  #timing;
  #url;
  #rooms;
  #api;
  #timers = new Timers();
  /** @type {State} */
  #state = "closed";
  /** @type {Map<string, {resolve: (data: any) => void, reject: (error: BelfryError) => void}>} */
  #requests = new Map();
  /** @type {Link | null} The socket, open or being tried. */
  #link = null;
  /** @type {AbortController | null} The poll under way. */
  #poll = null;
  /** @type {AbortController | null} Set from `connect` until the client stops. */
  #running = null;
  #heartbeat = { interval: 25_000, timeout: 5000 };
  #failures = 0;
  #silentFailures = 0;
  #polling = false;
  #pollDelay = 0;
  #lastId = 0;
  /** When the allowance of subscribes is whole again. */
  #restedAt = 0;
  #pingedAt = -Infinity;

  /** @param {Options} [options] */
  constructor(options = {}) {
    super();
    const url = new URL(options.url ?? "/", globalThis.location?.href);
    if (!/^https?:$/.test(url.protocol)) throw new TypeError("url must start with http:// or https://.");
    this.#url = url.origin + url.pathname.replace(/\/$/, "");
    this.#options = { WebSocket: globalThis.WebSocket, ...options };
    this.#timing = { ...TIMING, ...options.timing };
    this.#api = new Api(this.#url, options, this.#timing.request, (error) => this.#announce("error", error));
    this.#rooms = new Rooms(this, options.epoch ?? null, {
      onChange: () => this.#reconcileSoon(),
      onReceipt: (room) => this.#acknowledge(room),
    });
    for (const [name, seq] of Object.entries(options.cursors ?? {})) {
      checkPosition(name, seq);
      Object.assign(this.#rooms.named(name), { seq, pinned: true });
    }
  }

  /** @returns {State} */
  get state() {
    return this.#state;
  }

  /** Null until the client has connected or polled. @returns {string | null} */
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
    if (this.#state === "connected") {
      return this.#timers.set("wake", Math.max(this.#pingedAt + WAKE_PING_GAP - Date.now(), 0), () => this.#probe());
    }
    if (!this.#link) this.#open();
    if (this.#polling) this.#sync();
  }

  close() {
    this.#sendAcks();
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
    const subscription = new Subscription(name, after ?? room.seq, () => {
      room.subscriptions.delete(subscription);
      this.#reconcileSoon();
    });
    room.subscriptions.add(subscription);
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
    const id = String(++this.#lastId);
    this.#write({ event, data, id });
    return new Promise((resolve, reject) => {
      this.#requests.set(id, { resolve, reject });
      this.#timers.set(id, this.#timing.request, () => reject(failure("timeout", `No answer to ${event} in time.`)));
    }).finally(() => {
      this.#requests.delete(id);
      this.#timers.cancel(id);
    });
  }

  /**
   * Sends a command that needs no answer, such as `typing`.
   * @param {string} event
   * @param {object} [data]
   * @returns {boolean} False when there is no socket.
   */
  send(event, data = {}) {
    if (this.#state !== "connected") return false;
    this.#write({ event, data });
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

  // The socket

  async #open() {
    const { WebSocket, device, platform } = this.#options;
    if (!WebSocket) return this.#startPolling();
    this.#timers.cancel("retry");
    /** @type {Link} */
    const link = (this.#link = { cursors: {}, heard: false, opening: [] });
    const lost = (/** @type {BelfryError} */ error) => this.#link === link && this.#lost(error);
    this.#expectOpening();
    try {
      const token = await this.#api.token();
      if (this.#link !== link) return;
      const socket = (link.socket = /** @type {WebSocket} */ (new WebSocket(`ws${this.#url.slice(4)}/ws`)));
      socket.onopen = () => {
        if (this.#link !== link) return;
        link.cursors = this.#rooms.cursorsToSend();
        const [epoch, replaces] = [this.epoch ?? undefined, this.connectionId ?? undefined];
        const data = { token, cursors: link.cursors, epoch, replaces, device, platform };
        socket.send(JSON.stringify({ event: "auth", data }));
      };
      socket.onmessage = ({ data }) => {
        if (this.#link !== link) return;
        const frame = parse(data);
        if (typeof frame?.event !== "string") return void lost(failure("bad_frame", "The server sent no frame."));
        link.heard = true;
        this.#receive(frame, link);
        if (this.#link === link && this.#state === "connected") this.#expectLife();
      };
      // Some implementations report a failed handshake by `error` alone. A close code, if any, follows at once.
      socket.onerror = () => setTimeout(() => lost(failure("connection_lost", "The socket failed.")));
      socket.onclose = ({ code }) =>
        lost(new BelfryError({ code: "connection_lost", message: `The socket closed (${code}).`, close_code: code }));
    } catch (error) {
      lost(asError(error));
    }
  }

  /** @param {Frame} frame @param {Link} link */
  #receive(frame, link) {
    const { event, data } = frame;
    if (event === "ping") return this.#write({ event: "pong", data: {} });
    if (event === "pong") return;
    if (event !== "ok" && event !== "error") {
      return link.opening ? this.#gather(frame, link, link.opening) : this.#rooms.deliver(frame);
    }
    const request = this.#requests.get(frame.id ?? "");
    if (event === "ok") return request?.resolve(data);
    const error = new BelfryError(data);
    request?.reject(error);
    if (error.closeCode) this.#lost(error);
    else if (!frame.id) this.#announce("error", error);
  }

  /**
   * Takes in `connected` and its opening frames all together or not at all. No cursor brings those frames
   * again, and `notifications:pending` comes only to a client that has no cursor yet.
   * @param {Frame} frame @param {Link} link @param {Frame[]} opening
   */
  #gather(frame, link, opening) {
    if (opening.length === 0 && frame.event !== "connected") return;
    opening.push(frame);
    if (opening.length <= (opening[0].data.opening_frames ?? 0)) return this.#expectOpening();
    link.opening = null;
    this.#connected(opening[0], link);
    for (const each of opening.slice(1)) if (this.#link === link) this.#rooms.deliver(each);
  }

  /** @param {Frame} frame @param {Link} link */
  #connected(frame, link) {
    const { data } = frame;
    this.connectionId = data.connection_id;
    this.#heartbeat = { interval: data.ping_interval * 1000, timeout: data.ping_timeout * 1000 };
    this.#failures = this.#silentFailures = 0;
    this.#stopPolling();
    this.#renewIn(data.expires_in);
    this.#rooms.joined(data, link.cursors);
    if (this.#link === link) this.#setState("connected");
    if (this.#link === link) this.emit(frame);
    this.#sendAcks();
  }

  /** @param {Frame} frame */
  #write(frame) {
    const text = JSON.stringify(frame);
    if (text.length > FRAME_BYTES / 3 && byteLength(text) > FRAME_BYTES) {
      throw new BelfryError({ status: 413, code: "frame_too_large", message: "A frame holds at most 64 KB." });
    }
    this.#link?.socket?.send(text);
  }

  #expectOpening() {
    const late = () => this.#lost(failure("timeout", "Connecting took too long."));
    this.#timers.set("silence", this.#timing.attempt, late);
  }

  #expectLife() {
    this.#timers.cancel("probe");
    this.#timers.set("silence", this.#heartbeat.interval + this.#heartbeat.timeout, () => this.#probe());
  }

  /** Asks before giving up on a quiet link: a sleeping tab's timers fire late, and prove nothing. */
  #probe() {
    if (this.#timers.has("probe")) return;
    this.send("ping");
    this.#pingedAt = Date.now();
    const silent = () => this.#lost(failure("timeout", "The server went silent."));
    this.#timers.set("probe", this.#heartbeat.timeout, silent);
  }

  #hangUp() {
    const socket = this.#link?.socket;
    this.#link = null;
    this.#timers.cancel("silence", "probe", "wake");
    socket?.close();
    const error = failure("connection_lost", "The socket closed before the answer came.");
    for (const request of this.#requests.values()) request.reject(error);
    if (this.#state !== "connected") return;
    for (const room of this.#rooms.all.values()) {
      room.stream = room.asked = null;
      if (Date.now() - room.ackedAt < ACK_DOUBT) this.#rooms.unacked.add(room);
    }
  }

  /** @param {BelfryError} error */
  #lost(error) {
    const code = error.closeCode ?? 0;
    if (code === REPLACED) return this.#stop("replaced", error);
    const spent = code === TOKEN_EXPIRED && typeof this.#options.token === "string";
    if (spent || code >= FIRST_TERMINAL || error.code === "signed_out") return this.#stop("unauthorized", error);
    if (code === TOKEN_EXPIRED) this.#api.forgetToken();

    const wasConnected = this.#state === "connected";
    this.#silentFailures = this.#link?.heard ? 0 : this.#silentFailures + 1;
    this.#hangUp();
    const { retry, retryMax, socketWhilePolling } = this.#timing;
    // The jitter comes after the cap, so that clients stay spread out through a long outage.
    const backoff = Math.min(retry * 2 ** this.#failures, retryMax) * (1 - Math.random() / 2);
    const wait = (error.retryAfter ?? 0) * 1000 + (this.#polling ? socketWhilePolling : backoff);
    this.#timers.set("retry", wait, () => this.#open());
    this.#failures += 1;
    if (this.#polling) return;
    if (this.#failures - Number(wasConnected) >= TRIES_BEFORE_POLLING) this.#startPolling();
    // If HTTP works while sockets get no word through, they are blocked.
    else if (this.#silentFailures >= SILENT_TRIES_BEFORE_PROBE) this.#sync();
    this.#setState("reconnecting");
  }

  /** @param {State} state @param {BelfryError} [error] */
  #stop(state, error) {
    this.#hangUp();
    this.#stopPolling();
    this.#timers.cancelAll();
    this.#running?.abort();
    this.#running = null;
    this.#api.forgetToken();
    this.#setState(state);
    if (error) this.#announce(state === "replaced" ? "replaced" : "auth:required", error);
  }

  // Polling

  #startPolling() {
    if (this.#polling) return;
    this.#polling = true;
    this.#pollDelay = this.#timing.poll;
    if (!this.#link) this.#timers.set("retry", this.#timing.socketWhilePolling, () => this.#open());
    this.#sync();
  }

  #stopPolling() {
    this.#polling = false;
    this.#poll?.abort();
    this.#poll = null;
    this.#timers.cancel("poll");
  }

  async #sync() {
    if (this.#poll) return;
    this.#timers.cancel("poll");
    const { signal } = (this.#poll = new AbortController());
    const cursors = this.#rooms.cursorsToSend();
    const acked = [...this.#rooms.unacked].slice(0, ACKS_AT_ONCE);
    const acks = Object.fromEntries(acked.map((room) => [room.name, room.seq]));
    let wait;
    try {
      const answer = await this.api("POST", "/sync", { cursors, acks, epoch: this.epoch ?? undefined }, { signal });
      if (signal.aborted) return;
      if (!Array.isArray(answer?.events)) throw failure("bad_answer", "The answer did not come from Belfry.");
      // After an outage, the socket is likely to be back too.
      if (this.#polling && this.#state === "reconnecting" && !this.#link) this.#open();
      this.#startPolling();
      for (const room of acked) this.#rooms.unacked.delete(room);
      this.#rooms.joined(answer, cursors);
      if (!signal.aborted) this.#setState("polling");
      for (const frame of answer.events) if (!signal.aborted) this.#rooms.deliver(frame);
      this.#pollDelay = this.#timing.poll;
      wait = answer.has_more ? 0 : this.#pollDelay;
    } catch (cause) {
      if (signal.aborted) return;
      const error = asError(cause);
      if (error.status === 401 && !(error.code === "token_expired" && this.#api.renewable)) {
        return this.#stop("unauthorized", error);
      }
      this.#pollDelay = Math.min(this.#pollDelay * 1.5, this.#timing.pollMax);
      wait = Math.max(this.#pollDelay, (error.retryAfter ?? 0) * 1000);
      this.#setState("reconnecting");
      if (!error.retryable) this.#announce("error", error);
    }
    if (signal.aborted) return;
    this.#poll = null;
    if (this.#polling) this.#timers.set("poll", wait, () => this.#sync());
    this.#reconcileSoon();
  }

  // Joining, leaving and acknowledging

  #reconcileSoon() {
    if (this.#running && !this.#timers.has("reconcile")) this.#timers.set("reconcile", 0, () => this.#reconcile());
  }

  /** Brings what the server sends in line with what callers want, within this device's share of the limit. */
  #reconcile() {
    const work = [];
    for (const room of this.#rooms.all.values()) {
      if (room.asked) continue;
      if (!room.wanted && (this.#state !== "connected" || room.stream === null)) this.#rooms.all.delete(room.name);
      else if (!room.wanted) work.unshift(room); // leaving first frees places
      else if (room.behind) work.push(room);
    }
    if (work.length === 0 || (this.#state !== "connected" && this.#state !== "polling")) return;

    const { subscribe, rejoin } = this.#timing;
    const now = Date.now();
    const debt = Math.max(this.#restedAt - now, 0);
    const allowed = Math.max(Math.floor(SUBSCRIBE_BURST - debt / subscribe), 0);
    const spend = (/** @type {number} */ count) => (this.#restedAt = now + debt + count * subscribe);
    if (this.#state === "polling") {
      if (this.#poll || !allowed) return;
      spend(1);
      return void this.#sync();
    }
    // Cursors in `auth` are free, so a new socket is much quicker than a long queue of subscribes.
    const joins = work.filter((room) => room.wanted).length;
    if (joins > 0 && work.length > allowed + 1 && this.#requests.size === 0 && !this.#timers.has("rejoin")) {
      this.#timers.set("rejoin", rejoin, () => this.#reconcileSoon());
      this.#hangUp();
      this.#open();
      return this.#setState("reconnecting");
    }
    const batch = work.slice(0, allowed);
    spend(batch.length);
    for (const room of batch) this.#change(room);
    const wait = this.#restedAt - now - (SUBSCRIBE_BURST - 1) * subscribe;
    if (work.length > allowed) this.#timers.set("pace", wait, () => this.#reconcile());
  }

  /** Joins, rewinds or leaves a room. @param {Room} room */
  async #change(room) {
    const { name, wanted, cursor: after } = room;
    const link = this.#link;
    try {
      if (wanted) {
        room.asked = { after };
        await this.request("subscribe:room", { room: name, after: after ?? undefined });
      } else {
        this.#rooms.all.delete(name);
        await this.request("unsubscribe:room", { room: name });
      }
    } catch (cause) {
      if (this.#link !== link) return;
      const error = asError(cause);
      room.asked = null;
      // Only a refusal is final. With no answer, the server's side is unknown, and a new socket settles it.
      if (error.code === "timeout") return this.#lost(error);
      if (!error.retryable || (error.status === 429 && !error.retryAfter)) {
        return wanted ? this.#rooms.refuse(name, error.code) : undefined;
      }
      if (!wanted && !this.#rooms.all.has(name)) this.#rooms.all.set(name, room);
      const { subscribe } = this.#timing;
      this.#restedAt = Date.now() + (error.retryAfter ?? 1) * 1000 + (SUBSCRIBE_BURST - 1) * subscribe;
      this.#reconcileSoon();
    }
  }

  /** @param {Room} room */
  #acknowledge(room) {
    if (!room.own || this.#options.ack === false) return;
    this.#rooms.unacked.add(room);
    if (!this.#timers.has("ack")) this.#timers.set("ack", 0, () => this.#sendAcks());
  }

  #sendAcks() {
    if (this.#state !== "connected" || this.#rooms.unacked.size === 0) return;
    for (const room of [...this.#rooms.unacked].slice(0, ACKS_AT_ONCE)) {
      this.send("ack", { room: room.name, seq: room.seq });
      room.ackedAt = Date.now();
      this.#rooms.unacked.delete(room);
    }
    this.#timers.set("ack", this.#timing.ack, () => this.#sendAcks());
  }

  // Renewing the token

  /** @param {number | null | undefined} seconds How long the credential lasts. */
  #renewIn(seconds) {
    if (!this.#api.renewable || seconds == null) return;
    const life = seconds * 1000;
    const { renewBefore, retry } = this.#timing;
    this.#timers.set("renew", Math.max(life - renewBefore, life / 2, retry), () => this.#renew());
  }

  async #renew() {
    this.#api.forgetToken();
    if (this.#state !== "connected") return;
    const link = this.#link;
    try {
      const token = await this.#api.token();
      if (this.#link === link) this.#renewIn((await this.request("auth", { token })).expires_in);
    } catch (cause) {
      if (this.#link !== link) return;
      const error = asError(cause);
      if (error.code === "signed_out") this.#stop("unauthorized", error);
      else this.#timers.set("renew", this.#timing.attempt, () => this.#renew());
    }
  }

  // The client's own events

  /** @param {string} event @param {unknown} data */
  #announce(event, data) {
    this.emit({ event, data }, [event]);
  }

  /** @param {State} state */
  #setState(state) {
    if (state !== this.#state) this.#announce("state", (this.#state = state));
  }
}
