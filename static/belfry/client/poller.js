/** @import { Acks } from "./acks.js" */
/** @import { Api } from "./api.js" */
/** @import { Belfry } from "./belfry.js" */
/** @import { BelfryError } from "./errors.js" */
/** @import { TIMING } from "./options.js" */
/** @import { Rooms } from "./rooms.js" */
/** @import { Timers } from "./timers.js" */
import { asError, failure } from "./errors.js";

/** Fetches events with `POST /sync` while there is no socket. */
export class Poller {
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
    const lasts = this.#rooms.lastsToSend();
    const last = Object.keys(lasts).length ? lasts : undefined;
    const acked = this.#acks.nextBatch();
    const acks = Object.fromEntries(acked.map((room) => [room.name, room.seq]));
    let wait;
    try {
      const body = { guest: this.#api.guest, cursors, last, acks, epoch: this.#client.epoch ?? undefined };
      const answer = await this.#client.api("POST", "/sync", body, { signal });
      if (signal.aborted) return;
      if (!Array.isArray(answer?.events)) throw failure("bad_answer", "The answer did not come from Belfry.");
      const changed = this.#api.changeOfUser(answer.user_id);
      if (changed) throw changed;
      this.#hooks.onAnswer();
      for (const room of acked) this.#rooms.unacked.delete(room);
      this.#rooms.joined(answer, cursors, lasts);
      if (!signal.aborted) this.#hooks.onState("polling");
      for (const frame of answer.events) if (!signal.aborted) this.#rooms.deliver(frame);
      this.#delay = this.#timing.poll;
      wait = answer.has_more ? 0 : this.#delay;
    } catch (cause) {
      if (signal.aborted) return;
      const error = asError(cause);
      if (this.#api.endsLogin(error)) return this.#hooks.onUnauthorized(error);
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
