export type Listener = (event: PlainEvent) => void;
/** Adds the few things that the client and the hooks need and React Native lacks. Import it before them. */
/** @typedef {(event: PlainEvent) => void} Listener */
declare class PlainEvent {
    /** @param {string} type @param {{detail?: unknown}} [options] */
    constructor(type: string, { detail }?: {
        detail?: unknown;
    });
    type: string;
    detail: unknown;
}
export {};
