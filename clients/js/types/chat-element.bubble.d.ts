/** @param {Scene} scene @param {Parts} parts The row's own. @param {Message} message */
export function bubbleOf(scene: Scene, parts: Parts, message: Message): HTMLElement;
/** The row of a message that the server does not have yet. @param {Scene} scene @param {Letter} letter */
export function letterRow({ store, words }: Scene, letter: Letter): HTMLLIElement;
import type { Scene } from "./chat-element.js";
import type { Parts } from "./elements/parts.js";
import type { Message } from "./stores/shapes.js";
import type { Letter } from "./chat/outbox.js";
