/**
 * `waiting` is true while a change waits for Belfry to be reachable.
 * @extends {Store<{preferences: Preferences | null, types: Type[], categories: Category[], waiting: boolean}>}
 */
export class PreferencesStore extends Store<{
    preferences: Preferences | null;
    types: Type[];
    categories: Category[];
    waiting: boolean;
}> {
    /** @param {Belfry | null} client @param {string} [tenant] */
    constructor(client: Belfry | null, tenant?: string);
    /**
     * Shows the changes at once, and saves them. Offline, it waits for the connection. If they are refused, it takes them back and rejects.
     * @param {Partial<Preferences>} changes @returns {Promise<void>}
     */
    update: (changes: Partial<Preferences>) => Promise<void>;
    #private;
}
import type { Preferences } from "./shapes.js";
import type { Type } from "./shapes.js";
import type { Category } from "./shapes.js";
import { Store } from "./store.js";
import type { Belfry } from "../client.js";
