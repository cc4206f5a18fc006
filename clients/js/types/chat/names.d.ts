/** @param {Chat} chat @param {{erased: string, onlyYou: string}} words */
export function chatName({ kind, title, peer, people, member_count }: Chat, words: {
    erased: string;
    onlyYou: string;
}): string;
/** One line, without the marks that format it. It is empty if the user blocks its sender. @param {Message} message */
export function previewOf({ html, content, attachments, blocked }: Message): string;
/** A picture over initials, which CSS draws so that they are neither read aloud nor copied. @param {string} name @param {string | null} [url] */
export function avatar(name: string, url?: string | null): HTMLSpanElement;
export function nameOf(person: Person): string;
export function quoteOf(message: Message): import("./drafts.js").Quote;
import type { Chat } from "../stores/shapes.js";
import type { Message } from "../stores/shapes.js";
import type { Person } from "../stores/shapes.js";
