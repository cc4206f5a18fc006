export class BelfryPush {
    /** @param {PushOptions} [options] */
    constructor(options?: PushOptions);
    /**
     * "on" means for this user: a browser stays subscribed after whoever turned it on has logged out.
     * @returns {Promise<PushState>}
     */
    state(): Promise<PushState>;
    /** Whether push is "unsupported" only until the page is added to the Home Screen, as on an iPhone or iPad. */
    get needsInstall(): boolean;
    /**
     * Call it from a click, since browsers ask for permission at no other time.
     * @returns {Promise<PushState>}
     */
    enable(): Promise<PushState>;
    /** @returns {Promise<PushState>} */
    disable(): Promise<PushState>;
    #private;
}
export type PushState = "on" | "off" | "blocked" | "unsupported";
export type PushOptions = {
    /**
     * Belfry's address. By default, the one that served this script.
     */
    url?: string | undefined;
    /**
     * gives a user token; without it, the cookie is used
     */
    token?: import("./client.js").Options["token"];
    /**
     * your token route, in place of `token`
     */
    tokenUrl?: string | undefined;
    /**
     * a client to make the calls with, in place of `url` and the token
     */
    client?: Belfry | undefined;
    /**
     * goes with the cookie
     */
    csrfToken?: string | undefined;
    /**
     * the service worker's path, on the page's own origin
     */
    worker?: string | undefined;
};
import { Belfry } from "./client.js";
