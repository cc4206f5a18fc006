/** @typedef {{label: string, run: () => unknown, question?: string}} Item With a question, it asks first. */
export class Menu {
    /** @param {() => Scene} scene */
    constructor(scene: () => Scene);
    element: NoInfer<HTMLDivElement>;
    /** @param {HTMLElement} button @param {Message} message */
    openFor(button: HTMLElement, message: Message): void;
    /** @param {HTMLElement} button */
    openForChat(button: HTMLElement): void;
    /** @param {HTMLElement} button @param {Person} person Whoever made the request. */
    askToBlock(button: HTMLElement, person: Person): void;
    #private;
}
/**
 * With a question, it asks first.
 */
export type Item = {
    label: string;
    run: () => unknown;
    question?: string;
};
import type { Message } from "./stores/shapes.js";
import type { Person } from "./stores/shapes.js";
import type { Scene } from "./chat-element.js";
