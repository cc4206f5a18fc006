export class Composer {
    /** @param {() => Scene} scene @param {HTMLElement} area Where files may be dropped. @param {() => void} onSend */
    constructor(scene: () => Scene, area: HTMLElement, onSend: () => void);
    element: NoInfer<HTMLFormElement>;
    /** For another chat or another user. The draft stays with its own. */
    reset(): void;
    draw(): void;
    /** @param {Message} message */
    reply(message: Message): void;
    /** @param {Message} message */
    edit(message: Message): void;
    #private;
}
import type { Message } from "./stores/shapes.js";
import type { Scene } from "./chat-element.js";
