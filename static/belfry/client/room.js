import { Emitter } from "./emitter.js";

/** @typedef {Record<string, number | null>} Cursors */

/** One caller's view of a room, with a cursor of its own. Made by `Belfry.subscribe`. */
export class Subscription extends Emitter {
  /**
   * @param {string} room
   * @param {number | null} seq
   * @param {() => void} close
   */
  constructor(room, seq, close) {
    super();
    this.room = room;
    /** The last `seq` given to this subscription's listeners. */
    this.seq = seq;
    /** Ends the subscription. The room is left when its last one ends. */
    this.close = close;
  }
}

export class Room {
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

  /** Gives a position to everyone who has none. @param {number} seq */
  start(seq) {
    for (const reader of [this, ...this.subscriptions]) reader.seq ??= seq;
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
