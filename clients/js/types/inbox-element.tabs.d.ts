/** @typedef {{filter: Filter, empty: keyof Words}} Tab `empty` names what is said when it has no rows. */
/** @type {Tab} */
export const ALL: Tab;
export class Tabs {
    /** @param {(tab: Tab) => void} choose */
    constructor(choose: (tab: Tab) => void);
    element: NoInfer<HTMLDivElement>;
    /** @param {Tab} current @param {Category[]} categories @param {Words} words */
    draw(current: Tab, categories: Category[], words: Words): void;
    #private;
}
/**
 * `empty` names what is said when it has no rows.
 */
export type Tab = {
    filter: Filter;
    empty: keyof Words;
};
import type { Category } from "./stores/shapes.js";
import type { Words } from "./inbox-element.words.js";
import type { Filter } from "./stores/notifications.js";
