/** @typedef {{offset: number, text: string}} Delta Its offset counts code points. */
/** @typedef {{content: string, html: string}} Formatted */
/**
 * @typedef {object} Stream
 * @property {string} text
 * @property {number} length In code points.
 * @property {Delta[]} early Those that wait for a gap to be filled.
 * @property {Formatted} formatted The start of the text, as the server last gave it.
 * @property {Formatted} shown
 * @property {() => Promise<void>} fetch
 * @property {ReturnType<typeof setTimeout>} [timer] It is set while a fetch for formatting is planned.
 */
export class Streams {
    /** @param {Belfry} client @param {() => void} onText @param {AbortSignal} signal */
    constructor(client: Belfry, onText: () => void, signal: AbortSignal);
    /** Follows these messages, and no others. @param {({id: string} & Formatted)[]} messages */
    follow(messages: ({
        id: string;
    } & Formatted)[]): void;
    /** @param {string} id */
    textOf(id: string): Formatted | undefined;
    #private;
}
export function growTo(element: Element, html: string): void;
/**
 * Its offset counts code points.
 */
export type Delta = {
    offset: number;
    text: string;
};
export type Formatted = {
    content: string;
    html: string;
};
export type Stream = {
    text: string;
    /**
     * In code points.
     */
    length: number;
    /**
     * Those that wait for a gap to be filled.
     */
    early: Delta[];
    /**
     * The start of the text, as the server last gave it.
     */
    formatted: Formatted;
    shown: Formatted;
    fetch: () => Promise<void>;
    /**
     * It is set while a fetch for formatting is planned.
     */
    timer?: number | undefined;
};
import type { Belfry } from "../client.js";
