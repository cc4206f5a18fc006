export class Toasts {
    /** @param {(event: MouseEvent, item: Notification) => void} open */
    constructor(open: (event: MouseEvent, item: Notification) => void);
    element: NoInfer<HTMLDivElement>;
    /** It takes the place of its group's earlier toast. @param {Notification} item @param {Words} words */
    show(item: Notification, words: Words): void;
    /** @param {(item: Notification) => boolean} [isMeant] By default, all. */
    remove(isMeant?: (item: Notification) => boolean): void;
    #private;
}
import type { Notification } from "./stores/shapes.js";
import type { Words } from "./inbox-element.words.js";
