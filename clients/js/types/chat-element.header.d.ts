/** @param {Scene} scene @param {Chat} chat */
export function requestAnswers({ store, words, menu, attempt }: Scene, chat: Chat): NoInfer<HTMLDivElement>;
export class Header {
    element: NoInfer<HTMLDivElement>;
    /** @param {Scene} scene */
    draw({ store, words, language, menu }: Scene): void;
    #private;
}
import type { Scene } from "./chat-element.js";
import type { Chat } from "./stores/shapes.js";
