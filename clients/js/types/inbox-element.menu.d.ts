export class Menu {
    /** @param {(change: Change, item: Notification, until?: Date) => void} change */
    constructor(change: (change: Change, item: Notification, until?: Date) => void);
    element: NoInfer<HTMLDivElement>;
    /** @param {HTMLElement} opener @param {Notification} item @param {Words} words */
    open(opener: HTMLElement, item: Notification, words: Words): void;
    close(): void;
    #private;
}
import type { Notification } from "./stores/shapes.js";
import type { Words } from "./inbox-element.words.js";
import type { Change } from "./stores/notifications.js";
