/**
 * Loads a picture that has failed once more: soon at first, and later only when the connection returns.
 * @param {Belfry} client @param {HTMLImageElement} image @param {() => unknown} load
 */
export function tryAgain(client: Belfry, image: HTMLImageElement, load: () => unknown): Promise<void>;
/** @typedef {{id: string, name: string, link: () => Promise<string> | string}} Picture */
/** @typedef {Record<"viewer" | "close" | "previous" | "next" | "download" | "failed", string>} ViewerWords */
/** Shows a picture as large as the window allows. The arrows lead to the chat's other pictures. */
export class Viewer {
    element: NoInfer<HTMLDialogElement>;
    /** @param {Picture[]} pictures @param {string} id @param {ViewerWords} words */
    open(pictures: Picture[], id: string, words: ViewerWords): void;
    /** Call it when the chat changes. It closes if its picture has been deleted. @param {() => Picture[]} pictures */
    update(pictures: () => Picture[]): void;
    #private;
}
export type Picture = {
    id: string;
    name: string;
    link: () => Promise<string> | string;
};
export type ViewerWords = Record<"viewer" | "close" | "previous" | "next" | "download" | "failed", string>;
import type { Belfry } from "../client.js";
