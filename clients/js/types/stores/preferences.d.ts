/** @extends {Store<{preferences: Preferences | null, types: Type[], categories: Category[]}>} */
export class PreferencesStore extends Store<{
    preferences: Preferences | null;
    types: Type[];
    categories: Category[];
}> {
    /** @param {Belfry | null} client @param {string} [tenant] */
    constructor(client: Belfry | null, tenant?: string);
    /**
     * Shows the changes at once, and saves them. If that fails, it takes them back and rejects.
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
