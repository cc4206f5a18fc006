/** @param {string} name @param {CustomElementConstructor} element */
export function define(name: string, element: CustomElementConstructor): void;
/** @template {Record<string, string>} Words */
export class BelfryElement<Words extends Record<string, string>> extends HTMLElement {
    static observedAttributes: string[];
    /** @param {Record<string, Words>} languages By tag, with at least `en`. */
    constructor(languages: Record<string, Words>);
    set token(token: string | (() => string | null | Promise<string | null>) | undefined);
    /** A function that fetches an access token, or null when signed out. Set it again when the user changes. */
    get token(): string | (() => string | null | Promise<string | null>) | undefined;
    set client(client: Belfry | null);
    /** Its connection, or null without a source of tokens. Set it to lend one, which you connect and close. */
    get client(): Belfry | null;
    set labels(labels: Partial<Words>);
    /** Words to use in place of the built-in ones. */
    get labels(): Partial<Words>;
    connectedCallback(): void;
    disconnectedCallback(): void;
    /** @param {string} name */
    attributeChangedCallback(name: string): void;
    protected start(client: Belfry | null, signal: AbortSignal): void;
    /** @protected */
    protected draw(): void;
    /** Shows the frame once its styles are there. @protected @param {HTMLElement} frame @param {string} stylesheet */
    protected mount(frame: HTMLElement, stylesheet: string): void;
    /** Its own `lang`, the user's or the page's, if it is well-formed: `Intl` throws at others. @protected */
    protected get language(): string | undefined;
    /** @protected @returns {Words} */
    protected get words(): Words;
    /** What is wrong with the connection, if a user should know. @protected */
    protected get trouble(): "reconnecting" | "unauthorized" | null;
    /**
     * @protected @param {string} name @param {unknown} detail
     * @returns {boolean} False if the page prevented the default.
     */
    protected tell(name: string, detail: unknown, cancelable?: boolean): boolean;
    #private;
}
export type Appearance = {
    locale: string;
    direction: string;
    words: Record<string, string>;
    tenant: {
        accent: string | null;
    } | null;
};
import type { Belfry } from "../client.js";
