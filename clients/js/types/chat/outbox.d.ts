export function isStranded({ state, refusal }: Letter): boolean;
/** Fires `change`; `sent`, whose `detail` is the letter with the server's `message`; and `stranded`. */
export class Outbox extends EventTarget {
    /** @param {Belfry} client @param {string} userId */
    constructor(client: Belfry, userId: string);
    /** @returns {Letter[]} Oldest first. */
    letters: () => Letter[];
    /** @param {Pick<Letter, "chat" | "content" | "quote"> & {files: File[]}} written */
    post: (written: Pick<Letter, "chat" | "content" | "quote"> & {
        files: File[];
    }) => void;
    /** @param {Letter} letter */
    retry: (letter: Letter) => void;
    /** It also stops the letter's upload. @param {Letter} letter */
    discard: (letter: Letter) => void;
    #private;
}
export type Letter = {
    /**
     * Its `request_id`.
     */
    id: string;
    /**
     * Two servers may have users with the same id. Letters stored by 0.2.0 name none.
     */
    server?: string | undefined;
    chat: string;
    at: number;
    content: string;
    /**
     * Its text is empty once that message is deleted.
     */
    quote: {
        id: string;
        author: string;
        text: string;
    } | null;
    /**
     * Each gets its `id` when it is uploaded.
     */
    files: {
        name: string;
        key: string;
        id?: string;
    }[];
    state: "sending" | "waiting" | "failed";
    /**
     * How much of its files this page has uploaded, from 0 to 100.
     */
    progress?: number | undefined;
    refusal?: {
        status: number;
        code: string;
        message: string;
        fields?: Record<string, string[]>;
    } | undefined;
};
import type { Belfry } from "../client.js";
