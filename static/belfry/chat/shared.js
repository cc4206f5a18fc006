/** @import { Belfry } from "../client.js" */
import { Drafts } from "./drafts.js";
import { Typists } from "./typing.js";
import { outboxOf } from "./unsent.js";

/** @type {WeakMap<Belfry, {outbox: import("./outbox.js").Outbox, typists: Typists, drafts: Drafts}>} */
const shared = new WeakMap();

/** What all of a client's chats have in common. @param {Belfry} client */
export function sharedBy(client) {
  const parts = shared.get(client) ?? { outbox: outboxOf(client), typists: new Typists(client), drafts: new Drafts(client, client.userId ?? "") };
  shared.set(client, parts);
  return parts;
}
