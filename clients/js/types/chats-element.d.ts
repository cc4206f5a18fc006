/** @extends {BelfryElement<Words>} */
export class BelfryChats extends BelfryElement<Words> {
    constructor();
    #private;
}
import type { Words } from "./chats-element.words.js";
import { BelfryElement } from "./elements/base.js";
