/** @import { Frame } from "./emitter.js" */
import { Emitter } from "./emitter.js";

/** @typedef {Record<string, number | null>} Cursors */
/** @typedef {{room: string, count: number, users: {id: string, username: string, display_name: string, avatar_url: string | null}[]}} Viewers */

const MAX_LAST = 100;

/** One caller's view of a room, with a cursor of its own. Made by `Belfry.subscribe`. */
export class Subscription extends Emitter {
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

export class Room {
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
export function isOwn(room) {
  return room.startsWith("chat:") || room.startsWith("user:");
}

/** One malformed cursor would spoil `auth` for every room. @param {string} room @param {number | null} seq */
export function checkPosition(room, seq) {
  if (!/^[a-z][a-z0-9_]*:[^/]{1,128}$/u.test(room)) throw new TypeError(`A room is named kind:id, not "${room}".`);
  if (seq !== null && !(Number.isSafeInteger(seq) && seq >= 0)) {
    throw new TypeError(`A position in ${room} is a whole number or null, not ${JSON.stringify(seq)}.`);
  }
}

/** @param {number | null} last @param {number | null} after */
export function checkLast(last, after) {
  if (last === null) return;
  if (after !== null) throw new TypeError("Give `after` or `last`, not both.");
  if (!(Number.isInteger(last) && last >= 0 && last <= MAX_LAST)) {
    throw new TypeError(`last is a whole number from 0 to ${MAX_LAST}, not ${JSON.stringify(last)}.`);
  }
}
