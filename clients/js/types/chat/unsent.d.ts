/** One outbox for all of a client's chats, which goes on sending when they are closed. @param {Belfry} client */
export function outboxOf(client: Belfry): Outbox;
/** Starts the client's outbox as soon as its user is known. @param {Belfry} client @returns {() => void} Stops waiting for that. */
export function sendUnsent(client: Belfry): () => void;
import type { Belfry } from "../client.js";
import { Outbox } from "./outbox.js";
