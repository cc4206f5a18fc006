/** What all of a client's chats have in common. @param {Belfry} client */
export function sharedBy(client: Belfry): {
    outbox: import("./outbox.js").Outbox;
    typists: Typists;
    drafts: Drafts;
};
import type { Belfry } from "../client.js";
import { Typists } from "./typing.js";
import { Drafts } from "./drafts.js";
