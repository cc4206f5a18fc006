/**
 * What the element's parts draw from, and may ask of it.
 * @typedef {object} Scene
 * @property {ChatStore} store
 * @property {Words} words
 * @property {string | undefined} language
 * @property {boolean} mayWrite
 * @property {string[]} usernames
 * @property {string | undefined} ownUsername
 * @property {Cards} cards
 * @property {Composer} composer
 * @property {Menu} menu
 * @property {(task: () => unknown) => Promise<void>} attempt Shows why, if the task fails.
 * @property {(button: Element, onPick: (emoji: string) => void) => void} pickEmoji
 * @property {(id: string) => void} showMessage
 * @property {(id: string) => void} showPicture
 * @property {(message: Message, action: Message["actions"][number]) => void} takeAction
 */
/** @extends {BelfryElement<Words>} */
export class BelfryChat extends BelfryElement<Words> {
    constructor();
    /** @param {CardRenderer | null} render */
    set renderCard(render: CardRenderer | null);
    /** Draws a message that has `data`, in place of its text. Return nothing to leave the message as it is. */
    get renderCard(): CardRenderer | null;
    #private;
}
/**
 * What the element's parts draw from, and may ask of it.
 */
export type Scene = {
    store: ChatStore;
    words: Words;
    language: string | undefined;
    mayWrite: boolean;
    usernames: string[];
    ownUsername: string | undefined;
    cards: Cards;
    composer: Composer;
    menu: Menu;
    /**
     * Shows why, if the task fails.
     */
    attempt: (task: () => unknown) => Promise<void>;
    pickEmoji: (button: Element, onPick: (emoji: string) => void) => void;
    showMessage: (id: string) => void;
    showPicture: (id: string) => void;
    takeAction: (message: Message, action: Message["actions"][number]) => void;
};
import type { Words } from "./chat-element.words.js";
import { BelfryElement } from "./elements/base.js";
import type { CardRenderer } from "./chat-element.cards.js";
import { ChatStore } from "./stores/chat.js";
import { Cards } from "./chat-element.cards.js";
import { Composer } from "./chat-element.composer.js";
import { Menu } from "./chat-element.menu.js";
import type { Message } from "./stores/shapes.js";
