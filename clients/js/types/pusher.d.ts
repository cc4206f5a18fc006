/**
 * After a reconnect, each channel gets what it has missed, once and in order, and then live events.
 * A channel whose missed events are gone gets the event `belfry:reset`.
 * @template {PusherClient} T
 * @param {T} pusher A pusher-js client. With Laravel Echo, it is `Echo.connector.pusher`.
 * @returns {T}
 */
export function resumable<T extends PusherClient>(pusher: T): T;
/**
 * The part of a pusher-js client that is used here.
 */
export type PusherClient = {
    connection: {
        state: string;
        bind: (event: string, listener: (data: any) => void) => unknown;
    };
    channel: (name: string) => unknown;
    send_event: (event: string, data: any) => unknown;
};
