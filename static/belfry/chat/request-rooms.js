/** @import { Belfry, Subscription } from "../client.js" */

/** A connection does not join the rooms of strangers' requests by itself. A list of them does, to hear of deletes. */
export class RequestRooms {
  /** @type {Map<string, Subscription>} */
  #joined = new Map();

  /** Follows these, and no others. @param {Belfry} client @param {{room: string, seq: number}[]} requests */
  follow(client, requests) {
    const earlier = this.#joined;
    this.#joined = new Map(requests.map(({ room, seq }) => [room, earlier.get(room) ?? client.subscribe(room, { after: seq })]));
    for (const [room, subscription] of earlier) if (!this.#joined.has(room)) subscription.close();
  }
}
