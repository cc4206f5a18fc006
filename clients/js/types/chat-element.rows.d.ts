/** @typedef {{element: HTMLElement, parts: Parts, message: Message | null, line: HTMLElement[]}} Row */
export class Rows {
    element: NoInfer<HTMLOListElement>;
    /** @param {{id: string} | undefined} message */
    rowOf(message: {
        id: string;
    } | undefined): HTMLElement | undefined;
    /** @param {Scene} scene @param {string | undefined} firstUnread The id of the message that the divider stands above. */
    draw(scene: Scene, firstUnread: string | undefined): void;
    #private;
}
export type Row = {
    element: HTMLElement;
    parts: Parts;
    message: Message | null;
    line: HTMLElement[];
};
import type { Scene } from "./chat-element.js";
import { Parts } from "./elements/parts.js";
import type { Message } from "./stores/shapes.js";
