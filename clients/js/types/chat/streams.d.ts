/** Adds only what is new, so that the reader's selection stays. @param {Element} element @param {string} text */
export function extendText(element: Element, text: string): void;
/** @typedef {{offset: number, text: string}} Delta Its offset counts code points. */
/** @typedef {{text: string, length: number, early: Delta[], fetch: () => Promise<void>}} Stream */
export class Streams {
    /** @param {Belfry} client @param {(id: string, text: string) => void} onText @param {AbortSignal} signal */
    constructor(client: Belfry, onText: (id: string, text: string) => void, signal: AbortSignal);
    /** Follows these messages, and no others. @param {{id: string, content: string}[]} messages */
    follow(messages: {
        id: string;
        content: string;
    }[]): void;
    /** @param {string} id */
    textOf(id: string): string | undefined;
    #private;
}
/**
 * Its offset counts code points.
 */
export type Delta = {
    offset: number;
    text: string;
};
export type Stream = {
    text: string;
    length: number;
    early: Delta[];
    fetch: () => Promise<void>;
};
import type { Belfry } from "../client.js";
