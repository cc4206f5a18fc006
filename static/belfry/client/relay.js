/** @import { Belfry } from "./belfry.js" */
/** @import { Frame } from "./emitter.js" */
/** @import { TIMING } from "./options.js" */
/** @import { Subscription } from "./room.js" */
/** @import { Rooms } from "./rooms.js" */
/** @import { Timers } from "./timers.js" */
import { asError } from "./errors.js";
import { isOwn } from "./room.js";

/** @typedef {{client: Belfry, timing: typeof TIMING, timers: Timers, rooms: Rooms}} RelayParts */
/** @typedef {{channel: BroadcastChannel, origin: string, subscriptions: Map<string, Subscription>, heard: boolean}} Tab */

const ROLL_CALL = 30_000;

/**
 * Plays the server for the other tabs, in the tab that holds the socket. Each room that one of them joins is one more
 * subscription here, with a cursor of its own. All other commands go on to the server.
 */
export class Relay {
  #client;
  #timers;
  #rooms;
  /** @type {Set<Tab>} */
  #tabs = new Set();
  /** @type {object | null} Null until the socket has connected. */
  #greeting = null;

  /** @param {RelayParts} parts */
  constructor({ client, timers, rooms }) {
    this.#client = client;
    this.#timers = timers;
    this.#rooms = rooms;
  }

  get inUse() {
    return this.#tabs.size > 0;
  }

  /** @param {object} greeting */
  open(greeting) {
    this.#greeting = greeting;
    for (const tab of this.#tabs) this.#welcome(tab);
  }

  /** @param {BroadcastChannel} channel The tab's own. @param {string} origin */
  admit(channel, origin) {
    const tab = { channel, origin, subscriptions: new Map(), heard: true };
    this.#tabs.add(tab);
    channel.onmessage = ({ data: { frame } }) => {
      tab.heard = true;
      if (frame) this.#serve(tab, frame);
      else this.#drop(tab);
    };
    if (this.#greeting) this.#welcome(tab);
    else channel.postMessage({ wait: true });
    if (!this.#timers.has("roll call")) this.#timers.set("roll call", ROLL_CALL, () => this.#callRoll());
  }

  /** Passes on what the server sends to every socket of the user. @param {Frame} frame */
  pass(frame) {
    const { room, event } = frame;
    if (!this.#greeting || event === "room:subscribed" || (room !== undefined && !isOwn(room))) return;
    for (const tab of this.#tabs) if (!tab.subscriptions.has(room ?? "")) this.#say(tab, frame);
  }

  /**
   * Sends a client event. The server leaves out the socket that it came from, so the tabs on it are told here.
   * @param {{room: string, event: string, data?: object}} given @param {string} origin The sender's.
   */
  async publish(given, origin) {
    const answer = await this.#client.request("room:publish", given);
    const { room, event, data = {} } = given;
    this.#rooms.deliver({ event: "room:client", room, origin, data: { room, event, from: this.#client.userId, data } });
    return answer;
  }

  close() {
    this.#timers.cancel("roll call");
    for (const tab of this.#tabs) this.#drop(tab);
  }

  /** @param {Tab} tab */
  #welcome({ channel }) {
    const relayed = [...this.#rooms.all.values()].filter((room) => room.own && room.stream !== null);
    channel.postMessage({ welcome: { ...this.#greeting, relayed: relayed.map((room) => room.name) } });
  }

  /** @param {Tab} tab @param {Frame} frame */
  #say(tab, frame) {
    if (this.#tabs.has(tab)) tab.channel.postMessage({ frame });
  }

  /** @param {Tab} tab @param {Frame} frame */
  async #serve(tab, { event, data, id }) {
    try {
      let answer = {};
      if (event === "ping") this.#say(tab, { event: "pong", data: {} });
      else if (event === "wake") this.#client.wake();
      else if (event === "subscribe:room") return this.#subscribe(tab, data, id);
      else if (event === "unsubscribe:room") this.#unsubscribe(tab, data.room);
      else if (event === "room:publish") answer = await this.publish(data, tab.origin);
      else if (event !== "pong") answer = await this.#client.request(event, data);
      if (id) this.#say(tab, { event: "ok", id, data: answer });
    } catch (cause) {
      const { status, code, message, fields, retryAfter: retry_after } = asError(cause);
      if (id || status) this.#say(tab, { event: "error", id, data: { status, code, message, fields, retry_after } });
    }
  }

  /** @param {Tab} tab @param {{room: string, after?: number, last?: number}} asked @param {string} [id] */
  #subscribe(tab, { room: name, after, last }, id) {
    const room = this.#rooms.named(name);
    const subscription = this.#rooms.follow(name, last === undefined ? { after, lent: true } : { last, lent: true });
    tab.subscriptions.get(name)?.close();
    tab.subscriptions.set(name, subscription);
    let confirmed = false;
    subscription.on("*", (data, frame) => {
      const ended = frame.event === "room:unsubscribed";
      if (ended) tab.subscriptions.delete(name);
      if (ended && !confirmed) {
        this.#say(tab, { event: "error", id, data: { status: 404, code: data.reason, message: "The room was refused." } });
      } else if (frame.event !== "room:subscribed") this.#say(tab, frame);
    });
    room.whenReady(subscription, () => {
      confirmed = true;
      const start = subscription.seq ?? 0;
      const seq = room.history.get(subscription) ?? room.seq ?? start;
      const data = { room: name, seq, start: last === undefined ? undefined : start };
      subscription.seq = Math.min(start, after ?? start);
      this.#say(tab, { event: "room:subscribed", room: name, data });
      this.#say(tab, { event: "ok", id, data });
    });
  }

  /** @param {Tab} tab @param {string} room */
  #unsubscribe(tab, room) {
    tab.subscriptions.get(room)?.close();
    tab.subscriptions.delete(room);
  }

  /** Lets go of the rooms of a tab that has crashed or is frozen. */
  #callRoll() {
    for (const tab of this.#tabs) {
      if (!tab.heard) this.#drop(tab);
      tab.heard = false;
      this.#say(tab, { event: "ping", data: {} });
    }
    if (this.inUse) this.#timers.set("roll call", ROLL_CALL, () => this.#callRoll());
  }

  /** @param {Tab} tab */
  #drop(tab) {
    this.#tabs.delete(tab);
    for (const subscription of tab.subscriptions.values()) subscription.close();
    tab.channel.postMessage({ dropped: true });
    tab.channel.close();
  }
}
