/** @import { Api } from "./api.js" */
/** @import { Options } from "./options.js" */
/** @import { RelayParts } from "./relay.js" */
import { BelfryError, failure } from "./errors.js";
import { newId } from "./ids.js";
import { Relay } from "./relay.js";
import { RelayedSocket } from "./relayed-socket.js";

/**
 * Lets the tabs of one user on one server share a socket, by choosing the one that holds it.
 *
 * The holder has a Web Lock for as long as it has the socket, so the others learn of its end even after a crash. A
 * frozen tab keeps its lock. So the lock's name ends in a number, its term, and the highest term counts: of all the
 * tabs that try to take over from a silent one, exactly one gets the next term.
 */
export class Tabs {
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
