/** A query string of the values that are set and not empty. @param {Record<string, string | number | boolean | null | undefined>} values */
export function query(values: Record<string, string | number | boolean | null | undefined>): string;
/** @typedef {{loading: boolean, error: BelfryError | null}} Status */
/** @typedef {(signal: AbortSignal) => Promise<unknown>} Job */
/**
 * Something on the server, kept up to date while anyone listens. The elements and the React hooks draw from these.
 * @template {object} Data
 */
export class Store<Data extends object> {
    /** @param {Belfry | null} client Null while nobody is signed in. @param {Data} empty */
    constructor(client: Belfry | null, empty: Data);
    client: Belfry | null;
    /** @type {Data & Status} */
    empty: Data & Status;
    /** It is replaced at each change, and never altered. @type {Data & Status} */
    state: Data & Status;
    /** @param {() => void} listener @returns {() => void} Stops listening. */
    subscribe: (listener: () => void) => () => void;
    protected listen(client: Belfry): (() => void)[];
    /** Called at the start, and whenever events begin to arrive again. @protected */
    protected catchUp(): void;
    /** Runs fetches in turn, each until it works. One that already waits is not added. @protected @param {Job} job */
    protected queue(job: Job): void;
    /** @protected @param {string} method @param {string} path @param {object} [body] @param {AbortSignal} [signal] */
    protected api(method: string, path: string, body?: object, signal?: AbortSignal): Promise<any>;
    /** @protected @param {Partial<Data> | Partial<Status>} changes */
    protected set(changes: Partial<Data> | Partial<Status>): void;
    #private;
}
export type Status = {
    loading: boolean;
    error: BelfryError | null;
};
export type Job = (signal: AbortSignal) => Promise<unknown>;
import type { Belfry } from "../client.js";
import type { BelfryError } from "../client.js";
