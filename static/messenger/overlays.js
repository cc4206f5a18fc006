/** The page's one emoji picker and one picture viewer. */

import { EmojiPicker } from "../belfry/chat/emoji-picker.js";
import { Viewer } from "../belfry/chat/pictures.js";
import { one } from "./dom.js";
import { words } from "./words.js";

const picker = new EmojiPicker();
export const viewer = new Viewer();
one(".messenger").append(picker.element, viewer.element);

/** @param {Element} button @param {(emoji: string) => void} onPick */
export const pickEmoji = (button, onPick) => picker.open(button, onPick, words, document.documentElement.lang);

export function closeOverlays() {
  picker.element.hidePopover();
  viewer.element.close();
}
