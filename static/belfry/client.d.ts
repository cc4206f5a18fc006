export type CallOptions = {
    headers?: Record<string, string>;
    signal?: AbortSignal;
    fetch?: typeof fetch;
};
export type Frame = {
    event: string;
    data: any;
    room?: string;
    seq?: number;
    origin?: string;
    id?: string;
};
export type Listener = (data: any, frame: Frame) => void;
export type Options = {
    /**
     * Where Belfry is served, with its path if it has one. By default, the page's origin.
     */
    url?: string | URL | undefined;
    /**
     * An access token, or a function
     * that fetches a new one (null: signed out). Without it, the site's cookie is used.
     */
    token?: string | (() => string | null | Promise<string | null>) | undefined;
    /**
     * Whom the page was made for. The client stops if it finds anyone else signed in.
     */
    userId?: string | number | undefined;
    /**
     * Whether a browser's tabs share one socket. True by default.
     */
    share?: boolean | undefined;
    /**
     * Follows open rooms without a login.
     */
    guest?: boolean | undefined;
    /**
     * For cookie logins. By default, the cookie `belfry_csrftoken`,
     * or else `csrftoken`.
     */
    csrfToken?: string | (() => string) | undefined;
    /**
     * Rooms to follow, each with the last `seq` seen (null: from now).
     */
    cursors?: Cursors | undefined;
    /**
     * The epoch that `cursors` belong to.
     */
    epoch?: string | null | undefined;
    /**
     * Whether to acknowledge notifications and messages. True by default.
     */
    ack?: boolean | undefined;
    /**
     * Shown in the user's list of devices.
     */
    device?: "desktop" | "mobile" | "tablet" | "other" | undefined;
    /**
     * Likewise.
     */
    platform?: string | undefined;
    timing?: Partial<{
        retry: number;
        retryMax: number;
        attempt: number;
        request: number;
        renewBefore: number;
        poll: number;
        pollMax: number;
        socketWhilePolling: number;
        ack: number;
        subscribe: number;
        tab: number;
        recheck: number;
        publish: number;
    }> | undefined;
    /**
     * By default the global one. Null: only poll.
     */
    WebSocket?: (new (url: string) => any) | null | undefined;
    fetch?: typeof fetch | undefined;
};
export type Cursors = Record<string, number | null>;
export type Viewers = {
    room: string;
    count: number;
    users: {
        id: string;
        username: string;
        display_name: string;
        avatar_url: string | null;
    }[];
};
export type Link = {
    socket?: WebSocket;
    cursors: Cursors;
    heard: boolean;
    opening: Frame[] | null;
};
export type RelayParts = {
    client: Belfry;
    timing: typeof TIMING;
    timers: Timers;
    rooms: Rooms;
};
export type Tab = {
    channel: BroadcastChannel;
    origin: string;
    subscriptions: Map<string, Subscription>;
    heard: boolean;
};
export type State = "closed" | "connecting" | "connected" | "reconnecting" | "polling" | "unauthorized";
/** One user's or guest's connection. It chooses between the socket and polling, and decides when to try again. */
export class Belfry extends Emitter {
    /** @param {Options} [options] */
    constructor(options?: Options);
    /** @type {string | null} */
    connectionId: string | null;
    /** Give it to your backend, to publish a change that this page has shown already. Its listeners are then not told. */
    origin: string;
    /** @returns {State} */
    get state(): State;
    /** Null until the client has connected or polled, and for a guest. @returns {string | null} */
    get userId(): string | null;
    /** Where Belfry is served, without a last slash. @returns {string} */
    get url(): string;
    /** @returns {number | null} */
    get unreadCount(): number | null;
    /** Names the history that `cursors` belong to. @returns {string | null} */
    get epoch(): string | null;
    /** The last `seq` seen in each room. Save it with `epoch` to go on later. @returns {Cursors} */
    get cursors(): Cursors;
    /** Connects, and stays connected until `close` or a terminal code. After either, it goes on from its cursors. */
    connect(): this;
    /** Opens a socket again if a newer device took this one's place. Browsers call it by themselves, on every focus. */
    resume(): void;
    /** Tries at once instead of waiting, or checks that the socket is alive. Browsers call it by themselves. */
    wake(): void;
    close(): void;
    /**
     * Follows a room: from now, from `after` even if the client is already past it, or with its `last` few events.
     * @param {string} name
     * @param {{after?: number | null, last?: number | null}} [options]
     * @returns {Subscription}
     */
    subscribe(name: string, { after, last }?: {
        after?: number | null;
        last?: number | null;
    }): Subscription;
    /**
     * Sends a command and resolves with the data of its `ok`. Rejects with a `BelfryError`: the server's, or
     * `no_socket` (nothing was sent), `connection_lost` or `timeout` (it may have been carried out).
     * @param {string} event
     * @param {object} [data]
     * @returns {Promise<any>}
     */
    request(event: string, data?: object): Promise<any>;
    /**
     * Sends a command that needs no answer, such as `typing`.
     * @param {string} event
     * @param {object} [data]
     * @returns {boolean} False when there is no socket.
     */
    send(event: string, data?: object): boolean;
    /**
     * Calls the REST API as this user, renewing an expired token. Rejects with a `BelfryError`.
     * @param {string} method
     * @param {string} path A path under /api/v1, such as "/chats", or a list's `next` address.
     * @param {object} [body] Sent as JSON, unless it is `FormData`.
     * @param {CallOptions} [options]
     * @returns {Promise<any>}
     */
    api(method: string, path: string, body?: object, options?: CallOptions): Promise<any>;
    #private;
}
/** A refusal by the server, or a failure to reach it (then `status` is 0). */
export class BelfryError extends Error {
    /**
     * @param {{code: string, message: string, status?: number, retry_after?: number, close_code?: number,
     *   fields?: Record<string, any>}} data
     * @param {unknown} [cause]
     */
    constructor(data: {
        code: string;
        message: string;
        status?: number;
        retry_after?: number;
        close_code?: number;
        fields?: Record<string, any>;
    }, cause?: unknown);
    code: string;
    status: number;
    /** Seconds to wait before trying again. */
    retryAfter: number | undefined;
    closeCode: number | undefined;
    fields: Record<string, any> | undefined;
    /** Whether the same call may succeed later. */
    get retryable(): boolean;
}
/** One caller's view of a room, with a cursor of its own. Made by `Belfry.subscribe`. */
export class Subscription extends Emitter {
    /**
     * @param {string} room
     * @param {number | null} seq
     * @param {() => void} close
     * @param {(event: string, data: object) => boolean} [publish]
     * @param {Promise<boolean>} [ready]
     */
    constructor(room: string, seq: number | null, close: () => void, publish?: (event: string, data: object) => boolean, ready?: Promise<boolean>);
    /** @type {Viewers | null} The data of the last `room:viewers`. */
    viewers: Viewers | null;
    room: string;
    /** The last `seq` given to this subscription's listeners. */
    seq: number | null;
    /** Ends the subscription. The room is left when its last one ends. */
    close: () => void;
    /** True once it has taken effect, so that no later event is missed. False if it was refused or closed first. */
    ready: Promise<boolean>;
    /**
     * Sends a client event, which the room's other subscribers hear as `room:client`. Beyond 20 a second, only
     * the latest of each name is sent. A refusal comes as the client's `error` event.
     * @param {string} event
     * @param {object} [data]
     * @returns {boolean} False when there is no socket, or the room is not joined.
     */
    publish(event: string, data?: object): boolean;
    #private;
}
export namespace TIMING {
    let retry: number;
    let retryMax: number;
    let attempt: number;
    let request: number;
    let renewBefore: number;
    let poll: number;
    let pollMax: number;
    let socketWhilePolling: number;
    let ack: number;
    let subscribe: number;
    let tab: number;
    let recheck: number;
    let publish: number;
}
declare class Timers {
    /**
     * Sets the timer of that name, replacing any earlier one.
     * @param {string} name @param {number} ms @param {() => void} action
     */
    set(name: string, ms: number, action: () => void): void;
    /** @param {string[]} names */
    cancel(...names: string[]): void;
    /** @param {string} name */
    has(name: string): boolean;
    cancelAll(): void;
    #private;
}
/** Where each room stands, and who gets which frame. It knows no socket and no clock. */
declare class Rooms {
    /**
     * @param {Belfry} client
     * @param {string | null} epoch
     * @param {{onChange: () => void, onReceipt: (room: Room) => void}} hooks Called when a room may need joining,
     *   rewinding or leaving, and when one has something to acknowledge.
     */
    constructor(client: Belfry, epoch: string | null, { onChange, onReceipt }: {
        onChange: () => void;
        onReceipt: (room: Room) => void;
    });
    /** @type {string | null} */
    userId: string | null;
    /** @type {number | null} */
    unreadCount: number | null;
    /** @type {Map<string, Room>} */
    all: Map<string, Room>;
    /** @type {Set<Room>} Rooms with events to acknowledge. */
    unacked: Set<Room>;
    epoch: string | null;
    get wanted(): Room[];
    /** @param {string} name */
    named(name: string): Room;
    /**
     * @param {string} name
     * @param {{after?: number | null, last?: number | null, lent?: boolean}} options A lent one serves another tab.
     * @param {(event: string, data: object) => boolean} [publish] Called only while the room is joined.
     */
    follow(name: string, { after, last, lent }: {
        after?: number | null;
        last?: number | null;
        lent?: boolean;
    }, publish?: (event: string, data: object) => boolean): Subscription;
    /** How many of the latest events to ask for in a poll. @returns {Record<string, number>} */
    lastsToSend(): Record<string, number>;
    /** As many cursors as fit. Idle chats are left out first: the server joins them anyway and names their heads. */
    cursorsToSend(): Cursors;
    /**
     * Takes in the answer to `auth` or to a poll.
     * @param {{user_id: string | null, epoch: string, unread_count?: number, rooms: Record<string, number>,
     *   refused: string[], starts?: Record<string, number>}} answer
     * @param {Cursors} sent
     * @param {Record<string, number>} [lasts] Likewise sent.
     */
    joined(answer: {
        user_id: string | null;
        epoch: string;
        unread_count?: number;
        rooms: Record<string, number>;
        refused: string[];
        starts?: Record<string, number>;
    }, sent: Cursors, lasts?: Record<string, number>): void;
    /**
     * After the poll that opens a link through another tab, only the rooms that this one relays go on by themselves.
     * @param {{rooms: Record<string, number>, relayed: string[]}} greeting
     */
    relayed({ rooms: heads, relayed }: {
        rooms: Record<string, number>;
        relayed: string[];
    }): void;
    /** @param {Frame} frame */
    deliver(frame: Frame): void;
    /** @param {string} name @param {string} reason */
    refuse(name: string, reason: string): void;
    #private;
}
/** @typedef {{event: string, data: any, room?: string, seq?: number, origin?: string, id?: string}} Frame */
/** @typedef {(data: any, frame: Frame) => void} Listener */
declare class Emitter {
    /**
     * Listens to one event, or with "*" to every frame from the server.
     * @param {string} event
     * @param {Listener} listener
     * @returns {() => void} Stops listening.
     */
    on(event: string, listener: Listener): () => void;
    /**
     * Calls the listeners of each name. One that throws is reported and does not stop the others.
     * @param {Frame} frame
     * @param {string[]} [names]
     */
    emit(frame: Frame, names?: string[]): void;
    #private;
}
declare class Room {
    /** @param {string} name */
    constructor(name: string);
    /** @type {number | null} The last `seq` given to the client's own listeners. */
    seq: number | null;
    /** @type {number | null} Where the server's stream stands; null while the room is not joined. */
    stream: number | null;
    /** @type {number | null} The head when the room was last joined; in the user's room, as of the count. */
    head: number | null;
    /** @type {{after: number | null, last: number | null} | null} A `subscribe:room` that is not confirmed yet. */
    asked: {
        after: number | null;
        last: number | null;
    } | null;
    /** @type {Set<Subscription>} */
    subscriptions: Set<Subscription>;
    /** @type {Set<Subscription>} Those of them that serve another tab. */
    lent: Set<Subscription>;
    /** @type {Map<Subscription, number>} Those that start with so many of the latest events, and have no position yet. */
    lasts: Map<Subscription, number>;
    /** @type {WeakMap<Subscription, number>} The `seq` with which those latest events ended. */
    history: WeakMap<Subscription, number>;
    /** @type {Frame | null} The last `room:viewers`. */
    viewers: Frame | null;
    pinned: boolean;
    resetExpected: boolean;
    ackedAt: number;
    name: string;
    /** The server joins these by itself. */
    own: boolean;
    /** The oldest position that anyone still waits at. */
    get cursor(): number | null;
    get wanted(): boolean;
    /** Whether this tab itself wants it, and not only another. */
    get wantedHere(): boolean;
    /** The most of the latest events that anyone waits for. */
    get last(): number | null;
    /** Whether the stream as it stands would leave someone without an event. */
    get behind(): boolean;
    /**
     * The server does not repeat the viewers for a room that it has joined already.
     * @param {Subscription} added @param {(ready: boolean) => void} onReady
     */
    add(added: Subscription, onReady: (ready: boolean) => void): void;
    /** @param {Subscription} subscription */
    remove(subscription: Subscription): void;
    /** Those who have a position, or take the next that is given. @returns {{seq: number | null}[]} */
    get readers(): {
        seq: number | null;
    }[];
    /** Gives a position to everyone who has none. @param {number} seq */
    start(seq: number): void;
    /**
     * Gives a position to those who asked for the latest events.
     * @param {number} head @param {number} last How many were asked for. @param {number} start The `seq` that they follow.
     */
    startLast(head: number, last: number, start: number): void;
    /** Unlike `ready`, this calls back before the first event. @param {Subscription} subscription @param {() => void} onReady */
    whenReady(subscription: Subscription, onReady: () => void): void;
    /** Tells the subscriptions that have taken effect. */
    settle(): void;
    #private;
}
export {};
