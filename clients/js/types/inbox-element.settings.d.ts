export class Settings {
    /** @param {HTMLElement & {client: Belfry | null, labels: object}} inbox */
    constructor(inbox: HTMLElement & {
        client: Belfry | null;
        labels: object;
    });
    element: NoInfer<HTMLDivElement>;
    get isShown(): boolean;
    show(): void;
    hide(): void;
    forget(): void;
    /** @param {string} [language] */
    draw(language?: string): void;
    #private;
}
import type { Belfry } from "./client.js";
