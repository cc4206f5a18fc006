/** @import { Belfry, Subscription } from "../client.js" */
/** A connection does not join the rooms of strangers' requests by itself. A list of them does, to hear of deletes. */
export class RequestRooms {
    /** Follows these, and no others. @param {Belfry} client @param {{room: string, seq: number}[]} requests */
    follow(client: Belfry, requests: {
        room: string;
        seq: number;
    }[]): void;
    #private;
}
import type { Belfry } from "../client.js";
