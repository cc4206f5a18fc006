/** @import { Belfry } from "./belfry.js" */
/** @import { Frame } from "./emitter.js" */
/** @import { Cursors } from "./room.js" */
import { byteLength } from "./json.js";
import { checkLast, checkPosition, isOwn, Room, Subscription } from "./room.js";

const CURSOR_BYTES = 240 * 1024; // leaves room for the token in the 256 KB of the first frame
const LASTS_AT_ONCE = 50;
const CLIENT_EVENTS = new Set(["state", "unread", "auth:required", "replaced", "error"]);

/** Where each room stands, and who gets which frame. It knows no socket and no clock. */
export class Rooms {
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
