/** @typedef {(message: Message) => Node | string | null | undefined} CardRenderer */
/** The cards that the host draws. They are children of `<belfry-chat>`, shown through slots, so the page's own styles apply. */
export class Cards {
    /** @param {HTMLElement} host */
    constructor(host: HTMLElement);
    /** @type {CardRenderer | null} */
    render: CardRenderer | null;
    /** The slot is hidden if the host draws nothing for this message. @param {Message} message */
    slotFor(message: Message): HTMLSlotElement;
    /** Removes those whose message has changed or gone. */
    sweep(): void;
    #private;
}
export type CardRenderer = (message: Message) => Node | string | null | undefined;
import type { Message } from "./stores/shapes.js";
