/** @import { Belfry } from "./belfry.js" */
/** @import { TIMING } from "./options.js" */
/** @import { Room } from "./room.js" */
/** @import { Rooms } from "./rooms.js" */
/** @import { Timers } from "./timers.js" */

const ACKS_AT_ONCE = 250; // thousands of chats catching up must not look like a flood
const ACK_DOUBT = 60_000; // a link may have been dead for this long before it is noticed

/** Tells the server how far this device has got in the user's room and chats. */
export class Acks {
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
