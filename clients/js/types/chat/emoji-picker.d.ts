/** Writes at the caret, as typing would. @param {HTMLTextAreaElement} field @param {string} text */
export function insertInto(field: HTMLTextAreaElement, text: string): void;
/** @typedef {Record<"emoji" | "findEmoji" | "noEmoji" | "failed", string>} EmojiWords */
export class EmojiPicker {
    element: NoInfer<HTMLDivElement>;
    /**
     * @param {Element} button @param {(emoji: string) => void} onPick
     * @param {EmojiWords} words @param {string | undefined} language
     */
    open(button: Element, onPick: (emoji: string) => void, words: EmojiWords, language: string | undefined): Promise<undefined>;
    #private;
}
export type EmojiWords = Record<"emoji" | "findEmoji" | "noEmoji" | "failed", string>;
