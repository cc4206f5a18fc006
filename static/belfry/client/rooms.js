/** @import { Emitter, Frame } from "./emitter.js" */
/** @import { Cursors, Subscription } from "./room.js" */
import { BelfryError } from "./errors.js";
import { byteLength } from "./json.js";
import { isOwn, Room } from "./room.js";

const CURSOR_BYTES = 240 * 1024; // leaves room for the token in the 256 KB of the first frame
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
