/** @typedef {{id: string, author: string, text: string}} Quote */
/** @typedef {{text: string, quote: Quote | null, files: File[]}} Draft */
/**
 * What the user has begun to write in each chat. Its text, and which message it answers, outlive a reload. The
 * quoted words do not, since that message may be deleted meanwhile. Neither do files, so the page asks first.
 */
export class Drafts {
    /** @param {Belfry} client @param {string} userId */
    constructor(client: Belfry, userId: string);
    /** After a reload, the quote has only its `id`. @param {string} chatId @returns {Draft} */
    of(chatId: string): Draft;
    /** @param {string} chatId @param {Partial<Draft>} changes */
    keep(chatId: string, changes: Partial<Draft>): void;
    #private;
}
export type Quote = {
    id: string;
    author: string;
    text: string;
};
export type Draft = {
    text: string;
    quote: Quote | null;
    files: File[];
};
import type { Belfry } from "../client.js";
