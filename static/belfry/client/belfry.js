/** @import { CallOptions } from "./api.js" */
/** @import { Frame } from "./emitter.js" */
/** @import { BelfryError } from "./errors.js" */
/** @import { Options } from "./options.js" */
/** @import { Cursors, Subscription } from "./room.js" */
/** @import { Link } from "./socket.js" */
import { Acks } from "./acks.js";
import { Api } from "./api.js";
import { Emitter } from "./emitter.js";
import { failure } from "./errors.js";
import { newId } from "./ids.js";
import { Joiner } from "./joiner.js";
import { TIMING } from "./options.js";
import { Poller } from "./poller.js";
import { Publisher } from "./publisher.js";
import { Renewal } from "./renewal.js";
import { checkPosition } from "./room.js";
import { Rooms } from "./rooms.js";
import { Socket } from "./socket.js";
import { Tabs } from "./tabs.js";
import { Timers } from "./timers.js";

/** @typedef {"closed" | "connecting" | "connected" | "reconnecting" | "polling" | "unauthorized"} State */

const SILENT_TRIES_BEFORE_PROBE = 2;
const TRIES_BEFORE_POLLING = 10;
const [TOKEN_EXPIRED, FIRST_TERMINAL, REPLACED] = [4001, 4500, 4501];

/** One user's or guest's connection. It chooses between the socket and polling, and decides when to try again. */
export class Belfry extends Emitter {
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
