/** Blank lines around a message go. The indentation of its first line stays if more follow, as in code. @param {HTMLTextAreaElement} field */
export function contentOf({ value }: HTMLTextAreaElement): string;
/**
 * Makes a function to call at each keystroke, with whether there is any text.
 * @param {Belfry} client @param {string} chatId @returns {(active: boolean) => void}
 */
export function typingTeller(client: Belfry, chatId: string): (active: boolean) => void;
export function isComposing(event: KeyboardEvent): boolean;
export function isSendKey(event: KeyboardEvent): boolean;
/** Who else is typing in each chat. Fires `change`. */
export class Typists extends EventTarget {
    /** @param {Belfry} client */
    constructor(client: Belfry);
    /** Their ids. @param {string} chatId */
    in(chatId: string): string[];
    #private;
}
import type { Belfry } from "../client.js";
