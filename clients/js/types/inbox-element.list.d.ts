/** @param {Notification} item */
export function content({ title, message, actor }: Notification): NoInfer<HTMLSpanElement>[];
export function isUnread(item: Notification): boolean;
export class List {
    /** @param {Handlers} handlers */
    constructor(handlers: Handlers);
    element: NoInfer<HTMLUListElement>;
    /** Rows are kept and changed in place, so that the focus stays. @param {Notification[]} items @param {Words} words @param {string} [language] */
    draw(items: Notification[], words: Words, language?: string): void;
    /** The place of the row that has the focus, or -1. */
    get focused(): number;
    /** Past the end, the last row gets the focus. @param {number} place @returns {boolean} Whether any did. */
    focus(place: number): boolean;
    #private;
}
export type Action = Notification["actions"][number];
export type Handlers = {
    open: (event: MouseEvent, item: Notification) => void;
    markRead: (item: Notification) => void;
    choose: (item: Notification, action: Action) => void;
    showGroup: (item: Notification) => void;
    showMenu: (button: HTMLElement, item: Notification) => void;
};
import type { Notification } from "./stores/shapes.js";
import type { Words } from "./inbox-element.words.js";
