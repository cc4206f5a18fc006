/** @import { Cursors } from "./room.js" */

/**
 * @typedef {object} Options
 * @property {string | URL} [url] Where Belfry is served, with its path if it has one. By default, the page's origin.
 * @property {string | (() => string | null | Promise<string | null>)} [token] An access token, or a function
 *   that fetches a new one (null: signed out). Without it, the site's cookie is used.
 * @property {string | number} [userId] Whom the page was made for. The client stops if it finds anyone else signed in.
 * @property {boolean} [share] Whether a browser's tabs share one socket. True by default.
 * @property {boolean} [guest] Follows open rooms without a login.
 * @property {string | (() => string)} [csrfToken] For cookie logins. By default, the cookie `belfry_csrftoken`,
 *   or else `csrftoken`.
 * @property {Cursors} [cursors] Rooms to follow, each with the last `seq` seen (null: from now).
 * @property {string | null} [epoch] The epoch that `cursors` belong to.
 * @property {boolean} [ack] Whether to acknowledge notifications and messages. True by default.
 * @property {"desktop" | "mobile" | "tablet" | "other"} [device] Shown in the user's list of devices.
 * @property {string} [platform] Likewise.
 * @property {Partial<typeof TIMING>} [timing]
 * @property {(new (url: string) => any) | null} [WebSocket] By default the global one. Null: only poll.
 * @property {typeof fetch} [fetch]
 */

/** Default times, in milliseconds. */
export const TIMING = {
  retry: 1000,
  retryMax: 30_000,
  attempt: 5000,
  request: 15_000,
  renewBefore: 60_000,
  poll: 5000,
  pollMax: 30_000,
  socketWhilePolling: 15_000,
  ack: 1000,
  // The time between subscribes, once a burst is spent. The server allows each device 5 a second.
  subscribe: 210,
  // How long the tab that holds the socket may take to answer, before another takes over.
  tab: 2000,
  // How often a tab that uses another's socket has its own login checked.
  recheck: 60_000,
  // The time between client events, once a burst is spent. The server allows a user 30 a second.
  publish: 50,
};
