export class PushLine {
    /** @param {Belfry | null} client @param {string | null} worker Without one, this page cannot subscribe. @param {() => void} changed */
    constructor(client: Belfry | null, worker: string | null, changed: () => void);
    element: NoInfer<HTMLParagraphElement>;
    /** The word for what keeps push from arriving, or "" if nothing is known to. */
    obstacle: string;
    check(): Promise<void>;
    /** Call it straight from a click, since browsers ask for permission at no other time. */
    enable(): Promise<void>;
    /** @param {boolean} isOffered Whether any row has push. @param {Words} words */
    draw(isOffered: boolean, words: Words): void;
    #private;
}
import type { Words } from "./preferences-element.js";
import type { Belfry } from "./client.js";
