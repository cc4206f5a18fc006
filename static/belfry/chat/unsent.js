/** Messages that were written offline go out from any page that has a connection, with or without a chat on it. */

/** @import { Belfry } from "../client.js" */
import { isLive, onLive } from "../jobs.js";
import { Outbox } from "./outbox.js";

/** @type {WeakMap<Belfry, Outbox>} */
const outboxes = new WeakMap();

/** One outbox for all of a client's chats, which goes on sending when they are closed. @param {Belfry} client */
export function outboxOf(client) {
  const outbox = outboxes.get(client) ?? new Outbox(client, client.userId ?? "");
  outboxes.set(client, outbox);
  return outbox;
}

/** Starts the client's outbox as soon as its user is known. @param {Belfry} client @returns {() => void} Stops waiting for that. */
export function sendUnsent(client) {
  const start = () => client.userId && outboxOf(client);
  if (isLive(client)) start();
  return onLive(client, start);
}
