// Makes an unmodified pusher-js recover the events that it misses while it reconnects to Belfry.

const CURSOR = "pusher_internal:belfry_cursor";
const TO_USER = "#server-to-user-";

/**
 * The part of a pusher-js client that is used here.
 * @typedef {object} PusherClient
 * @property {{state: string, bind: (event: string, listener: (data: any) => void) => unknown}} connection
 * @property {(name: string) => unknown} channel
 * @property {(event: string, data: any) => unknown} send_event
 */

/** @type {WeakSet<PusherClient>} */
const helped = new WeakSet();

/**
 * After a reconnect, each channel gets what it has missed, once and in order, and then live events.
 * A channel whose missed events are gone gets the event `belfry:reset`.
 * @template {PusherClient} T
 * @param {T} pusher A pusher-js client. With Laravel Echo, it is `Echo.connector.pusher`.
 * @returns {T}
 */
export function resumable(pusher) {
  if (helped.has(pusher)) return pusher;
  helped.add(pusher);

  /** @type {Map<string, {channel: unknown, ticket: string, position: string}>} */
  const cursors = new Map();
  /** @type {{name: string, ticket?: string, position: string} | undefined} */
  let announced;

  /** @param {{name: string, ticket?: string, position: string}} cursor */
  function take({ name, ticket = cursors.get(name)?.ticket, position }) {
    const channel = pusher.channel(name);
    if (ticket && (channel || name.startsWith(TO_USER))) cursors.set(name, { channel, ticket, position });
    else cursors.delete(name);
  }

  function resume() {
    announced = undefined;
    // A channel that was left and joined again is another object, and starts afresh.
    for (const [name, { channel }] of cursors) if (pusher.channel(name) !== channel) cursors.delete(name);
    const entries = [...cursors].map(([name, { ticket, position }]) => [name, `${ticket}/${position}`]);
    pusher.send_event("belfry:resume", { cursors: Object.fromEntries(entries) });
  }

  // This event comes before pusher-js subscribes again.
  pusher.connection.bind("state_change", ({ current }) => current === "connected" && resume());
  pusher.connection.bind("message", ({ event, channel, data }) => {
    if (event === CURSOR) {
      if (announced) take(announced); // Its event did come, but one of the page's listeners threw.
      announced = data.now ? undefined : { name: channel, ...data };
      if (data.now) take({ name: channel, ...data });
    } else if (announced && announced.name === channel) {
      take(announced);
      announced = undefined;
    }
  });
  if (pusher.connection.state === "connected") resume();
  return pusher;
}
