/** @import { Belfry } from "./belfry.js" */
/** @import { BelfryError } from "./errors.js" */
/** @import { TIMING } from "./options.js" */
/** @import { Poller } from "./poller.js" */
/** @import { Room } from "./room.js" */
/** @import { Rooms } from "./rooms.js" */
/** @import { Socket } from "./socket.js" */
/** @import { Timers } from "./timers.js" */
import { asError } from "./errors.js";

const SUBSCRIBE_BURST = 50;

/** Joins, rewinds and leaves rooms on the server. */
export class Joiner {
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
